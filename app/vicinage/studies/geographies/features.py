"""Picks one layer's features from a file: roads, rails, water or landmarks near the blocks."""

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from vicinage.db.geographies import Geography
from vicinage.errors import InvalidInput
from vicinage.files.tables import as_text, find_column, numbers
from vicinage.files.tables.columns import source_of
from vicinage.geo.shapes import METERS_IN_A_DEGREE, repair
from vicinage.studies.geographies.columns import Columns, pick

MARGIN = 10_000
"""Meters beyond the blocks' bounds in which features are kept: the nearest school may be there."""

# The Census Bureau's feature class codes for each layer.
_MTFCC = {
    "roads": r"S1\d\d\d",
    "rails": r"R10\d\d",
    "water": r"H\d\d\d\d",
    "parks": r"K218\d|K2190|K2561|K2582",
    "schools": "K2543",
    "worship": "K3544",
}
_DIMENSIONS = {"roads": [1], "rails": [1], "water": [1, 2]}

# By our own names, the Bureau's codes and OpenStreetMap's `highway` values.
_ROAD_CLASSES = {
    "primary": "primary s1100 motorway trunk highway interstate freeway",
    "secondary": "secondary s1200 arterial",
    "ramp": "ramp s1630 motorway_link trunk_link primary_link secondary_link",
    "local": "local s1400 s1640 s1740 tertiary tertiary_link residential unclassified"
    " living_street",
    "path": "path s1500 s1710 s1720 s1730 s1750 s1780 s1820 s1830 service footway cycleway steps"
    " pedestrian track",
}
_CLASS_OF_ROAD = {code: name for name, codes in _ROAD_CLASSES.items() for code in codes.split()}


def as_shapes(frame: pd.DataFrame, columns: Columns) -> gpd.GeoDataFrame:
    """The frame itself, or for a table, a point at each row's longitude and latitude."""
    if isinstance(frame, gpd.GeoDataFrame):
        return frame
    lon = pick(frame, columns, "lon", "longitude", "long", "lng", "x")
    lat = pick(frame, columns, "lat", "latitude", "y")
    if not (lon and lat):
        raise InvalidInput(
            f"{source_of(frame)} has no shapes. Give a file of shapes, or for points a table with"
            " the columns lon and lat.",
            file=source_of(frame),
        )
    x = numbers(frame, lon, minimum=-180, maximum=180)
    y = numbers(frame, lat, minimum=-90, maximum=90)
    points = gpd.GeoSeries.from_xy(x, y).where(x.notna() & y.notna())
    located = gpd.GeoDataFrame(frame, geometry=points, crs=4326)
    located.attrs = frame.attrs
    return located


def surroundings(geography: Geography) -> shapely.Polygon:
    west, south, east, north = geography.bounds
    up = MARGIN / METERS_IN_A_DEGREE
    across = up / np.cos(np.radians(north))
    return shapely.box(west - across, south - up, east + across, north + up)


def select_features(
    frame: gpd.GeoDataFrame, kind: str, geography: Geography, columns: Columns
) -> tuple[gpd.GeoDataFrame, int]:
    """The features near the blocks, in degrees, and how many of this kind the whole file has."""
    if unknown := columns.keys() - {"name", "class", "lon", "lat"}:
        raise InvalidInput(f"The {kind} layer has no column {min(unknown)}. Map name or class.")
    code = find_column(frame, "mtfcc", "mtfcc20", "mtfcc10")
    if code:
        frame = frame[as_text(frame[code]).str.upper().str.fullmatch(_MTFCC[kind], na=False)]
    dimensions = shapely.get_dimensions(frame.geometry.to_numpy())
    frame = frame[np.isin(dimensions, _DIMENSIONS.get(kind, [0, 1, 2]))]

    name = pick(frame, columns, "name", "fullname", "street", "label")
    features = gpd.GeoDataFrame(
        {
            "name": as_text(frame[name]) if name else None,
            "category": _categories(frame, kind, code, columns),
        },
        index=frame.index,
        geometry=frame.geometry.to_crs(4326),
    )
    box = surroundings(geography)
    near = features[shapely.intersects(box, shapely.envelope(features.geometry.to_numpy()))]
    shapes, _ = repair(near.geometry)
    # Intersecting cuts a line where it crosses itself, so only what leaves the box is cut.
    leaves = ~shapely.contains(box, shapes)
    shapes[leaves] = shapely.intersection(shapes[leaves], box)
    near = near.set_geometry(shapes, crs=4326)
    return near[~near.is_empty], len(features)


def _categories(
    frame: pd.DataFrame, kind: str, code: str | None, columns: Columns
) -> pd.Series | str | None:
    """What tells the roads and rails that cut regions from the rest."""
    if kind == "rails":
        is_railroad = as_text(frame[code]).str.upper() == "R1011" if code else None
        return (
            "railroad"
            if is_railroad is None
            else is_railroad.map({True: "railroad", False: "transit"})
        )
    if kind != "roads":
        return None
    column = pick(frame, columns, "class", "mtfcc", "highway", "fclass")
    if column is None:
        return "secondary"
    classes = as_text(frame[column]).str.lower().map(_CLASS_OF_ROAD)
    if len(classes) and classes.isna().all():
        raise InvalidInput(
            f"Column {column!r} of {source_of(frame)} holds no known class of road. Use"
            f" {', '.join(_ROAD_CLASSES)}, MTFCC codes or OpenStreetMap's highway values.",
            file=source_of(frame),
        )
    return classes.fillna("local")
