"""From blocks to shapes, and from points and polygons to blocks. All in degrees."""

from collections.abc import Sequence

import geopandas as gpd
import numpy as np
import shapely
from numpy.typing import ArrayLike
from sqlalchemy import ARRAY, Integer, LargeBinary, any_, cast, func, literal, select, text
from sqlalchemy.orm import Session

from vicinage.db.geographies import Block, Geography
from vicinage.geo.graph import Indices
from vicinage.geo.shapes import merge_sets, repair
from vicinage.studies.geographies.versions import load_points

# On a boundary, a block that can be painted is preferred to the water beside it.
_LOCATE = text("""
    SELECT COALESCE((
        SELECT index FROM blocks
        WHERE geography_id = :geography AND ST_Intersects(shape, ST_Point(lon, lat, 4326))
            AND mercator && ST_Expand(ST_Transform(ST_Point(lon, lat, 4326), 3857), 1)
        ORDER BY paintable DESC, index LIMIT 1
    ), -1)
    FROM unnest(CAST(:lon AS float8[]), CAST(:lat AS float8[])) WITH ORDINALITY AS p(lon, lat, n)
    ORDER BY n
""")


def load_shapes(
    session: Session, geography: Geography, blocks: ArrayLike | None = None
) -> gpd.GeoSeries:
    """The shapes of these blocks in the order given, or of all, indexed by block."""
    query = select(Block.index, func.ST_AsBinary(Block.shape, type_=LargeBinary)).where(
        Block.geography_id == geography.id
    )
    wanted = np.arange(geography.block_count)
    if blocks is not None:
        wanted = np.asarray(blocks, dtype=np.int64)
        query = query.where(Block.index == any_(cast(literal(wanted.tolist()), ARRAY(Integer))))
    found = dict(session.execute(query).all())
    shapes = shapely.from_wkb(np.array([found[block] for block in wanted.tolist()], dtype=object))
    return gpd.GeoSeries(shapes, index=wanted, crs=4326)


def locate(session: Session, geography: Geography, lon: ArrayLike, lat: ArrayLike) -> Indices:
    """The block that holds each point, or -1."""
    lon, lat = (np.atleast_1d(np.asarray(degrees, dtype=float)) for degrees in (lon, lat))
    west, south, east, north = geography.bounds
    near = (west <= lon) & (lon <= east) & (south <= lat) & (lat <= north)
    points = {"geography": geography.id, "lon": lon[near].tolist(), "lat": lat[near].tolist()}
    blocks = np.full(len(lon), -1, dtype=np.int32)
    blocks[near] = session.scalars(_LOCATE, points).all()
    return blocks


def blocks_within(session: Session, geography: Geography, polygons: ArrayLike) -> list[Indices]:
    """For each polygon, in ascending order, the blocks whose representative point it holds."""
    tree = shapely.STRtree(np.asarray(shapely.points(load_points(session, geography))))
    return [
        np.sort(tree.query(polygon, predicate="contains")).astype(np.int32)
        for polygon in repair(polygons)[0]
    ]


def dissolve(
    session: Session, geography: Geography, block_sets: Sequence[ArrayLike]
) -> list[shapely.Geometry]:
    """One shape for each set of blocks."""
    sets = [np.unique(np.asarray(blocks, dtype=np.int32)) for blocks in block_sets]
    used = np.unique(np.concatenate([np.empty(0, dtype=np.int32), *sets]))
    shapes = np.empty(geography.block_count, dtype=object)
    shapes[used] = load_shapes(session, geography, used).to_numpy()
    return merge_sets(shapes, sets)
