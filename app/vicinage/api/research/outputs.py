"""Reading a job's outputs."""

from typing import Annotated, Literal, get_args

import geopandas as gpd
import numpy as np
import pandas as pd
from fastapi import APIRouter, Query, Response
from sqlalchemy.orm import Session

from vicinage.api.dependencies import Database, Researcher
from vicinage.api.downloads import (
    DOWNLOAD_REPLIES,
    MapFormat,
    TableFormat,
    TablePage,
    attachment,
    download,
    table_page,
)
from vicinage.api.research.jobs import visible_job
from vicinage.db.accounts import Account
from vicinage.db.jobs import Job
from vicinage.errors import Forbidden, InvalidInput, TooLarge
from vicinage.files.tables import as_text
from vicinage.jobs import outputs
from vicinage.studies import access, audit
from vicinage.studies.geographies import get_geography, load_blockmap, load_shapes

MAX_JSON_ROWS = 100_000
MAX_JOINED_SHAPES = 500_000

router = APIRouter(prefix="/api/v1/jobs", tags=["jobs"])


def require_respondents(session: Session, account: Account, job: Job) -> None:
    """Being given a result is not enough to see where its respondents live."""
    for study in job.sources_of("study"):
        if not access.allowed(session, account, "study", study):
            raise Forbidden(f"These are respondents' rows. Ask for access to the study {study}.")


@router.get("/{job_id}/outputs/{name}", response_model=TablePage, responses=DOWNLOAD_REPLIES)
def get_output(
    job_id: str,
    name: str,
    session: Database,
    account: Researcher,
    file_format: Annotated[
        Literal["json", TableFormat, MapFormat],
        Query(
            alias="format",
            description="A map format works for maps, and for tables with a `geoid` column."
            " A file comes as it is.",
        ),
    ] = "json",
    where: Annotated[
        list[str] | None,
        Query(max_length=20, description="`column=value` keeps the matching rows."),
    ] = None,
    limit: Annotated[int, Query(ge=1, le=MAX_JSON_ROWS, description="For JSON only.")] = 1000,
    offset: Annotated[int, Query(ge=0, description="For JSON only.")] = 0,
) -> TablePage | Response:
    """One of a job's tables, maps or files."""
    job = visible_job(session, account, job_id)
    stored = outputs.get_output(session, job.id, name)
    if stored.personal:
        require_respondents(session, account, job)
    if stored.personal or file_format != "json" or stored.form == "file":
        audit.record(session, account, "export", f"job {job.id}", output=name, format=file_format)
    if stored.form == "file":
        return attachment(stored.data, name + stored.suffix)

    frame = outputs.unpack(stored)
    for condition in where or []:
        column, _, value = condition.partition("=")
        if column not in frame:
            raise InvalidInput(f"{name} has no column {column}. It has {', '.join(stored.columns)}.")
        frame = frame[as_text(frame[column]) == value]
    if file_format == "json":
        return table_page(frame, limit, offset)
    if file_format in get_args(MapFormat) and stored.form == "table":
        frame = _on_blocks(session, job, frame, name)
    return download(frame, name, file_format)


def _on_blocks(session: Session, job: Job, table: pd.DataFrame, name: str) -> gpd.GeoDataFrame:
    if "geoid" not in table:
        raise InvalidInput(f"{name} has no geoid column, so it cannot be drawn as a map.")
    if len(table) > MAX_JOINED_SHAPES:
        raise TooLarge(f"A map may have {MAX_JOINED_SHAPES:,} rows. Choose some with `where`.")
    shapes = np.full(len(table), None)
    for geography_name in job.sources_of("geography"):
        geography = get_geography(session, geography_name)
        blocks = load_blockmap(session, geography).find(table["geoid"])
        shapes[blocks >= 0] = load_shapes(session, geography, blocks[blocks >= 0]).to_numpy()
    return gpd.GeoDataFrame(table, geometry=shapes, crs=4326)
