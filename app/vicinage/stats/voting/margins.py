"""Population tables as margins of one grid of cells: making them agree, and raking to them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

Array = NDArray[np.float64]

_TOLERANCE = 1e-10
_MOST_ROUNDS = 2_000


@dataclass(frozen=True)
class Margin:
    """Counts by area and class, where each cell of the grid lies in one class."""

    name: str
    class_of_cell: NDArray[np.intp]
    counts: Array

    def of(self, cells: Array) -> Array:
        """What counts by area and cell imply for this margin."""
        return summed(cells, self.class_of_cell, self.counts.shape[1])

    def miss(self, cells: Array) -> Array:
        """Each area's largest miss, as a share of the area."""
        gaps = np.abs(self.of(cells) - self.counts).max(axis=1)
        return np.asarray(gaps / self.counts.sum(axis=1))


def summed(counts: Array, classes: NDArray[np.intp], size: int) -> Array:
    """Sum the columns of `counts` by class."""
    columns = np.arange(len(classes))
    indicator = sparse.csr_array((np.ones(len(classes)), (columns, classes)), (len(classes), size))
    return np.asarray(counts @ indicator)


def shared_part(margin: Margin, other: NDArray[np.intp]) -> tuple[Margin, NDArray[np.intp]]:
    """The finest margin that `margin` and another classing of the cells both determine.

    Tables of age × sex and age × race share age; with nothing in common they share the total.
    Also returns the shared class of each class of the other.
    """
    first, size = margin.counts.shape[1], margin.counts.shape[1] + int(other.max()) + 1
    edges = (margin.class_of_cell, first + other)
    links = sparse.csr_array((np.ones(len(other)), edges), (size, size))
    count, labels = connected_components(links, directed=False)
    shared = labels.astype(np.intp)
    counts = summed(margin.counts, shared[:first], count)
    return Margin(margin.name, shared[margin.class_of_cell], counts), shared[first:]


def reconcile(margins: Sequence[Margin]) -> list[Margin]:
    """Earlier tables win: each is scaled, area by area, to what it shares with those before."""
    agreed: list[Margin] = []
    for margin in margins:
        shared = [shared_part(earlier, margin.class_of_cell) for earlier in agreed]
        on_own_classes = [replace(part, class_of_cell=classes) for part, classes in shared]
        # Where this table has nobody and an earlier one has people, they follow the other areas.
        start = margin.counts + 1e-12 * margin.counts.mean(axis=0) + 1e-18
        counts = rake(start, on_own_classes) if agreed else margin.counts
        agreed.append(replace(margin, counts=counts))
    return agreed


def rake(seed: Array, margins: Sequence[Margin]) -> Array:
    """Iterative proportional fitting of counts by area and cell, for all areas at once.

    The first margin is fitted last, so it holds even if the margins cannot all be met.
    """
    cells = seed.copy()
    areas = np.arange(len(cells))
    for _ in range(_MOST_ROUNDS):
        active, worst = cells[areas], np.zeros(len(areas))
        for margin in reversed(margins):
            have, want = margin.of(active), margin.counts[areas]
            ratios = np.divide(want, have, out=np.zeros_like(want), where=have > 0)
            active *= ratios[:, margin.class_of_cell]
            worst = np.maximum(worst, np.abs(have - want).max(axis=1) / want.sum(axis=1))
        cells[areas] = active
        areas = areas[worst > _TOLERANCE]
        if not len(areas):
            break
    return cells
