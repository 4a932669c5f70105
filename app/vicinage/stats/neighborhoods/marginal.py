"""The exact log posterior of many draws, with the respondents shared among threads."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from vicinage.progress import Progress
from vicinage.stats.neighborhoods.laplace import Laplace
from vicinage.stats.neighborhoods.likelihood import marginal_log_likelihood
from vicinage.stats.neighborhoods.values import Numbers

LANES = 256
"""Draws that are evaluated together: few enough to stay in the processor's cache."""
_RESPONDENTS_A_TASK = 64


def log_posterior(
    laplace: Laplace, weights: Numbers, log_scales: Numbers, progress: Progress
) -> Numbers:
    """Up to a constant. The tasks are fixed, so the sums are the same on any number of threads."""
    rows, at = laplace.posterior.rows, laplace.expansion
    respondent_sd = np.exp(log_scales[:, 0])

    def task(first: int) -> Numbers:
        respondents = slice(first, first + _RESPONDENTS_A_TASK)
        parts = []
        for start in range(0, len(weights), LANES):
            lanes, sds = weights[start : start + LANES], respondent_sd[start : start + LANES]
            centers, spreads = at.effect_moments(lanes, sds, respondents)
            singles = np.ascontiguousarray(lanes.T, dtype=np.float32)
            curvatures = at.curvatures[respondents]
            parts.append(
                marginal_log_likelihood(rows, first, singles, sds, centers, spreads, curvatures)
            )
        return np.concatenate(parts)

    firsts = range(0, len(at.effects), _RESPONDENTS_A_TASK)
    total = laplace.posterior.log_prior(weights, log_scales)
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        for done, part in enumerate(pool.map(task, firsts), start=1):
            total += part
            progress(done / len(firsts), "Weighing draws against the exact posterior")
    finally:
        pool.shutdown(cancel_futures=True)
    return total
