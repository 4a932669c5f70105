"""The population's cells: every combination of the variables' levels, the same in every area."""

from collections.abc import Sequence
from math import prod

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vicinage.errors import TooLarge
from vicinage.stats.voting.inputs import CountTable, Inputs
from vicinage.stats.voting.margins import Margin

MAX_CELLS = 2_000_000
MAX_CELLS_IN_AN_AREA = 20_000


class Grid:
    """Each variable's levels start with its baseline: the one that was named, the lowest of
    numbered levels, or the most common."""

    def __init__(self, inputs: Inputs) -> None:
        self.area, self.variables = inputs.area, list(inputs.variables)
        self.areas = pd.Index(inputs.labels_of(inputs.area), name=inputs.area)
        self.levels = {name: _ordered(inputs, name) for name in [*self.variables, *inputs.mergers]}
        self.shape = tuple(len(self.levels[name]) for name in self.variables)
        size = prod(self.shape)
        if size > MAX_CELLS_IN_AN_AREA or size * len(self.areas) > MAX_CELLS:
            raise TooLarge(
                f"The variables make {size:,} cells in each of {len(self.areas):,} areas. The "
                f"limits are {MAX_CELLS_IN_AN_AREA:,} in an area and {MAX_CELLS:,} in all. "
                "Merge levels under `recode`, or use fewer variables."
            )
        product = pd.MultiIndex.from_product([self.levels[name] for name in self.variables])
        cells = product.to_frame(index=False, name=self.variables)
        for name, merger in inputs.mergers.items():
            cells[name] = merger.apply(cells[merger.source])
        self.cells = cells.astype(
            {name: pd.CategoricalDtype(of) for name, of in self.levels.items()}
        )

    def classes(self, labels: pd.DataFrame, columns: Sequence[str]) -> NDArray[np.intp]:
        """The number of each row's combination of levels."""
        numbers = np.zeros(len(labels), np.intp)
        for name in columns:
            levels = pd.Index(self.levels[name])
            numbers = numbers * len(levels) + levels.get_indexer(pd.Index(labels[name]))
        return numbers

    def tally(self, labels: pd.DataFrame, values: pd.Series) -> NDArray[np.float64]:
        """Sum the values by area and cell. Rows with any gap are left out."""
        complete = labels.notna().all(axis=1) & values.notna()
        labels, totals = labels[complete], np.zeros((len(self.areas), len(self.cells)))
        areas = self.areas.get_indexer(pd.Index(labels[self.area]))
        np.add.at(totals, (areas, self.classes(labels, self.variables)), values[complete])
        return totals

    def margin(self, table: CountTable) -> Margin:
        columns = list(table.labels.columns.drop(self.area))
        classes, class_of_cell = np.unique(self.classes(self.cells, columns), return_inverse=True)
        class_of_row = pd.Index(classes).get_indexer(pd.Index(self.classes(table.labels, columns)))
        counts = np.zeros((len(self.areas), len(classes)))
        areas = self.areas.get_indexer(pd.Index(table.labels[self.area]))
        np.add.at(counts, (areas, class_of_row), table.counts)
        return Margin(table.name, class_of_cell, counts)


def _ordered(inputs: Inputs, name: str) -> list[str]:
    levels = inputs.labels_of(name)
    if name in inputs.baselines:
        return sorted(levels, key=lambda label: label != inputs.baselines[name])
    if name != inputs.group and all(label.isdecimal() for label in levels):
        return sorted(levels, key=int)
    merger = inputs.mergers.get(name)
    source = merger.source if merger else name
    table = next(table for table in inputs.tables if source in table.labels)
    labels = merger.apply(table.labels[source]) if merger else table.labels[source]
    baseline = table.counts.groupby(labels).sum().idxmax()
    return sorted(levels, key=lambda label: label != baseline)
