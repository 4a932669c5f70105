"""What the terms do to the probability of inclusion: at the margin, and over distance."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice, product
from math import prod

import numpy as np
import pandas as pd

from vicinage.stats.neighborhoods.dataset import Dataset
from vicinage.stats.neighborhoods.design import design_matrix
from vicinage.stats.neighborhoods.estimates import summarize
from vicinage.stats.neighborhoods.fit import Fit
from vicinage.stats.neighborhoods.frame import Frame
from vicinage.stats.neighborhoods.specification import can_be_nonzero, term_name
from vicinage.stats.neighborhoods.terms import Factor, Term, Terms
from vicinage.stats.neighborhoods.values import Numbers

_MARGIN = np.log(np.log(2))
"""The linear predictor at which a block is as likely to be included as not."""
_TYPICAL_ROWS = 5000
_MOST_GROUPS = 240
_KERNEL_POINTS = 60

Setting = Mapping[Factor, float]


@dataclass(frozen=True)
class _Usual:
    """A factor in the rows that were fitted."""

    mean: float
    sd: float
    binary: bool


def effect_table(fit: Fit) -> pd.DataFrame:
    """Percentage points gained by one more unit of a variable, from a probability of 50%.

    A variable in an interaction has a row for each group. Other variables stay at their means.
    """
    terms, dataset = fit.model.terms, fit.dataset
    usual = _usual_values(dataset)
    # At 0, a group's indicators give the effect that the groups are pooled towards.
    means = {factor: 0.0 if factor.pooled else usual[factor].mean for factor in usual}
    rows, contrasts = [], []
    for focus in usual:
        if focus.pooled or (focus.levels and focus.level == focus.levels[0]):
            continue
        with_it, without = (
            (_at_level(focus, focus.level, usual), _at_level(focus, focus.levels[0], usual))
            if focus.levels
            else ({focus: 1.0}, {focus: 0.0})
        )
        for group, setting in _groups(focus, terms, usual).items():
            after, before = (_row(terms, means | {**setting, **it}) for it in (with_it, without))
            rows.append((term_name([focus]), group, usual[focus].sd))
            guided = _guided_distance(dataset) * (focus == terms.products[1].factors[0])
            contrasts.append(after - before + guided)
    for column, name in enumerate(terms.nearby, start=len(terms.products)):
        rows.append((name, "all", np.sqrt(dataset.covariance[column, column])))
        contrasts.append(np.eye(len(terms.names))[column])
    table = pd.DataFrame(rows, columns=["term", "group", "term_sd"])
    shifts = fit.model.coefficients @ np.transpose(contrasts)
    per_sd = np.median(_points(shifts * table["term_sd"].to_numpy()), axis=0)
    columns = [table[["term", "group"]], summarize(_points(shifts)), table["term_sd"]]
    return pd.concat(columns, axis=1).assign(median_per_sd=per_sd)


def kernel_table(fit: Fit) -> pd.DataFrame:
    """The probability of inclusion by distance in meters, for a respondent whose effect is 0."""
    terms, frames = fit.model.terms, _thinned(fit.dataset)
    farthest = np.quantile(np.concatenate([frame.distances for frame in frames]), 0.99)
    distances = np.linspace(0, farthest, _KERNEL_POINTS + 1)[1:]
    rows = np.tile(fit.dataset.means, (len(distances), 1))
    moving = [column for column, term in enumerate(terms.products) if _has_distance(term)]
    # One matrix holds each row at every distance, and only the terms that change with it.
    tiled = [
        replace(
            frame.take(np.arange(len(frame)).repeat(len(distances))),
            distances=np.tile(distances, len(frame)),
        )
        for frame in _thinned(fit.dataset, _TYPICAL_ROWS // 5)
    ]
    matrix = design_matrix(Terms(tuple(terms.products[column] for column in moving)), tiled)
    rows[:, moving] = matrix.reshape(-1, len(distances), len(moving)).mean(axis=0, dtype=np.float64)
    guided = _guided_distance(fit.dataset)
    rows = np.where(guided > 0, np.outer(np.log(distances), guided), rows)
    table = summarize(_included(fit.model.coefficients @ rows.T))
    table.insert(0, "distance", distances)
    return table


def _guided_distance(dataset: Dataset) -> Numbers:
    """For each term, the guides' mean weight if it is that weight × log distance, and else 0."""
    names = np.array(dataset.terms.names)
    weight = dataset.means[np.isin(names, ["others_include", "others_exclude"])].sum()
    return np.where(names == "others_x_log_distance", weight, 0.0)


