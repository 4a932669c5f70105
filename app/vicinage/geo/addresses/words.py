"""The words of street names, reduced to one spelling each."""

import re
import unicodedata


def _spellings(entries: str) -> dict[str, str]:
    """Each entry is a word followed by its other spellings."""
    groups = [entry.split() for entry in entries.split(",")]
    return {spelling: group[0] for group in groups for spelling in group}


def _numbered(words: str, start: int, step: int) -> dict[str, int]:
    return {word: start + step * place for place, word in enumerate(words.split())}


_DIRECTIONS = _spellings(
    "north n no, south s so, east e, west w, northeast ne, northwest nw, southeast se, southwest sw"
)
_STREET_TYPES = _spellings(
    """alley aly, avenue ave av aven avn, bend bnd, boulevard blvd blv bl boul, bypass byp,
    causeway cswy, circle cir circ crcl, concourse conc, court ct crt, cove cv, crescent cres,
    crossing xing, drive dr drv, expressway expy expwy, freeway fwy, highway hwy hiway hy,
    lane ln, loop lp, parkway pkwy pky pkway, pass, path, pike, place pl plc, plaza plz, road rd,
    row, run, square sq, street st str, terrace ter terr, trace trce, trail trl tr,
    turnpike tpke tpk, walk, way wy"""
)
_OTHER_WORDS = _spellings(
    """avenida avda, beach bch, branch br, bridge brg, brook brk, calle cll, camino cam,
    canyon cyn, center ctr centre, county co cnty, creek crk ck, doctor, estates ests,
    extension ext exd, fork frk, fort ft, gardens gdns, glen gln, grove grv, harbor hbr,
    heights hts, hill hl, hills hls, hollow holw, island is isl, junction jct, lake lk,
    landing lndg, manor mnr, meadow mdw, meadows mdws, mount mt, mountain mtn, park pk,
    point pt pointe, ridge rdg, river riv, route rte rt, spring spg, springs spgs, station sta,
    valley vly, view vw, village vlg, vista vis"""
)
_FULL_WORDS = _DIRECTIONS | _STREET_TYPES | _OTHER_WORDS

_ORDINALS = _numbered(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth"
    " fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth",
    1,
    1,
) | _numbered(
    "twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth", 20, 10
)
_TENS = _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
_CARDINALS = _TENS | _numbered(
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    " sixteen seventeen eighteen nineteen",
    1,
    1,
)

DIRECTIONS = frozenset(_DIRECTIONS.values())
STREET_TYPES = frozenset(_STREET_TYPES.values())
STANDARD_WORDS = sorted(
    word
    for word in {*DIRECTIONS, *STREET_TYPES, *_ORDINALS, "state", "county", "route"}
    if len(word) > 3
)
"""Words that carry a street's structure, so that a typo in one is worth correcting."""


def is_known(word: str) -> bool:
    return word in _FULL_WORDS or word in _CARDINALS or word in STANDARD_WORDS or word.isdigit()


def fold(text: str) -> str:
    """Lower-case ASCII, without accents or apostrophes, and with N.W. as nw."""
    text = re.sub("[\u2010-\u2015\u2212]", "-", text.replace("½", " 1/2"))
    text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    return re.sub(r"\b([ns])\. ?([ew])\b|\b(u)\. ?(s)\b|['`]", r"\1\2\3\4", text)


def split_words(folded: str) -> list[str]:
    """Words and numbers apart, without ordinal endings: "w42nd st" gives w, 42, st."""
    folded = re.sub(r"(?<=\d)(?:st|nd|rd|th|ht| th| nd)\b", "", folded)
    return re.findall(r"[a-z]+|\d+", re.sub(r"\bmlk\b", "martin luther king", folded))


def standardize(words: list[str]) -> tuple[str, ...]:
    """Abbreviations in full and numbers in digits: w, twenty, first, st gives west, 21, street."""
    standard: list[str] = []
    previous = ""
    for word in words:
        number = _ORDINALS.get(word) or _CARDINALS.get(word)
        if word == "hundred" and previous in _CARDINALS:
            standard[-1] += "00"
        elif number and (previous == "hundred" or (number < 10 and previous in _TENS)):
            standard[-1] = str(int(standard[-1]) + number)
        elif word in ("east", "west") and previous in ("north", "south") and len(words) > 3:
            standard[-1] += word
        elif word not in ("jr", "junior"):
            standard.append(str(number) if number else _FULL_WORDS.get(word, word))
        previous = word
    return tuple(standard)
