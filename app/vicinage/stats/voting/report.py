"""Calibrates stored draws and builds every table of results. No new fit is needed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from vicinage.diagnostics import Diagnostic
from vicinage.progress import Progress, silent
from vicinage.stats.voting import coalitions
from vicinage.stats.voting.calibrate import calibrate
from vicinage.stats.voting.calibration_report import calibration_diagnostics, calibration_table
from vicinage.stats.voting.posterior import Array, divergence_diagnostic, mixing, mixing_diagnostics
from vicinage.stats.voting.shares import Shares
from vicinage.stats.voting.summaries import breakdown_table, gap_table, poolings, share_table
from vicinage.stats.voting.variance import variance_table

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
    summary: dict[str, Any]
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
    calibration = calibration_table(shares, calibrated, options.area_targets, group_targets)

    progress(0.1, "Summarizing")
    levels = list(poolings(shares))
    pooled = pd.concat([share_table(shares, draws, level, interval) for level in levels])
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
            means, shares.voters, shares.results, shares.groups, shares.areas[area], options.sides
        )
        tables["coalition_counts"] = coalitions.coalition_counts(tables["coalitions"])
    if shares.breakdowns:
        parts = [breakdown_table(shares, draws, part, interval) for part in shares.breakdowns]
        tables["breakdowns"] = pd.concat(parts)
    judged = pd.concat([pooled, tables.get("breakdowns")])
    if pooled["ess"].isna().all():
        # Calibration has fixed every share, which says nothing of the sampler.
        judged = pd.concat(
            [judged, pd.DataFrame(mixing(shares.draws.astype(float), shares.chains))]
        )
    sampled = mixing_diagnostics(judged, "Raise `thin` or `tune`, or simplify the model.")
    sampled.append(divergence_diagnostic(divergences))
    # The verdict travels with each table, so that a copied file cannot hide a failed fit.
    converged = all(diagnostic.passed for diagnostic in sampled)
    tables = {
        name: table.assign(converged=converged).reset_index(drop=True)
        for name, table in (tables | {"calibration": calibration}).items()
    }
    tables["areas"] = shares.areas.rename(columns={area: "area"})
    summary = {
        "converged": converged,
        "divergences": divergences,
        "draws": len(draws),
        "interval": interval,
        "levels": [level.level for level in levels],
        "groups": shares.groups,
        "sides": list(options.sides),
    }
    return Report(
        tables, summary, sampled + calibration_diagnostics(calibration, shares, calibrated)
    )
