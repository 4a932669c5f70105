"""Cuts a map of shares into one neighborhood that holds the home."""

import numpy as np
from numpy.typing import NDArray

from vicinage.compilation import njit
from vicinage.geo.graph import BlockGraph, Indices
from vicinage.stats.neighborhoods.simulations import Simulations

_PERCENT = 100
_LEAST_PERCENT = 5
"""The best threshold is about half of the best F1, so lower ones need not be tried."""


def joining_levels(graph: BlockGraph, blocks: Indices, levels: Indices) -> Indices:
    """For each block, the highest threshold at which it is in one piece with the first block."""
    joined: Indices = _flood(graph.indptr, graph.indices, blocks, levels)
    return joined


@njit(cache=True, nogil=True)
def _flood(indptr: Indices, indices: Indices, blocks: Indices, levels: Indices) -> Indices:
    """Lower the threshold step by step, with a linked list of blocks waiting for each level."""
    unreached = np.zeros(len(indptr) - 1, dtype=np.int32)
    for place in range(1, len(blocks)):
        unreached[blocks[place]] = place if levels[place] else 0
    joined, following = np.zeros_like(levels), np.empty_like(levels)
    waiting = np.full(levels[0] + 1, -1, dtype=np.int32)
    waiting[levels[0]], following[0] = 0, -1
    for level in range(levels[0], 0, -1):
        while waiting[level] >= 0:
            place = waiting[level]
            waiting[level], joined[place] = following[place], level
            for edge in range(indptr[blocks[place]], indptr[blocks[place] + 1]):
                neighbor = unreached[indices[edge]]
                if neighbor:
                    unreached[indices[edge]] = 0
                    reached = min(level, levels[neighbor])
                    following[neighbor], waiting[reached] = waiting[reached], neighbor
    return joined


def best_map(graph: BlockGraph, simulations: Simulations, counts: Indices) -> NDArray[np.bool_]:
    """The positions above the threshold whose map has the highest mean F1 on the simulations."""
    percents = counts * _PERCENT // simulations.count
    levels = joining_levels(graph, simulations.blocks, percents * (percents >= _LEAST_PERCENT))
    return levels >= int(_best_level(levels, simulations.tally(levels, _PERCENT + 1)))


@njit(cache=True, nogil=True, error_model="numpy")
def _best_level(levels: Indices, tally: NDArray[np.float32]) -> int:
    sizes, hits = tally.sum(axis=0), np.zeros(tally.shape[1])
    added = np.bincount(levels)
    size, best, highest = 0, _PERCENT, 0.0
    for level in range(_PERCENT, 0, -1):
        size += added[level]
        total = 0.0
        for simulation in range(len(hits)):
            hits[simulation] += tally[level, simulation]
            total += hits[simulation] / (sizes[simulation] + size)
        if total > highest:
            best, highest = level, total
    return best
