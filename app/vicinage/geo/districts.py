"""Lines on the map between blocks, and the blocks between district lines."""

import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray

from vicinage.geo.apportionment import find_overlaps
from vicinage.geo.graph import Indices
from vicinage.geo.shapes import METERS_IN_A_DEGREE, Shapes

_SLIVER = 0.05
"""A plan that covers less of a block than this only grazes it."""
_MOSTLY = 0.6
_TOLERANCE = 0.3 / METERS_IN_A_DEGREE


def assign_blocks(
    polygons: Shapes, districts: Indices, blocks: Shapes
) -> tuple[Indices, NDArray[np.bool_]]:
    """The district that holds most of each block, or -1; and whether two each hold most of it."""
    overlaps = find_overlaps(polygons, blocks, np.ones(len(blocks), dtype=bool))
    shares = pd.Series(overlaps.shares).groupby([overlaps.blocks, districts[overlaps.units]]).sum()
    shares = shares[shares > _SLIVER].sort_values(kind="stable")
    block, district = (shares.index.get_level_values(level).to_numpy() for level in (0, 1))
    assigned = np.full(len(blocks), -1, dtype=np.int32)
    assigned[block] = district  # In ascending order of share, so the largest stands.
    return assigned, np.bincount(block[shares > _MOSTLY], minlength=len(blocks)) > 1


def shared_borders(blocks: Shapes, left: Indices, right: Indices) -> Shapes:
    """The line between each pair of blocks, in degrees. It is empty for a linked island."""
    # Edges that matched in the file's own projection can be a hair apart in degrees.
    widened = np.full(len(blocks), None)
    used = np.unique(right)
    widened[used] = shapely.buffer(blocks[used], _TOLERANCE, join_style="mitre")
    lines = shapely.intersection(shapely.boundary(blocks[left]), widened[right])
    return np.asarray(shapely.line_merge(lines))
