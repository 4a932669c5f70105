"""Calibrates stored draws and builds every table of results. No new fit is needed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from vicinage.diagnostics import Diagnostic
from vicinage.progress import Progress, silent
from vicinage.stats.voting import coalitions
from vicinage.stats.voting.calibrate import Calibrated, calibrate
from vicinage.stats.voting.labels import listed
from vicinage.stats.voting.posterior import Array, divergence_diagnostic, mixing_diagnostics
from vicinage.stats.voting.shares import Shares
from vicinage.stats.voting.summaries import breakdown_table, gap_table, poolings, share_table
from vicinage.stats.voting.variance import variance_table

NOTABLE_MISS = 0.001
"""Results are commonly published to a tenth of a point."""
LARGE_SHIFT = 0.25
"""On the logit scale: six points for a group that is split evenly."""

_FIRST_COLUMNS = ["area", "group", "mean", "lower", "upper", "voters", "n"]


@dataclass(frozen=True)
class Options:
    area_targets: Array
    """NaN where an area is not to be calibrated."""
    group_targets: Mapping[str, float] = field(default_factory=dict)
    interval: float = 0.8
    cohesion_threshold: float = 0.35
    variance_levels: Sequence[str] = ()
    sides: tuple[str, str] = ("yes", "no")


@dataclass(frozen=True)
class Report:
    tables: dict[str, pd.DataFrame]
    summary: dict[str, object]
    diagnostics: list[Diagnostic]


def build_report(
    shares: Shares, options: Options, divergences: int = 0, progress: Progress = silent
) -> Report:
    progress(0, "Calibrating")
    group_targets = np.array([options.group_targets.get(name, np.nan) for name in shares.groups])
    calibrated = calibrate(
        shares.draws.astype(float), shares.voters, options.area_targets, group_targets
    )
    draws, interval = calibrated.shares, options.interval
    calibration = _calibration_table(shares, calibrated, options.area_targets, group_targets)

    progress(0.1, "Summarizing")
    levels = list(poolings(shares))
    pooled = pd.concat([share_table(shares, draws, level, interval) for level in levels])
    sampled = mixing_diagnostics(pooled, "Raise `thin` or `tune`, or simplify the model.")
    sampled.append(divergence_diagnostic(divergences))
    own = pooled[(pooled["level"] == levels[0].level) & pooled["group"].isin(shares.groups)]
    area, means = shares.areas.columns[0], draws.mean(axis=0)
    tables = {
        "estimates": own[[*_FIRST_COLUMNS, *own.columns.drop([*_FIRST_COLUMNS, "level"])]],
        "shares": pooled,
        "variance": variance_table(
            draws, shares.groups, shares.areas[[area, *options.variance_levels]]
        ),
        "cohesion": coalitions.cohesion_table(means, shares.groups, options.cohesion_threshold),
    }
    progress(0.7, "Summarizing")
    if len(shares.groups) > 1:
        tables["gaps"] = pd.concat([gap_table(shares, draws, level, interval) for level in levels])
        tables["majorities"] = coalitions.majority_table(means, shares.groups)
        tables["coalitions"] = coalitions.coalition_table(
            means, shares.voters, shares.groups, shares.areas[area], options.sides
        )
        tables["coalition_counts"] = coalitions.coalition_counts(tables["coalitions"])
    if shares.breakdowns:
        parts = [breakdown_table(shares, draws, part, interval) for part in shares.breakdowns]
        tables["breakdowns"] = pd.concat(parts)
    # The verdict travels with each table, so that a copied file cannot hide a failed fit.
    converged = all(diagnostic.passed for diagnostic in sampled)
    tables = {
        name: table.assign(converged=converged).reset_index(drop=True)
        for name, table in (tables | {"calibration": calibration}).items()
    }
    tables["areas"] = shares.areas.rename(columns={area: "area"})
    summary: dict[str, object] = {
        "converged": converged,
        "divergences": divergences,
        "draws": len(draws),
        "interval": interval,
        "levels": [level.level for level in levels],
        "groups": shares.groups,
        "sides": list(options.sides),
    }
    return Report(tables, summary, sampled + _calibration_diagnostics(calibration))


def _calibration_table(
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


def _calibration_diagnostics(calibration: pd.DataFrame) -> list[Diagnostic]:
    if calibration["target"].isna().all():
        return []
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
