"""Matches the labels of different files, which rarely agree in case, spacing or leading zeros."""

import re
from collections.abc import Iterable, Mapping
from unicodedata import normalize

import pandas as pd

EVERYONE = "All"
"""The label of all groups together, and of all areas together."""

_WHOLE_NUMBER = re.compile(r"0*([0-9]+)(?:\.0*)?")
_TRUTH = {"1": 1.0, "yes": 1.0, "y": 1.0, "true": 1.0, "0": 0.0, "no": 0.0, "n": 0.0, "false": 0.0}


def label_key(label: object) -> str:
    """Equal for labels that mean the same.

    >>> label_key(" Some  COLLEGE"), label_key("01"), label_key(1.0)
    ('some college', '1', '1')
    """
    text = " ".join(normalize("NFKC", str(label)).split()).casefold()
    number = _WHOLE_NUMBER.fullmatch(text)
    return number[1] if number else text


def spellings(labels: Iterable[str]) -> dict[str, str]:
    """The first spelling of each label, by its key."""
    found: dict[str, str] = {}
    for label in labels:
        found.setdefault(label_key(label), label)
    return found


def respell(labels: pd.Series, spelling: Mapping[str, str]) -> pd.Series:
    """Replace the labels whose key is in `spelling`, and keep the others."""
    distinct = labels.dropna().unique()
    return labels.map({label: spelling.get(label_key(label), label) for label in distinct})


def is_among(labels: pd.Series, wanted: Iterable[object]) -> pd.Series:
    keys = set(map(label_key, wanted))
    return labels.isin([label for label in labels.dropna().unique() if label_key(label) in keys])


def is_total(label: str) -> bool:
    return label_key(label) in ("all", "total", "totals", "grand total")


def is_gap(labels: pd.Series) -> pd.Series:
    """Empty, or marked as missing in the way of R, Stata or a spreadsheet."""
    return labels.isna() | is_among(labels, ["NA", "N/A", "#N/A", "NaN", "."])


def truth(labels: pd.Series) -> pd.Series:
    """1 for 1, yes or true; 0 for 0, no or false; and a gap for anything else."""
    distinct = labels.dropna().unique()
    return labels.map({label: _TRUTH.get(label_key(label)) for label in distinct}).astype(float)


def listed(labels: Iterable[object], most: int = 8) -> str:
    """For messages: 'a', 'b' and 3 more."""
    quoted = [f"'{label}'" for label in labels]
    return ", ".join(quoted[:most]) + (f" and {len(quoted) - most:,} more" * (len(quoted) > most))
