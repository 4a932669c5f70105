"""Respondents' own effects, worked out again from their drawings so that none need be stored."""

import numpy as np
from numpy.typing import ArrayLike

from vicinage.stats.neighborhoods.design import design_matrix
from vicinage.stats.neighborhoods.expansion import expand
from vicinage.stats.neighborhoods.frame import build_frame
from vicinage.stats.neighborhoods.likelihood import Rows, log_likelihoods
from vicinage.stats.neighborhoods.model import Model
from vicinage.stats.neighborhoods.sample import Sample
from vicinage.stats.neighborhoods.values import Numbers

_CELL_WIDTH = 0.3
_GRID = _CELL_WIDTH * np.arange(-24, 25)
"""In posterior SDs, from near the effect's mean."""


def draw_respondent_effects(
    model: Model, sample: Sample, draws: ArrayLike, rng: np.random.Generator
) -> Numbers:
    """For each of these posterior draws (rows), an effect for each respondent (columns)."""
    frame = build_frame(sample)
    rows = Rows(design_matrix(model.terms, [frame]), frame.included, frame.indptr)
    at = expand(rows, model.coefficients.mean(axis=0), float(model.respondent_sd.mean()))
    chosen = np.asarray(draws)
    coefficients, sds = model.coefficients[chosen], model.respondent_sd[chosen]
    singles = np.ascontiguousarray(coefficients.T, dtype=np.float32)
    centers, spreads = at.effect_moments(coefficients, sds)
    effects = np.empty((len(chosen), len(centers)))
    for respondent, (center, spread) in enumerate(zip(centers, spreads, strict=True)):
        points = center + spread * _GRID[:, None]
        log_density = log_likelihoods(rows, respondent, singles, points.astype(np.float32))
        log_density -= (points / sds) ** 2 / 2
        totals = np.cumsum(np.exp(log_density - log_density.max(axis=0)), axis=0)
        cells = np.sum(totals < rng.random(len(chosen)) * totals[-1], axis=0)
        inside = _CELL_WIDTH * (rng.random(len(chosen)) - 0.5)
        effects[:, respondent] = center + spread * (_GRID[cells] + inside)
    return effects
