"""The fast engine: draws from the Laplace approximation, corrected by importance weights."""

import numpy as np

from vicinage.diagnostics import Diagnostic
from vicinage.progress import Progress, within
from vicinage.stats.importance import Weights, smooth_weights
from vicinage.stats.neighborhoods.laplace import Laplace
from vicinage.stats.neighborhoods.marginal import LANES, log_posterior
from vicinage.stats.neighborhoods.posterior import Draws
from vicinage.stats.neighborhoods.proposal import Proposal, Proposed
from vicinage.stats.neighborhoods.values import Numbers

MOST_PARETO_K = 0.7
LEAST_EFFECTIVE_SHARE = 0.4
_MOST_ADAPTATIONS = 3
_MOST_BATCHES = 24


def draw_exact(laplace: Laplace, count: int, rng: np.random.Generator, progress: Progress) -> Draws:
    """Propose until there are `count` effective draws, and resample that many."""
    proposal = Proposal.around(laplace)
    batch_size = LANES * int(np.ceil(1.2 * max(count, 1000) / LANES))
    batches: list[Proposed] = []
    log_ratios: list[Numbers] = []
    adaptations, done = 0, 0.0
    while True:
        stage = within(progress, done, done := done + 0.8 * (1 - done))
        batches.append(batch := proposal.draw(batch_size, rng))
        target = log_posterior(laplace, batch.weights, batch.log_scales, stage)
        log_ratios.append(target - batch.log_density)
        weights = smooth_weights(np.concatenate(log_ratios))
        efficiency = weights.effective_draws / len(weights.shares)
        # Uneven weights with a long tail converge slowly, and have to make up for it in number.
        even = weights.pareto_k < 0.5 or efficiency > 0.9
        wanted = count if even else 2 * count
        finished = weights.pareto_k <= MOST_PARETO_K and weights.effective_draws >= wanted
        if finished or len(batches) == _MOST_BATCHES:
            break
        if not (even and efficiency > 0.4) and adaptations < min(len(batches), _MOST_ADAPTATIONS):
            proposal = proposal.adapted(np.vstack([one.noise for one in batches]), weights)
            batches, log_ratios, adaptations = [], [], adaptations + 1
    chosen = weights.resample(count, rng)
    return Draws(
        np.vstack([one.weights for one in batches])[None, chosen],
        np.exp(np.vstack([one.log_scales for one in batches])[None, chosen]),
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
