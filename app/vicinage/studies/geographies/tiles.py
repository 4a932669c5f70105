"""The content of a geography's public tiles: its blocks, its basemap and slices of its graph."""

from typing import Literal

from pydantic_core import to_json
from sqlalchemy.orm import Session

from vicinage.db.tiles import TileKey, basemap_tile, block_tile, blocks_in_tile
from vicinage.studies.geographies.versions import load_snapshot

TileSet = Literal["blocks", "basemap", "graph"]


def render_tile(session: Session, tile_set: TileSet, key: TileKey) -> bytes | None:
    """None if the geography has moved on from the key's version."""
    if tile_set == "blocks":
        return block_tile(session, key)
    if tile_set == "basemap":
        return basemap_tile(session, key)
    if (blocks := blocks_in_tile(session, key)) is None:
        return None
    graph = load_snapshot(session, key.version).blockmap.graph
    neighbors = [graph.neighbors(block).tolist() for block in blocks]
    return to_json({"blocks": blocks, "neighbors": neighbors})
