"""Finds the names that are within a few typos of a given one."""

from collections.abc import Iterable

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA


def _characters(name: str) -> int:
    """A bit for each character that occurs."""
    return sum({1 << ord(character) % 32 for character in name})


class Lexicon:
    def __init__(self, names: Iterable[str]) -> None:
        ordered = sorted(names, key=len)
        self._names = np.array(ordered, dtype=object)
        self._lengths = np.array([len(name) for name in ordered])
        self._characters = np.array([_characters(name) for name in ordered], dtype=np.uint32)

    def near(self, typed: str, most_typos: int) -> list[tuple[str, int]]:
        """Each name with its count of letters added, dropped, changed or swapped."""
        # A typo changes the length by at most one, and brings in or takes out at most one
        # character. That rules out nearly all names far faster than comparing them would.
        lengths = [len(typed) - most_typos, len(typed) + most_typos + 1]
        similar = slice(*np.searchsorted(self._lengths, lengths))
        known, given = self._characters[similar], np.uint32(_characters(typed))
        changed = np.maximum(np.bitwise_count(known & ~given), np.bitwise_count(given & ~known))
        shortlist = self._names[similar][changed <= most_typos].tolist()
        found = process.extract(
            typed, shortlist, scorer=OSA.distance, score_cutoff=most_typos, limit=None
        )
        return [(name, int(typos)) for name, typos, _ in found]
