"""The fast engine: draws from the Laplace approximation, corrected by importance weights."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import log_softmax

from vicinage.diagnostics import Diagnostic
from vicinage.progress import Progress, within
from vicinage.stats.importance import Weights, smooth_weights
from vicinage.stats.neighborhoods.laplace import Laplace
from vicinage.stats.neighborhoods.likelihood import marginal_log_likelihood
from vicinage.stats.neighborhoods.posterior import Draws
from vicinage.stats.neighborhoods.values import Numbers

MOST_PARETO_K = 0.7
LEAST_EFFECTIVE_SHARE = 0.4
_MOST_ADAPTATIONS = 3
_MOST_BATCHES = 20
_LANES = 256
"""Draws that are evaluated together: few enough to stay in the processor's cache."""
_RESPONDENTS_A_TASK = 125


@dataclass(frozen=True, eq=False)
class _Batch:
    weights: Numbers
    log_scales: Numbers
    standardized: Numbers
    """The weights, in units of the approximation at these scales."""
    log_ratios: Numbers


@dataclass(frozen=True, eq=False)
class _Proposal:
    """Scales from their grids, then weights from a multivariate t about the approximation."""

    laplace: Laplace
    grids: list[tuple[Numbers, Numbers]]
    df: float
    shift: Numbers
    stretch: Numbers

    def draw(self, count: int, rng: np.random.Generator, progress: Progress) -> _Batch:
        size = len(self.shift)
        # Mirrored pairs cancel much of the noise in the means.
        half = rng.normal(size=(count // 2, size))
        half /= np.sqrt(rng.chisquare(self.df, (len(half), 1)) / self.df)
        noise = np.concatenate([half, -half])
        log_density = -(self.df + size) / 2 * np.log1p((noise**2).sum(axis=1) / self.df)
        standardized = self.shift + noise @ self.stretch.T

        log_scales, centers = np.empty((2, count, len(self.grids)))
        for which, (edges, densities) in enumerate(self.grids):
            # A little wider than the approximation, as a proposal should be.
            log_shares = log_softmax(0.9 * densities)
            points = (rng.permutation(count) + rng.random(count)) / count
            cells = np.searchsorted(np.cumsum(np.exp(log_shares))[:-1], points)
            centers[:, which] = (edges[cells] + edges[cells + 1]) / 2
            log_scales[:, which] = rng.uniform(edges[cells], edges[cells + 1])
            log_density += log_shares[cells]

        weights = np.empty((count, size))
        priors, offsets = self.laplace.prior_terms(log_scales)
        for center in np.unique(centers[:, 0]):
            chosen = centers[:, 0] == center
            precision, slope, _ = self.laplace.data_terms(center)
            # Without pooled terms the draws of one cell share a precision.
            prior = priors[chosen] if len(self.grids) > 1 else priors[:1]
            inverse = np.linalg.inv(np.linalg.cholesky(precision + prior[:, None] * np.eye(size)))
            shifted = standardized[chosen, None] + (slope - prior * offsets)[:, None] @ inverse.mT
            weights[chosen] = self.laplace.expansion.weights + (shifted @ inverse)[:, 0]
            log_density[chosen] -= np.log(np.diagonal(inverse, axis1=1, axis2=2)).sum(axis=1)

        log_posterior = self.laplace.posterior.log_prior(weights, log_scales)
        log_posterior += log_likelihood(self.laplace, weights, np.exp(log_scales[:, 0]), progress)
        return _Batch(weights, log_scales, standardized, log_posterior - log_density)

    def adapted(self, batch: _Batch, weights: Weights) -> "_Proposal":
        """Move towards the weighted draws, as far as their number warrants, with heavier tails."""
        size = len(self.shift)
        trust = weights.effective_draws / (weights.effective_draws + 5 * size)
        shift = self.shift + trust * (weights.shares @ batch.standardized - self.shift)
        centered = batch.standardized - shift
        covariance = trust * (centered.T * weights.shares) @ centered
        covariance += (1 - trust) * self.stretch @ self.stretch.T
        return replace(self, df=size + 5, shift=shift, stretch=np.linalg.cholesky(covariance))


def log_likelihood(
    laplace: Laplace, weights: Numbers, respondent_sd: Numbers, progress: Progress
) -> Numbers:
    """For each draw. The tasks are fixed, so the sum is the same on any number of threads."""
    rows, at = laplace.posterior.rows, laplace.expansion

    def task(first: int) -> Numbers:
        respondents = slice(first, first + _RESPONDENTS_A_TASK)
        parts = []
        for start in range(0, len(weights), _LANES):
            lanes, sds = weights[start : start + _LANES], respondent_sd[start : start + _LANES]
            centers, spreads = at.effect_moments(lanes, sds, respondents)
            singles = np.ascontiguousarray(lanes.T, dtype=np.float32)
            parts.append(
                marginal_log_likelihood(
                    rows, first, singles, sds, centers, spreads, at.curvatures[respondents]
                )
            )
        return np.concatenate(parts)

    firsts = range(0, len(at.effects), _RESPONDENTS_A_TASK)
    total = np.zeros(len(weights))
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        for done, part in enumerate(pool.map(task, firsts), start=1):
            total += part
            progress(done / len(firsts), "Weighing draws against the exact posterior")
    finally:
        pool.shutdown(cancel_futures=True)
    return total


def draw_exact(laplace: Laplace, count: int, rng: np.random.Generator, progress: Progress) -> Draws:
    """Propose until there are `count` effective draws, and resample that many."""
    size = len(laplace.posterior.pool_of)
    grids = [laplace.grid(which) for which in range(len(laplace.log_scales))]
    proposal = _Proposal(laplace, grids, 10 * size + 30, np.zeros(size), np.eye(size))
    batch_size = _LANES * int(np.ceil(1.2 * max(count, 1000) / _LANES))
    batches: list[_Batch] = []
    adaptations, done = 0, 0.0
    for _ in range(_MOST_BATCHES):
        stage = within(progress, done, done := done + 0.8 * (1 - done))
        batches.append(proposal.draw(batch_size, rng, stage))
        drawn = _Batch(*map(np.concatenate, zip(*(vars(b).values() for b in batches), strict=True)))
        weights = smooth_weights(drawn.log_ratios)
        light_tailed = weights.pareto_k < 0.5
        if light_tailed and weights.effective_draws >= count:
            break
        efficient = light_tailed and weights.effective_draws > 0.4 * len(drawn.log_ratios)
        if not efficient and adaptations < _MOST_ADAPTATIONS and len(batches) > adaptations:
            proposal, batches, adaptations = proposal.adapted(drawn, weights), [], adaptations + 1
        elif weights.pareto_k <= MOST_PARETO_K and weights.effective_draws >= 2 * count:
            break
    chosen = weights.resample(count, rng)
    return Draws(
        drawn.weights[None, chosen],
        np.exp(drawn.log_scales[None, chosen]),
        _diagnostics(weights, count),
    )


def _diagnostics(weights: Weights, count: int) -> list[Diagnostic]:
    reliable = weights.pareto_k <= MOST_PARETO_K
    enough = weights.effective_draws >= LEAST_EFFECTIVE_SHARE * count
    remedy = " These draws are not reliable: use the engine `nuts`."
    return [
        Diagnostic(
            name="pareto_k",
            passed=reliable,
            value=weights.pareto_k,
            message=f"The importance weights have a Pareto k of {weights.pareto_k:.2f};"
            f" the limit is {MOST_PARETO_K}." + ("" if reliable else remedy),
        ),
        Diagnostic(
            name="effective_draws",
            passed=enough,
            value=weights.effective_draws,
            message=f"{len(weights.shares):,} proposals gave {weights.effective_draws:,.0f}"
            " effective draws." + ("" if enough else remedy),
        ),
    ]
