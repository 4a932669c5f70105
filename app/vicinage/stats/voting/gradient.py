"""The vote model's log density and its gradient, compiled once for every formula.

`vicinage.stats.voting.model` states the same model in PyMC, and the tests hold the two equal.
A position lists the whitened fixed coefficients, then for each factor its scales, its Bartlett
factor (log diagonal, then the entries below it) and its standardized effects.

Two changes of variable leave the model as it is and make it easier to sample. A scale takes
either sign, so a standard deviation near zero is no boundary. And a fixed coefficient's place
holds the coefficient plus the part of the varying effects that mimics it, a sum that the data
pin down, where the two alone would lie along a narrow ridge.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vicinage.compilation import njit

Vector = NDArray[np.float64]
Indices = NDArray[np.uint32]

# Reordering sums lets the loops use vector instructions; infinities and NaN keep their meaning.
_FAST = {"reassoc", "contract", "arcp", "nsz"}


class Problem(NamedTuple):
    """Everything that the density reads. Rows are the cells that hold respondents."""

    trials: Vector
    successes: Vector
    information: Vector
    """Each row's rough weight in the fit, by which the fixed terms were whitened."""
    fixed: Vector
    """The distinct rows of the whitened fixed terms, transposed."""
    fixed_of_row: Indices
    prior_precision: Vector
    entry_row: Indices
    entry_effect: Indices
    entry_value: Vector
    """The varying terms' non-zero entries; `entry_effect` points into the units' effects."""
    factors: NDArray[np.int64]
    """For each: terms, levels, correlated, start in the position, start in the effects, units."""
    level_of_unit: Indices
    effects: int


@njit(cache=True, nogil=True, fastmath=_FAST, error_model="numpy")
def _binomial(eta: Vector, trials: Vector, successes: Vector) -> float:
    """The log likelihood. Overwrites `eta` with its derivative.

    exp and log1p are written as series, good to 1e-13, because calls to them do not vectorize.
    """
    total = 0.0
    for row in range(len(eta)):
        value = eta[row]
        small = -min(abs(value), 40.0) / 256
        odds = 1.0
        for order in (10.0, 9.0, 8.0, 7.0, 6.0, 5.0, 4.0, 3.0, 2.0, 1.0):
            odds = 1.0 + odds * (small * (1.0 / order))
        for _ in range(8):
            odds *= odds
        ratio = odds / (2.0 + odds)
        square = ratio * ratio
        series = 0.0
        for order in (25.0, 23.0, 21.0, 19.0, 17.0, 15.0, 13.0, 11.0, 9.0, 7.0, 5.0, 3.0, 1.0):
            series = series * square + 1.0 / order
        total += successes[row] * value - trials[row] * (max(value, 0.0) + 2 * ratio * series)
        eta[row] = successes[row] - trials[row] * (1.0 if value > 0 else odds) / (1.0 + odds)
    return total


@njit(cache=True, nogil=True, fastmath=_FAST, error_model="numpy")
def _correlation_root(position: Vector, start: int, terms: int, correlated: int) -> Vector:
    """The Cholesky factor of one factor's correlations: its Bartlett factor, with unit rows."""
    root = np.eye(terms)
    if correlated:
        at = start + 2 * terms
        for row in range(terms):
            root[row, row] = np.exp(position[start + terms + row])
            square = root[row, row] ** 2
            for column in range(row):
                root[row, column] = position[at]
                square += position[at] ** 2
                at += 1
            shrink = 1 / np.sqrt(square)
            for column in range(row + 1):
                root[row, column] *= shrink
    return root


@njit(cache=True, nogil=True)
def _standardized(vector: Vector, start: int, terms: int, levels: int, correlated: int) -> Vector:
    first = start + terms + correlated * terms * (terms + 1) // 2
    return vector[first : first + levels * terms].reshape(levels, terms)


@njit(cache=True, nogil=True, fastmath=_FAST, error_model="numpy")
def _unit_effects(position: Vector, problem: Problem) -> Vector:
    """The varying effects of each unit, summed over its factors."""
    effects = np.zeros(problem.effects)
    for factor in range(len(problem.factors)):
        terms, levels, correlated, start, offset, units = problem.factors[factor]
        root = _correlation_root(position, start, terms, correlated)
        own = _standardized(position, start, terms, levels, correlated)
        if correlated:
            own = own @ root.T
        scale = position[start : start + terms]
        summed = effects[offset : offset + units * terms].reshape(units, terms)
        for unit in range(units):
            level = problem.level_of_unit[factor, unit]
            for term in range(terms):
                summed[unit, term] += scale[term] * own[level, term]
    return effects


