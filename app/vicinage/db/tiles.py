"""Vector tiles, cut by PostGIS."""

from sqlalchemy import text
from sqlalchemy.orm import Session

PAINT_ZOOM = 12
"""From this zoom on, a tile holds every block that touches it, unsimplified."""
MAX_ZOOM = 22

_WORLD_METERS = 40_075_016.686
_EXTENT = 4096
_ENVELOPE = "ST_TileEnvelope(:z, :x, :y)"
_REACH = f"ST_Expand({_ENVELOPE}, 64 * :unit)"


def _cut(shape: str) -> str:
    return f"ST_AsMVTGeom({shape}, {_ENVELOPE}, {_EXTENT}, 64)"


def _blocks(cut: str) -> str:
    return f"""
        SELECT ST_AsMVT(tile, 'blocks', {_EXTENT}, 'shape', 'index') FROM (
            SELECT index, geoid, NULLIF(paintable, true) AS paintable, {cut} AS shape
            FROM blocks WHERE geography_id = :geography AND mercator && {_REACH} ORDER BY index
        ) AS tile
    """


# A sliver narrower than the tile's grid would vanish, so it is widened until it shows.
_WIDENED = _cut("ST_Buffer(mercator, 1.5 * :unit, 'quad_segs=1')")
_PAINTING = text(
    _blocks(f"""COALESCE(
        {_cut("mercator")}, CASE WHEN ST_Intersects(mercator, {_ENVELOPE}) THEN {_WIDENED} END
    )""")
)
_OVERVIEW = text(_blocks(_cut("ST_Simplify(mercator, 2 * :unit, true)")))

_BASEMAP = text(f"""
    SELECT string_agg(layer, '' ORDER BY theme) FROM (
        SELECT theme, ST_AsMVT(properties, theme, {_EXTENT}, 'shape' ORDER BY features.id) AS layer
        FROM features JOIN layers ON layers.id = layer_id, LATERAL (
            SELECT category AS class, CASE WHEN :z >= {PAINT_ZOOM} THEN name END AS name,
                {_cut("ST_Simplify(mercator, 2 * :unit)")} AS shape
        ) AS properties
        WHERE geography_id = :geography AND min_zoom <= :z AND mercator && {_REACH}
        GROUP BY theme
    ) AS themes
""")

_INDICES = text(f"""
    SELECT index FROM blocks WHERE geography_id = :geography AND mercator && {_REACH} ORDER BY index
""")


def _parameters(geography_id: int, z: int, x: int, y: int) -> dict[str, float]:
    unit = _WORLD_METERS / 2**z / _EXTENT
    return {"geography": geography_id, "z": z, "x": x, "y": y, "unit": unit}


def block_tile(session: Session, geography_id: int, z: int, x: int, y: int) -> bytes:
    """Blocks with their index as the feature's id, their `geoid`, and `paintable` where false."""
    query = _PAINTING if z >= PAINT_ZOOM else _OVERVIEW
    return session.scalar(query, _parameters(geography_id, z, x, y)) or b""


def basemap_tile(session: Session, geography_id: int, z: int, x: int, y: int) -> bytes:
    return session.scalar(_BASEMAP, _parameters(geography_id, z, x, y)) or b""


def blocks_in_tile(session: Session, geography_id: int, z: int, x: int, y: int) -> list[int]:
    """The index of every block in this tile, and of a few just beyond it."""
    return list(session.scalars(_INDICES, _parameters(geography_id, z, x, y)))
