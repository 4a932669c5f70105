"""Rank-normalized R-hat and effective sample sizes (Vehtari et al. 2021), for many columns at once.

Each function takes draws with the axes chain, draw and quantity.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import fft
from scipy.special import ndtri
from scipy.stats import rankdata

from vicinage.diagnostics import Diagnostic

Draws = NDArray[np.float64]

MOST_RHAT = 1.05
LEAST_EFFECTIVE_DRAWS = 100


def rhat(draws: Draws) -> Draws:
    halves = _split(draws)
    folded = np.abs(halves - np.median(halves, axis=(0, 1)))
    return np.fmax(_rhat(_normal_scores(halves)), _rhat(_normal_scores(folded)))


def ess_bulk(draws: Draws) -> Draws:
    return _ess(_normal_scores(_split(draws)))


def ess_tail(draws: Draws) -> Draws:
    lower, upper = (
        _ess(_split((draws <= cut).astype(np.float64)))
        for cut in np.quantile(draws, [0.05, 0.95], axis=(0, 1))
    )
    return np.minimum(lower, upper)


def sampler_diagnostics(draws: Draws, divergences: int) -> list[Diagnostic]:
    """The worst of each measure over the quantities that vary at all."""
    varying = draws[:, :, np.ptp(draws, axis=(0, 1)) > 0]
    worst = float(rhat(varying).max())
    fewest = float(np.minimum(ess_bulk(varying), ess_tail(varying)).min())
    mixed, enough = worst <= MOST_RHAT, fewest >= LEAST_EFFECTIVE_DRAWS
    return [
        Diagnostic(
            name="rhat",
            passed=mixed,
            value=worst,
            message=f"The largest R-hat is {worst:.3f}."
            + ("" if mixed else " The chains disagree: take more draws, or simplify the model."),
        ),
        Diagnostic(
            name="effective_draws",
            passed=enough,
            value=fewest,
            message=f"The least effective sample size is {fewest:,.0f}."
            + ("" if enough else " That is too few to trust the intervals: take more draws."),
        ),
        Diagnostic(
            name="divergences",
            passed=divergences == 0,
            value=divergences,
            message=f"{divergences:,} transitions diverged, so the draws may be biased."
            " Simplify the model, or tighten its priors."
            if divergences
            else "No transition diverged.",
        ),
    ]


def _split(draws: Draws) -> Draws:
    half = draws.shape[1] // 2
    return np.concatenate([draws[:, :half], draws[:, -half:]])


def _normal_scores(draws: Draws) -> Draws:
    ranks = rankdata(draws.reshape(-1, draws.shape[2]), axis=0)
    return ndtri((ranks - 3 / 8) / (len(ranks) + 1 / 4)).reshape(draws.shape)


def _variances(draws: Draws) -> tuple[Draws, Draws]:
    within = draws.var(axis=1, ddof=1).mean(axis=0)
    between = draws.mean(axis=1).var(axis=0, ddof=1)
    return within, within * (1 - 1 / draws.shape[1]) + between


def _rhat(draws: Draws) -> Draws:
    within, total = _variances(draws)
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.sqrt(total / within)


def _ess(draws: Draws) -> Draws:
    chains, length, _ = draws.shape
    within, total = _variances(draws)
    padded = fft.next_fast_len(2 * length)
    power = np.abs(fft.rfft(draws - draws.mean(axis=1, keepdims=True), padded, axis=1)) ** 2
    autocovariance = fft.irfft(power.mean(axis=0), padded, axis=0)[: length // 2 * 2] / length
    with np.errstate(invalid="ignore", divide="ignore"):
        correlation = np.nan_to_num(1 - (within - autocovariance) / total)
    correlation[0] = 1
    # Geyer's initial monotone sequence: sums of pairs, cut where they stop being positive.
    pairs = np.minimum.accumulate(np.maximum(correlation[0::2] + correlation[1::2], 0), axis=0)
    size = chains * length
    effective: Draws = size / np.maximum(2 * pairs.sum(axis=0) - 1, 1 / np.log10(size))
    return effective
