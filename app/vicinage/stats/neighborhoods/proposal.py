"""What the fast engine proposes from: the Laplace approximation, mended where it is poor.

The scales come from grids. Given them, the weights are the approximation's mean plus noise in
units of its SD. That noise is multivariate t, except along directions that the data hardly bound
(as when every block with a park is included), where it follows a slice of the exact posterior.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import log_softmax

from vicinage.progress import silent
from vicinage.stats.importance import Weights
from vicinage.stats.neighborhoods.laplace import Laplace
from vicinage.stats.neighborhoods.leverage import loose_directions
from vicinage.stats.neighborhoods.marginal import log_posterior
from vicinage.stats.neighborhoods.values import Numbers

_SLICED_SD = 0.7
_SLICE_EDGES = np.sinh(np.linspace(-7, 7, 257))


@dataclass(frozen=True, eq=False)
class Proposed:
    weights: Numbers
    log_scales: Numbers
    noise: Numbers
    """Along the directions that are not sliced."""
    log_density: Numbers


@dataclass(frozen=True, eq=False)
class _Grid:
    edges: Numbers
    log_densities: Numbers
    """At the middle of each cell, up to a constant."""

    def draw(self, count: int, rng: np.random.Generator) -> tuple[Numbers, Numbers, Numbers]:
        """Values, the middles of their cells, and their log densities."""
        log_widths = np.log(np.diff(self.edges))
        # A little wider than its target, as a proposal should be.
        log_shares = log_softmax(0.9 * self.log_densities + log_widths)
        points = (rng.permutation(count) + rng.random(count)) / count
        cells = np.searchsorted(np.cumsum(np.exp(log_shares))[:-1], points)
        lower, upper = self.edges[cells], self.edges[cells + 1]
        return rng.uniform(lower, upper), (lower + upper) / 2, (log_shares - log_widths)[cells]


@dataclass(frozen=True, eq=False)
class Proposal:
    laplace: Laplace
    scale_grids: list[_Grid]
    rotation: Numbers
    """Its columns are the directions of the noise, the sliced ones last."""
    slices: list[_Grid]
    df: float
    shift: Numbers
    stretch: Numbers

    @classmethod
    def around(cls, laplace: Laplace) -> "Proposal":
        log_scales = laplace.log_scales
        mean, _, _ = laplace.given(log_scales)
        rotation, steps, loose = loose_directions(laplace, _SLICED_SD)
        middles = (_SLICE_EDGES[1:] + _SLICE_EDGES[:-1]) / 2
        fixed = np.tile(log_scales, (len(middles), 1))
        slices = [
            _Grid(
                _SLICE_EDGES, log_posterior(laplace, mean + np.outer(middles, way), fixed, silent)
            )
            for way in steps.T[len(mean) - loose :]
        ]
        grids = [_Grid(*laplace.grid(which)) for which in range(len(log_scales))]
        size = len(mean) - len(slices)
        return cls(laplace, grids, rotation, slices, 10 * size + 30, np.zeros(size), np.eye(size))

    def draw(self, count: int, rng: np.random.Generator) -> Proposed:
        size = len(self.shift)
        # Mirrored pairs cancel much of the chance error in the means.
        half = rng.normal(size=(count // 2, size))
        half /= np.sqrt(rng.chisquare(self.df, (len(half), 1)) / self.df)
        student = np.concatenate([half, -half])
        log_density = -(self.df + size) / 2 * np.log1p((student**2).sum(axis=1) / self.df)
        noise = self.shift + student @ self.stretch.T

        drawn = np.array([grid.draw(count, rng) for grid in self.scale_grids + self.slices])
        log_density += drawn[:, 2].sum(axis=0)
        log_scales, sliced = np.split(drawn[:, 0].T, [len(self.scale_grids)], axis=1)
        standardized = np.hstack([noise, sliced]) @ self.rotation.T

        weights = np.empty_like(standardized)
        priors, offsets = self.laplace.prior_terms(log_scales)
        for log_respondent_sd in np.unique(drawn[0, 1]):
            chosen = drawn[0, 1] == log_respondent_sd
            precision, slope, _ = self.laplace.data_terms(log_respondent_sd)
            # Without pooled terms, the draws of one cell share a precision.
            prior = priors[chosen] if len(self.scale_grids) > 1 else priors[:1]
            precisions = precision + prior[:, None] * np.eye(len(slope))
            inverse = np.linalg.inv(np.linalg.cholesky(precisions))
            shifted = standardized[chosen, None] + (slope - prior * offsets)[:, None] @ inverse.mT
            weights[chosen] = self.laplace.expansion.weights + (shifted @ inverse)[:, 0]
            log_density[chosen] -= np.log(np.diagonal(inverse, axis1=1, axis2=2)).sum(axis=1)
        return Proposed(weights, log_scales, noise, log_density)

    def adapted(self, noise: Numbers, weights: Weights) -> "Proposal":
        """Move towards the weighted draws, as far as their number warrants, with heavier tails."""
        size = len(self.shift)
        trust = weights.effective_draws / (weights.effective_draws + 5 * size + 1)
        shift = self.shift + trust * (weights.shares @ noise - self.shift)
        covariance = trust * ((noise - shift).T * weights.shares) @ (noise - shift)
        covariance += (1 - trust) * self.stretch @ self.stretch.T
        stretch = np.linalg.cholesky(covariance).astype(np.float64)
        return replace(self, df=size + 5, shift=shift, stretch=stretch)
