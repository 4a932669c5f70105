"""Reads a table in whichever format it comes, judged by its content and not its name."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path

import pandas as pd

from vicinage.errors import InvalidInput
from vicinage.files import archives
from vicinage.files.tables import excel, parquet
from vicinage.files.tables.delimited import read_delimited
from vicinage.files.tables.layout import extract_table
from vicinage.files.tables.limits import MAX_BYTES


def read_table(
    path: Path | str, name: str | None = None, *, headless: Sequence[str] = ()
) -> pd.DataFrame:
    """Read CSV, TSV, Excel or Parquet, plain, gzipped or zipped.

    Every cell is trimmed text or NA. The index is each row's number as a spreadsheet shows it,
    and `attrs["source"]` is `name`, which is what messages call the file. `headless` names the
    columns of a kind of file that is often written with no header.
    """
    path = Path(path)
    name = name or path.name
    if not path.is_file():
        raise InvalidInput(f"{name} is not a file. Check its path.", file=name)
    archives.check_unpacked_size(path.stat().st_size, name, MAX_BYTES)
    content = _unpack(path.read_bytes(), name)
    separator = None
    if content.startswith(parquet.SIGNATURE):
        table = parquet.read_parquet(content, name)
    elif content.startswith((archives.ZIP_SIGNATURE, excel.LEGACY_SIGNATURE)):
        sheet, name = excel.read_workbook(content, name)
        table = extract_table(sheet, name, headless)
    else:
        sheet, separator = read_delimited(content, name)
        table = extract_table(sheet, name, headless)
    table = _without_census_labels(table)
    table.attrs = {"source": name, "separator": separator}
    return table


def _unpack(content: bytes, name: str) -> bytes:
    if content.startswith(archives.GZIP_SIGNATURE):
        content = archives.gunzip(content, name, MAX_BYTES)
    # Two rounds, since a workbook is itself a zip file and may come inside another.
    for _ in range(2):
        if not content.startswith(archives.ZIP_SIGNATURE):
            return content
        with archives.open_zip(BytesIO(content), name, MAX_BYTES) as archive:
            if excel.is_workbook(archive):
                excel.check_sheets(archive, name)
                return content
            members = archives.visible_members(archive)
            if len(members) != 1:
                break
            content = archive.read(members[0])
    raise InvalidInput(
        f"{name} is a zip file that does not hold exactly one table. Give the table alone,"
        " as CSV, Excel (.xlsx) or Parquet.",
        file=name,
    )


def _without_census_labels(table: pd.DataFrame) -> pd.DataFrame:
    """Downloads from data.census.gov describe each column in a second header row."""
    if "GEO_ID" in table and table["GEO_ID"].head(1).isin(["Geography", "id"]).any():
        return table.iloc[1:]
    return table
