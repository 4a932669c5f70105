"""A geography as the statistics see it: no shapes, only centroids, a graph and attributes."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vicinage.errors import InvalidInput
from vicinage.fingerprints import fingerprint
from vicinage.geo.graph import BlockGraph, Indices


@dataclass(frozen=True, eq=False)
class BlockMap:
    """Blocks in GEOID order, so that comparing two indices compares their GEOIDs."""

    geoids: NDArray[np.str_]
    xy: NDArray[np.float64]
    """Centroids in meters, one row for each block."""
    graph: BlockGraph
    attributes: pd.DataFrame
    """One row for each block. A column is absent when the geography lacks its data."""

    def __len__(self) -> int:
        return len(self.geoids)

    @cached_property
    def digest(self) -> str:
        graph = self.graph
        return fingerprint(self.geoids, self.xy, graph.indptr, graph.indices, self.attributes)

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {geoid: position for position, geoid in enumerate(self.geoids.tolist())}

    def find(self, geoids: Iterable[str]) -> Indices:
        """The index of each GEOID, or -1 where there is no such block."""
        return np.array([self._positions.get(geoid, -1) for geoid in geoids], dtype=np.int32)

    def require(self, geoids: Iterable[str]) -> Indices:
        """Like `find`, but unknown GEOIDs are refused by name."""
        wanted = list(geoids)
        found = self.find(wanted)
        if unknown := [wanted[position] for position in np.flatnonzero(found < 0)[:20]]:
            raise InvalidInput(
                f"The geography has no block {', '.join(unknown[:5])}"
                f" ({np.count_nonzero(found < 0)} unknown in all). Check the ids' census year.",
                unknown=unknown,
            )
        return found
