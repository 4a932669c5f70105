"""Scores estimates against other estimates, or against the truth."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from vicinage.stats.voting.labels import EVERYONE


def true_shares(
    counts: Mapping[tuple[str, str], pd.Series], areas: pd.Series | None
) -> pd.DataFrame:
    """From each precinct's true count for each group and choice."""
    cells = pd.concat(
        pd.DataFrame({"area": EVERYONE, "group": group, "choice": choice, "other": count})
        for (group, choice), count in counts.items()
    )
    if areas is not None:
        cells = pd.concat([cells.assign(area=areas[cells.index].to_numpy()), cells])
    totals = cells.groupby(["area", "group", "choice"])["other"].sum()
    return (totals / totals.groupby(["area", "group"]).transform("sum")).reset_index()


def comparison_table(estimates: pd.DataFrame, other: pd.DataFrame, against: str) -> pd.DataFrame:
    """`other` has area, group, choice and `other`, and may have `other_lower` and `other_upper`."""
    keys = ["area", "group", "choice"]
    table = estimates[[*keys, "mean", "lower", "upper"]].merge(other, on=keys)
    table = table.dropna(subset=["mean", "other"])
    table.insert(0, "against", against)
    return table.assign(
        error=table["mean"] - table["other"],
        covered=table["other"].between(table["lower"] - 1e-9, table["upper"] + 1e-9),
    )


def score_table(comparison: pd.DataFrame) -> pd.DataFrame:
    """RMSE, mean error and coverage over areas, for each group and for all, choice by choice."""
    parts = []
    for _, rows in comparison.groupby("against", sort=False):
        areas = rows[rows["area"] != EVERYONE]
        rows = areas if len(areas) else rows
        parts += [rows, rows.assign(group=EVERYONE)]
    scores = pd.concat(parts).groupby(["against", "group", "choice"], sort=False)
    return scores.agg(
        areas=("area", "nunique"),
        rmse=("error", lambda errors: np.sqrt(np.mean(errors**2))),
        mean_error=("error", "mean"),
        coverage=("covered", "mean"),
    ).reset_index()
