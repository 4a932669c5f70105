"""The lines and areas that the basemap draws and that cut a geography into regions."""

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from sqlalchemy import ColumnElement, LargeBinary, func, select
from sqlalchemy.orm import Session

from vicinage.db.bulk import copy_rows
from vicinage.db.geographies import Feature, Geography, Layer
from vicinage.geo.shapes import Shapes, repair

# A feature's category, or else its theme. Those not named here show at every zoom.
_MIN_ZOOMS = {"secondary": 9, "parks": 10, "rails": 10, "ramp": 13, "local": 13, "path": 14}
_STREAM_ZOOM = 12

LAND = Feature.theme == "land"
BARRIERS = Feature.category.in_(("primary", "secondary", "railroad"))


def as_ewkb(shapes: gpd.GeoSeries, srid: int) -> list[str]:
    """Valid shapes in this coordinate system, as PostGIS copies them in."""
    projected, _ = repair(shapes.to_crs(srid))
    binary = shapely.to_wkb(shapely.set_srid(projected, srid), include_srid=True)
    return [shape.hex() for shape in binary]


def store_features(session: Session, layer: Layer, theme: str, features: gpd.GeoDataFrame) -> None:
    """Store shapes with a `name` and a `category`, one row for each part so that tiles cut few."""
    parts = features.reindex(columns=["geometry", "name", "category"]).explode(ignore_index=True)
    names, categories = (
        [None if pd.isna(text) else str(text).replace("\0", "") for text in parts[column]]
        for column in ("name", "category")
    )
    default = _MIN_ZOOMS.get(theme, 0)
    zooms = np.array([_MIN_ZOOMS.get(category or theme, default) for category in categories])
    if theme == "water":
        zooms[parts.geom_type == "LineString"] = _STREAM_ZOOM
    copy_rows(
        session,
        Feature,
        {
            "layer_id": [layer.id] * len(parts),
            "theme": [theme] * len(parts),
            "category": categories,
            "name": names,
            "min_zoom": zooms.tolist(),
            "mercator": as_ewkb(parts.geometry, 3857),
        },
    )


def load_features(session: Session, geography: Geography, which: ColumnElement[bool]) -> Shapes:
    """In the geography's own meters."""
    stored = session.scalars(
        select(func.ST_AsBinary(Feature.mercator, type_=LargeBinary))
        .join(Layer)
        .where(Layer.geography_id == geography.id, which)
        .order_by(Feature.id)
    )
    return repair(gpd.GeoSeries.from_wkb(stored.all(), crs=3857).to_crs(geography.projection))[0]
