"""Shapes made light enough to draw in a browser. Downloads keep their full detail."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field, FiniteFloat

from vicinage.api.dependencies import Database, Researcher
from vicinage.api.research.files import visible_upload
from vicinage.api.research.outputs import open_output, require_columns
from vicinage.errors import InvalidInput, TooLarge
from vicinage.files.geodata import read_geodata
from vicinage.files.tables import as_text
from vicinage.jobs import outputs
from vicinage.studies.geographies import dissolve, get_geography, load_blockmap
from vicinage.studies.uploads import save_upload

MAX_AREAS = 20_000
MAX_OUTLINED_BLOCKS = 50_000
_METER = 1e-5
"""In degrees, roughly."""
_PRINTED_PIXELS = 4000
_ANY_PLANE = "EPSG:3857"
_GEOJSON = "application/geo+json"
_REPLIES: dict[int | str, dict[str, Any]] = {200: {"content": {_GEOJSON: {}}}}

router = APIRouter(prefix="/api/v1")


def _light(frame: gpd.GeoDataFrame, tolerance: float) -> Response:
    digits = 1 - int(np.floor(np.log10(tolerance)))
    shapes = shapely.simplify(frame.geometry.to_numpy(), tolerance)
    shapes = shapely.orient_polygons(shapely.transform(shapes, lambda xy: xy.round(digits)))
    rows = pd.DataFrame(frame.drop(columns="geometry")).to_json(orient="records")
    # A frame without columns gives no records.
    properties = json.loads(rows) or [{}] * len(frame)
    features = ",".join(
        f'{{"type":"Feature","geometry":{shape or "null"},"properties":{json.dumps(row)}}}'
        for shape, row in zip(shapely.to_geojson(shapes), properties, strict=True)
    )
    return Response(f'{{"type":"FeatureCollection","features":[{features}]}}', media_type=_GEOJSON)


@router.get("/files/{file_id}/shapes", tags=["files"], response_class=Response, responses=_REPLIES)
def get_file_shapes(file_id: str, session: Database, account: Researcher) -> Response:
    """An uploaded file's areas, simplified, in the file's own coordinates, with columns as text."""
    upload = visible_upload(session, account, file_id)
    with TemporaryDirectory() as folder:
        # A cartogram often has no coordinate system, and nothing here is reprojected.
        frame = read_geodata(save_upload(session, upload, Path(folder)), crs=_ANY_PLANE)
    frame = frame[frame.geom_type.isin(["Polygon", "MultiPolygon"]) & (frame.area > 0)]
    if frame.empty:
        raise InvalidInput(f"{upload.name} holds no polygons. Give one shape for each area.")
    if len(frame) > MAX_AREAS:
        raise TooLarge(f"A map may have {MAX_AREAS:,} areas, and {upload.name} has {len(frame):,}.")
    columns = {name: as_text(frame[name]) for name in frame.columns.drop("geometry")}
    west, south, east, north = frame.total_bounds
    # The shorter side, since islands across the date line stretch the longer one.
    return _light(frame.assign(**columns), min(east - west, north - south) / _PRINTED_PIXELS)


@router.get(
    "/jobs/{job_id}/outputs/{name}/shapes",
    tags=["jobs"],
    response_class=Response,
    responses=_REPLIES,
)
def get_output_shapes(
    job_id: str,
    name: str,
    session: Database,
    account: Researcher,
    band: Annotated[
        str | None, Query(description="A column of numbers, by which lines are joined in classes.")
    ] = None,
    breaks: Annotated[
        list[FiniteFloat] | None,
        Query(max_length=20, description="Where each class of `band` after the first starts."),
    ] = None,
) -> Response:
    """One of a job's maps, exact to about a meter."""
    _, stored = open_output(session, account, job_id, name)
    if stored.form != "map":
        raise InvalidInput(f"{name} is a {stored.form}, and has no shapes.")
    frame = gpd.GeoDataFrame(outputs.unpack(stored))
    if band is not None:
        require_columns(stored, [band])
        frame = _in_bands(frame, band, sorted(breaks or []))
    return _light(frame, _METER)


def _in_bands(frame: gpd.GeoDataFrame, column: str, breaks: list[float]) -> gpd.GeoDataFrame:
    """A browser draws a few long features much sooner than a city's worth of short ones."""
    if not pd.api.types.is_numeric_dtype(frame[column]):
        raise InvalidInput(f"{column} does not hold numbers, so it has no bands.")
    parts, rows = shapely.get_parts(frame.geometry.to_numpy(), return_index=True)
    is_line = shapely.get_type_id(parts) == shapely.GeometryType.LINESTRING
    lines, classes = parts[is_line], np.digitize(frame[column], breaks)[rows[is_line]]
    bands = np.unique(classes)
    joined = [shapely.line_merge(shapely.multilinestrings(lines[classes == one])) for one in bands]
    return gpd.GeoDataFrame({"band": bands}, geometry=joined)


class OutlinedBlocks(BaseModel):
    geoids: list[str] = Field(
        min_length=1, max_length=MAX_OUTLINED_BLOCKS, examples=[["990010001001000"]]
    )


class Outline(BaseModel):
    geometry: dict[str, Any] = Field(description="GeoJSON.")
    bounds: list[float] = Field(description="West, south, east and north.")
    point: list[float] = Field(description="Longitude and latitude of a point inside.")


@router.post("/geographies/{name}/outline", tags=["geographies"])
def outline_blocks(
    name: str, blocks: OutlinedBlocks, session: Database, account: Researcher
) -> Outline:
    """Some blocks as one shape. Nothing is stored: it is a POST to keep GEOIDs out of logs."""
    geography = get_geography(session, name)
    indices = load_blockmap(session, geography).require(blocks.geoids)
    (shape,) = dissolve(session, geography, [indices])
    return Outline(
        geometry=json.loads(shapely.to_geojson(shape)),
        bounds=shapely.bounds(shape).tolist(),
        point=shapely.get_coordinates(shapely.point_on_surface(shape))[0].tolist(),
    )
