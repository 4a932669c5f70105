"""GEOIDs as they come out of spreadsheets and survey tools."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from vicinage.files.tables.columns import as_text, cell_error, refuse_cells, require_filled

Known = Sequence[str] | NDArray[np.str_] | pd.Series | pd.Index
Positions = NDArray[np.int32]

UNKNOWN, AMBIGUOUS, ROUNDED = -1, -2, -3
GEOID_PROBLEMS = {
    UNKNOWN: "is not in the geography. Check that the ids are from its area and census year.",
    AMBIGUOUS: "is the ending of more than one GEOID. Give the whole GEOID.",
    ROUNDED: (
        "is a GEOID that a spreadsheet rounded, and its last digits are lost. Go back to the"
        " original file, and open this column as text."
    ),
}

# 3.6E+14 as a spreadsheet shows it, or the same number written out again in full.
_ROUNDED = r"[0-9](?:[.,][0-9]+)?[eE]\+?0?1[0-9]|[0-9]{5,6}0{9}"
_DECORATED = r"""^(?:="|'|[0-9]{7}US)?([0-9]+)(?:\.0+)?"?$"""


def geoids(table: pd.DataFrame, column: str, width: int | None = None) -> pd.Series:
    """A column of GEOIDs as plain text. Those one digit short of `width` get their zero back."""
    ids = _undecorate(as_text(table[column]))
    refuse_cells(table, column, ids.str.fullmatch(_ROUNDED, na=False), GEOID_PROBLEMS[ROUNDED])
    if width is None:
        return ids
    return ids.mask(ids.str.fullmatch(f"[0-9]{{{width - 1}}}", na=False), "0" + ids)


def resolve_geoids(
    table: pd.DataFrame, column: str, known: Known, *, allow_unknown: bool = False
) -> Positions:
    """Each row's position in `known`; with `allow_unknown`, -1 for gaps and unknown ids."""
    if not allow_unknown:
        require_filled(table, column)
    return _resolve(table, column, as_text(table[column]), known, allow_unknown)


def resolve_geoid_lists(
    table: pd.DataFrame, column: str, known: Known, *, allow_unknown: bool = False
) -> list[Positions]:
    """For each row, the positions in `known` of the ids that its cell lists, in their order."""
    ids = split_geoids(table[column].reset_index(drop=True))
    rows = ids.index.to_numpy()
    positions = _resolve(table, column, ids.set_axis(table.index[rows]), known, allow_unknown)
    return np.split(positions, np.searchsorted(rows, np.arange(1, len(table) + 1)))[:-1]


def split_geoids(cells: pd.Series) -> pd.Series:
    """One row for each id in cells that list them, under its cell's index."""
    text = pa.array(as_text(cells), pa.large_string())
    # One pass finds the rare cells that use anything but commas between digits.
    if pc.any(pc.match_substring_regex(text, "[^0-9,]")).as_py():
        text = pc.replace_substring_regex(text, r"\b([0-9]),([0-9]+[eE]\+)", r"\1.\2")
        text = pc.replace_substring_regex(text, r"""[\s\x{a0};|\[\]{}"'=]+""", ",")
    lists = pc.split_pattern(text, ",")
    ids = pc.list_flatten(lists).to_pandas().astype("str")
    ids.index = cells.index[pc.list_parent_indices(lists).to_numpy()]
    return pd.Series(ids[ids != ""])


def match_geoids(ids: pd.Series, known: Known) -> Positions:
    """Each id's position in `known`, or UNKNOWN, AMBIGUOUS or ROUNDED.

    A short id stands for the one GEOID that ends with it. That covers both a lost leading zero
    and ids saved without the digits that a whole city shares.
    """
    codes, uniques = pd.factorize(ids)
    distinct = _undecorate(as_text(pd.Series(uniques)))
    candidates = pd.Series(np.asarray(known), dtype="str")
    positions = _look_up(distinct, candidates)
    short = distinct[(positions == UNKNOWN) & distinct.str.fullmatch("[0-9]{1,14}", na=False)]
    for _, group in short.groupby(short.str.len()):
        positions[group.index] = _look_up(group, candidates.str[-len(group.iloc[0]) :])
    positions[(positions == UNKNOWN) & distinct.str.fullmatch(_ROUNDED, na=False)] = ROUNDED
    # A gap has the code -1, which picks the appended entry.
    return np.append(positions, np.int32(UNKNOWN))[codes]


def _look_up(ids: pd.Series, keys: pd.Series) -> Positions:
    found = pc.index_in(pa.array(ids, pa.large_string()), pa.array(keys, pa.large_string()))
    answers = np.where(keys.duplicated(keep=False), AMBIGUOUS, np.arange(len(keys)))
    positions: Positions = np.append(answers, UNKNOWN)[found.fill_null(-1).to_numpy()]
    return positions.astype(np.int32)


def _undecorate(ids: pd.Series) -> pd.Series:
    """Remove what Excel (="…", '…), pandas (….0) and the Bureau (1000000US…) add to an id."""
    return ids.str.replace(_DECORATED, r"\1", regex=True)


def _resolve(
    table: pd.DataFrame, column: str, ids: pd.Series, known: Known, allow_unknown: bool
) -> Positions:
    positions = match_geoids(ids, known)
    bad = np.flatnonzero(positions < (UNKNOWN if allow_unknown else 0))
    if len(bad):
        first = int(bad[0])
        others = f" {len(bad):,} ids cannot be matched." if len(bad) > 1 else ""
        problem = GEOID_PROBLEMS[int(positions[first])] + others
        raise cell_error(table, ids.index[first], column, problem, ids.iloc[first])
    return positions
