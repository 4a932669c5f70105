"""The Laplace approximation: normal weights given the scales, with the scales on a grid.

Keeping the scales out of the normal follows the funnel that few respondents or groups make.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.optimize import brentq, minimize_scalar

from vicinage.progress import Progress
from vicinage.stats.neighborhoods.expansion import Expansion, expand
from vicinage.stats.neighborhoods.posterior import Posterior
from vicinage.stats.neighborhoods.values import Numbers

_LOG_SCALE_BOUNDS = (-25.0, 6.0)
_MOST_STEPS = 60
_GRID_CELLS = 80
_GRID_DROP = 16
"""A scale's grid ends where its log density is this far under the peak."""


@dataclass(frozen=True, eq=False)
class Laplace:
    posterior: Posterior
    expansion: Expansion
    log_scales: Numbers
    """At their peak."""

    def data_terms(self, log_respondent_sd: float) -> tuple[Numbers, Numbers, float]:
        """Precision, slope and constant of the log likelihood, in the step from the expansion."""
        at, variance = self.expansion, np.exp(2 * log_respondent_sd)
        kept = 1 / (1 + variance * at.curvatures)
        precision = at.within + (at.row_means.T * (kept * at.curvatures)) @ at.row_means
        constant = 0.5 * np.sum(np.log(kept) + variance * kept * at.pulls**2)
        return precision, at.gradient + (kept * at.pulls) @ at.row_means, float(constant)

    def prior_terms(self, log_scales: Numbers) -> tuple[Numbers, Numbers]:
        """Each weight's prior precision, and how far the expansion is from its prior mean."""
        posterior, offsets = self.posterior, self.expansion.weights.copy()
        own = posterior.pool_of == 0
        precisions = np.exp(-2 * log_scales[..., posterior.pool_of])
        precisions[..., own] = posterior.weight_prior.precision(offsets[own])
        offsets[own] -= posterior.weight_prior.mean
        return precisions, offsets

    def given(self, log_scales: Numbers) -> tuple[Numbers, Numbers, float]:
        """The weights' mean and precision, and the log density of the scales."""
        precision, slope, constant = self.data_terms(log_scales[0])
        prior, offsets = self.prior_terms(log_scales)
        precision, slope = precision + np.diag(prior), slope - prior * offsets
        step = np.linalg.solve(precision, slope)
        volume = np.log(prior).sum() - np.linalg.slogdet(precision)[1]
        # Written about the new mean, where a tiny pooled SD cancels nothing large.
        data_slope = slope + prior * offsets
        data_fit = step @ data_slope - 0.5 * step @ (precision - np.diag(prior)) @ step
        density = constant + data_fit + 0.5 * (volume - prior @ (offsets + step) ** 2)
        density += self.posterior.log_scale_prior(log_scales)
        return self.expansion.weights + step, precision, float(density)

    def _cost(self, log_scales: Numbers, which: int, value: float) -> float:
        moved = log_scales.copy()
        moved[which] = value
        return -self.given(moved)[2]

    def better_scales(self) -> Numbers:
        """One sweep towards the peak."""
        found = self.log_scales.copy()
        for which, start in enumerate(self.log_scales):
            lowest, highest = _LOG_SCALE_BOUNDS
            bounds = (max(start - 2, lowest + 1), min(start + 1, highest - 1))
            cost = partial(self._cost, found, which)
            found[which] = minimize_scalar(cost, bounds=bounds, options={"xatol": 1e-3}).x
        return found

    def grid(self, which: int) -> tuple[Numbers, Numbers]:
        """Edges of cells for one log scale, and their log densities with the rest at the peak."""
        cost, peak = partial(self._cost, self.log_scales, which), self.log_scales[which]
        ceiling = cost(peak) + _GRID_DROP
        lower, upper = (
            brentq(lambda value: cost(value) - ceiling, peak, end, xtol=1e-3)
            if cost(end) > ceiling
            else end
            for end in _LOG_SCALE_BOUNDS
        )
        edges = np.linspace(lower, upper, _GRID_CELLS + 1)
        return edges, -np.array([cost(center) for center in (edges[1:] + edges[:-1]) / 2])


def approximate(posterior: Posterior, progress: Progress) -> Laplace:
    """Newton's method, with the scales brought to their peak at each step."""
    rows, size = posterior.rows, len(posterior.pool_of)
    weights, log_scales = np.zeros(size), np.log(np.minimum(posterior.scale_prior.scale, 1))
    included = (rows.included.sum() + 0.5) / (len(rows.included) + 1)
    weights[0] = np.log(-np.log(included))
    current = Laplace(posterior, expand(rows, weights, np.exp(log_scales[0])), log_scales)
    for iteration in range(_MOST_STEPS):
        progress(1 - 0.7**iteration, "Finding the posterior's peak")
        at, log_scales = current.expansion, current.better_scales()
        mean, precision, density = current.given(log_scales)
        step = mean - at.weights
        if step @ precision @ step + 2 * (density - current.given(current.log_scales)[2]) < 0.1:
            return Laplace(posterior, at, log_scales)
        for length in 0.5 ** np.arange(30):
            moved = current.log_scales + length * (log_scales - current.log_scales)
            trial = expand(rows, at.weights + length * step, np.exp(moved[0]), near=at)
            ends = np.stack([at.weights, trial.weights])
            before, after = posterior.log_prior(ends, np.stack([moved, moved]))
            # Moving the scales may rightly cost some likelihood; an overshoot costs far more.
            if trial.log_likelihood + after > at.log_likelihood + before - size - 10:
                break
        current = Laplace(posterior, trial, moved)
    # The importance weights will show whether this is near enough.
    return current
