"""Storing and loading what the statistics read. A version never changes, so it can be cached."""

import io
import secrets
from dataclasses import dataclass
from threading import Condition

import numpy as np
import pandas as pd
from cachetools import LRUCache, cached
from numpy.typing import NDArray
from sqlalchemy import delete, or_, select
from sqlalchemy.orm import Session

from vicinage.db.geographies import Geography, GeographyVersion
from vicinage.db.jobs import Job
from vicinage.errors import Conflict
from vicinage.geo.blockmap import BlockMap
from vicinage.geo.graph import BlockGraph, Indices

_CACHED_BLOCKS = 2_000_000


@dataclass(frozen=True, eq=False)
class Snapshot:
    blockmap: BlockMap
    points: NDArray[np.float64]
    """The longitude and latitude of a point inside each block."""


def new_version() -> str:
    return secrets.token_hex(8)


def pack_table(table: pd.DataFrame) -> bytes:
    return table.to_parquet(index=False, compression="zstd")


def unpack_table(packed: bytes) -> pd.DataFrame:
    return pd.read_parquet(io.BytesIO(packed))


def pack_pairs(pairs: Indices) -> bytes:
    return pairs.astype("<i4").tobytes()


def unpack_pairs(packed: bytes) -> Indices:
    return np.frombuffer(packed, dtype="<i4").reshape(-1, 2)


def store_version(
    session: Session, geography: Geography, snapshot: Snapshot, gaps: dict[str, int]
) -> None:
    """Make this the geography's current version."""
    blockmap = snapshot.blockmap
    (x, y), (lon, lat) = blockmap.xy.T, snapshot.points.T
    table = blockmap.attributes.assign(_geoid=blockmap.geoids, _x=x, _y=y, _lon=lon, _lat=lat)
    _prune(session, geography)
    geography.version = new_version()
    session.add(
        GeographyVersion(
            version=geography.version,
            geography_id=geography.id,
            blocks=pack_table(table),
            pairs=pack_pairs(blockmap.graph.pairs()),
            gaps=gaps,
        )
    )
    session.flush()


def _prune(session: Session, geography: Geography) -> None:
    """Drop earlier versions, unless an analysis has read the geography or may be reading it.

    The current one stays even once it is replaced, for requests and jobs that have just begun.
    """
    readers = select(Job.id).where(
        or_(
            Job.input_hashes.has_key(f"geography {geography.name}"),
            (Job.status == "running") & ~Job.kind.startswith("geography_", autoescape=True),
        )
    )
    session.execute(
        delete(GeographyVersion).where(
            GeographyVersion.geography_id == geography.id,
            GeographyVersion.version != geography.version,
            ~readers.exists(),
        )
    )


@cached(
    LRUCache(_CACHED_BLOCKS, getsizeof=lambda snapshot: len(snapshot.blockmap)),
    key=lambda session, version: version,
    # Respondents who arrive together wait for one load.
    condition=Condition(),
)
def load_snapshot(session: Session, version: str) -> Snapshot:
    stored = session.execute(
        select(GeographyVersion.blocks, GeographyVersion.pairs).where(
            GeographyVersion.version == version
        )
    ).one_or_none()
    if stored is None:
        raise Conflict(
            "The geography's blocks have been replaced since. Start again on the new ones."
        )
    table = unpack_table(stored.blocks)
    blockmap = BlockMap(
        geoids=np.array(table["_geoid"].tolist()),
        xy=np.ascontiguousarray(table[["_x", "_y"]]),
        graph=BlockGraph.from_pairs(unpack_pairs(stored.pairs), len(table)),
        attributes=table.drop(columns=["_geoid", "_x", "_y", "_lon", "_lat"]),
    )
    return Snapshot(blockmap, np.ascontiguousarray(table[["_lon", "_lat"]]))


def load_blockmap(session: Session, geography: Geography, version: str | None = None) -> BlockMap:
    """The current version, or an earlier one. It is shared, so leave it unchanged."""
    return load_snapshot(session, version or geography.version).blockmap


def load_points(session: Session, geography: Geography) -> NDArray[np.float64]:
    """The longitude and latitude of a point inside each block."""
    return load_snapshot(session, geography.version).points
