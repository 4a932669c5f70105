"""Columns that summarize draws, and the verdict on whether the draws can be trusted."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vicinage.diagnostics import Diagnostic
from vicinage.stats.convergence import ess_bulk, rhat

Array = NDArray[np.float64]

MOST_RHAT = 1.02
LEAST_ESS = 400

_VALUES_AT_ONCE = 1_000_000
# Less spread than this is rounding error, as in a share that calibration has fixed.
_NO_SPREAD = 1e-7


def describe(draws: Array, interval: float) -> dict[str, Array]:
    """For each quantity in draws × any axes, flattened: the mean, the interval and the SD."""
    flat = draws.reshape(len(draws), -1)
    lower, upper = np.quantile(flat, [(1 - interval) / 2, (1 + interval) / 2], axis=0)
    return {"mean": flat.mean(axis=0), "lower": lower, "upper": upper, "sd": flat.std(axis=0)}


def mixing(draws: Array, chains: int) -> dict[str, Array]:
    """R-hat and bulk ESS for each quantity, or NaN for one that does not vary."""
    stacked = draws.reshape(chains, len(draws) // chains, -1)
    found = {name: np.full(stacked.shape[2], np.nan) for name in ("rhat", "ess")}
    varying = np.flatnonzero(stacked.std(axis=(0, 1)) > _NO_SPREAD)
    step = max(1, _VALUES_AT_ONCE // len(draws))
    for start in range(0, len(varying), step):
        chunk = varying[start : start + step]
        found["rhat"][chunk] = rhat(stacked[:, :, chunk])
        found["ess"][chunk] = ess_bulk(stacked[:, :, chunk])
    return found


def mixing_diagnostics(shares: pd.DataFrame, remedy: str) -> list[Diagnostic]:
    """From the `rhat` and `ess` of every reported share."""
    if shares["ess"].isna().all():
        return []
    worst, fewest = float(shares["rhat"].max()), float(shares["ess"].min())
    return [
        _verdict(
            "rhat",
            worst <= MOST_RHAT,
            worst,
            f"The largest R-hat of any share is {worst:.3f}.",
            f"Above {MOST_RHAT} the chains disagree, so do not report these estimates. {remedy}",
        ),
        _verdict(
            "effective_draws",
            fewest >= LEAST_ESS,
            fewest,
            f"The least effective sample size of any share is {fewest:,.0f}.",
            f"Below {LEAST_ESS} the intervals are unreliable. {remedy}",
        ),
    ]


def divergence_diagnostic(divergences: int) -> Diagnostic:
    return _verdict(
        "divergences",
        divergences == 0,
        divergences,
        f"{divergences:,} of the sampler's transitions diverged.",
        "The draws may be biased. Set `target_accept` to 0.999, or simplify the model.",
    )


def _verdict(name: str, passed: bool, value: float, finding: str, advice: str) -> Diagnostic:
    message = finding if passed else f"{finding} {advice}"
    return Diagnostic(name=name, passed=passed, value=value, message=message)
