"""Many simulated neighborhoods of one home, one bit for each block, and sums over them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vicinage.compilation import njit
from vicinage.geo.graph import Indices
from vicinage.stats.neighborhoods.lanes import LANES, choose, count_bits, load, store
from vicinage.stats.neighborhoods.values import Numbers

Words = NDArray[np.uint32]


@dataclass(frozen=True, eq=False)
class Simulations:
    """Simulation `s` holds the block at position `p` when word `s // 32` has bit `s % 32` there.

    Word `w` is `bits[indptr[w]:indptr[w + 1]]`: it ends at the last position that it holds.
    """

    count: int
    blocks: Indices
    """In ring order, so the home is at position 0."""
    indptr: NDArray[np.int64]
    bits: Words

    @classmethod
    def from_positions(cls, blocks: Indices, held: Sequence[NDArray[np.intp]]) -> "Simulations":
        extent, words = 1 + max(int(each[-1]) for each in held), -(-len(held) // LANES)
        bits = np.zeros((words, extent), dtype=np.uint32)
        for simulation, positions in enumerate(held):
            bits[simulation // LANES, positions] |= np.uint32(1 << simulation % LANES)
        return cls(len(held), blocks[:extent], np.arange(words + 1) * extent, bits.ravel())

    def positions(self, simulation: int) -> NDArray[np.intp]:
        word, lane = divmod(simulation, LANES)
        return np.flatnonzero(
            self.bits[self.indptr[word] : self.indptr[word + 1]] & (1 << lane) != 0
        )

    def __getitem__(self, simulation: int) -> Indices:
        return self.blocks[self.positions(simulation)]

    def holding(self, block: int) -> NDArray[np.bool_]:
        """For each simulation, whether it holds the block."""
        return self.tally(np.asarray(self.blocks == block, dtype=np.int32), 2)[1, :] > 0

    def counts(self) -> Indices:
        """For each position, the simulations that hold it."""
        counts: Indices = _counts(self.indptr, self.bits, len(self.blocks))
        return counts

    def majorities(self, group: int) -> Indices:
        """For each position, the runs of `group` simulations of which at least half hold it."""
        runs: Indices = _majorities(self.indptr, self.bits, len(self.blocks), self.count, group)
        return runs

    def tally(self, labels: Indices, size: int) -> NDArray[np.float32]:
        """For each label below `size` and each simulation, its blocks that have the label."""
        tally: NDArray[np.float32] = _tally(self.indptr, self.bits, labels, size)
        return tally[:, : self.count]

    def totals(self, values: NDArray[np.float32]) -> Numbers:
        """For each simulation, the sum over its blocks of values given for the whole geography."""
        totals = _totals(self.indptr, self.bits, self.blocks, values)
        return np.array(totals[: self.count], dtype=np.float64)

    def maxima(self, values: Numbers) -> Numbers:
        """For each simulation, the greatest of its positions' values."""
        maxima: Numbers = _maxima(self.indptr, self.bits, values)
        return maxima[: self.count]


@njit(cache=True, nogil=True)
def _counts(indptr: NDArray[np.int64], bits: Words, size: int) -> Indices:
    counts = np.zeros(size, dtype=np.int32)
    for word in range(len(indptr) - 1):
        _add_lanes(bits[indptr[word] : indptr[word + 1]], np.uint32(2**LANES - 1), counts)
    return counts


@njit(cache=True, nogil=True)
def _add_lanes(word: Words, lanes: np.uint32, counts: Indices) -> None:
    for place in range(len(word)):
        counts[place] += count_bits(np.uint32(word[place] & lanes))


@njit(cache=True, nogil=True)
def _majorities(
    indptr: NDArray[np.int64], bits: Words, size: int, count: int, group: int
) -> Indices:
    majorities, counts = np.zeros(size, dtype=np.int32), np.zeros(size, dtype=np.int32)
    for first in range(0, count, group):
        extent = 0
        for word in range(first // LANES, (first + group - 1) // LANES + 1):
            low, high = max(first - word * LANES, 0), min(first + group - word * LANES, LANES)
            lanes = np.uint32((1 << high) - (1 << low))
            _add_lanes(bits[indptr[word] : indptr[word + 1]], lanes, counts)
            extent = max(extent, indptr[word + 1] - indptr[word])
        for place in range(extent):
            majorities[place] += 2 * counts[place] >= group
            counts[place] = 0
    return majorities


@njit(cache=True, nogil=True)
def _tally(
    indptr: NDArray[np.int64], bits: Words, labels: Indices, size: int
) -> NDArray[np.float32]:
    words = len(indptr) - 1
    tally = np.zeros((size, words * LANES), dtype=np.float32)
    for word in range(words):
        for place in range(indptr[word + 1] - indptr[word]):
            cell = (labels[place] * words + word) * LANES
            store(tally, cell, load(tally, cell) + choose(bits[indptr[word] + place], 1.0, 0.0))
    return tally


@njit(cache=True, nogil=True)
def _totals(
    indptr: NDArray[np.int64], bits: Words, blocks: Indices, values: NDArray[np.float32]
) -> NDArray[np.float32]:
    totals = np.empty((len(indptr) - 1) * LANES, dtype=np.float32)
    for word in range(len(indptr) - 1):
        total = choose(0, 0.0, 0.0)
        for place, lanes in enumerate(bits[indptr[word] : indptr[word + 1]]):
            total += choose(lanes, values[np.uint32(blocks[place])], 0.0)
        store(totals, word * LANES, total)
    return totals


@njit(cache=True, nogil=True)
def _maxima(indptr: NDArray[np.int64], bits: Words, values: Numbers) -> Numbers:
    maxima = np.full((len(indptr) - 1) * LANES, -np.inf)
    for word in range(len(indptr) - 1):
        for place in range(indptr[word + 1] - indptr[word]):
            for lane in range(LANES):
                held = values[place] if bits[indptr[word] + place] >> lane & 1 else -np.inf
                maxima[word * LANES + lane] = max(maxima[word * LANES + lane], held)
    return maxima
