"""Charts of the neighborhood model's results."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from vicinage.client.jobs import Job

_DESCRIBED = ("population", "square_km", "white_share", "democratic_share")


def distributions(figure: Figure, job: Job, by: str = "all") -> None:
    """Medians, with the middle half and the middle 90% of the drawings."""
    table = job.table("summary", by=by).dropna(subset="median")
    measures = [name for name in _DESCRIBED if name in set(table["measure"])] or ["blocks"]
    figure.set_size_inches(2.6 * len(measures) + 1, 1.2 + 0.4 * table["group"].nunique())
    for axes, name in zip(
        figure.subplots(1, len(measures), squeeze=False)[0], measures, strict=True
    ):
        rows = table[table["measure"] == name]
        axes.hlines(rows["group"], rows["p05"], rows["p95"], linewidth=1)
        axes.hlines(rows["group"], rows["p25"], rows["p75"], linewidth=4)
        axes.plot(rows["median"], rows["group"], "o", color="black")
        axes.set_xlabel(name.replace("_", " "))
        axes.margins(y=0.3)


def effects(figure: Figure, job: Job, beside: Mapping[str, Job] | None = None) -> None:
    """`beside` names other fits to draw next to this one."""
    fits = {str(job.record["parameters"]["model"]): job, **(beside or {})}
    table = pd.concat({name: fit.table("effects") for name, fit in fits.items()})
    grouped = table["term"] + " (" + table["group"] + ")"
    table["row"], labels = pd.factorize(table["term"].where(table["group"] == "all", grouped))
    figure.set_size_inches(8, 1.5 + 0.16 * len(labels) * (1 + len(fits)))
    axes = figure.subplots()
    axes.axvline(0, color="gray", linewidth=0.8)
    for position, (name, fit) in enumerate(fits.items()):
        rows, color = table.loc[name], f"C{position}"
        heights = rows["row"] + 0.7 * (position - (len(fits) - 1) / 2) / len(fits)
        axes.hlines(heights, rows["lower_90"], rows["upper_90"], color=color, linewidth=1)
        axes.hlines(heights, rows["lower_50"], rows["upper_50"], color=color, linewidth=3)
        doubt = "" if fit.record["diagnostics_passed"] else " (failed its diagnostics)"
        axes.plot(rows["median"], heights, "o", color=color, markersize=4, label=name + doubt)
    axes.set_yticks(range(len(labels)), list(labels))
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.set_xlabel("Points of inclusion at the margin (50% and 90% intervals)")
    if beside:
        axes.legend()


def kernel(figure: Figure, job: Job) -> None:
    table, axes = job.table("kernel"), figure.subplots()
    axes.fill_between(table["distance"], table["lower_90"], table["upper_90"], alpha=0.3)
    axes.plot(table["distance"], table["median"])
    axes.set(xlabel="Meters from home", ylabel="Probability of inclusion (90% band)", ylim=(0, 1))


def scores(figure: Figure, job: Job) -> None:
    samples = job.table("scores").groupby("sample")
    figure.set_size_inches(4 * len(samples) + 2, 3.5)
    panels = figure.subplots(1, len(samples), sharey=True, squeeze=False)[0]
    for axes, (sample, rows) in zip(panels, samples, strict=True):
        methods = {str(name): f1.dropna() for name, f1 in rows.groupby("method", sort=False)["f1"]}
        axes.boxplot(list(methods.values()), orientation="horizontal", showfliers=False)
        axes.set_yticks(range(1, len(methods) + 1), [name.replace("_", " ") for name in methods])
        axes.set(xlabel="F1", xlim=(0, 1), title="In sample" if sample == "in" else "Out of sample")


def curve(figure: Figure, job: Job, homes: list[str] | None = None) -> None:
    axes = figure.subplots()
    for home in homes or job.table("communities")["geoid"].head(6).tolist():
        rows = job.table("curve", home=home)
        axes.plot(rows["agreement"], rows["blocks"], label=home)
    axes.set(xlabel="Simulated residents who agree", ylabel="Blocks in the community", ylim=0)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(title="Home block")


def plans(figure: Figure, job: Job) -> None:
    table, source = job.table("comparison"), job.summary["source"]
    figure.set_size_inches(9, 1.4 + 0.4 * len(table))
    labels = {
        "split_share": f"Communities split ({source})",
        "kept_all": f"Neighborhood in own district ({source})",
    }
    for axes, column in zip(figure.subplots(1, 2, sharey=True), labels, strict=True):
        bars = axes.barh(np.arange(len(table)), table[column], tick_label=table["plan"])
        axes.bar_label(bars, fmt="{:.0%}", padding=3)
        axes.set(xlabel=labels[column], xlim=(0, 1))
        axes.xaxis.set_major_formatter(PercentFormatter(1))
