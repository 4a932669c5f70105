"""Writes tables that are safe to open in a spreadsheet and that read back unchanged."""

import csv
import gzip
from collections.abc import Callable
from io import BytesIO, StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from vicinage.errors import InvalidInput
from vicinage.files.tables.cells import guard
from vicinage.files.tables.columns import as_text


def csv_bytes(table: pd.DataFrame, separator: str = ",") -> bytes:
    """UTF-8 CSV without the index. Text is quoted, and numbers keep every digit."""
    header = StringIO()
    names = guard(pd.Series(table.columns, dtype="str"))
    csv.writer(header, delimiter=separator).writerow(names)
    columns = [
        pa.array(cells if pd.api.types.is_numeric_dtype(cells) else guard(as_text(cells)))
        for _, cells in table.items()
    ]
    content = BytesIO()
    content.write(header.getvalue().removesuffix("\r\n").encode() + b"\n")
    pyarrow.csv.write_csv(
        pa.table(columns, names=names.tolist()),
        content,
        pyarrow.csv.WriteOptions(include_header=False, delimiter=separator),
    )
    return content.getvalue()


def parquet_bytes(table: pd.DataFrame) -> bytes:
    return table.to_parquet(index=False, compression="zstd")


_WRITERS: dict[str, Callable[[pd.DataFrame], bytes]] = {
    ".csv": csv_bytes,
    ".tsv": lambda table: csv_bytes(table, "\t"),
    ".csv.gz": lambda table: gzip.compress(csv_bytes(table), compresslevel=6, mtime=0),
    ".parquet": parquet_bytes,
}


def write_table(table: pd.DataFrame, path: Path | str) -> None:
    """Write in the format that the extension names. The file appears whole or not at all."""
    path = Path(path)
    extension = next((key for key in _WRITERS if path.name.lower().endswith(key)), None)
    if extension is None:
        raise InvalidInput(
            f"A table cannot be saved as {path.name}. End the name with {', '.join(_WRITERS)}."
        )
    with TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.write_bytes(_WRITERS[extension](table))
        draft.replace(path)
