"""The Bureau's geocoder, for studies that choose to send it their respondents' addresses."""

import logging
from functools import cache

import httpx
from pydantic import AliasPath, BaseModel, Field, ValidationError

from vicinage.files.census.connection import bureau_client
from vicinage.geo.addresses import Candidate

_SECONDS = 8
_log = logging.getLogger(__name__)
_client = cache(bureau_client)


class _Match(BaseModel):
    label: str = Field(validation_alias="matchedAddress")
    lon: float = Field(validation_alias=AliasPath("coordinates", "x"), ge=-180, le=180)
    lat: float = Field(validation_alias=AliasPath("coordinates", "y"), ge=-90, le=90)


class _Reply(BaseModel):
    matches: list[_Match] = Field(validation_alias=AliasPath("result", "addressMatches"))


def geocode(site: str, address: str) -> list[Candidate]:
    """The Bureau's matches. If it fails there are none: the respondent can still tap the map."""
    try:
        reply = _client(_SECONDS).get(
            f"{site}/geocoder/locations/onelineaddress",
            params={"address": address, "benchmark": "Public_AR_Current", "format": "json"},
        )
        matches = _Reply.model_validate_json(reply.raise_for_status().content).matches
    except (httpx.HTTPError, UnicodeError, ValidationError) as error:
        # The error's own text would quote the address.
        _log.warning("The Census geocoder gave no answer (%s).", type(error).__name__)
        return []
    return [Candidate(match.label, match.lon, match.lat, 1.0, exact=True) for match in matches]
