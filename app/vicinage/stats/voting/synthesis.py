"""A multinomial logit fitted to a survey once for each area, constrained to the area's margin."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax

Array = NDArray[np.float64]

PRIOR_SD = 5.0
"""On each standardized slope. It matters only where the survey has an empty cell."""

_EDGE = 1e-9
_MOST_STEPS = 100
_ENTRIES_AT_ONCE = 5_000_000


def constrained_logit(terms: Array, answers: Array, people: Array, margins: Array) -> Array:
    """The chance of each category, by area and cell.

    `terms` (cells × terms) starts with the intercept, and `answers` (cells × categories) counts
    respondents. Each area gets the coefficients of greatest likelihood among those under which
    its `people` (areas × cells) have exactly the shares in its `margins` (areas × categories).
    """
    spread = np.ptp(terms, axis=0)
    terms = terms / np.where(spread > 0, spread, 1)
    weights = people / people.sum(axis=1, keepdims=True)
    goals = np.maximum(margins, _EDGE)
    goals /= goals.sum(axis=1, keepdims=True)
    chunks = min(
        len(people), 1 + people.size * answers.shape[1] * terms.shape[1] // _ENTRIES_AT_ONCE
    )
    fits = [
        _Areas(terms, answers, weights[areas], goals[areas]).fit()
        for areas in np.array_split(np.arange(len(people)), chunks)
    ]
    return np.concatenate(fits)


@dataclass(frozen=True)
class _Areas:
    """Coefficients are areas × categories after the first × terms."""

    terms: Array
    answers: Array
    weights: Array
    goals: Array

    @property
    def precision(self) -> Array:
        return (np.arange(self.terms.shape[1]) > 0) / PRIOR_SD**2

    def log_chances(self, coefficients: Array) -> Array:
        eta = np.pad(coefficients, ((0, 0), (1, 0), (0, 0))) @ self.terms.T
        return np.asarray(log_softmax(eta, axis=1)).transpose(0, 2, 1)

    def fit(self) -> Array:
        """Newton steps on the Lagrangian, each pulled back onto the constraint."""
        shape = (len(self.goals), self.goals.shape[1] - 1, self.terms.shape[1])
        coefficients, value = self.feasible(np.zeros(shape))
        length = np.ones(len(value))
        for _ in range(_MOST_STEPS):
            step, gain = self.newton_step(coefficients)
            if (gain * length).max() < 1e-8:
                break
            scale = length / np.maximum(1, np.abs(step).max(axis=(1, 2)) / 3)
            tried, tried_value = self.feasible(coefficients + scale[:, None, None] * step)
            better = tried_value >= value
            coefficients[better], value[better] = tried[better], tried_value[better]
            length = np.where(better, np.minimum(2 * length, 1), length / 4)
        return np.exp(self.log_chances(coefficients))

    def feasible(self, coefficients: Array) -> tuple[Array, Array]:
        """Move the intercepts to meet the margins. Also returns the log posterior there."""
        chances = np.exp(self.log_chances(coefficients))
        factors = np.ones_like(self.goals)
        for _ in range(10 * _MOST_STEPS):
            totals = chances @ factors[:, :, None]
            implied = factors * ((self.weights[:, None, :] / totals.mT) @ chances)[:, 0]
            if np.abs(implied / self.goals - 1).max() < 1e-13:
                break
            factors *= self.goals / implied
        moved = coefficients.copy()
        moved[:, :, 0] += np.log(factors[:, 1:] / factors[:, :1])
        likelihood = (self.log_chances(moved) * self.answers).sum(axis=(1, 2))
        return moved, likelihood - 0.5 * (moved**2 @ self.precision).sum(axis=1)

    def newton_step(self, coefficients: Array) -> tuple[Array, Array]:
        """A step along the constraint, and the gain in log posterior that it promises."""
        areas, categories, terms = coefficients.shape
        size, respondents = categories * terms, self.answers.sum(axis=1)
        chances = np.exp(self.log_chances(coefficients))[:, :, 1:]
        residuals = self.answers[:, 1:] - respondents[:, None] * chances
        gradient = residuals.mT @ self.terms - coefficients * self.precision

        def spread(vector: Array, other: Array) -> Array:
            return vector[..., None] * (np.eye(categories) - other[..., None, :])

        covariance = spread(chances, chances)
        weighted = covariance * self.weights[:, :, None, None]
        jacobian = weighted.transpose(0, 2, 3, 1) @ self.terms
        multipliers = np.linalg.solve(jacobian[..., 0], gradient[..., :1])
        pull = chances * (multipliers.mT - chances @ multipliers) * self.weights[:, :, None]
        bend = spread(pull, chances) - chances[..., None] * pull[..., None, :]

        def solve(curvature: Array) -> Array:
            system = np.zeros((areas, size + categories, size + categories))
            for row, column in np.ndindex(categories, categories):
                block = (self.terms.T * curvature[:, None, :, row, column]) @ self.terms
                rows, columns = (slice(at * terms, (at + 1) * terms) for at in (row, column))
                system[:, rows, columns] = block + np.diag(self.precision) * (row == column)
            system[:, size:, :size] = jacobian.reshape(areas, categories, size)
            system[:, :size, size:] = system[:, size:, :size].mT
            right = np.pad(gradient.reshape(areas, size, 1), ((0, 0), (0, categories), (0, 0)))
            return np.linalg.solve(system, right)[:, :size].reshape(coefficients.shape)

        information = covariance * respondents[:, None, None]
        step = solve(information + bend)
        # Far from the answer the constraint's own curvature can turn a step downhill.
        downhill = (step * gradient).sum(axis=(1, 2)) < -1e-9
        if downhill.any():
            step[downhill] = solve(information)[downhill]
        return step, (step * gradient).sum(axis=(1, 2))
