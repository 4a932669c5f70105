"""What anyone may ask of a geography: where it is, and whether blocks are one piece."""

from typing import Annotated

from fastapi import APIRouter, Depends, Path
from pydantic import BaseModel, Field

from vicinage.api.dependencies import Database
from vicinage.api.limits import RateLimit
from vicinage.db.tiles import PAINT_ZOOM
from vicinage.studies.geographies import get_geography, load_blockmap

router = APIRouter(prefix="/api/v1/geographies/{name}", tags=["geographies"])

MAX_BLOCKS = 100_000

Name = Annotated[str, Path(examples=["demo"])]


class GeographyMap(BaseModel):
    name: str
    version: str = Field(description="Pass it as `v` when asking for tiles.")
    bounds: list[float] = Field(description="West, south, east and north, in degrees.")
    blocks: int
    paint_zoom: int = Field(description="From this zoom on, tiles hold every block unsimplified.")


class BlockList(BaseModel):
    blocks: list[Annotated[str, Field(max_length=64)]] = Field(
        max_length=MAX_BLOCKS, examples=[["360610299002020", "360610299002021"]]
    )


class Contiguity(BaseModel):
    contiguous: bool = Field(description="Whether the blocks are exactly one piece.")
    pieces: list[list[str]] = Field(description="The GEOIDs of each piece, the largest first.")


@router.get("/map")
def get_geography_map(name: Name, session: Database) -> GeographyMap:
    """What a map needs to show the geography's tiles."""
    geography = get_geography(session, name)
    return GeographyMap(
        name=geography.name,
        version=geography.version,
        bounds=geography.bounds,
        blocks=geography.block_count,
        paint_zoom=PAINT_ZOOM,
    )


@router.post("/contiguity", dependencies=[Depends(RateLimit(6000, "checks of contiguity"))])
def check_contiguity(name: Name, body: BlockList, session: Database) -> Contiguity:
    """Split blocks into connected pieces. Blocks that meet only at a corner are not connected."""
    blockmap = load_blockmap(session, get_geography(session, name))
    pieces = blockmap.graph.pieces(blockmap.require(body.blocks))
    return Contiguity(
        contiguous=len(pieces) == 1, pieces=[blockmap.geoids[piece].tolist() for piece in pieces]
    )
