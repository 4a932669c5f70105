"""Averages of evaluations over respondents, in and out of sample."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from vicinage.stats.neighborhoods.evaluate import BINS, Evaluation


@dataclass(frozen=True, eq=False)
class Scorecard:
    comparison: pd.DataFrame
    """For each sample and method."""
    calibration: pd.DataFrame
    """For each sample and tenth of probability that has blocks."""
    headlines: dict[str, dict[str, float]]
    """By sample."""


def scorecard(evaluations: Sequence[Evaluation]) -> Scorecard:
    scores = pd.concat([each.scores for each in evaluations]).dropna(subset="f1")
    comparison = (
        scores.assign(beaten=scores["gain"] > 0)
        .groupby(["sample", "method"], sort=False)
        .agg(
            respondents=("f1", "size"),
            precision=("precision", "mean"),
            recall=("recall", "mean"),
            f1=("f1", "mean"),
            f1_se=("f1", "sem"),
            gain=("gain", "mean"),
            gain_se=("gain", "sem"),
            share_beaten=("beaten", "mean"),
            median_blocks=("blocks", "median"),
        )
    )
    bins = pd.concat([each.bins for each in evaluations]).groupby(["sample", "bin"]).sum()
    bins = bins[bins["blocks"] > 0].reset_index()
    calibration = pd.DataFrame(
        {
            "sample": bins["sample"],
            "lower": bins["bin"] / BINS,
            "upper": (bins["bin"] + 1) / BINS,
            "blocks": bins["blocks"].astype("int64"),
            "predicted": bins["expected"] / bins["blocks"],
            "observed": bins["drawn"] / bins["blocks"],
        }
    )
    headlines = {}
    for sample, checks in pd.concat([each.checks for each in evaluations]).groupby("sample"):
        methods, own_bins = comparison.xs(sample), bins[bins["sample"] == sample]
        miscounted = (own_bins["expected"] - own_bins["drawn"]).abs().sum()
        headlines[str(sample)] = {
            "respondents": len(checks),
            "one_draw_f1": float(methods["f1"]["one_draw"]),
            "best_map_f1": float(methods["f1"]["best_map"]),
            "gain_on_matched_circle": float(methods["gain"]["matched_circle"]),
            "median_blocks_drawn": float(checks["drawn_blocks"].median()),
            "median_blocks_predicted": float(methods["median_blocks"]["one_draw"]),
            "brier": float(checks["brier"].mean()),
            "calibration_error": float(miscounted / max(own_bins["blocks"].sum(), 1)),
            "share_unforeseen": float(checks["unforeseen"].mean()),
            "size_coverage_90": float(checks["size_rank"].between(0.05, 0.95).mean()),
        }
    ordered = comparison.reset_index().sort_values("sample", kind="stable", ignore_index=True)
    return Scorecard(ordered, calibration, headlines)
