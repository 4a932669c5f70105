"""Many drawings on one geography, packed into flat arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from vicinage.geo.graph import Indices


@dataclass(frozen=True, eq=False)
class Drawings:
    """Drawing `i` is `blocks[indptr[i]:indptr[i + 1]]`: ascending, and holding `homes[i]`."""

    respondents: pd.DataFrame
    """One row for each drawing: `id` (text), then traits."""
    homes: Indices
    indptr: NDArray[np.int64]
    blocks: Indices

    @classmethod
    def from_lists(
        cls, respondents: pd.DataFrame, homes: ArrayLike, drawn: Sequence[ArrayLike]
    ) -> "Drawings":
        parts = [np.sort(np.asarray(blocks, dtype=np.int32)) for blocks in drawn]
        return cls(
            respondents.reset_index(drop=True),
            np.asarray(homes, dtype=np.int32),
            np.cumsum([0, *map(len, parts)], dtype=np.int64),
            np.concatenate([np.empty(0, dtype=np.int32), *parts]),
        )

    def __len__(self) -> int:
        return len(self.homes)

    def __getitem__(self, drawing: int) -> Indices:
        return self.blocks[self.indptr[drawing] : self.indptr[drawing + 1]]

    @property
    def sizes(self) -> NDArray[np.int64]:
        return np.diff(self.indptr)

    def select(self, rows: ArrayLike) -> "Drawings":
        """The drawings at these positions, or where this mask is true."""
        kept = np.arange(len(self))[np.asarray(rows)]
        return Drawings.from_lists(
            self.respondents.iloc[kept], self.homes[kept], [self[row] for row in kept]
        )
