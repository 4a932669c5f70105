"""Compressed tiles in this process's memory. A hit takes no thread and no database connection."""

import asyncio
import gzip
import hashlib
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from cachetools import LRUCache
from fastapi.concurrency import run_in_threadpool
from sqlalchemy.orm import Session

from vicinage.db.connection import transaction
from vicinage.db.tiles import TileKey
from vicinage.studies.geographies import get_geography
from vicinage.studies.geographies.tiles import TileSet, render_tile

CACHE_BYTES = 256 * 1024**2
RECHECK_SECONDS = 1.0
"""How long a request that names no version may be answered from the one last seen."""
_RENDERERS = 4
"""Tiles cut at once. The rest of the connections stay free for respondents' drawings."""
_ENTRY_BYTES = 600

T = TypeVar("T")


class Address(NamedTuple):
    tile_set: TileSet
    z: int
    x: int
    y: int


@dataclass(frozen=True)
class Tile:
    gzipped: bytes
    etag: str
    version: str


@dataclass(frozen=True)
class _Seen:
    geography_id: int
    version: str
    at: float


class TileCache:
    def __init__(self, connection_slots: asyncio.Semaphore) -> None:
        self._slots = connection_slots
        self._renderers = asyncio.Semaphore(_RENDERERS)
        self._seen: dict[str, _Seen] = {}
        self._rendering: dict[tuple[str, Address], asyncio.Task[Tile | None]] = {}
        self._tiles = LRUCache[tuple[str, Address], Tile](
            CACHE_BYTES, getsizeof=lambda tile: len(tile.gzipped) + _ENTRY_BYTES
        )

    async def get(self, name: str, address: Address, version: str | None) -> Tile:
        """The tile at the geography's current version, which the caller believes is `version`."""
        seen = self._seen.get(name)
        if seen is None or (
            version != seen.version if version else time.monotonic() - seen.at > RECHECK_SECONDS
        ):
            seen = await self._look_up(name)
        while (tile := self._tiles.get((seen.version, address))) is None:
            key = (seen.version, address)
            if key not in self._rendering:
                self._rendering[key] = asyncio.create_task(self._render(seen, address))
            # Everyone who asks meanwhile shares the work, so none of them may cancel it.
            if tile := await asyncio.shield(self._rendering[key]):
                break
            seen = await self._look_up(name)
        return tile

    async def _look_up(self, name: str) -> _Seen:
        geography = await self._query(lambda session: get_geography(session, name))
        self._seen[name] = _Seen(geography.id, geography.version, time.monotonic())
        return self._seen[name]

    async def _render(self, seen: _Seen, address: Address) -> Tile | None:
        key = (seen.version, address)
        try:
            async with self._renderers:
                tile = await self._query(lambda session: _cut(session, seen, address))
            if tile:
                self._tiles[key] = tile
            return tile
        finally:
            del self._rendering[key]

    async def _query(self, work: Callable[[Session], T]) -> T:
        def in_session() -> T:
            # Committed, since a rollback would discard the connection's prepared statements.
            with transaction() as session:
                return work(session)

        async with self._slots:
            return await run_in_threadpool(in_session)


def _cut(session: Session, seen: _Seen, address: Address) -> Tile | None:
    """None if the geography has changed since it was seen."""
    key = TileKey(seen.geography_id, seen.version, address.z, address.x, address.y)
    if (content := render_tile(session, address.tile_set, key)) is None:
        return None
    etag = f'W/"{hashlib.sha256(content).hexdigest()[:24]}"'
    return Tile(gzip.compress(content, 6, mtime=0), etag, seen.version)