def _has_distance(term: Term) -> bool:
    pairs = (factor for factor in term.factors if factor.scope == "pair")
    return any(factor.expression.arguments[0].text == "distance" for factor in pairs)


def _included(linear_predictor: Numbers) -> Numbers:
    return np.exp(-np.exp(np.minimum(linear_predictor, 10)))


def _points(shifts: Numbers) -> Numbers:
    return 100 * (_included(_MARGIN + shifts) - 0.5)


def _thinned(dataset: Dataset, about: int = _TYPICAL_ROWS) -> list[Frame]:
    step = max(len(dataset.matrix) // about, 1)
    return [frame.take(np.arange(0, len(frame), step)) for frame in dataset.frames]


def _usual_values(dataset: Dataset) -> dict[Factor, _Usual]:
    factors = list(dict.fromkeys(f for term in dataset.terms.products for f in term.factors))
    alone = Terms(tuple(Term(factor.variable, (factor,)) for factor in factors))
    columns = design_matrix(alone, _thinned(dataset)).T.astype(np.float64)
    return {
        factor: _Usual(values.mean(), values.std(), bool(np.all((values == 0) | (values == 1))))
        for factor, values in zip(factors, columns, strict=True)
    }


def _row(terms: Terms, setting: Setting) -> Numbers:
    values = [prod(setting[factor] for factor in term.factors) for term in terms.products]
    return np.array(values + [0.0] * len(terms.nearby))


def _variable(factor: Factor) -> Factor:
    """The same for each of its levels."""
    return replace(factor, level=None)


def _at_level(variable: Factor, level: str | None, usual: Mapping[Factor, _Usual]) -> Setting:
    if not variable.levels:
        return {variable: float(level == "1")}
    return {f: float(f.level == level) for f in usual if _variable(f) == _variable(variable)}


def _groups(focus: Factor, terms: Terms, usual: Mapping[Factor, _Usual]) -> dict[str, Setting]:
    """The combinations of levels among which the focus has different effects."""
    crossings = dict.fromkeys(
        tuple(
            _variable(factor)
            for factor in term.factors
            if _variable(factor) != _variable(focus) and (factor.levels or usual[factor].binary)
        )
        for term in terms.products
        if _variable(focus) in map(_variable, term.factors)
    )
    groups: dict[str, Setting] = {}
    if all(factor.pooled for crossing in crossings for factor in crossing):
        groups["all"] = {}
    for crossing in crossings:
        if crossing and not any(set(crossing) < set(other) for other in crossings):
            groups.update(_cells(focus, crossing, usual))
    return groups


def _cells(
    focus: Factor, crossing: tuple[Factor, ...], usual: Mapping[Factor, _Usual]
) -> Iterator[tuple[str, Setting]]:
    combinations = product(*(variable.levels or ("0", "1") for variable in crossing))
    for levels in islice(combinations, _MOST_GROUPS):
        cell = [replace(v, level=level) for v, level in zip(crossing, levels, strict=True)]
        if can_be_nonzero([focus, *cell]):
            setting: dict[Factor, float] = {}
            for variable, level in zip(crossing, levels, strict=True):
                setting |= _at_level(variable, level, usual)
            yield ", ".join(f"{factor.variable} = {factor.level}" for factor in cell), setting
