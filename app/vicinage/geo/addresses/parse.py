"""Reads a typed address in every way that it could be meant.

Without commas nothing marks where a street's name ends and a town's begins, so the parser
offers each cut with a cost, and the index keeps those that name a real street.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from rapidfuzz import process
from rapidfuzz.distance import OSA

from vicinage.geo.addresses.streets import Street, interpretations
from vicinage.geo.addresses.words import (
    DIRECTIONS,
    STANDARD_WORDS,
    STREET_TYPES,
    fold,
    is_known,
    split_words,
    standardize,
)

_LONGEST_NAME = 8
_MOST_SLIPS = 4
_ZIP = re.compile(r"[ ,]+(\d{5})(?:[- ]?\d{4})?[ ,.]*(?:usa?|united states)?[ .]*$")
_UNIT = re.compile(
    r"\b(?:apt|apartment|unit|suite|ste|floor|fl|room|rm|lot|bldg|building|trlr|trailer|spc)"
    r"(?:\b|(?=\d))[ .#]*(?:[a-z]{0,2}-?\d[\w-]*|[a-z]\b)"
    r"|\b\d+(?:st|nd|rd|th) (?:floor|fl)\b"
    r"|(?<=.)# ?[\w-]+"
)
_HOUSE_NUMBER = re.compile(
    r"(?:^|,)[ #]*(?P<number>\d+-\d+[a-z]?|(?:[nsew]\d+ ?)?[nsew]\d+|\d+[nsew]\d+|\d+[a-z]?)"
    r"(?:-[a-z]\b| 1/2)?(?:\b|(?<=\d)(?=[a-z]{3}))[ ,.]*"
)
_Slip = tuple[int, str, float]
"""A word's place, its correction, and the cost of assuming it."""


@dataclass(frozen=True)
class Address:
    readings: dict[tuple[str, Street], float]
    """The cost of each house number ("" for none) and street that the text could mean."""
    zip_code: str


def parse_address(text: str) -> Address:
    text = re.sub(r"(?<=\d) ?- ?(?=\d)", "-", fold(" ".join(text.replace("\n", ",").split())))
    zip_code = ""
    if found := _ZIP.search(text):
        zip_code, text = found[1], text[: found.start()] + "," + text[found.end() :]
    readings: dict[tuple[str, Street], float] = {}
    for number, rest, number_cost in _house_numbers(_UNIT.sub(",", text).strip(", ")):
        for words, words_cost in _street_words(rest):
            for street in interpretations(words):
                cost = number_cost + words_cost
                readings[number, street] = min(cost, readings.get((number, street), cost))
    return Address(readings, zip_code)


def _house_numbers(text: str) -> Iterator[tuple[str, str, float]]:
    """Each way to take a house number off the front, with what remains."""
    found = _HOUSE_NUMBER.search(text)
    yield "", text, 0.2 if found else 0.0
    if found is None:
        # In Spanish the number follows the street.
        if last := re.fullmatch(r"([a-z. ]+) (\d+)(,.*)?", text):
            yield last[2], last[1], 0.05
        return
    number, rest = found["number"].replace(" ", ""), text[found.end() :]
    if re.fullmatch(r"\d+[nsew]", number):
        yield number[:-1], f"{number[-1]} {rest}", 0.0
        yield number, rest, 0.02
    else:
        yield number, rest, 0.0
    if number.isdigit() and (second := re.match(r"(\d{1,3}) +", rest)):
        yield f"{number}-{second[1]}", rest[second.end() :], 0.02
    if re.match(r"[a-z] ", rest):
        yield number, rest[2:], 0.08


def _street_words(text: str) -> Iterator[tuple[tuple[str, ...], float]]:
    """Each run of leading words that could be the street, with the cost of ignoring the rest."""
    line, _, tail = text.partition(",")
    typed = split_words(line)[: _LONGEST_NAME + 2]
    # A quadrant is often set off by a comma: 1600 Pennsylvania Ave, NW.
    if quadrant := re.match(r" *([ns][ew])[ .]*(,|$)", tail):
        typed.append(quadrant[1])
    slips = _slips(typed)
    suspects = {typed[place] for place, _, _ in slips}
    for spelling, spelling_cost in _spellings(typed, slips):
        words = standardize(spelling)
        for end in range(1, min(len(words), _LONGEST_NAME) + 1):
            yield words[:end], spelling_cost + _cost_of_ignoring(words[end:], words[:end], suspects)


def _slips(words: list[str]) -> list[_Slip]:
    """Words such as "stret", "nroth" and "mainst", with what they may have been meant as."""
    slips: list[_Slip] = []
    for place, word in enumerate(words):
        if len(word) < 3 or is_known(word):
            continue
        most = 1 if len(word) < 5 else 2
        near = process.extract(word, STANDARD_WORDS, scorer=OSA.distance, score_cutoff=most)
        slips += [(place, meant, 0.04 * typos) for meant, typos, _ in near if typos == near[0][1]]
        if joined := re.fullmatch(r"([a-z]{3,})(st|street|ave|avenue|rd|road|dr|blvd)", word):
            slips.append((place, f"{joined[1]} {joined[2]}", 0.08))
    return slips[:_MOST_SLIPS]


def _spellings(words: list[str], slips: list[_Slip]) -> Iterator[tuple[list[str], float]]:
    """The words as typed, and with one or two slips put right."""
    for count in range(3):
        for chosen in combinations(slips, count):
            meant = {place: word for place, word, _ in chosen}
            spelling = " ".join(meant.get(place, word) for place, word in enumerate(words))
            yield spelling.split(), sum(cost for _, _, cost in chosen)


def _cost_of_ignoring(rest: tuple[str, ...], street: tuple[str, ...], suspects: set[str]) -> float:
    """Little if `rest` looks like a town after a whole street, and much if like more street."""
    if not rest:
        return 0.0
    looks_whole = not STREET_TYPES.isdisjoint(street[-2:]) and len(street) > 1
    cost = 0.01 if looks_whole else 0.1 + 0.04 * min(len(rest), 3)
    if rest[0] in DIRECTIONS:
        cost += 0.03 if len(rest) > 1 else 0.1
    if not STREET_TYPES.isdisjoint(rest[:3]):
        cost += 0.2
    return cost + 0.09 * (rest[0] in suspects)
