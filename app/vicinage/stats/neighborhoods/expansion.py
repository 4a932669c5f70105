"""A second-order expansion of the likelihood, which turns the model into a linear mixed model.

Scores and curvatures are averaged over each respondent's effect by quadrature, so the slope is
that of the integrated likelihood, and not that at the joint mode.
"""

from typing import NamedTuple

import numpy as np

from vicinage.compilation import njit
from vicinage.stats.neighborhoods.likelihood import LOG_WEIGHTS, NODES, Rows, node_count
from vicinage.stats.neighborhoods.values import Numbers


class Expansion(NamedTuple):
    """For a step d from `weights`, and with v = effect + `row_means` · d for each respondent:

    `gradient` · d − ½ d' `within` d + Σ (`pulls` v − ½ `curvatures` v²).
    """

    weights: Numbers
    log_likelihood: float
    gradients: Numbers
    """Each respondent's part of the `gradient`."""
    gradient: Numbers
    within: Numbers
    row_means: Numbers
    pulls: Numbers
    curvatures: Numbers
    effects: Numbers
    """The mean of each respondent's effect at `weights`."""

    @property
    def scores(self) -> Numbers:
        """The slope of each respondent's integrated log likelihood."""
        return (
            self.gradients + (self.pulls - self.curvatures * self.effects)[:, None] * self.row_means
        )

    def effect_moments(
        self, weights: Numbers, respondent_sd: Numbers, respondents: slice = slice(None)
    ) -> tuple[Numbers, Numbers]:
        """Roughly the mean and SD of each effect (rows) given each draw (columns)."""
        curvatures = self.curvatures[respondents, None]
        variances = 1 / (curvatures + respondent_sd**-2)
        shifts = self.row_means[respondents] @ (weights - self.weights).T
        return variances * (self.pulls[respondents, None] - curvatures * shifts), np.sqrt(variances)


def expand(
    rows: Rows, weights: Numbers, respondent_sd: float, near: Expansion | None = None
) -> Expansion:
    guesses = np.zeros(len(rows.indptr) - 1)
    if near:
        guesses = near.effect_moments(weights[None], np.array([respondent_sd]))[0][:, 0].copy()
    return Expansion(weights, *_expand(rows, weights, float(respondent_sd), guesses))


@njit(cache=True, nogil=True, error_model="numpy", inline="always")
def _excluded_row(hazard: float) -> tuple[float, float, float]:
    """The row's probability, and the slope and curvature of its logarithm."""
    probability = -np.expm1(-hazard)
    score = hazard * (1 - probability) / probability
    return probability, score, max(score * (hazard + score - 1), 0.0)


@njit(cache=True, nogil=True, error_model="numpy")
def _mode(
    included_sum: float, hazards: Numbers, precision: float, effect: float
) -> tuple[float, float]:
    """The likeliest effect, and the likelihood's curvature there."""
    curvature, limit, last = 0.0, 2.0, 0.0
    for _ in range(100):
        multiplier = np.exp(effect)
        slope, curvature = -included_sum * multiplier, included_sum * multiplier
        for hazard in hazards:
            _, score, bend = _excluded_row(hazard * multiplier)
            slope += score
            curvature += bend
        step = (slope - precision * effect) / (curvature + precision)
        if step * last < 0:
            limit /= 2
        last = min(max(step, -limit), limit)
        effect += last
        if abs(step) * np.sqrt(curvature + precision) < 0.2:
            break
    return effect, curvature


@njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract", "reassoc"})
def _expand(
    rows: Rows, weights: Numbers, respondent_sd: float, effects: Numbers
) -> tuple[float, Numbers, Numbers, Numbers, Numbers, Numbers, Numbers, Numbers]:
    count, size = len(effects), len(weights)
    total, gradients, within = 0.0, np.zeros((count, size)), np.zeros((size, size))
    row_means, pulls, curvatures = np.zeros((count, size)), np.zeros(count), np.zeros(count)
    precision = respondent_sd**-2
    for index in range(count):
        own = slice(rows.indptr[index], rows.indptr[index + 1])
        matrix, included = rows.matrix[own].astype(np.float64), rows.included[own]
        hazards = np.exp(np.minimum(np.maximum(matrix @ weights, -40.0), 40.0))
        excluded = np.flatnonzero(~included)
        included_sum = hazards[included].sum()
        mode, curvature = _mode(included_sum, hazards[excluded], precision, effects[index])

        nodes, spread = node_count(curvature), (curvature + precision) ** -0.5
        points = mode + spread * NODES[nodes, :nodes]
        multipliers = np.exp(points)
        terms = LOG_WEIGHTS[nodes, :nodes] - precision * points**2 / 2 - included_sum * multipliers
        slopes, bends = np.empty((2, len(excluded), nodes))
        for row in range(len(excluded)):
            for node in range(nodes):
                probability, slopes[row, node], bends[row, node] = _excluded_row(
                    hazards[excluded[row]] * multipliers[node]
                )
                terms[node] += np.log(probability)
        shares = np.exp(terms - terms.max())
        total += terms.max() + np.log(shares.sum() * spread / respondent_sd)
        shares /= shares.sum()

        row_curvatures = hazards * (shares @ multipliers)
        scores = -row_curvatures
        for row in range(len(excluded)):
            scores[excluded[row]] = row_curvatures[excluded[row]] = 0.0
            for node in range(nodes):
                scores[excluded[row]] += shares[node] * slopes[row, node]
                row_curvatures[excluded[row]] += shares[node] * bends[row, node]
        effects[index], curvatures[index] = shares @ points, row_curvatures.sum()
        pulls[index] = scores.sum() + curvatures[index] * effects[index]
        row_means[index] = row_curvatures @ matrix / max(curvatures[index], 1e-300)
        gradients[index] = scores @ matrix - scores.sum() * row_means[index]
        for row in range(len(matrix)):
            root = np.sqrt(row_curvatures[row])
            for column in range(size):
                matrix[row, column] = root * (matrix[row, column] - row_means[index, column])
        within += matrix.T @ matrix
    return total, gradients, gradients.sum(axis=0), within, row_means, pulls, curvatures, effects
