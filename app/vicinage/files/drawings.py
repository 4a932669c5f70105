"""Reads a file of drawings: lists of GEOIDs, or polygons with a home."""

from dataclasses import dataclass
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, Field

from vicinage.errors import InvalidInput
from vicinage.files.geodata import holds_shapes, read_geodata
from vicinage.files.identifying import identifying_columns
from vicinage.files.qualtrics import SPAM_REASON, Responses, read_responses
from vicinage.files.tables import as_text, find_column, numbers, read_table, require_column
from vicinage.geo.shapes import Shapes

ID_COLUMNS = ("ResponseId", "id", "respondent_id", "respondent")
_LIST_COLUMNS = ("neighborhood", "neighbourhood", "neighborho", "blocks", "geoids")
_HOME_COLUMNS = ("home", "home_block", "home_geoid")
_LONGITUDES = ("home_lon", "home_lng", "home_longitude", "lon", "lng", "longitude")
_LATITUDES = ("home_lat", "home_latitude", "lat", "latitude")
_LOOKS_LIKE_GEOIDS = r"\d{5}|\d[eE]\+\d"

RECORD_COLUMNS = {
    "drawing_blocks": "How many blocks the drawing holds.",
    "drawing_id": "The visit that made it, as the survey knows it. Empty if it was imported.",
    "drawing_submitted": "When it was submitted or imported, in UTC.",
    "drawing_picked_by": "Why it is this respondent's drawing: researcher, import, survey,"
    " signed_link or first_visit.",
    "drawing_contested": "Whether another visit's drawing was passed over for an unproven one.",
    "drawing_device": "phone, tablet or desktop.",
    "drawing_seconds": "Time spent on the drawing page.",
    "drawing_preview": "Whether it is a preview or a test.",
    "drawing_excluded": "Why a researcher excluded it. Empty if nobody did.",
}
"""What an export says about each drawing. On import, these never become traits."""


class Layout(BaseModel):
    """Where a file keeps what. Each is found by its usual names if it is left out."""

    model_config = ConfigDict(use_attribute_docstrings=True)

    id_column: str | None = None
    """The respondent's id. Usually `id` or `ResponseId`."""
    blocks_column: str | None = None
    """The drawing's GEOIDs. Usually `neighborhood`."""
    home_column: str | None = None
    """The home's GEOID. Usually `home`; else `home_lon` and `home_lat`, or a list's first block."""
    use_shapes: bool = False
    """Take the polygons even if the file also lists GEOIDs, as after editing an export in a GIS."""
    crs: str | None = Field(None, max_length=200)
    """The polygons' coordinate system, if the file lacks or misstates it."""
    file_layer: str | None = None
    """The layer to read, in a file that has several."""
    keep_columns: list[str] = []
    """Columns to keep although they look identifying."""


@dataclass(frozen=True)
class DrawingFile:
    """Everything is indexed by the row's number in the file."""

    respondents: pd.DataFrame
    """`id`, `arm`, `drawing_preview`, `drawing_excluded`, then the answers."""
    lists: pd.Series | None
    shapes: Shapes | None
    """In degrees. Present when `lists` is not."""
    home_ids: pd.Series | None
    home_points: pd.DataFrame | None
    """`lon` and `lat`. With neither these nor ids, the home is a list's first block."""
    labels: dict[str, str]
    used_columns: dict[str, str]
    dropped_columns: dict[str, str]


