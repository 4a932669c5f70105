"""The piece of a drawing that holds its home, quickly enough for tens of thousands of drawings."""

import numpy as np
from numpy.typing import NDArray

from vicinage.compilation import njit
from vicinage.geo.graph import BlockGraph, Indices


class HomePieces:
    """
    >>> HomePieces(BlockGraph.from_pairs([(0, 1), (1, 2), (2, 3)], 4))(np.array([0, 2, 3]), 3)
    array([2, 3])
    """

    def __init__(self, graph: BlockGraph) -> None:
        self._graph = graph
        self._unreached = np.zeros(len(graph), dtype=np.bool_)

    def __call__(self, blocks: Indices, home: int) -> Indices:
        """`blocks` are distinct and include the home. Their order is kept."""
        self._unreached[blocks] = True
        _reach(self._graph.indptr, self._graph.indices, self._unreached, home, len(blocks))
        piece = blocks[~self._unreached[blocks]]
        self._unreached[blocks] = False
        return piece


@njit(cache=True, nogil=True)
def _reach(
    indptr: Indices, indices: Indices, unreached: NDArray[np.bool_], home: int, size: int
) -> None:
    waiting = np.empty(size, dtype=np.int32)
    waiting[0], count = home, 1
    unreached[home] = False
    while count:
        count -= 1
        block = waiting[count]
        for neighbor in indices[indptr[block] : indptr[block + 1]]:
            if unreached[neighbor]:
                unreached[neighbor] = False
                waiting[count] = neighbor
                count += 1
