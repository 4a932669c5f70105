"""Tiles for any map. They hold shapes, ids and street names, and never an attribute."""

import gzip
from typing import Annotated, Any

from fastapi import APIRouter, Path, Query, Request, Response

from vicinage.api.public.tile_cache import Address, TileCache
from vicinage.db.tiles import MAX_ZOOM, PAINT_ZOOM
from vicinage.errors import NotFound

router = APIRouter(prefix="/tiles/{geography}", tags=["tiles"])

_MVT = "application/vnd.mapbox-vector-tile"
_JSON = "application/json"

Name = Annotated[str, Path(examples=["demo"])]
Zoom = Annotated[int, Path(ge=0, le=MAX_ZOOM)]
Position = Annotated[int, Path(ge=0)]
Version = Annotated[
    str | None, Query(description="The geography's `version`. With it, browsers keep the tile.")
]


def _replies(media_type: str) -> dict[str, Any]:
    replies = {200: {"content": {media_type: {}}}, 304: {"description": "The ETag still matches."}}
    return {"response_class": Response, "responses": replies}


@router.get("/{z}/{x}/{y}.mvt", **_replies(_MVT))
async def get_block_tile(
    request: Request, geography: Name, z: Zoom, x: Position, y: Position, v: Version = None
) -> Response:
    """The layer `blocks`: each has its index as id, its `geoid`, and `paintable` where false."""
    return await _serve(request, geography, Address("blocks", z, x, y), v, _MVT)


@router.get("/basemap/{z}/{x}/{y}.mvt", **_replies(_MVT))
async def get_basemap_tile(
    request: Request, geography: Name, z: Zoom, x: Position, y: Position, v: Version = None
) -> Response:
    """The layers `land`, `water`, `parks`, `rails` and `roads`, with `name` and `class`."""
    return await _serve(request, geography, Address("basemap", z, x, y), v, _MVT)


@router.get("/graph/{z}/{x}/{y}.json", **_replies(_JSON))
async def get_graph_tile(
    request: Request,
    geography: Name,
    z: Annotated[int, Path(ge=PAINT_ZOOM, le=MAX_ZOOM)],
    x: Position,
    y: Position,
    v: Version = None,
) -> Response:
    """`blocks` lists the indices in this tile, and `neighbors` all the neighbors of each."""
    return await _serve(request, geography, Address("graph", z, x, y), v, _JSON)


async def _serve(
    request: Request, geography: str, address: Address, version: str | None, media_type: str
) -> Response:
    if max(address.x, address.y) >> address.z:
        raise NotFound(f"At zoom {address.z}, x and y go up to {2**address.z - 1}.")
    cache: TileCache = request.app.state.tiles
    tile = await cache.get(geography, address, version)
    is_pinned = version == tile.version
    headers = {
        "etag": tile.etag,
        "cache-control": "public, max-age=31536000, immutable" if is_pinned else "public, no-cache",
        "vary": "Accept-Encoding",
        "access-control-allow-origin": "*",
    }
    if tile.etag.removeprefix("W/") in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    if "gzip" in request.headers.get("accept-encoding", ""):
        return Response(tile.gzipped, 200, headers | {"content-encoding": "gzip"}, media_type)
    return Response(gzip.decompress(tile.gzipped), 200, headers, media_type)