@njit(cache=True, nogil=True, fastmath=_FAST, error_model="numpy")
def _pull_back(
    position: Vector, problem: Problem, factor: int, by_effect: Vector, gradient: Vector
) -> float:
    """Fill in one factor's part of the gradient, and return its log prior."""
    terms, levels, correlated, start, offset, units = problem.factors[factor]
    by_unit = by_effect[offset : offset + units * terms].reshape(units, terms)
    by_level = np.zeros((levels, terms))
    for unit in range(units):
        level = problem.level_of_unit[factor, unit]
        for term in range(terms):
            by_level[level, term] += by_unit[unit, term]

    scale = position[start : start + terms]
    standardized = _standardized(position, start, terms, levels, correlated)
    by_standardized = _standardized(gradient, start, terms, levels, correlated)
    end = start + terms + correlated * terms * (terms + 1) // 2 + levels * terms
    if correlated:
        root = _correlation_root(position, start, terms, correlated)
        np.dot(by_level, root * scale.reshape(terms, 1), by_standardized)
        by_root = by_level.T @ standardized
        at = start + 2 * terms
        for row in range(terms):
            along = 0.0
            for column in range(row + 1):
                along += by_root[row, column] * root[row, column]
            gradient[start + row] = along
            diagonal = np.exp(position[start + terms + row])
            stretch = scale[row] * root[row, row] / diagonal
            for column in range(row):
                gradient[at] = stretch * (by_root[row, column] - along * root[row, column])
                at += 1
            across = by_root[row, row] - along * root[row, row]
            gradient[start + terms + row] = stretch * across * diagonal
    else:
        gradient[start : start + terms] = 0.0
        for level in range(levels):
            for term in range(terms):
                by_standardized[level, term] = scale[term] * by_level[level, term]
                gradient[start + term] += by_level[level, term] * standardized[level, term]

    prior = 0.0
    own, by_own = position[start:end], gradient[start:end]
    for at in range(len(own)):
        prior -= 0.5 * own[at] ** 2
        by_own[at] -= own[at]
    if correlated:
        # The diagonal is the one part that is not standard normal: it is chi distributed.
        for row in range(terms):
            value, freedom = own[terms + row], terms + 1 - row
            square = np.exp(2 * value)
            prior += 0.5 * value**2 + freedom * value - 0.5 * square
            by_own[terms + row] += value + freedom - square
    return prior


@njit(cache=True, nogil=True, fastmath=_FAST, error_model="numpy")
def linear_parts(position: Vector, problem: Problem) -> tuple[Vector, Vector, Vector]:
    """The whitened fixed coefficients, the units' effects, and each row's sum of effects."""
    fixed_of_row, rows = problem.fixed_of_row, problem.entry_row
    columns, values = problem.entry_effect, problem.entry_value
    effects = _unit_effects(position, problem)
    eta = np.zeros(len(fixed_of_row))
    for entry in range(len(rows)):
        eta[rows[entry]] += values[entry] * effects[columns[entry]]
    mimicked = np.zeros(problem.fixed.shape[1])
    for row in range(len(eta)):
        mimicked[fixed_of_row[row]] += problem.information[row] * eta[row]
    return position[: len(problem.fixed)] - problem.fixed @ mimicked, effects, eta


@njit(cache=True, nogil=True, fastmath=_FAST, error_model="numpy")
def log_density(position: Vector, problem: Problem) -> tuple[float, Vector]:
    """The log posterior, up to a constant, and its gradient."""
    fixed_of_row, rows = problem.fixed_of_row, problem.entry_row
    columns, values = problem.entry_effect, problem.entry_value

    coefficients, effects, eta = linear_parts(position, problem)
    fixed_part = coefficients @ problem.fixed
    for row in range(len(eta)):
        eta[row] += fixed_part[fixed_of_row[row]]
    pull = problem.prior_precision @ coefficients
    total = _binomial(eta, problem.trials, problem.successes) - 0.5 * np.sum(coefficients * pull)

    by_fixed = np.zeros(len(fixed_part))
    for row in range(len(eta)):
        by_fixed[fixed_of_row[row]] += eta[row]
    by_coefficient = problem.fixed @ by_fixed - pull
    by_mimicked = by_coefficient @ problem.fixed
    for row in range(len(eta)):
        eta[row] -= problem.information[row] * by_mimicked[fixed_of_row[row]]
    by_effect = np.zeros(len(effects))
    for entry in range(len(rows)):
        by_effect[columns[entry]] += values[entry] * eta[rows[entry]]

    gradient = np.empty(len(position))
    gradient[: len(coefficients)] = by_coefficient
    for factor in range(len(problem.factors)):
        total += _pull_back(position, problem, factor, by_effect, gradient)
    return total, gradient
