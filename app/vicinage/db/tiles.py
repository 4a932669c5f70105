"""Vector tiles, cut by PostGIS."""

from functools import cache
from typing import NamedTuple

from sqlalchemy import TextClause, text
from sqlalchemy.orm import Session

PAINT_ZOOM = 12
"""From this zoom on, a tile holds every block that touches it, unsimplified."""
MAX_ZOOM = 22

_WORLD_METERS = 40_075_016.686
_EXTENT = 4096
# As subqueries, these are computed once for the tile even in a prepared plan.
_ENVELOPE = "(SELECT ST_TileEnvelope(:z, :x, :y))"
_REACH = "(SELECT ST_Expand(ST_TileEnvelope(:z, :x, :y), 64 * :unit))"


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
_PAINTING = _blocks(f"""COALESCE(
    {_cut("mercator")}, CASE WHEN ST_Intersects(mercator, {_ENVELOPE}) THEN {_WIDENED} END
)""")
_OVERVIEW = _blocks(_cut("ST_Simplify(mercator, 2 * :unit, true)"))

_BASEMAP = f"""
    SELECT COALESCE(string_agg(layer, '' ORDER BY theme), '') FROM (
        SELECT theme, ST_AsMVT(properties, theme, {_EXTENT}, 'shape' ORDER BY features.id) AS layer
        FROM features JOIN layers ON layers.id = layer_id, LATERAL (
            SELECT category AS class, CASE WHEN :z >= {PAINT_ZOOM} THEN name END AS name,
                {_cut("ST_Simplify(mercator, 2 * :unit)")} AS shape
        ) AS properties
        WHERE geography_id = :geography AND min_zoom <= :z AND mercator && {_REACH}
        GROUP BY theme
    ) AS themes
"""

_INDICES = f"""
    SELECT COALESCE(array_agg(index ORDER BY index), '{{}}')
    FROM blocks WHERE geography_id = :geography AND mercator && {_REACH}
"""


class TileKey(NamedTuple):
    """One tile of one version. Its queries give None once that version is no longer current."""

    geography: int
    version: str
    z: int
    x: int
    y: int

    @property
    def parameters(self) -> dict[str, object]:
        return self._asdict() | {"unit": _WORLD_METERS / 2**self.z / _EXTENT}


@cache
def _if_current(query: str) -> TextClause:
    # One statement sees one state of the database, so the shapes are those of the version.
    return text(f"SELECT ({query}) FROM geographies WHERE id = :geography AND version = :version")


def block_tile(session: Session, key: TileKey) -> bytes | None:
    """Blocks with their index as the feature's id, their `geoid`, and `paintable` where false."""
    query = _PAINTING if key.z >= PAINT_ZOOM else _OVERVIEW
    return session.scalars(_if_current(query), key.parameters).first()


def basemap_tile(session: Session, key: TileKey) -> bytes | None:
    return session.scalars(_if_current(_BASEMAP), key.parameters).first()


def blocks_in_tile(session: Session, key: TileKey) -> list[int] | None:
    """The index of every block in this tile, and of a few just beyond it."""
    return session.scalars(_if_current(_INDICES), key.parameters).first()
