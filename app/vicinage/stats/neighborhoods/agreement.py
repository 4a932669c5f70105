"""How far the simulated residents of one home agree on each block. Loads no compiled code."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray

from vicinage.geo.graph import Indices
from vicinage.stats.neighborhoods.values import Numbers


@dataclass(frozen=True, eq=False)
class Agreement:
    """A resident counts for a block that at least half of their simulations hold."""

    home: int
    residents: int
    blocks: Indices
    """Ascending: those that some resident counts for."""
    counts: Indices
    joined: Indices
    """For each block, the most residents that can be required with it still joined to the home."""

    @property
    def shares(self) -> Numbers:
        return self.counts / self.residents

    @property
    def overlap(self) -> float:
        """The chance that a block in one resident's neighborhood is also in another's."""
        counts = self.counts.astype(np.float64)
        return float(counts @ (counts - 1) / counts.sum() / (self.residents - 1))

    def _needed(self, thresholds: ArrayLike) -> NDArray[np.int64]:
        # 0.07 × 100 is a little over 7 in floating point.
        needed = np.ceil(np.asarray(thresholds) * self.residents - 1e-9).astype(np.int64)
        return np.asarray(np.maximum(needed, 1))

    def in_community(self, threshold: float) -> NDArray[np.bool_]:
        return np.asarray(self.joined >= self._needed(threshold))

    def community(self, threshold: float) -> Indices:
        """Of the blocks that this share of residents agree on, the piece that holds the home."""
        return self.blocks[self.in_community(threshold)]

    def curve(self, thresholds: Numbers, measures: Mapping[str, Numbers]) -> dict[str, Numbers]:
        """The community's total of each measure (given for all blocks), at each threshold."""
        lacking, needed = self.residents - self.joined, self._needed(thresholds)
        return {
            name: np.bincount(lacking, values[self.blocks], self.residents).cumsum()[
                self.residents - needed
            ]
            for name, values in measures.items()
        }

    def encode(self, size: int) -> bytes:
        """Counts for all `size` blocks of the geography: long runs of zeros, which compress."""
        planes = np.zeros((2, size), dtype=_cell(self.residents))
        planes[0, self.blocks], planes[1, self.blocks] = self.counts, self.counts - self.joined
        return bytes(pa.compress(planes.data, "zstd", asbytes=True))

    @classmethod
    def decode(cls, record: bytes, home: int, residents: int, size: int) -> "Agreement":
        cell = _cell(residents)
        unpacked = pa.decompress(record, 2 * size * cell.itemsize, "zstd")
        planes = np.frombuffer(unpacked, dtype=cell).reshape(2, size)
        blocks = np.flatnonzero(planes[0]).astype(np.int32)
        counts, cut_off = planes[:, blocks].astype(np.int32)
        return cls(home, residents, blocks, counts, counts - cut_off)


def _cell(residents: int) -> "np.dtype[np.uint8] | np.dtype[np.uint16]":
    return np.dtype(np.uint8) if residents < 256 else np.dtype(np.uint16)
