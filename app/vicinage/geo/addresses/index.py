"""Ranks the address ranges that a typed address could lie on."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
import shapely

from vicinage.geo.addresses.house_numbers import SERIES, meanings
from vicinage.geo.addresses.lexicon import Lexicon
from vicinage.geo.addresses.parse import Address, parse_address
from vicinage.geo.addresses.streets import Street, allowed_typos, interpretations, street_cost
from vicinage.geo.addresses.words import fold, split_words, standardize

SETBACK_METERS = 6.0
"""A street is usually a border between blocks, so a home is placed this far to its own side."""
_METERS_PER_DEGREE = 111_320
_CORNER_METERS = 20.0
_MOST_STREETS = 30
_WORST_COST = 0.7
_SHOWN_WITHIN = 0.25


@dataclass(frozen=True)
class Candidate:
    label: str
    lon: float
    lat: float
    score: float
    """From 0 to 1, where 1 is a match in every part. It ranks, and is not a probability."""
    exact: bool
    """Whether the house number lies in a known range. If not, this is the nearest that is known."""


class Match(NamedTuple):
    cost: float
    row: int
    """The range's position in the table that the index was built from."""
    number: str
    """Empty where only the street matched."""
    along: float
    exact: bool


class AddressIndex:
    """Built from one row for each side of a street segment.

    The columns are `street`, `first` and `last` (encoded house numbers at the line's start and
    end), `left` (bool), `zip` ("" if unknown) and `line` (WKB, in degrees).
    """

    def __init__(self, ranges: pd.DataFrame) -> None:
        streets, names = pd.factorize(ranges["street"])
        self._names: list[str] = names.tolist()
        self._streets = streets
        self._rows = np.argsort(streets, kind="stable")
        self._starts = np.searchsorted(streets[self._rows], np.arange(len(names) + 1))
        self._first, self._last = ranges["first"].to_numpy(), ranges["last"].to_numpy()
        self._left = ranges["left"].to_numpy()
        self._zips, zip_codes = pd.factorize(ranges["zip"])
        self._zip_codes: list[str] = zip_codes.tolist()
        self._zip_places = {code: place for place, code in enumerate(self._zip_codes) if code}
        self._lines = ranges["line"].array
        self._by_core: dict[str, list[tuple[int, Street]]] = defaultdict(list)
        for street, name in enumerate(self._names):
            if words := standardize(split_words(fold(name))):
                parted = list(interpretations(words))
                # Where a name has a type, its form without one would only slow the search.
                for parts in [parts for parts in parted if parts.kind] or parted:
                    self._by_core[parts.core].append((street, parts))
        self._cores = Lexicon(self._by_core)

    def search(self, text: str, limit: int = 5) -> list[Candidate]:
        """The likeliest places for an address, best first."""
        return [self._place(match) for match in self.rank(text, limit)]

    def rank(self, text: str, limit: int = 5) -> list[Match]:
        address = parse_address(text)
        streets = sorted(self._match_streets(address).items(), key=lambda entry: entry[1])
        matches: list[Match] = []
        worst_shown = _WORST_COST
        for (number, street), cost in streets[:_MOST_STREETS]:
            if cost > worst_shown:
                break
            matches += self._match_ranges(street, number, address.zip_code, cost)
            worst_shown = min(_WORST_COST, min(matches).cost + _SHOWN_WITHIN)
        # One segment is listed under each of its names, and one place under several readings.
        best: dict[tuple[bytes, bool], Match] = {}
        streets_shown = set()
        for match in sorted(matches):
            if len(best) == limit or match.cost > worst_shown:
                break
            street = self._streets[match.row]
            if match.exact or street not in streets_shown:
                best.setdefault((self._lines[match.row], self._left[match.row]), match)
                streets_shown.add(street)
        return list(best.values())

    def _match_streets(self, address: Address) -> dict[tuple[str, int], float]:
        """The cost of each house number and known street that the address could mean."""
        cores = {street.core for _, street in address.readings}
        near = {core: self._cores.near(core, allowed_typos(core)) for core in cores}
        costs: dict[tuple[str, int], float] = {}
        for (number, typed), reading_cost in address.readings.items():
            for core, typos in near[typed.core]:
                for street, known in self._by_core[core]:
                    cost = reading_cost + street_cost(typed, known, typos)
                    if cost < costs.get((number, street), _WORST_COST):
                        costs[number, street] = cost
        return costs

    def _match_ranges(
        self, street: int, typed_number: str, zip_code: str, cost: float
    ) -> Iterator[Match]:
        """A street's ranges that hold the number, or else the one that comes closest."""
        rows = self._rows[self._starts[street] : self._starts[street + 1]]
        first, last = self._first[rows], self._last[rows]
        costs = np.full(len(rows), cost)
        if zip_code in self._zip_places:
            costs += 0.1 * (self._zips[rows] != self._zip_places[zip_code])
        likeliest = np.flatnonzero(costs == costs.min())
        middle = likeliest[np.argsort(first[likeliest])[len(likeliest) // 2]]
        yield Match(costs[middle] + 0.45, int(rows[middle]), "", 0.5, False)
        low, high = np.minimum(first, last), np.maximum(first, last)
        for written, number, number_cost in meanings(typed_number):
            gap = np.abs(np.clip(number, low, high) - number)
            other_side = (first % 2 != number % 2) & (last % 2 != number % 2)
            exact = (gap == 0) & ~other_side
            doubt = np.where(exact, 0, 0.16 + 0.03 * np.log1p(gap) + 0.12 * other_side)
            # Of overlapping ranges, the narrower says more about where the house is.
            total = costs + number_cost + doubt + 1e-4 * np.log1p(high - low) * exact
            for place in np.flatnonzero(exact | (total == total.min())):
                if number // SERIES == first[place] // SERIES:
                    span = last[place] - first[place]
                    along = min(max((number - first[place]) / span, 0), 1) if span else 0.5
                    yield Match(total[place], int(rows[place]), written, along, bool(exact[place]))

    def _place(self, match: Match) -> Candidate:
        row = match.row
        lon, lat = _beside(self._lines[row], match.along, self._left[row])
        street = f"{match.number} {self._names[self._streets[row]]}".strip()
        label = ", ".join(filter(None, [street, self._zip_codes[self._zips[row]]]))
        return Candidate(label, lon, lat, round(1 - float(match.cost), 2), match.exact)


def _beside(wkb: bytes, along: float, left: bool) -> tuple[float, float]:
    """A point to one side of a line, kept clear of its ends, where other blocks meet."""
    line = shapely.from_wkb(wkb)
    scale = _METERS_PER_DEGREE * np.array([math.cos(math.radians(line.bounds[1])), 1])
    in_meters = shapely.transform(line, lambda degrees: degrees * scale)
    margin = min(_CORNER_METERS / in_meters.length, 0.45)
    share = margin + (1 - 2 * margin) * along
    points = in_meters.interpolate([share - 1e-3, share, share + 1e-3], normalized=True)
    behind, point, ahead = shapely.get_coordinates(points)
    east, north = (ahead - behind) / np.linalg.norm(ahead - behind)
    lon, lat = (point + np.array([-north, east]) * SETBACK_METERS * (1 if left else -1)) / scale
    return float(lon), float(lat)
