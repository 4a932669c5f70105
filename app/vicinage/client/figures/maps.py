"""Maps of blocks."""

import geopandas as gpd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from vicinage.client.jobs import Job


def _shade(
    figure: Figure, shapes: gpd.GeoDataFrame, column: str, label: str, **style: object
) -> Axes:
    figure.set_size_inches(7, 6)
    axes = figure.subplots()
    axes.set_axis_off()
    if not shapes.empty:
        legend = {"label": label, "shrink": 0.6}
        style = {"cmap": "YlGnBu", "legend": True, "legend_kwds": legend, **style}
        shapes.plot(column, ax=axes, **style)  # type: ignore[call-overload]
    return axes


def _outline(axes: Axes, blocks: gpd.GeoDataFrame) -> None:
    if not blocks.empty:
        blocks[["geometry"]].dissolve().boundary.plot(ax=axes, color="black", linewidth=1)


def _home_map(job: Job, output: str, respondent: str | None) -> gpd.GeoDataFrame:
    return job.map(output, id=respondent or job.table("sizes")["id"].iloc[0])


def inclusion(figure: Figure, job: Job, respondent: str | None = None) -> None:
    blocks = _home_map(job, "inclusion", respondent)
    label = "Probability of inclusion (best map outlined)"
    _outline(
        _shade(figure, blocks, "probability", label, vmin=0, vmax=1), blocks.query("best == 1")
    )


def difference(figure: Figure, job: Job, respondent: str | None = None) -> None:
    blocks = _home_map(job, "difference", respondent)
    reach = blocks["difference"].abs().max()
    label = "Change in the probability of inclusion"
    _shade(figure, blocks, "difference", label, cmap="PuOr", vmin=-reach, vmax=reach)


def agreement(figure: Figure, job: Job, home: str | None = None) -> None:
    """One listed home's map or, for a whole city, how far each block's residents agree."""
    if "city" in job.outputs:
        _shade(figure, job.map("city"), "overlap", "Overlap of simulated residents' neighborhoods")
        return
    blocks = job.map("agreement", home=home or job.table("communities")["geoid"].iloc[0])
    label = "Share of simulated residents (community outlined)"
    _outline(_shade(figure, blocks, "share", label, vmin=0, vmax=1), blocks.query("community == 1"))


def heat(figure: Figure, job: Job) -> None:
    _shade(figure, job.map("heat"), "drawings", "Drawings that hold the block")


def edges(figure: Figure, job: Job) -> None:
    borders = job.map("edges").sort_values("share")
    widths = (0.1 + 1.5 * borders["share"]).to_numpy()
    label = "Share of the drawings here that stop"
    _shade(figure, borders, "share", label, cmap="magma_r", vmin=0, vmax=1, linewidth=widths)


def clusters(figure: Figure, job: Job) -> None:
    label = "Drawings in the cluster"
    _shade(figure, job.map("clusters"), "drawings", label, alpha=0.7, edgecolor="black")
