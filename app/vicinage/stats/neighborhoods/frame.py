"""The rows that the model is fitted to: each block with an earlier neighbor in the drawing."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from vicinage.compilation import njit
from vicinage.geo.graph import Indices
from vicinage.geo.rings import RingSearch, grow_ring, ring_search, start_at
from vicinage.stats.formula import Expression
from vicinage.stats.neighborhoods.sample import Sample
from vicinage.stats.neighborhoods.terms import Terms
from vicinage.stats.neighborhoods.values import Numbers, labels


@dataclass(frozen=True, eq=False)
class Frame:
    """Drawing `i` has the rows `indptr[i]:indptr[i + 1]`, in the order they are considered."""

    sample: Sample
    indptr: NDArray[np.int64]
    blocks: Indices
    rings: Indices
    distances: Numbers
    included: NDArray[np.bool_]
    so_far: Indices
    """For each row: its earlier neighbors that were included, all of them, and the size so far."""

    def __len__(self) -> int:
        return len(self.blocks)

    @cached_property
    def owners(self) -> Indices:
        """The drawing of each row."""
        return np.repeat(np.arange(len(self.indptr) - 1, dtype=np.int32), np.diff(self.indptr))

    @cached_property
    def unreachable(self) -> NDArray[np.int64]:
        """For each drawing, its blocks that have no row, as in the far arm of a horseshoe."""
        drawings = self.sample.drawings
        reached = np.bincount(self.owners[self.included], minlength=len(drawings))
        return drawings.sizes - 1 - reached

    def take(self, rows: NDArray[np.int64]) -> "Frame":
        """Only these rows, which must be in ascending order."""
        return Frame(
            self.sample,
            np.searchsorted(rows, self.indptr),
            self.blocks[rows],
            self.rings[rows],
            self.distances[rows],
            self.included[rows],
            self.so_far[rows],
        )


def usable(sample: Sample, terms: Terms) -> tuple[Sample, dict[str, int]]:
    """The drawings that these terms can be fitted to, and how many are left out for each reason."""
    drawings, traits = sample.drawings, sample.traits
    reasons = {
        "one_block": drawings.sizes < 2,
        "home_without_neighbors": np.diff(sample.blockmap.graph.indptr)[drawings.homes] == 0,
    }
    for trait in terms.traits:
        reasons[f"missing_{trait}"] = labels(Expression("column", trait), traits).isna().to_numpy()
    return _without(sample, reasons)


def predictable(sample: Sample, terms: Terms) -> tuple[Sample, dict[str, int]]:
    """As `usable`, and without those of a level that the fit never saw."""
    sample, counts = usable(sample, terms)
    traits = sample.traits
    reasons = {
        f"unknown_{factor.variable}": factor.is_new(labels(factor.expression, traits)).to_numpy()
        for part in terms.parts
        for factor in part.respondent
        if factor.levels and not factor.pooled
    }
    sample, unknown = _without(sample, reasons)
    return sample, counts | unknown


def _without(
    sample: Sample, reasons: dict[str, NDArray[np.bool_]]
) -> tuple[Sample, dict[str, int]]:
    kept = np.ones(len(sample.drawings), dtype=bool)
    counts = {}
    for reason, applies in reasons.items():
        if count := int(np.count_nonzero(kept & applies)):
            counts[reason] = count
            kept &= ~applies
    return sample.select(kept) if counts else sample, counts


def build_frame(sample: Sample) -> Frame:
    drawings = sample.drawings
    packed = (np.array(drawings.homes), np.array(drawings.indptr), np.array(drawings.blocks))
    # Every row borders a drawn block. Pages of this room that stay unwritten cost nothing.
    room = int(np.diff(sample.blockmap.graph.indptr)[drawings.blocks].sum())
    indptr = np.zeros(len(drawings) + 1, dtype=np.int64)
    blocks, rings = np.empty(room, np.int32), np.empty(room, np.int32)
    distances, included = np.empty(room), np.empty(room, np.bool_)
    so_far = np.empty((room, 3), np.int32)
    search = ring_search(sample.blockmap)
    _fill_rows(search, *packed, indptr, blocks, rings, distances, included, so_far)
    used = slice(indptr[-1])
    return Frame(
        sample, indptr, blocks[used], rings[used], distances[used], included[used], so_far[used]
    )


@njit(cache=True, nogil=True)
def _fill_rows(
    search: RingSearch,
    homes: Indices,
    drawn_indptr: NDArray[np.int64],
    drawn_blocks: Indices,
    indptr: NDArray[np.int64],
    blocks: Indices,
    rings: Indices,
    distances: Numbers,
    included: NDArray[np.bool_],
    so_far: Indices,
) -> None:
    drawn = np.zeros(len(search.position), dtype=np.bool_)
    row = 0
    for drawing in range(len(homes)):
        members = drawn_blocks[drawn_indptr[drawing] : drawn_indptr[drawing + 1]]
        drawn[members] = True
        start_at(search, homes[drawing])
        size, size_before_ring = 1, 0
        # A connected drawing skips no ring, so the first ring without a drawn block is the last.
        while size > size_before_ring:
            size_before_ring = size
            start, end = grow_ring(search)
            for place in range(start, end):
                block = search.blocks[place]
                earlier = inside = 0
                for edge in range(search.indptr[block], search.indptr[block + 1]):
                    neighbor = search.indices[edge]
                    is_earlier = 0 <= search.position[neighbor] < place
                    earlier += is_earlier
                    inside += is_earlier and drawn[neighbor]
                if inside:
                    blocks[row], included[row] = block, drawn[block]
                    rings[row], distances[row] = search.rings[place], search.distances[place]
                    so_far[row, 0], so_far[row, 1], so_far[row, 2] = inside, earlier, size
                    row += 1
                size += drawn[block]
        drawn[members] = False
        indptr[drawing + 1] = row
