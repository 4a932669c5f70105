"""What calibration did to the estimates, and the signs that it was given the wrong targets."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from vicinage.diagnostics import Diagnostic
from vicinage.stats.voting.calibrate import Calibrated
from vicinage.stats.voting.labels import listed
from vicinage.stats.voting.shares import Array, Shares

NOTABLE_MISS = 0.001
"""Results are commonly published to a tenth of a point."""
LARGE_SHIFT = 0.25
"""On the logit scale: six points for a group that is split evenly."""
_FAR_OFF = 0.1
_LEAST_SPREAD_KEPT = 0.2


def calibration_diagnostics(
    calibration: pd.DataFrame, shares: Shares, calibrated: Calibrated
) -> list[Diagnostic]:
    targeted = calibration.dropna(subset="target")
    if targeted.empty:
        return []
    found = [*_misses(calibration), *_wrong_side(targeted)]
    if (targeted["margin"] == "group").any():
        found += _collapse(shares, calibrated)
    return found


def calibration_table(
    shares: Shares, calibrated: Calibrated, area_targets: Array, group_targets: Array
) -> pd.DataFrame:
    margins: list[tuple[str, int, Iterable[str], Array, Array]] = [
        ("area", 1, shares.areas.iloc[:, 0], area_targets, calibrated.area_shifts),
        ("group", 0, shares.groups, group_targets, calibrated.group_shifts),
    ]
    weights, parts = shares.voters + 1e-300, []
    for margin, axis, names, targets, shifts in margins:
        before, after = (
            np.average(draws.mean(axis=0, dtype=float), axis, weights)
            for draws in (shares.draws, calibrated.shares)
        )
        columns = {"target": targets, "before": before, "after": after, "miss": after - targets}
        columns |= {"shift": shifts.mean(axis=0), "voters": shares.voters.sum(axis=axis)}
        parts.append(pd.DataFrame({"margin": margin, "name": list(names), **columns}))
    return pd.concat(parts)


def _misses(calibration: pd.DataFrame) -> list[Diagnostic]:
    before = float((calibration["before"] - calibration["target"]).abs().max())
    miss = float(calibration["miss"].abs().max())
    message = (
        f"The largest miss of a target was {100 * before:.1f} points before calibration, and is "
        f"{100 * miss:.2f} after."
    )
    if miss > NOTABLE_MISS:
        message += " The targets contradict one another: check them, or leave one group's out."
    found = [
        Diagnostic(name="calibration", passed=miss <= NOTABLE_MISS, value=miss, message=message)
    ]

    groups = calibration[calibration["margin"] == "group"]
    free = groups[groups["target"].isna()]
    if 0 < len(free) < len(groups):
        shift = float(free["shift"].iloc[0])
        before, after = (
            np.average(free[at], weights=free["voters"] + 1e-300) for at in ("before", "after")
        )
        message = (
            f"With no target, {listed(free['name'])} took up what the other targets left over: a "
            f"logit shift of {shift:+.2f}, from {before:.1%} to {after:.1%} with the area shifts."
        )
        if abs(shift) > LARGE_SHIFT:
            message += " That is large, and may only reflect an error in a target. Give it one."
        passed = abs(shift) <= LARGE_SHIFT
        found.append(
            Diagnostic(name="untargeted_groups", passed=passed, value=shift, message=message)
        )
    return found


def _wrong_side(targeted: pd.DataFrame) -> Iterator[Diagnostic]:
    """Calibration meets any target, the other side's share included."""
    for margin, rows in targeted.groupby("margin"):
        given, reversed_ = (
            float(np.average(abs(rows["before"] - target), weights=rows["voters"] + 1e-300))
            for target in (rows["target"], 1 - rows["target"])
        )
        if given > max(_FAR_OFF, 2 * reversed_):
            parameter = "result" if margin == "area" else "group_targets"
            message = (
                f"The survey is {100 * given:.0f} points from `{parameter}`, and only "
                f"{100 * reversed_:.0f} from its opposite. Give the share of the side in `yes`."
            )
            yield Diagnostic(name="target_side", passed=False, value=given, message=message)


def _collapse(shares: Shares, calibrated: Calibrated) -> Iterator[Diagnostic]:
    """Two sets of shifts replace an additive model's effects, and their uncertainty with them."""
    spreads = calibrated.shares.std(axis=0) / (shares.draws.std(axis=0) + 1e-12)
    kept = float(np.median(spreads, axis=0).max())
    if kept < _LEAST_SPREAD_KEPT:
        message = (
            f"Two-way calibration left {kept:.0%} of the estimates' spread, so the intervals are "
            "too narrow. Let the groups differ by area, as in (1 + race | district)."
        )
        yield Diagnostic(name="calibrated_spread", passed=False, value=kept, message=message)
