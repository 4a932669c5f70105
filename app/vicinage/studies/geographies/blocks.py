"""Checks a file of blocks, and puts its rows in GEOID order with valid shapes."""

from dataclasses import dataclass

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray

from vicinage.errors import InvalidInput, TooLarge
from vicinage.files.tables import (
    as_text,
    find_column,
    geoids,
    numbers,
    require_filled,
    require_unique,
)
from vicinage.files.tables.columns import refuse_cells, source_of
from vicinage.geo.shapes import repair
from vicinage.studies.geographies.columns import (
    Attributes,
    Columns,
    find_key,
    pick,
    read_attributes,
)
from vicinage.studies.geographies.names import GEOID_WIDTHS

MAX_BLOCKS = 1_000_000
"""Texas, the state with the most, had 914,231 in 2010."""
_MERCATOR_LATITUDE = 85


@dataclass(frozen=True, eq=False)
class Blocks:
    geoids: pd.Series
    shapes: gpd.GeoSeries
    """In the file's coordinate system, where shared boundaries are as exact as they ever were."""
    repaired: NDArray[np.bool_]
    water: NDArray[np.bool_]
    attributes: Attributes
    census_year: int | None

    @property
    def levels(self) -> dict[str, pd.Series]:
        """The block group, tract and county of each block, if the ids are the census's."""
        if not self.geoids.str.fullmatch(r"\d{15}").all():
            return {}
        widths = {level: width for level, width in GEOID_WIDTHS.items() if level != "block"}
        return {level: self.geoids.str[:width] for level, width in widths.items()}


def read_blocks(frame: gpd.GeoDataFrame, columns: Columns, year: int | None) -> Blocks:
    source = source_of(frame)
    if frame.empty:
        raise InvalidInput(f"{source} has no blocks.", file=source)
    if len(frame) > MAX_BLOCKS:
        raise TooLarge(
            f"{source} has {len(frame):,} blocks, and a geography may have {MAX_BLOCKS:,}."
            " Cut it to the counties you study."
        )
    key, key_year = find_key(frame, columns, year)
    if year and key_year and year != key_year:
        raise InvalidInput(f"{source} has the ids of {key_year} (in {key}), not of {year}.")
    year = year or key_year

    ids = geoids(frame, key, GEOID_WIDTHS["block"])
    frame = frame.assign(**{key: ids})
    require_filled(frame, key)
    problem = "cannot be a block's id. Use at most 64 letters, digits, and the marks _ . : -"
    refuse_cells(frame, key, ~ids.str.fullmatch(r"[A-Za-z0-9_.:-]{1,64}"), problem)
    require_unique(frame, key)

    frame = frame.sort_values(key)
    shapes, repaired = _valid_polygons(frame, key)
    water, water_column = _water(frame, columns)
    own = frame.columns.drop([key, frame.geometry.name, *filter(None, [water_column])])
    attributes = read_attributes(frame, columns, year, own=own)
    return Blocks(frame[key].reset_index(drop=True), shapes, repaired, water, attributes, year)


def _valid_polygons(frame: gpd.GeoDataFrame, key: str) -> tuple[gpd.GeoSeries, NDArray[np.bool_]]:
    def refuse(bad: NDArray[np.bool_], problem: str) -> None:
        refuse_cells(frame, key, pd.Series(bad, index=frame.index), problem)

    degrees = gpd.GeoSeries(shapely.envelope(frame.geometry.to_numpy()), crs=frame.crs).to_crs(4326)
    refuse(
        (degrees.bounds.abs() > [180, _MERCATOR_LATITUDE] * 2).any(axis=1).to_numpy(),
        "lies off the map. Check the file's coordinate system.",
    )
    shapes, repaired = repair(frame.geometry)
    # Clipping leaves stray lines and points in a collection with the polygons.
    for row in np.flatnonzero(
        shapely.get_type_id(shapes) == shapely.GeometryType.GEOMETRYCOLLECTION
    ):
        parts = shapely.get_parts(shapes[row])
        shapes[row], repaired[row] = shapely.union_all(parts[shapely.area(parts) > 0]), True
    refuse(~(shapely.area(shapes) > 0), "has no polygon with any area. Draw it or remove the row.")
    outlines = pd.DataFrame(shapely.bounds(shapes)).assign(area=shapely.area(shapes))
    alike = outlines.duplicated(keep=False).to_numpy()
    copies = np.zeros(len(shapes), dtype=bool)
    copies[alike] = pd.Series(shapely.to_wkb(shapely.normalize(shapes[alike]))).duplicated()
    refuse(copies, "has the same shape as another block. Keep one row for each.")
    return gpd.GeoSeries(shapes, crs=frame.crs), repaired


def _water(frame: pd.DataFrame, columns: Columns) -> tuple[NDArray[np.bool_], str | None]:
    """The blocks that the file marks as water or gives no land, and the column that says so."""
    column = pick(frame, columns, "water")
    flags = ["0", "1", "true", "false"]
    if column and (
        "water" in columns or as_text(frame[column]).dropna().str.lower().isin(flags).all()
    ):
        return (numbers(frame, column, minimum=0, maximum=1) == 1).to_numpy(), column
    if column := find_column(frame, "aland", "aland20", "aland10", "aland00"):
        return (numbers(frame, column) == 0).to_numpy(), column
    return np.zeros(len(frame), dtype=bool), None
