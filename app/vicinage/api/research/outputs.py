"""Reading a job's outputs."""

import io
import json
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
from vicinage.db.jobs import Job, JobOutput
from vicinage.errors import Forbidden, InvalidInput, TooLarge
from vicinage.files.tables import as_text
from vicinage.jobs import outputs
from vicinage.studies import access, audit
from vicinage.studies.geographies import get_geography, load_blockmap, load_shapes

MAX_JSON_ROWS = 100_000
MAX_COLUMN_ROWS = 1_000_000
MAX_JOINED_SHAPES = 500_000

Conditions = Annotated[
    list[str] | None, Query(max_length=20, description="`column=value` keeps the matching rows.")
]

router = APIRouter(prefix="/api/v1/jobs", tags=["jobs"])


def require_respondents(session: Session, account: Account, job: Job) -> None:
    """Being given a result is not enough to see where its respondents live."""
    for study in job.sources_of("study"):
        if not access.allowed(session, account, "study", study):
            raise Forbidden(f"These are respondents' rows. Ask for access to the study {study}.")


def open_output(
    session: Session, account: Account, job_id: str, name: str, file_format: str = "json"
) -> tuple[Job, JobOutput]:
    """An output that the account may read. A download, or a look at respondents, is audited."""
    job = visible_job(session, account, job_id)
    stored = outputs.get_output(session, job.id, name)
    if stored.personal:
        require_respondents(session, account, job)
    if stored.personal or file_format != "json" or stored.form == "file":
        audit.record(session, account, "export", f"job {job.id}", output=name, format=file_format)
    return job, stored


def require_columns(stored: JobOutput, columns: list[str]) -> None:
    for column in columns:
        if column not in stored.columns or column == "geometry":
            known = ", ".join(name for name in stored.columns if name != "geometry") or "none"
            raise InvalidInput(f"{stored.name} has no column {column}. It has {known}.")


def _matching(stored: JobOutput, frame: pd.DataFrame, where: list[str]) -> pd.DataFrame:
    for condition in where:
        column, _, value = condition.partition("=")
        require_columns(stored, [column])
        # A prediction has millions of rows and few ids, so each value is made text only once.
        values = frame[column].drop_duplicates()
        frame = frame[frame[column].isin(values[as_text(values) == value])]
    return frame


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
    where: Conditions = None,
    limit: Annotated[int, Query(ge=1, le=MAX_JSON_ROWS, description="For JSON only.")] = 1000,
    offset: Annotated[int, Query(ge=0, description="For JSON only.")] = 0,
) -> TablePage | Response:
    """One of a job's tables, maps or files."""
    job, stored = open_output(session, account, job_id, name, file_format)
    if stored.form == "file":
        return attachment(stored.data, name + stored.suffix)
    frame = _matching(stored, outputs.unpack(stored), where or [])
    if file_format == "json":
        return table_page(frame, limit, offset)
    if file_format in get_args(MapFormat) and stored.form == "table":
        frame = _on_blocks(session, job, frame, name)
    return download(frame, name, file_format)


@router.get(
    "/{job_id}/outputs/{name}/columns", response_model=dict[str, list[str | float | bool | None]]
)
def get_output_columns(
    job_id: str,
    name: str,
    column: Annotated[list[str], Query(min_length=1, max_length=100)],
    session: Database,
    account: Researcher,
    where: Conditions = None,
) -> Response:
    """Some columns of a table or map, each as one list: the compact form, for figures."""
    _, stored = open_output(session, account, job_id, name)
    needed = list(dict.fromkeys(column + [one.partition("=")[0] for one in where or []]))
    require_columns(stored, needed)
    frame = _matching(stored, pd.read_parquet(io.BytesIO(stored.data), columns=needed), where or [])
    if len(frame) > MAX_COLUMN_ROWS:
        raise TooLarge(f"Columns may have {MAX_COLUMN_ROWS:,} rows. Choose some with `where`.")
    lists = ",".join(
        f"{json.dumps(one)}:{frame[one].to_json(orient='records', date_format='iso')}"
        for one in dict.fromkeys(column)
    )
    return Response(f"{{{lists}}}", media_type="application/json")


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
