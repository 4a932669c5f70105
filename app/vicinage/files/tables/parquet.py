"""A Parquet file as a table of text cells."""

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from vicinage.errors import InvalidInput
from vicinage.files.archives import check_unpacked_size
from vicinage.files.tables.columns import as_text
from vicinage.files.tables.layout import column_names
from vicinage.files.tables.limits import MAX_BYTES, check_shape

SIGNATURE = b"PAR1"


def read_parquet(content: bytes, name: str) -> pd.DataFrame:
    try:
        stored = _load(content, name)
    except (pa.ArrowException, OSError) as error:
        raise InvalidInput(
            f"{name} cannot be read as Parquet ({error}). Save it again.", file=name
        ) from error
    names = column_names(pd.Series(stored.column_names, dtype="str"))
    cells = (as_text(column.to_pandas(integer_object_nulls=True)) for column in stored.columns)
    table = pd.DataFrame(dict(zip(names, cells, strict=True)))
    table.index = pd.RangeIndex(1, len(table) + 1)
    return table.dropna(how="all")


def _load(content: bytes, name: str) -> pa.Table:
    file = pq.ParquetFile(pa.BufferReader(content))
    layout = file.metadata
    check_shape(layout.num_rows, layout.num_columns, name)
    declared = sum(layout.row_group(i).total_byte_size for i in range(layout.num_row_groups))
    check_unpacked_size(declared, name, MAX_BYTES)
    # Shapes and pandas' own row labels are not cells.
    fields = [
        field
        for field in file.schema_arrow
        if not (pa.types.is_binary(field.type) or pa.types.is_large_binary(field.type))
        and not field.name.startswith("__index_level_")
    ]
    # A repeated value is stored once, so the true size shows only while reading.
    batches, size = [], 0
    for batch in file.iter_batches(batch_size=2048, columns=[field.name for field in fields]):
        size += batch.nbytes
        check_unpacked_size(size, name, MAX_BYTES)
        batches.append(batch)
    return pa.Table.from_batches(batches, pa.schema(fields))
