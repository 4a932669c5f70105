"""The one reader and writer for users' tables.

`read_table` gives text cells, indexed by their row in the file, so that the helpers that turn
them into numbers and GEOIDs can say exactly where a bad value is.
"""

from vicinage.files.tables.columns import (
    as_text,
    cell_error,
    find_column,
    require_column,
    require_filled,
    require_unique,
)
from vicinage.files.tables.identifiers import (
    AMBIGUOUS,
    GEOID_PROBLEMS,
    ROUNDED,
    UNKNOWN,
    geoids,
    match_geoids,
    resolve_geoid_lists,
    resolve_geoids,
    split_geoids,
)
from vicinage.files.tables.numeric import infer_numbers, numbers
from vicinage.files.tables.read import read_table
from vicinage.files.tables.write import csv_bytes, parquet_bytes, write_table

__all__ = [
    "AMBIGUOUS",
    "GEOID_PROBLEMS",
    "ROUNDED",
    "UNKNOWN",
    "as_text",
    "cell_error",
    "csv_bytes",
    "find_column",
    "geoids",
    "infer_numbers",
    "match_geoids",
    "numbers",
    "parquet_bytes",
    "read_table",
    "require_column",
    "require_filled",
    "require_unique",
    "resolve_geoid_lists",
    "resolve_geoids",
    "split_geoids",
    "write_table",
]
