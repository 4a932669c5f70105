"""Sends a table or a map in the format asked for."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal
from urllib.parse import quote

import geopandas as gpd
import pandas as pd
from fastapi import Response

from vicinage.api.paging import Page
from vicinage.files.geodata import write_geodata
from vicinage.files.tables import csv_bytes, parquet_bytes

TableFormat = Literal["csv", "parquet"]
MapFormat = Literal["geojson", "gpkg", "shapefile", "geoparquet"]

_FORMATS: dict[TableFormat | MapFormat, tuple[str, str]] = {
    "csv": (".csv", "text/csv"),
    "parquet": (".parquet", "application/vnd.apache.parquet"),
    "geojson": (".geojson", "application/geo+json"),
    "gpkg": (".gpkg", "application/geopackage+sqlite3"),
    "shapefile": (".zip", "application/zip"),
    "geoparquet": (".parquet", "application/vnd.apache.parquet"),
}
_BINARY = "application/octet-stream"

DOWNLOAD_REPLIES: dict[int | str, dict[str, Any]] = {
    200: {"content": {media: {} for _, media in [*_FORMATS.values(), ("", _BINARY)]}}
}


class TablePage(Page[dict[str, Any]]):
    columns: list[str]


def attachment(content: bytes, file_name: str, media_type: str = _BINARY) -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(file_name, safe='')}"
    return Response(content, media_type=media_type, headers={"Content-Disposition": disposition})


def download(frame: pd.DataFrame, name: str, file_format: TableFormat | MapFormat) -> Response:
    """A map sent in a table's format loses its shapes."""
    suffix, media_type = _FORMATS[file_format]
    if file_format in ("csv", "parquet"):
        write = csv_bytes if file_format == "csv" else parquet_bytes
        return attachment(write(_without_shapes(frame)), name + suffix, media_type)
    with TemporaryDirectory() as folder:
        path = Path(folder, name + suffix)
        write_geodata(gpd.GeoDataFrame(frame), path)
        return attachment(path.read_bytes(), path.name, media_type)


def table_page(frame: pd.DataFrame, limit: int, offset: int) -> TablePage:
    rows = _without_shapes(frame.iloc[offset : offset + limit])
    return TablePage(
        items=json.loads(rows.to_json(orient="records", date_format="iso", double_precision=15)),
        columns=list(rows),
        total=len(frame),
        limit=limit,
        offset=offset,
    )


def _without_shapes(frame: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(frame.loc[:, frame.dtypes != "geometry"])
