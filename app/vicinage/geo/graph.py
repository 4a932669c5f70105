"""The adjacency graph that the browser, the server and the model share."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

Indices = NDArray[np.int32]
"""Positions of blocks in their geography."""


@dataclass(frozen=True, eq=False)
class BlockGraph:
    """Block `i` borders `indices[indptr[i]:indptr[i + 1]]`, in ascending order."""

    indptr: Indices
    indices: Indices

    @classmethod
    def from_pairs(cls, pairs: ArrayLike, size: int) -> "BlockGraph":
        """Build from adjacent pairs, each given once or both ways."""
        left, right = np.asarray(pairs, dtype=np.int32).reshape(-1, 2).T
        ends = (np.concatenate([left, right]), np.concatenate([right, left]))
        matrix = sparse.csr_array((np.ones(len(ends[0]), dtype=bool), ends), shape=(size, size))
        matrix.sum_duplicates()
        return cls(matrix.indptr.astype(np.int32), matrix.indices.astype(np.int32))

    def __len__(self) -> int:
        return len(self.indptr) - 1

    @cached_property
    def matrix(self) -> "sparse.csr_array[np.bool_]":
        data = np.ones(len(self.indices), dtype=bool)
        return sparse.csr_array((data, self.indices, self.indptr), shape=(len(self), len(self)))

    def neighbors(self, block: int) -> Indices:
        return self.indices[self.indptr[block] : self.indptr[block + 1]]

    def pairs(self) -> Indices:
        """Each adjacent pair once, the lower index first."""
        left = np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.indptr))
        return np.column_stack([left, self.indices])[left < self.indices]

    def pieces(self, blocks: ArrayLike) -> list[Indices]:
        """Split blocks into connected pieces, the largest first.

        >>> BlockGraph.from_pairs([(0, 1), (1, 2), (2, 3)], 4).pieces([3, 0, 2])
        [array([2, 3], dtype=int32), array([0], dtype=int32)]
        """
        members = np.unique(np.asarray(blocks, dtype=np.int32))
        if len(members) == 0:
            return []
        within = self.matrix[members][:, members].astype(np.float64)
        _, labels = connected_components(within, directed=False)
        ends = np.cumsum(np.bincount(labels))[:-1]
        pieces = np.split(members[np.argsort(labels, kind="stable")], ends)
        return sorted(pieces, key=len, reverse=True)
