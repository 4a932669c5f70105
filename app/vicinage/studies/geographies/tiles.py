"""The content of a geography's public tiles: its blocks, its basemap and slices of its graph."""

from typing import Literal

from pydantic_core import to_json
from sqlalchemy.orm import Session

from vicinage.db.geographies import Geography
from vicinage.db.tiles import basemap_tile, block_tile, blocks_in_tile
from vicinage.studies.geographies.versions import load_blockmap

TileSet = Literal["blocks", "basemap", "graph"]


def render_tile(
    session: Session, geography: Geography, tile_set: TileSet, z: int, x: int, y: int
) -> bytes:
    if tile_set == "blocks":
        return block_tile(session, geography.id, z, x, y)
    if tile_set == "basemap":
        return basemap_tile(session, geography.id, z, x, y)
    blocks = blocks_in_tile(session, geography.id, z, x, y)
    graph = load_blockmap(session, geography).graph
    return to_json(
        {"blocks": blocks, "neighbors": [graph.neighbors(block).tolist() for block in blocks]}
    )