def read_drawings(path: Path, layout: Layout) -> DrawingFile:
    table, shapes = _read(path, layout)
    responses = read_responses(table)
    table = responses.table
    used = _find_columns(table, layout, has_shapes=shapes is not None)
    by_shape = shapes is not None and (layout.use_shapes or "blocks" not in used)
    if by_shape and not used.keys() & {"home", "home_lon"}:
        raise InvalidInput(
            f"{path.name} has polygons but no homes. Add a column `home` with each home block's"
            " GEOID, or columns `home_lon` and `home_lat`.",
            file=path.name,
        )
    points = {axis: used[f"home_{axis}"] for axis in ("lon", "lat") if f"home_{axis}" in used}
    others = [name for name in table.columns if name not in {*used.values(), *RECORD_COLUMNS}]
    dropped = identifying_columns(responses, others, layout.keep_columns)
    answers = table[others].drop(columns=list(dropped)).rename(columns={"id": "id_answer"})
    respondents = _own_columns(responses, used, path).join(answers)
    respondents.attrs = table.attrs
    return DrawingFile(
        respondents,
        lists=None if by_shape else table[used["blocks"]],
        shapes=np.asarray(shapes[table.index]) if shapes is not None and by_shape else None,
        home_ids=table[used["home"]] if "home" in used else None,
        home_points=pd.DataFrame({axis: numbers(table, name) for axis, name in points.items()})
        if points
        else None,
        labels=responses.labels,
        used_columns=used | ({"blocks": "geometry"} if by_shape else {}),
        dropped_columns=dropped,
    )


def _is_our_export(table: pd.DataFrame) -> bool:
    """Its own columns outrank the Qualtrics ones that it may carry among the answers."""
    return RECORD_COLUMNS.keys() <= set(table.columns)


def _find_columns(table: pd.DataFrame, layout: Layout, *, has_shapes: bool) -> dict[str, str]:
    id_column = layout.id_column or ("id" if _is_our_export(table) else None)
    found = {
        "id": require_column(table, id_column) if id_column else find_column(table, *ID_COLUMNS),
        "arm": find_column(table, "arm"),
        "blocks": _geoid_column(table, layout.blocks_column, _LIST_COLUMNS),
        "home": _geoid_column(table, layout.home_column, _HOME_COLUMNS),
    }
    if not (has_shapes or found["blocks"]):
        found["blocks"] = require_column(table, *_LIST_COLUMNS)
    lon, lat = find_column(table, *_LONGITUDES), find_column(table, *_LATITUDES)
    # A list brings its own home, so a bare longitude beside it could be of anything.
    if not found["home"] and lon and lat and (has_shapes or lon.lower().startswith("home")):
        found |= {"home_lon": lon, "home_lat": lat}
    return {role: column for role, column in found.items() if column}


def _own_columns(responses: Responses, used: dict[str, str], path: Path) -> pd.DataFrame:
    table = responses.table
    flags = table.reindex(columns=["drawing_preview", "drawing_excluded"]).astype("str")
    previews = flags["drawing_preview"].str.lower().isin(["true", "1"])
    exclusions = flags["drawing_excluded"]
    if not _is_our_export(table):
        previews |= responses.previews
        exclusions = exclusions.mask(responses.spam, SPAM_REASON)
    numbered = f"{path.name.partition('.')[0]}-" + table.index.to_series().astype("str")
    return pd.DataFrame(
        {
            "id": table[used["id"]] if "id" in used else numbered,
            "arm": table[used["arm"]] if "arm" in used else None,
            "drawing_preview": previews,
            "drawing_excluded": exclusions,
        }
    )


def _read(path: Path, layout: Layout) -> tuple[pd.DataFrame, gpd.GeoSeries | None]:
    if holds_shapes(path):
        frame = read_geodata(path, crs=layout.crs, layer=layout.file_layer).to_crs(4326)
        frame.index = pd.RangeIndex(1, len(frame) + 1)
        cells = frame.loc[:, frame.dtypes != "geometry"]
        table = pd.DataFrame({name: as_text(cells[name]) for name in cells}, index=frame.index)
        table.attrs = {"source": path.name}
        return table, frame.geometry
    table = read_table(path)
    if column := find_column(table, "geometry", "wkt"):
        text = table.pop(column).fillna("").to_numpy(dtype=object)
        shapes = gpd.GeoSeries.from_wkt(text, table.index, layout.crs or 4326, on_invalid="ignore")
        return table, shapes.to_crs(4326)
    return table, None


def _geoid_column(table: pd.DataFrame, named: str | None, usual: tuple[str, ...]) -> str | None:
    """A `neighborhood` of names, or a `home` of own and rent, is an answer like any other."""
    if named:
        return require_column(table, named)
    for name in usual:
        column = find_column(table, name)
        if column and table[column].dropna().head(200).str.contains(_LOOKS_LIKE_GEOIDS).any():
            return column
    return None
