"""Charts of vote by group."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from vicinage.client.jobs import Job

_MOST_NAMED_AREAS = 60


def _intervals(figure: Figure, table: pd.DataFrame, label: str, line: float) -> None:
    """A panel for each group, with the areas in the order of the first."""
    groups = table.groupby("group", sort=False)
    first = table[table["group"] == table["group"].iloc[0]]
    areas = pd.Index(first.sort_values("mean")["area"]).union(table["area"].unique(), sort=False)
    named = len(areas) <= _MOST_NAMED_AREAS
    figure.set_size_inches(2.4 * len(groups) + 1.5, 1.5 + 0.2 * len(areas) if named else 8)
    panels = figure.subplots(1, len(groups), sharex=True, sharey=True, squeeze=False)[0]
    for axes, (group, rows) in zip(panels, groups, strict=True):
        heights = areas.get_indexer(pd.Index(rows["area"]))
        colors = ["lightgray" if small else "C0" for small in rows["small_group"]]
        axes.axvline(line, color="gray", linewidth=0.8)
        axes.hlines(
            heights, rows["lower"], rows["upper"], colors=colors, linewidth=1 if named else 0.4
        )
        axes.scatter(rows["mean"], heights, s=14 if named else 2, c=colors)
        axes.set_title(str(group))
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    panels[0].set_yticks(range(len(areas) * named), list(areas) * named)
    figure.supxlabel(f"{label}. Gray: the group is 2% of the voters or less.", fontsize="medium")


def _interval(job: Job) -> str:
    return f"{job.record['parameters']['interval']:.0%} intervals"


def shares(figure: Figure, job: Job, level: str | None = None) -> None:
    table = job.table("shares", level=level or job.summary["levels"][0])
    table = table[table["group"].isin(job.summary["groups"])]
    _intervals(figure, table, f"Share for {job.summary['sides'][0]}, {_interval(job)}", 0.5)


def gaps(figure: Figure, job: Job, level: str | None = None) -> None:
    table = job.table("gaps", level=level or job.summary["levels"][0])
    label = f"{job.summary['groups'][0]} share less each group's, {_interval(job)}"
    _intervals(figure, table, label, 0)


def ecological_shares(figure: Figure, job: Job, choice: str | None = None) -> None:
    choice = choice or job.summary["choices"][0]
    table = job.table("estimates", choice=choice)
    _intervals(figure, table, f"Share for {choice}, {_interval(job)}", 0.5)


def calibration(figure: Figure, job: Job) -> None:
    table, axes = job.table("calibration"), figure.subplots()
    axes.axline((0.5, 0.5), slope=1, color="gray", linewidth=0.8)
    for stage in ("before", "after"):
        axes.scatter(table["target"], table[stage], s=12, label=f"{stage} calibration")
    axes.set(xlabel="Target", ylabel="Estimate")
    axes.legend()
