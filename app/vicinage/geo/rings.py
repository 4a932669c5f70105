"""The order in which a neighborhood's blocks are considered.

Blocks are ordered by ring (steps from the home on the whole graph), then by the distance between
centroids, then by GEOID. A search grows one ring at a time, so its cost follows the size of the
neighborhood and not that of the city.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from vicinage.geo.blockmap import BlockMap
from vicinage.geo.graph import Indices

LEAST_DISTANCE = 1.0
"""Meters. Blocks can be concentric, and the model takes the logarithm of their distance."""


class RingSearch(NamedTuple):
    """Scratch space that one thread reuses for home after home. The home has position 0."""

    indptr: Indices
    indices: Indices
    xy: NDArray[np.float64]
    position: Indices
    """For each block of the geography, its place in the order, or -1 until it is reached."""
    blocks: Indices
    """By position, like `rings` and `distances`."""
    rings: Indices
    distances: NDArray[np.float64]
    outer: Indices
    """The first position of the outermost ring so far, and the one past its last."""


def ring_search(blockmap: BlockMap) -> RingSearch:
    size = len(blockmap)
    return RingSearch(
        # Copies, so that compiled code sees one type whether or not the map's arrays are writable.
        np.array(blockmap.graph.indptr, dtype=np.int32),
        np.array(blockmap.graph.indices, dtype=np.int32),
        np.array(blockmap.xy, dtype=np.float64, order="C"),
        np.full(size, -1, dtype=np.int32),
        np.zeros(size, dtype=np.int32),
        np.zeros(size, dtype=np.int32),
        np.zeros(size),
        np.zeros(2, dtype=np.int32),
    )


@njit(cache=True, nogil=True)
def start_at(search: RingSearch, home: int) -> None:
    """Forget the last home, and make this one ring 0."""
    for place in range(search.outer[1]):
        search.position[search.blocks[place]] = -1
    search.position[home] = 0
    search.blocks[0] = home
    search.outer[0], search.outer[1] = 0, 1


@njit(cache=True, nogil=True)
def grow_ring(search: RingSearch) -> tuple[int, int]:
    """Add the next ring and give its span of positions, which is empty when no block is left."""
    indptr, indices, xy, position, blocks, rings, distances, outer = search
    start = end = int(outer[1])
    x, y = xy[blocks[0], 0], xy[blocks[0], 1]
    for inner in range(outer[0], start):
        for edge in range(indptr[blocks[inner]], indptr[blocks[inner] + 1]):
            block = indices[edge]
            if position[block] < 0:
                position[block] = end
                blocks[end] = block
                distances[end] = np.sqrt((xy[block, 0] - x) ** 2 + (xy[block, 1] - y) ** 2)
                end += 1
    _sort(distances[start:end], blocks[start:end])
    for place in range(start, end):
        position[blocks[place]] = place
        rings[place] = rings[start - 1] + 1
        distances[place] = max(distances[place], LEAST_DISTANCE)
    outer[0], outer[1] = start, end
    return start, end


@njit(cache=True, nogil=True)
def _sort(distances: NDArray[np.float64], blocks: Indices) -> None:
    """Shell sort, in place: a ring is short, and arrives nearly in order."""
    for gap in (1750, 701, 301, 132, 57, 23, 10, 4, 1):
        for unsorted in range(gap, len(blocks)):
            distance, block, place = distances[unsorted], blocks[unsorted], unsorted
            while place >= gap and (
                distances[place - gap] > distance
                or (distances[place - gap] == distance and blocks[place - gap] > block)
            ):
                distances[place], blocks[place] = distances[place - gap], blocks[place - gap]
                place -= gap
            distances[place], blocks[place] = distance, block


def ring_order(blockmap: BlockMap, home: int) -> tuple[Indices, Indices, NDArray[np.float64]]:
    """Every block that connects to the home, in order, with its ring and distance."""
    search = ring_search(blockmap)
    start_at(search, home)
    start, end = 0, 1
    while start < end:
        start, end = grow_ring(search)
    return search.blocks[:end], search.rings[:end], search.distances[:end]
