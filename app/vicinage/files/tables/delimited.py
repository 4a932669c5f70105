"""CSV and its kin, as a sheet of text cells."""

import csv
import re
from io import BytesIO, StringIO
from itertools import islice

import charset_normalizer
import pandas as pd

from vicinage.errors import InvalidInput
from vicinage.files.tables.layout import SAMPLE_ROWS, find_header, too_many_cells
from vicinage.files.tables.limits import MAX_CELLS, check_shape

_SEPARATORS = ",\t;|"
# Almost any bytes are valid cp1252, so it counts only when the others fail.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SAMPLE_CHARACTERS = 1_000_000

# The default of 131,072 characters is less than a large drawing's list of GEOIDs.
csv.field_size_limit(max(csv.field_size_limit(), _SAMPLE_CHARACTERS))


def read_delimited(content: bytes, name: str) -> tuple[pd.DataFrame, str]:
    """The cells, with one row for each of the file's rows, and the separator between them."""
    readings = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=100)
    decoded = min(readings, key=lambda reading: reading.encoding == "cp1252", default=None)
    text = "\0" if decoded is None else str(decoded).lstrip("\ufeff").rstrip("\x1a")
    start = text[:_SAMPLE_CHARACTERS]
    if "\0" in text or re.match(r"\s*(<!doctype|<html|<\?xml|%PDF|[\[{]\s*[\[{\"])", start, re.I):
        raise InvalidInput(
            f"{name} is not a table. Save it as CSV (UTF-8), Excel (.xlsx) or Parquet.", file=name
        )
    samples = {separator: _first_rows(start, separator) for separator in _SEPARATORS}
    separator = max(samples, key=lambda candidate: _regularity(samples[candidate]))
    # One spare column takes a stray separator at the end of a later row.
    width = max(map(len, samples[separator]), default=0) + 1
    check_shape(1, width - 1, name)
    try:
        sheet = pd.read_csv(
            BytesIO(text.encode()),
            sep=separator,
            names=range(width),
            index_col=False,
            dtype="str",
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            nrows=MAX_CELLS // max(width - 1, 1) + 1,
        )
    except pd.errors.ParserError as error:
        raise _explain(str(error), name) from error
    check_shape(len(sheet), width - 1, name)
    return sheet, separator


def _first_rows(text: str, separator: str) -> list[list[str]]:
    rows = csv.reader(StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    return list(islice(filter(None, rows), SAMPLE_ROWS))


def _regularity(rows: list[list[str]]) -> tuple[int, int]:
    """How well a separator explains the rows: how many it cuts like the header, then how finely."""
    header = find_header(rows)
    width = len(rows[header]) if rows else 0
    return sum(len(row) == width > 1 for row in rows[header:]), width


def _explain(complaint: str, name: str) -> InvalidInput:
    if found := re.search(r"fields in line (\d+)", complaint):
        return too_many_cells(name, int(found[1]))
    if found := re.search(r"inside string starting at row (\d+)", complaint):
        row = int(found[1]) + 1
        return InvalidInput(
            f"{name}, row {row} opens a double quote that is never closed. Close it, or export"
            " the file again if it was cut short.",
            file=name,
            row=row,
        )
    return InvalidInput(f"{name} cannot be read as CSV ({complaint}). Save it again.", file=name)
