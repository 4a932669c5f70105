"""Numbers as people write them: 1234.5, 1,234.5, 1.234,5, $1,200 or 45%."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from vicinage.files.tables.cells import PLAIN_NUMBER
from vicinage.files.tables.columns import as_text, cell_error, refuse_cells, require_filled

_GAP_MARKS = ("na", "n/a", "#n/a", "nan", "null", "none", "-", "--", "–", "—", ".", "(x)")
_ID_NAME = re.compile(r"(^|[\W_])(id|geo_?id\d*|fips|zip(_?code)?|zcta\d*)$", re.IGNORECASE)
_ID_VALUE = r"0[0-9]+|[0-9]{11,}"
_COULD_BE_THOUSANDS = r"[+-]?[1-9][0-9]{0,2}\.[0-9]{3}"


def numbers(
    table: pd.DataFrame,
    column: str,
    *,
    required: bool = False,
    minimum: float | None = None,
    maximum: float | None = None,
) -> pd.Series:
    """A column as floats, with NaN for gaps. A cell that is no number is refused."""
    values, unreadable = _read(table, column)
    refuse_cells(
        table, column, unreadable, "is not a number. Write it like 1234.5, or leave it empty."
    )
    if required:
        require_filled(table, column)
        refuse_cells(table, column, values.isna(), "marks a gap. Give a number or remove the row.")
    if minimum is not None:
        refuse_cells(table, column, values < minimum, f"is too low. Give {minimum:g} or more.")
    if maximum is not None:
        refuse_cells(table, column, values > maximum, f"is too high. Give {maximum:g} or less.")
    return values


def infer_numbers(table: pd.DataFrame, text: Collection[str] = ()) -> pd.DataFrame:
    """Convert the columns that hold only numbers, except ids and those named in `text`."""
    converted = table.copy()
    for column in table.columns:
        cells = table[column]
        if column in text or _ID_NAME.search(column) or not pd.api.types.is_string_dtype(cells):
            continue
        # Most columns of text give themselves away in their first cells.
        first = _bare(cells.dropna().head(20)).dropna()
        if not first.str.match("[-+.,0-9]").all() or cells.str.fullmatch(_ID_VALUE).any():
            continue
        values, unreadable = _read(table, column)
        if (
            values.notna().any()
            and not unreadable.any()
            and not _lists_codes(table, as_text(cells))
        ):
            is_whole = ((values % 1 == 0) & (values.abs() < 2**53)).all()
            converted[column] = values.astype(np.int64) if is_whole else values
    return converted


def _read(table: pd.DataFrame, column: str) -> tuple[pd.Series, pd.Series]:
    """The values, and which cells are neither a number nor a gap."""
    if pd.api.types.is_numeric_dtype(table[column]):
        values = table[column].astype(float)
        return values, values.abs() == np.inf
    cells = as_text(table[column])
    is_plain = (cells.str.fullmatch(PLAIN_NUMBER) | cells.isna()).all()
    if is_plain and not cells.str.fullmatch(_COULD_BE_THOUSANDS).any():
        values = _to_float(cells)
        return values, values.abs() == np.inf
    bare = _bare(cells)
    values = _choose(table, column, _parse(bare, "."), _parse(bare, ","))
    values = values.mask(cells.str.endswith("%", na=False), values / 100)
    return values, bare.notna() & ~(values.abs() < np.inf)


def _bare(cells: pd.Series) -> pd.Series:
    """Cells without units, with one kind of minus sign and space, and with gaps marked."""
    cells = cells.str.lower()
    cells = cells.mask(cells.isin(_GAP_MARKS)).replace({"true": "1", "false": "0"})
    cells = cells.str.replace("[−–]", "-", regex=True).str.replace(
        r"^\((.+)\)$", r"-\1", regex=True
    )
    cells = cells.str.replace("[\u00a0\u202f\u2009'’]", " ", regex=True)
    return (
        cells.str.replace(r"^(-?) *\$ *(.)", r"\1\2", regex=True)
        .str.strip()
        .str.replace(r"([0-9]) *[%$]$", r"\1", regex=True)
    )


def _parse(bare: pd.Series, decimal_mark: str) -> pd.Series:
    """The values if `decimal_mark` is the one in use, and NaN where it cannot be."""
    grouping = "[, ]" if decimal_mark == "." else "[. ]"
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{grouping}[0-9]{{3}})+)"
    pattern = (
        rf"[+-]?(?:{whole}(?:[{decimal_mark}][0-9]*)?|[{decimal_mark}][0-9]+)(?:e[+-]?[0-9]+)?"
    )
    valid = bare.where(bare.str.fullmatch(pattern, na=False))
    return _to_float(valid.str.replace(grouping, "", regex=True).str.replace(",", "."))


def _to_float(cells: pd.Series) -> pd.Series:
    return cells.astype("float64[pyarrow]").astype(float)


def _choose(table: pd.DataFrame, column: str, point: pd.Series, comma: pd.Series) -> pd.Series:
    """Decide between decimal points and commas: by the column, then the file, or else refuse."""
    if point.count() != comma.count():
        return point if point.count() > comma.count() else comma
    differs = point.notna() & comma.notna() & (point != comma)
    separator = table.attrs.get("separator")
    # Excel and Parquet hold true numbers, which were turned into text with decimal points.
    if separator is None or not differs.any():
        return point
    if "decimal_marks" not in table.attrs:
        table.attrs["decimal_marks"] = _decimal_marks(table)
    if (marks := table.attrs["decimal_marks"]) in (".", ","):
        return point if marks == "." else comma
    with_point, with_comma = point[differs].iloc[0], comma[differs].iloc[0]
    # Software that writes decimal commas separates cells with semicolons or tabs.
    if separator == "," or (separator != ";" and abs(with_point) < abs(with_comma)):
        return point
    raise cell_error(
        table,
        differs.idxmax(),
        column,
        f"could be {with_point:g} or {with_comma:g}. Save the file with commas between cells,"
        " decimal points and no thousands separators.",
    )


def _decimal_marks(table: pd.DataFrame) -> str:
    """The marks that some column of numbers cannot be read without."""
    marks = set()
    for _, values in table.head(1000).items():
        cells = as_text(values)
        if cells.str.contains("[0-9][.,][0-9]").any() and not _lists_codes(table, cells):
            bare = _bare(cells)
            fitting = [mark for mark in ".," if _parse(bare, mark).count() == bare.count()]
            if len(fitting) == 1:
                marks.add(fitting[0])
    return "".join(sorted(marks))


def _lists_codes(table: pd.DataFrame, cells: pd.Series) -> bool:
    """Whether the commas part GEOIDs, or the answers to "choose all that apply", as in 1,3."""
    listing = cells[cells.str.contains(",", regex=False, na=False)]
    if listing.empty:
        return False
    if listing.str.match("[0-9]{11}").any():
        return True
    if table.attrs.get("separator") == ";":
        return False
    pairs = (re.fullmatch(r"([1-9][0-9]?),([1-9][0-9]?)", cell) for cell in listing.unique())
    return all(pair and int(pair[1]) < int(pair[2]) for pair in pairs)
