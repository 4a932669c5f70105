"""The health report's map, as a picture."""

import io

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path
from numpy.typing import NDArray

from vicinage.geo.shapes import Shapes

# From the Okabe-Ito palette, which people with color blindness can tell apart.
_WATER, _PAINTED_WATER, _CUT_OFF = "#bfe0f5", "#56b4e9", "#e69f00"
_ISLAND, _REPAIRED, _LINK = "#d55e00", "#000000", "#0072b2"


def draw_health(
    title: str,
    health: pd.DataFrame,
    shapes: gpd.GeoSeries,
    xy: NDArray[np.float64],
    links: NDArray[np.int32],
) -> bytes:
    """A PNG of `block_health`. `shapes` and the centroids `xy` are in the same meters."""
    figure = Figure(figsize=(9, 9.5), dpi=170, layout="constrained")
    axes = figure.subplots()
    land = ~health["water"]
    connected = land & (health["component"] == 0)
    fills = [
        ("Largest component", connected & ~health["empty"], "#b8b8b8"),
        ("Largest component, no residents", connected & health["empty"], "#e3e3e3"),
        ("Cut off from it", land & (health["component"] > 0), _CUT_OFF),
        ("Water", ~health["paintable"], _WATER),
        ("Water that can be painted", health["water"] & health["paintable"], _PAINTED_WATER),
    ]
    keys: list[Patch | Line2D] = []
    for label, chosen, color in fills:
        if chosen.any():
            outline = _path(np.asarray(shapes)[chosen])
            width = min(0.5, 15 / len(health) ** 0.5)
            axes.add_artist(PathPatch(outline, facecolor=color, edgecolor="white", linewidth=width))
            keys.append(Patch(color=color, label=f"{label} ({chosen.sum():,})"))
    for label, chosen, marker, color in (
        ("No neighbor", health["island"], "o", _ISLAND),
        ("Repaired", health["repaired"], "x", _REPAIRED),
    ):
        if chosen.any():
            label = f"{label} ({chosen.sum():,})"
            keys += axes.plot(*xy[chosen].T, marker, color=color, fillstyle="none", label=label)
    if len(links):
        label = f"Link ({len(links):,})"
        keys.append(axes.plot(*xy[links].T, ".-", color=_LINK, label=label)[0])

    axes.update_datalim(shapes.total_bounds.reshape(2, 2))
    axes.autoscale_view()
    axes.set(title=title, aspect="equal")
    axes.set_axis_off()
    figure.legend(handles=keys, loc="outside lower center", ncols=3, frameon=False)
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    return picture.getvalue()


def _path(shapes: Shapes) -> Path:
    """All rings as one path, which draws far faster than a patch for each block."""
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(shapes)))
    points, ring = shapely.get_coordinates(rings, return_index=True)
    return Path(points, np.where(np.diff(ring, prepend=-1) > 0, Path.MOVETO, Path.LINETO))
