"""Finds the table within a sheet: below any title, above any notes, without blank rows."""

import re
from collections import Counter
from collections.abc import Sequence

import pandas as pd

from vicinage.errors import InvalidInput
from vicinage.files.tables.cells import PLAIN_NUMBER, tidy

SAMPLE_ROWS = 60
"""The header is looked for among this many rows that are not blank."""
_RULE = re.compile(r"[-=_`]+|[(\[][A-Za-z%$/ ]+[)\]]")


def find_header(rows: Sequence[Sequence[str]]) -> int:
    """The position of the first row that is neither blank nor a title."""
    filled = [[place for place, cell in enumerate(row) if cell.strip()] for row in rows]
    used = [position for position, places in enumerate(filled) if places]
    for order, position in enumerate(used[:-1]):
        below = used[order + 1 :]
        width = filled[position][-1] - filled[position][0] + 1
        widths = Counter(filled[row][-1] - filled[row][0] + 1 for row in below)
        usual_width = max(widths, key=lambda candidate: (widths[candidate], candidate))
        # A title is narrower than the table, and a row of names follows. If a row of numbers
        # follows instead, this is a header that lacks some names, and is reported as such.
        names_follow = any(
            len(filled[row]) > len(filled[position]) and _could_be_names(rows[row])
            for row in below[:10]
        )
        following_width = len(filled[below[0]])
        is_narrow = width < usual_width or width == 1 < following_width
        is_prose = " " in rows[position][filled[position][0]].strip()
        stands_apart = width * 2 <= usual_width or below[0] > position + 1 or following_width == 1
        # Labels that span groups of columns stand, with gaps between them, above a full row.
        spans_groups = 1 < len(filled[position]) < width and _could_be_names(rows[below[0]])
        if spans_groups and len(filled[position]) * 2 <= following_width + 1 and names_follow:
            continue
        if not (is_narrow and names_follow and (width == 1 or is_prose or stands_apart)):
            return position
    return used[-1] if used else 0


def _could_be_names(row: Sequence[str]) -> bool:
    """Years may name columns; other numbers are data."""
    cells = [cell.strip() for cell in row if cell.strip()]
    numeric = [cell for cell in cells if re.fullmatch(PLAIN_NUMBER, cell)]
    return len(numeric) < len(cells) and all(re.fullmatch(r"(19|20)\d\d", n) for n in numeric)


def extract_table(sheet: pd.DataFrame, name: str, headless: Sequence[str] = ()) -> pd.DataFrame:
    """Turn a sheet's text cells into a table whose index is the row number, counted from 1."""
    sheet = pd.DataFrame({place: tidy(sheet[place]) for place in sheet.columns})
    sheet.index = pd.RangeIndex(1, len(sheet) + 1)
    sheet = sheet.dropna(how="all")
    if sheet.empty:
        raise InvalidInput(f"{name} is empty. It needs a row of column names.", file=name)
    position = find_header(sheet.head(SAMPLE_ROWS).fillna("").to_numpy().tolist())
    header, body = sheet.iloc[position], sheet.iloc[position + 1 :]
    named = header.dropna()
    if named.str.fullmatch(PLAIN_NUMBER).all() or named.str.fullmatch("[0-9]{11,}").any():
        if sheet.notna().any().sum() == len(headless):
            return sheet.iloc[position:].dropna(axis=1, how="all").set_axis(list(headless), axis=1)
        raise InvalidInput(
            f"{name}, row {header.name}: these are values, not column names."
            " Add a first row that names each column.",
            file=name,
            row=header.name,
        )
    body = _without_total(_without_notes(_without_rules(_without_repeats(body, named))))
    beyond = body.loc[:, body.columns > named.index[-1]].notna().any(axis=1)
    if beyond.any():
        raise too_many_cells(name, int(beyond.idxmax()))
    kept = header.notna() | body.notna().any()
    return body.loc[:, kept].set_axis(column_names(header[kept]), axis=1)


def column_names(header: pd.Series) -> list[str]:
    """Name each column, by its place if it has no name; a second `age` becomes `age (2)`."""
    names: dict[str, None] = {}
    repeats: Counter[str] = Counter()
    for place, cell in zip(header.index, header.fillna(""), strict=True):
        name = base = " ".join(cell.split()) or f"column {place + 1}"
        while name in names:
            repeats[base] += 1
            name = f"{base} ({repeats[base] + 1})"
        names[name] = None
    return list(names)


def too_many_cells(name: str, row: int) -> InvalidInput:
    return InvalidInput(
        f"{name}, row {row} has more cells than there are column names. Name every column,"
        " and put double quotes around a cell that holds the separator.",
        file=name,
        row=row,
    )


def _without_repeats(body: pd.DataFrame, names: pd.Series) -> pd.DataFrame:
    """Files that were joined end to end repeat their header."""
    suspects = body.loc[body[names.index[-1]] == names.iloc[-1], names.index]
    return body.drop(suspects.index[suspects.eq(names).all(axis=1)])


def _without_notes(body: pd.DataFrame) -> pd.DataFrame:
    """Drop closing lines of prose, such as a source, that a blank row sets off from the table."""
    tail = body.tail(SAMPLE_ROWS)
    if tail.shape[1] < 2:
        return body
    is_prose = tail.iloc[:, 0].str.contains(" ", na=False) & tail.iloc[:, 1:].isna().all(axis=1)
    only_prose_follows = is_prose[::-1].cummin()[::-1]
    starts_notes = only_prose_follows & (tail.index.to_series().diff() > 1)
    return body[body.index < starts_notes.idxmax()] if starts_notes.any() else body


def _without_rules(body: pd.DataFrame) -> pd.DataFrame:
    """Drop a first or last row with nothing but dashes, units in brackets or a code fence."""
    ends = body.iloc[[0, -1]] if len(body) > 1 else body.head(0)
    rules = [
        row for row, cells in ends.iterrows() if all(map(_RULE.fullmatch, cells.dropna().tolist()))
    ]
    return body.drop(rules) if rules else body


def _without_total(body: pd.DataFrame) -> pd.DataFrame:
    """Drop a closing row of totals, which would count everything twice."""
    if len(body) < 3 or body.iloc[-1].count() < 2:
        return body
    column = body.iloc[-1].first_valid_index()
    is_total = body[column].str.fullmatch(r"(?:grand )?totals?:?", case=False, na=False)
    return body.iloc[:-1] if is_total.iloc[-1] and is_total.sum() == 1 else body
