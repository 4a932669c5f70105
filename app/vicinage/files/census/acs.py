"""Replies of the Bureau's data API for the American Community Survey."""

import re
from pathlib import Path

import pandas as pd
from pydantic import TypeAdapter, ValidationError

from vicinage.errors import InvalidInput
from vicinage.files.archives import check_unpacked_size
from vicinage.files.tables import find_column, geoids, numbers

VARIABLES = (
    *(f"B15003_{cell:03}E" for cell in (1, 21, 22, 23, 24, 25)),
    "B25003_001E",
    "B25003_002E",
    "B19013_001E",
)
"""Adults and those with a degree; homes and those that are owned; median household income."""

_MAX_BYTES = 256 * 1024**2
_ROWS = TypeAdapter(list[list[str | int | float | None]])
_ID_PARTS = {"state": 2, "county": 3, "tract": 6, "block group": 1, "block": 4}


def is_acs(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return bool(re.match(rb'(\xef\xbb\xbf)?\s*\[\s*\[\s*"', file.read(100)))


def read_acs(path: Path, name: str | None = None) -> pd.DataFrame:
    """A saved reply as `geoid` and its variables, with the Bureau's codes for gaps made NaN."""
    name = name or path.name
    reply = _read_reply(path, name)
    parts = {part: find_column(reply, part) for part in _ID_PARTS}
    full_id = find_column(reply, "GEO_ID")
    if full_id:
        ids = geoids(reply, full_id)
    elif parts["state"] and parts["county"] and parts["tract"]:
        ids = pd.Series("", index=reply.index, dtype="str")
        for part, column in parts.items():
            if column:
                ids += reply[column].str.zfill(_ID_PARTS[part])
    else:
        raise InvalidInput(
            f"{name} has no state, county and tract columns. Ask the API for tracts or block"
            " groups, as in for=block group:*&in=state:36 county:047.",
            file=name,
        )
    table = pd.DataFrame({"geoid": ids})
    for column in reply.columns:
        # Estimates and counts, and not names, margins of error or annotations.
        if re.fullmatch(r"[A-Z]\w*_\d+P?[EN]", column):
            values = numbers(reply, column)
            table[column] = values.mask(values <= -111_111_111)
    table.attrs = {"source": name}
    return table


def _read_reply(path: Path, name: str) -> pd.DataFrame:
    check_unpacked_size(path.stat().st_size, name, _MAX_BYTES)
    try:
        rows = _ROWS.validate_json(path.read_bytes().removeprefix(b"\xef\xbb\xbf"))
    except ValidationError:
        rows = []
    if len(rows) < 2 or any(len(row) != len(rows[0]) for row in rows):
        raise InvalidInput(
            f"{name} is not a whole reply from the Census data API. Save it again.", file=name
        )
    reply = pd.DataFrame(
        rows[1:], columns=list(map(str, rows[0])), index=range(2, len(rows) + 1), dtype="str"
    )
    reply.attrs["source"] = name
    return reply.loc[:, ~reply.columns.duplicated()]
