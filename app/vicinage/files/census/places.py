"""States and counties, by name or by FIPS code."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import fuzz, process

from vicinage.errors import InvalidInput
from vicinage.files.tables import read_table, require_column
from vicinage.geo.addresses.words import fold


class State(NamedTuple):
    fips: str
    postal: str
    name: str


class County(NamedTuple):
    fips: str
    """Five digits, the state's first."""
    name: str


_STATE_LIST = """
    01 AL Alabama, 02 AK Alaska, 04 AZ Arizona, 05 AR Arkansas, 06 CA California, 08 CO Colorado,
    09 CT Connecticut, 10 DE Delaware, 11 DC District of Columbia, 12 FL Florida, 13 GA Georgia,
    15 HI Hawaii, 16 ID Idaho, 17 IL Illinois, 18 IN Indiana, 19 IA Iowa, 20 KS Kansas,
    21 KY Kentucky, 22 LA Louisiana, 23 ME Maine, 24 MD Maryland, 25 MA Massachusetts,
    26 MI Michigan, 27 MN Minnesota, 28 MS Mississippi, 29 MO Missouri, 30 MT Montana,
    31 NE Nebraska, 32 NV Nevada, 33 NH New Hampshire, 34 NJ New Jersey, 35 NM New Mexico,
    36 NY New York, 37 NC North Carolina, 38 ND North Dakota, 39 OH Ohio, 40 OK Oklahoma,
    41 OR Oregon, 42 PA Pennsylvania, 44 RI Rhode Island, 45 SC South Carolina,
    46 SD South Dakota, 47 TN Tennessee, 48 TX Texas, 49 UT Utah, 50 VT Vermont, 51 VA Virginia,
    53 WA Washington, 54 WV West Virginia, 55 WI Wisconsin, 56 WY Wyoming, 72 PR Puerto Rico"""
STATES = [State(*entry.split(maxsplit=2)) for entry in _STATE_LIST.split(",")]

_BOROUGHS = {
    "manhattan": "36061",
    "brooklyn": "36047",
    "statenisland": "36085",
    "thebronx": "36005",
}
_KIND_OF_COUNTY = re.compile(
    r" (County|Parish|city|City and Borough|Borough|Census Area|Municipality|Municipio)$"
)


def _key(name: str) -> str:
    return re.sub(r"\W|_", "", re.sub(r"\bsaint", "st", fold(name)))


def find_state(wanted: str) -> State:
    for state in STATES:
        if _key(wanted).zfill(2) in map(_key, state):
            return state
    hint = _suggestion(wanted, [state.name for state in STATES])
    raise InvalidInput(
        f"There is no state {wanted!r}.{hint} Give its name, postal code or FIPS code, such as"
        " New York, NY or 36."
    )


def read_counties(path: Path) -> list[County]:
    """The Bureau's national list."""
    table = read_table(path, "The list of counties")
    state, county, name = (
        table[require_column(table, column)] for column in ("STATEFP", "COUNTYFP", "COUNTYNAME")
    )
    return list(map(County, state + county, name))


def find_counties(wanted: Sequence[str], state: State, counties: Sequence[County]) -> list[County]:
    in_state = [county for county in counties if county.fips.startswith(state.fips)]
    return sorted({_find_county(name, state, in_state) for name in wanted})


def _find_county(wanted: str, state: State, counties: Sequence[County]) -> County:
    key = _BOROUGHS.get(_key(wanted), _key(wanted))
    fips = state.fips + key.zfill(3) if len(key) <= 3 else key.zfill(5)
    found = [
        county
        for county in counties
        if fips == county.fips
        or key in (_key(county.name), _key(_KIND_OF_COUNTY.sub("", county.name)))
    ]
    if len(found) == 1:
        return found[0]
    if found:
        choices = " or ".join(f"{county.name} ({county.fips})" for county in found)
        raise InvalidInput(f"{wanted!r} could be {choices}. Give the whole name or the code.")
    hint = _suggestion(wanted, [county.name for county in counties])
    raise InvalidInput(
        f"{state.name} had no county {wanted!r} in 2020.{hint} Give its name or FIPS code."
    )


def _suggestion(wanted: str, names: list[str]) -> str:
    near = process.extractOne(wanted, names, scorer=fuzz.WRatio, processor=fold, score_cutoff=70)
    return f" Did you mean {near[0]}?" if near else ""
