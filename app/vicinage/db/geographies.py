"""Geographies: their blocks, the layers added to them, and what was derived at each version."""

from typing import Literal

from geoalchemy2 import Geometry, WKBElement
from sqlalchemy import ARRAY, Double, ForeignKey, Text, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from vicinage.db.base import COMPRESSED, Base, CreatedAt, JsonObject

LayerKind = Literal[
    "roads", "rails", "water", "parks", "schools", "worship", "precincts", "addresses", "table"
]


class Geography(Base):
    __tablename__ = "geographies"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    census_year: Mapped[int | None]
    bounds: Mapped[list[float]] = mapped_column(ARRAY(Double))
    """West, south, east and north, in degrees."""
    block_count: Mapped[int]
    projection: Mapped[str]
    """The local coordinate system, in meters, of centroids and areas."""
    version: Mapped[str]
    """Changes with any layer."""
    blocks_version: Mapped[str] = mapped_column(unique=True)
    """Changes with the blocks or the graph. As a key, it can be locked apart from `version`."""
    borders: Mapped[bytes] = mapped_column(deferred=True)
    """Every pair of blocks that share a boundary, water included, as 32-bit indices."""
    links: Mapped[list[JsonObject]] = mapped_column(deferred=True)
    """Pairs that a researcher joined, with who did, when and why."""
    created_at: Mapped[CreatedAt]


class GeographyVersion(Base):
    """What the statistics read. Once analyzed, a geography keeps its old ones for its results."""

    __tablename__ = "geography_versions"

    version: Mapped[str] = mapped_column(primary_key=True)
    geography_id: Mapped[int] = mapped_column(
        ForeignKey(Geography.id, ondelete="CASCADE"), index=True
    )
    blocks: Mapped[bytes] = mapped_column(deferred=True, info=COMPRESSED)
    """Parquet, with one row for each block."""
    pairs: Mapped[bytes] = mapped_column(deferred=True)
    gaps: Mapped[JsonObject]
    """For each attribute, how many blocks no layer gave it to."""


class Block(Base):
    __tablename__ = "blocks"

    geography_id: Mapped[int] = mapped_column(
        ForeignKey(Geography.id, ondelete="CASCADE"), primary_key=True
    )
    index: Mapped[int] = mapped_column(primary_key=True)
    geoid: Mapped[str]
    paintable: Mapped[bool]
    shape: Mapped[WKBElement] = mapped_column(Geometry(srid=4326, spatial_index=False))
    mercator: Mapped[WKBElement] = mapped_column(Geometry(srid=3857))
    """The same shape, projected once so that no tile has to."""


class Layer(Base):
    """One file's contribution to a geography. The blocks' own file is the layer `blocks`."""

    __tablename__ = "layers"
    __table_args__ = (UniqueConstraint("geography_id", "kind", "source"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    geography_id: Mapped[int] = mapped_column(ForeignKey(Geography.id, ondelete="CASCADE"))
    kind: Mapped[LayerKind | Literal["blocks"]] = mapped_column(Text)
    source: Mapped[str]
    report: Mapped[JsonObject] = mapped_column(default=dict)
    values: Mapped[bytes | None] = mapped_column(deferred=True, info=COMPRESSED)
    """Parquet, with one row for each overlap of a block with one of the file's units."""
    created_at: Mapped[CreatedAt]


class Feature(Base):
    """A line or an area of the basemap."""

    __tablename__ = "features"

    id: Mapped[int] = mapped_column(primary_key=True)
    layer_id: Mapped[int] = mapped_column(ForeignKey(Layer.id, ondelete="CASCADE"), index=True)
    theme: Mapped[str]
    """Its layer in a tile: land, water, parks, rails or roads."""
    category: Mapped[str | None]
    name: Mapped[str | None]
    min_zoom: Mapped[int]
    mercator: Mapped[WKBElement] = mapped_column(Geometry(srid=3857))
