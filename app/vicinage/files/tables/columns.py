"""Finding a table's columns, and saying where a bad cell is."""

import re
from collections.abc import Hashable
from datetime import datetime, time

import numpy as np
import pandas as pd

from vicinage.errors import InvalidInput

_LARGEST_EXACT_INTEGER = 2**53


def source_of(table: pd.DataFrame) -> str:
    return str(table.attrs.get("source", "The table"))


def find_column(table: pd.DataFrame, *names: str) -> str | None:
    """The column for the first of `names` that is present, whatever its case and spacing."""
    for name in names:
        found = [str(column) for column in table.columns if _key(str(column)) == _key(name)]
        if len(found) == 1:
            return found[0]
        if name in found and f"{name} (2)" not in found:
            return name
        if found:
            raise InvalidInput(
                f"{source_of(table)} has {len(found)} columns that could be {name!r}:"
                f" {', '.join(found)}. Rename or remove all but one.",
                file=source_of(table),
                column=name,
            )
    return None


def _key(name: str) -> str:
    return re.sub(r" \(\d+\)$|[\s_.\-]", "", name).casefold()


def require_column(table: pd.DataFrame, *names: str) -> str:
    if (column := find_column(table, *names)) is not None:
        return column
    present = [str(column)[:40] for column in table.columns]
    listed = ", ".join(present[:15]) + (", …" if len(present) > 15 else "")
    raise InvalidInput(
        f"{source_of(table)} has no column {' or '.join(map(repr, names[:4]))}."
        f" Its columns are: {listed}. Add or rename one.",
        file=source_of(table),
        column=names[0],
    )


def cell_error(
    table: pd.DataFrame, row: Hashable, column: str, problem: str, value: str | None = None
) -> InvalidInput:
    """An error that reads "FILE, row 3, column 'age': 'x' PROBLEM". End `problem` with a remedy.

    `value` is the part of the cell to quote, if not all of it.
    """
    if value is None:
        value = as_text(table[column][table.index == row]).fillna("").iloc[0]
    shown = repr(value[:60] + "…" * (len(value) > 60)) if value else "the cell"
    return InvalidInput(
        f"{source_of(table)}, row {row}, column {column!r}: {shown} {problem}",
        file=source_of(table),
        row=row.item() if isinstance(row, np.generic) else row,
        column=column,
    )


def refuse_cells(table: pd.DataFrame, column: str, bad: pd.Series, problem: str) -> None:
    """Raise for the first cell that `bad` marks, and say how many more there are."""
    if count := int(bad.sum()):
        others = f" {count:,} rows have this fault." if count > 1 else ""
        raise cell_error(table, bad.idxmax(), column, problem + others)


def require_filled(table: pd.DataFrame, column: str) -> None:
    refuse_cells(table, column, table[column].isna(), "is empty. Fill it in or remove the row.")


def require_unique(table: pd.DataFrame, column: str) -> None:
    cells = table[column].dropna()
    repeated = cells.duplicated()
    if repeated.any():
        first = (cells == cells[repeated].iloc[0]).idxmax()
        refuse_cells(table, column, repeated, f"is also in row {first}. Keep one row for each.")


def as_text(values: pd.Series) -> pd.Series:
    """Values of any type as trimmed text, with whole numbers in full: 36061.0 is "36061"."""
    if isinstance(values.dtype, pd.StringDtype) or pd.api.types.is_integer_dtype(values):
        text = values.astype("str")
    elif pd.api.types.is_float_dtype(values):
        whole = (values.abs() < _LARGEST_EXACT_INTEGER) & (values == values.round())
        whole = whole.fillna(False)
        text = values.astype("str").mask(whole, values.where(whole, 0).astype(int).astype("str"))
    else:
        text = values.astype(object).map(value_text, na_action="ignore").astype("str")
    text = text.str.strip()
    return text.mask(text == "")


def value_text(value: object) -> str:
    match value:
        case bool() | np.bool_():
            return str(value).lower()
        case float() if value.is_integer() and abs(value) < _LARGEST_EXACT_INTEGER:
            return str(int(value))
        case datetime() if value.time() == time() and value.tzinfo is None:
            return str(value.date())
        case list() | np.ndarray():
            return ",".join(map(value_text, value))
    return str(value)
