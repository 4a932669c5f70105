"""A geography's address ranges, and matching what a respondent types against them.

What is typed is never stored, logged or quoted in an error.
"""

import hashlib
from collections import OrderedDict
from collections.abc import Mapping
from io import BytesIO
from threading import Lock

import geopandas as gpd
import pandas as pd
from sqlalchemy import select
from sqlalchemy.orm import Session

from vicinage.db.addresses import AddressRanges
from vicinage.db.base import JsonObject
from vicinage.db.geographies import Geography, Layer
from vicinage.errors import InvalidInput
from vicinage.files.census.address_ranges import address_ranges
from vicinage.files.census.geocoder import geocode
from vicinage.files.tables import parquet_bytes
from vicinage.geo.addresses import AddressIndex, Candidate
from vicinage.settings import settings

MAX_ADDRESS_LENGTH = 200
_CONFIDENT = 0.85
"""A score that allows for one typo."""
_INDEXES_KEPT = 8
_indexes: OrderedDict[tuple[str, ...], AddressIndex] = OrderedDict()
_indexes_lock = Lock()


def store_addresses(
    session: Session,
    geography: Geography,
    layer: Layer,
    segments: gpd.GeoDataFrame,
    columns: Mapping[str, str],
    *,
    allow_empty: bool = False,
) -> JsonObject:
    """Keep the ranges that reach the geography's bounds, and report on them."""
    west, south, east, north = geography.bounds
    near = segments.to_crs(4326).cx[west:east, south:north]
    ranges = address_ranges(near, layer.source, columns)
    if ranges.empty:
        if allow_empty:
            return {"rows": len(segments), "ranges": 0}
        raise InvalidInput(
            f"{layer.source} has no street in {geography.name} with both a name and house numbers."
            " Use the TIGER address ranges (addrfeat) or edges of this county.",
            file=layer.source,
        )
    packed = parquet_bytes(ranges)
    digest = hashlib.sha256(packed).hexdigest()
    session.add(AddressRanges(layer_id=layer.id, digest=digest, ranges=packed))
    return {
        "rows": len(segments),
        "rows_matched": len(near) / len(segments),
        "ranges": len(ranges),
        "streets": ranges["street"].nunique(),
    }


def has_addresses(session: Session, geography: Geography) -> bool:
    return bool(_stored(session, geography))


def match_address(
    session: Session,
    geography: Geography,
    text: str,
    *,
    census_geocoder: bool = False,
    limit: int = 5,
) -> list[Candidate]:
    """Places for an address, best first.

    With `census_geocoder`, an address that our own ranges cannot place goes to the Bureau.
    """
    if len(text) > MAX_ADDRESS_LENGTH:
        raise InvalidInput(
            f"An address may have {MAX_ADDRESS_LENGTH} characters. Give the number and street only."
        )
    stored = _stored(session, geography)
    candidates = _index(stored).search(text, limit) if stored else []
    is_placed = any(found.exact and found.score >= _CONFIDENT for found in candidates)
    if census_geocoder and text.strip() and not is_placed:
        west, south, east, north = geography.bounds
        candidates[:0] = [
            found
            for found in geocode(settings().census_geocoder_url, text)
            if west <= found.lon <= east and south <= found.lat <= north
        ]
    return candidates[:limit]


def _stored(session: Session, geography: Geography) -> list[AddressRanges]:
    layers = select(AddressRanges).join(Layer).where(Layer.geography_id == geography.id)
    return list(session.scalars(layers.order_by(Layer.id)))


def _index(stored: list[AddressRanges]) -> AddressIndex:
    key = tuple(layer.digest for layer in stored)
    # Respondents who arrive together wait for one index, and do not each build their own.
    with _indexes_lock:
        if key not in _indexes:
            tables = [pd.read_parquet(BytesIO(layer.ranges)) for layer in stored]
            _indexes[key] = AddressIndex(pd.concat(tables, ignore_index=True))
            if len(_indexes) > _INDEXES_KEPT:
                _indexes.popitem(last=False)
        _indexes.move_to_end(key)
        return _indexes[key]
