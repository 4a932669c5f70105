"""A street's name in parts, and what it costs to take one name for another.

A cost is doubt, on a scale where 0 is a perfect match and 1 is no match.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vicinage.geo.addresses.words import DIRECTIONS, STREET_TYPES

# US Hwy 12, State Route 12, NC 12, County Road 12 and Highway 12, once abbreviations are in full.
_ROUTE = re.compile(
    r"(?:(?P<system>state|county|interstate|i|mount|[a-z]{2}) )?(?:(?:highway|route|road) )?"
    r"(?<= )(?P<number>\d+(?: [a-z])?)"
)
_NUMBERS = re.compile(r"[#\d]+")
_SYSTEMS = {"us": "us", "county": "county", "cr": "county", "i": "i", "interstate": "i", "": ""}


class Street(NamedTuple):
    """N Main St is ("north", "main", "street", "")."""

    before: str
    core: str
    """Without spaces, since people disagree on Fox Wood and Foxwood."""
    kind: str
    after: str


def interpretations(words: tuple[str, ...]) -> Iterator[Street]:
    """Every way to part a name: North may be a direction or the name, and Run a type or not."""
    for start in (1, 0) if words[0] in DIRECTIONS else (0,):
        for end in (len(words) - 1, len(words)) if words[-1] in DIRECTIONS else (len(words),):
            before, middle, after = "".join(words[:start]), words[start:end], "".join(words[end:])
            if route := _ROUTE.fullmatch(" ".join(middle)):
                system = _SYSTEMS.get(route["system"] or "", "state")
                yield Street(before, "#" + route["number"], system, after)
            elif middle:
                if len(middle) > 1 and middle[-1] in STREET_TYPES:
                    yield Street(before, _core(middle[:-1]), middle[-1], after)
                yield Street(before, _core(middle), "", after)


def _core(words: tuple[str, ...]) -> str:
    # St and Dr, at the start of a name, are Saint and a title that people leave out.
    if len(words) > 1:
        words = ({"street": "saint", "drive": "", "doctor": ""}.get(words[0], words[0]), *words[1:])
    return "".join(words)


def allowed_typos(core: str) -> int:
    return min(len(core) // 2, 2 if len(core) < 9 else 3)


def street_cost(typed: Street, known: Street, typos: int) -> float:
    """`typos` is the edit distance between the two cores."""
    # 41st St is no misspelling of 42nd St.
    if typos and _NUMBERS.findall(typed.core) != _NUMBERS.findall(known.core):
        return 1.0
    cost = typos * (0.05 + 0.3 / len(known.core))
    if typed.kind != known.kind:
        cost += 0.14 if typed.kind and known.kind else 0.04
    if (typed.before, typed.after) != (known.before, known.after):
        given, wanted = {typed.before, typed.after} - {""}, {known.before, known.after} - {""}
        cost += 0.01 if given == wanted else 0.05 if given < wanted else 0.2 if wanted else 0.07
    return cost
