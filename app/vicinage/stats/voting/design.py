"""The matrices of a multilevel logistic regression, with one row for each population cell."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from vicinage.errors import TooLarge
from vicinage.stats import formula as notation
from vicinage.stats.voting.terms import cell_column, term_matrix

INTERCEPT_PRIOR_SD = 1.0
SLOPE_PRIOR_SD = 2.5
"""On the log odds, for a change of two standard deviations in the term."""

MAX_VARYING_EFFECTS = 200_000
MAX_CORRELATED_TERMS = 100


@dataclass(frozen=True)
class Factor:
    """A grouping whose levels each have their own effects."""

    name: str
    level_of_unit: NDArray[np.intp]

    @property
    def levels(self) -> int:
        return int(self.level_of_unit.max()) + 1


@dataclass(frozen=True)
class Varying:
    """Terms whose effects vary over one or more factors.

    A unit is one combination of the factors' levels, such as a district within its state and
    division. Effects are summed for each unit once, however many rows it has.
    """

    terms: list[str]
    values: NDArray[np.float64]
    unit_of_row: NDArray[np.intp]
    factors: list[Factor]
    correlated: bool

    @property
    def units(self) -> int:
        return len(self.factors[0].level_of_unit)


@dataclass(frozen=True)
class Design:
    """`fixed` starts with the intercept. Its other columns are centered and scaled."""

    terms: list[str]
    fixed: NDArray[np.float64]
    centers: NDArray[np.float64]
    scales: NDArray[np.float64]
    varying: list[Varying]

    @property
    def prior_sd(self) -> NDArray[np.float64]:
        return np.array([INTERCEPT_PRIOR_SD] + [SLOPE_PRIOR_SD] * (len(self.terms) - 1))

    def varying_matrix(self) -> sparse.coo_array:
        """Rows by the units' effects, which run unit by unit through each part in turn."""
        parts = [sparse.coo_array((len(self.fixed), 0))]
        for part in self.varying:
            term, row = np.nonzero(part.values.T)
            effect = part.unit_of_row[row] * len(part.terms) + term
            shape = (len(self.fixed), part.units * len(part.terms))
            parts.append(sparse.coo_array((part.values[row, term], (row, effect)), shape=shape))
        return sparse.coo_array(sparse.hstack(parts, format="coo"))

    def rows(self, chosen: NDArray[np.intp]) -> "Design":
        varying = [
            replace(part, values=part.values[chosen], unit_of_row=part.unit_of_row[chosen])
            for part in self.varying
        ]
        return replace(self, fixed=self.fixed[chosen], varying=varying)


def build_design(
    formula: notation.Formula,
    cells: pd.DataFrame,
    trials: NDArray[np.float64],
) -> Design:
    """`trials` counts the respondents in each cell, on whom the fixed terms are centered."""
    terms, fixed = term_matrix(formula.terms, True, cells)
    # A constant would only repeat the intercept.
    kept = [0, *np.flatnonzero(np.ptp(fixed, axis=0) > 1e-12)]
    terms, fixed = [terms[at] for at in kept], fixed[:, kept]
    centers = np.average(fixed, axis=0, weights=trials)
    spread = np.sqrt(np.average((fixed - centers) ** 2, axis=0, weights=trials))
    # A term that is constant in the survey still varies in the population.
    scales = 2 * np.where(spread > 1e-9, spread, fixed.std(axis=0))
    centers[0], scales[0] = 0.0, 1.0

    varying = [_varying(nest, cells) for nest in _nests(formula.varying)]
    effects = sum(len(part.terms) * part.units for part in varying)
    if effects > MAX_VARYING_EFFECTS:
        raise TooLarge(
            f"The model has {effects:,} varying effects, and the limit is "
            f"{MAX_VARYING_EFFECTS:,}. Let fewer terms vary by area."
        )
    return Design(terms, (fixed - centers) / scales, centers, scales, varying)


def _nests(parts: Sequence[notation.Varying]) -> list[list[notation.Varying]]:
    """Gather what `(terms | a / b / c)` expands to."""
    nests: list[list[notation.Varying]] = []
    for part in parts:
        if nests and replace(part, group=part.group[:-1]) == nests[-1][-1]:
            nests[-1].append(part)
        else:
            nests.append([part])
    return nests


def _varying(nest: list[notation.Varying], cells: pd.DataFrame) -> Varying:
    terms, values = term_matrix(nest[0].terms, nest[0].intercept, cells)
    correlated = nest[0].correlated and len(terms) > 1
    if correlated and len(terms) > MAX_CORRELATED_TERMS:
        raise TooLarge(
            f"{len(terms)} correlated terms vary by {nest[0].group[0]}, and the limit is "
            f"{MAX_CORRELATED_TERMS}. Use fewer, or write || to leave them uncorrelated."
        )
    unit_of_row = _numbered(cells, nest[-1].group)
    units = cells.iloc[np.unique(unit_of_row, return_index=True)[1]]
    factors = [Factor(":".join(part.group), _numbered(units, part.group)) for part in nest]
    return Varying(terms, values, unit_of_row, factors, correlated)


def _numbered(cells: pd.DataFrame, names: tuple[str, ...]) -> NDArray[np.intp]:
    columns = [cell_column(cells, name) for name in names]
    return np.asarray(cells.groupby(columns, observed=True).ngroup(), np.intp)
