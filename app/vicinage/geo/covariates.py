"""What surrounds each block: landmarks, and the regions that roads and rails cut. All in meters."""

import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray

from vicinage.geo.graph import Indices
from vicinage.geo.shapes import Shapes, enclosed_by

MISALIGNMENT = 3.0
"""Meters by which two maps may disagree about one line."""


def holds_landmark(blocks: Shapes, landmarks: Shapes) -> NDArray[np.bool_]:
    """Which blocks hold part of a landmark. A park that ends at a block's edge is not in it."""
    parts = shapely.get_parts(landmarks)
    cores = shapely.buffer(parts, -MISALIGNMENT, quad_segs=1)
    cores = np.where(shapely.is_empty(cores), shapely.point_on_surface(parts), cores)
    _, holders = shapely.STRtree(blocks).query(cores, predicate="intersects")
    return np.bincount(holders, minlength=len(blocks)) > 0


def distance_to_nearest(xy: NDArray[np.float64], landmarks: Shapes) -> NDArray[np.float64]:
    """From each point to the nearest part of a landmark, or 0 inside one."""
    tree = shapely.STRtree(shapely.get_parts(landmarks))
    _, distances = tree.query_nearest(shapely.points(xy), return_distance=True, all_matches=False)
    return distances


def find_regions(xy: NDArray[np.float64], land: Shapes, barriers: Shapes) -> Indices:
    """Number the faces that barriers cut from the land, and give each point's.

    The land is shrunk a little, so that a road which stops just short of its edge still cuts it.
    """
    shore = shapely.boundary(shapely.buffer(land, -MISALIGNMENT, quad_segs=1))
    faces = enclosed_by(np.concatenate([shore, barriers]))
    if len(faces) == 0:
        return np.zeros(len(xy), dtype=np.int32)
    points = np.asarray(shapely.points(xy))
    regions = np.full(len(xy), -1)
    face, point = shapely.STRtree(points).query(faces, predicate="intersects")
    regions[point] = face
    offshore = np.flatnonzero(regions < 0)
    regions[offshore] = shapely.STRtree(faces).query_nearest(points[offshore], all_matches=False)[1]
    return pd.factorize(regions)[0].astype(np.int32)


def fill_gaps(values: "pd.Series[float]", levels: pd.DataFrame) -> "pd.Series[float]":
    """Fill gaps with the mean over the tract's block groups, else the county's, else all.

    `levels` has `block_group`, `tract` and `county`, or no column where ids are not the census's.
    """
    if levels.columns.empty:
        return values.fillna(values.mean())
    groups = levels.assign(value=values).groupby(["county", "tract", "block_group"])["value"].mean()
    for level in ("tract", "county"):
        values = values.fillna(levels[level].map(groups.groupby(level).mean()))
    return values.fillna(groups.mean())
