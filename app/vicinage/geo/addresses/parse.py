"""Reads a typed address in every way that it could be meant.

Without commas nothing marks where a street's name ends and a town's begins, so the parser
offers each cut with a cost, and the index keeps those that name a real street.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rapidfuzz import process
from rapidfuzz.distance import OSA

from vicinage.geo.addresses.streets import Street, interpretations
from vicinage.geo.addresses.words import (
    DIRECTIONS,
    STANDARD_WORDS,
    STREET_TYPES,
    fold,
    split_words,
    standardize,
)

_LONGEST_NAME = 8
_ZIP = re.compile(r"(?<=[a-z.,])[ ,]+(\d{5})(?:[- ]?\d{4})?\b(?!.*\b\d{5}\b)")
_UNIT = re.compile(
    r"\b(?:apt|apartment|unit|suite|ste|floor|fl|room|rm|lot|bldg|building|trlr|trailer|spc)"
    r"(?:\b|(?=\d))[ .#]*(?:[a-z]{0,2}-?\d[\w-]*|[a-z]\b)"
    r"|\b\d+(?:st|nd|rd|th) (?:floor|fl)\b"
    r"|(?<=.)# ?[\w-]+"
)
_HOUSE_NUMBER = re.compile(
    r"(?:^|,)[ #]*(?P<number>\d+-\d+[a-z]?|(?:[nsew]\d+)?[nsew]\d+|\d+[nsew]\d+|\d+[a-z]?)"
    r"(?:-[a-z]\b| 1/2)?(?:\b|(?<=\d)(?=[a-z]{3}))[ ,.]*"
)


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
        return
    number, rest = found["number"], text[found.end() :]
    yield number, rest, 0.0
    if number.isdigit() and (second := re.match(r"(\d{1,3}) +", rest)):
        yield f"{number}-{second[1]}", rest[second.end() :], 0.02
    if re.fullmatch(r"\d+[nsew]", number):
        yield number[:-1], f"{number[-1]} {rest}", 0.01
    if re.match(r"[a-z] ", rest):
        yield number, rest[2:], 0.08


def _street_words(text: str) -> Iterator[tuple[tuple[str, ...], float]]:
    """Each run of leading words that could be the street, with the cost of ignoring the rest."""
    line, _, tail = text.partition(",")
    typed = split_words(line)[: _LONGEST_NAME + 2]
    # A quadrant is often set off by a comma: 1600 Pennsylvania Ave, NW.
    if quadrant := re.match(r" *([ns][ew]) *(,|$)", tail):
        typed.append(quadrant[1])
    for spelling, spelling_cost in _spellings(typed):
        words = standardize(spelling)
        for end in range(1, min(len(words), _LONGEST_NAME) + 1):
            yield words[:end], spelling_cost + _cost_of_ignoring(words[end:], words[:end])


def _spellings(words: list[str]) -> Iterator[tuple[list[str], float]]:
    """The words as typed, and with any one slip such as "stret" or "nroth" put right."""
    yield words, 0.0
    for place, word in enumerate(words):
        if len(word) > 2 and word not in STANDARD_WORDS:
            near = process.extract(word, STANDARD_WORDS, scorer=OSA.distance, score_cutoff=1)
            for correction, _, _ in near:
                yield [*words[:place], correction, *words[place + 1 :]], 0.06


def _cost_of_ignoring(rest: tuple[str, ...], street: tuple[str, ...]) -> float:
    if not rest:
        return 0.0
    looks_complete = street[-1].isdigit() or not STREET_TYPES.isdisjoint(street[1:][-2:])
    cost = 0.01 if looks_complete else 0.08
    if rest[0] in DIRECTIONS:
        cost += 0.03 if len(rest) > 1 else 0.1
    if not STREET_TYPES.isdisjoint(rest[:3]):
        cost += 0.2
    return cost
