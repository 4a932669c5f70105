"""Generated blocks on a grid, small enough to reason about or large enough to time."""

import geopandas as gpd
import numpy as np
import shapely

UTM = 32618
WEST, SOUTH = 585_000, 4_510_000


def at(shapes):
    """Shapes given in meters from the grid's south-west corner, placed on the map."""
    return gpd.GeoSeries(shapes, crs=UTM).translate(WEST, SOUTH)


def grid_blocks(rows, columns, *, state="36", side=100, **attributes):
    """Square blocks in GEOID order, row by row from the south-west.

    Each row of blocks is a block group, and each two rows a tract.
    """
    row, column = np.divmod(np.arange(rows * columns), columns)
    squares = shapely.box(column * side, row * side, (column + 1) * side, (row + 1) * side)
    geoids = [
        f"{state}061{r // 2 + 1:04}00{r % 2 + 1}{c:03}" for r, c in zip(row, column, strict=True)
    ]
    return gpd.GeoDataFrame({"GEOID": geoids, **attributes}, geometry=at(squares))
