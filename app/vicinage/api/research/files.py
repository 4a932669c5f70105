"""Uploaded files, which jobs name by id."""

from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Annotated

import pandas as pd
from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field
from sqlalchemy import select

from vicinage.api.dependencies import Database, Researcher
from vicinage.api.guard import UPLOAD_PATH
from vicinage.api.paging import Page, Paging
from vicinage.db.accounts import Account
from vicinage.db.uploads import Upload
from vicinage.errors import InvalidInput, TooLarge
from vicinage.files.tables import read_table
from vicinage.settings import settings
from vicinage.studies import access, audit, uploads

MAX_LEVELS = 500

router = APIRouter(prefix=UPLOAD_PATH, tags=["files"])

_RAW_BODY = {
    "requestBody": {
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}


class FileOut(BaseModel, from_attributes=True):
    id: str
    name: str
    size: int
    sha256: str
    created_at: datetime


class FileColumn(BaseModel):
    name: str
    filled: int
    distinct: int
    levels: list[str] = Field(
        description="Its values, the most common first. Empty if there are over"
        f" {MAX_LEVELS}, or if they seldom repeat, as with ids and addresses."
    )


class FileColumns(BaseModel):
    rows: int
    columns: list[FileColumn]


def visible_upload(session: Database, account: Account, file_id: str) -> Upload:
    access.require(session, account, "file", file_id)
    return uploads.get_upload(session, file_id)


@router.post("", status_code=201, openapi_extra=_RAW_BODY)
async def upload_file(
    request: Request,
    name: Annotated[str, Query(min_length=1, max_length=255, examples=["homes.csv"])],
    session: Database,
    account: Researcher,
) -> FileOut:
    """The body is the file itself. The extension of `name` says what format it has."""
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise InvalidInput("Send the file as the body, not in a form: `curl --data-binary @FILE`.")
    limit = settings().max_upload
    too_large = TooLarge(f"A file may hold {limit.human_readable()} (VICINAGE_MAX_UPLOAD).")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    with TemporaryFile() as content:
        async for chunk in request.stream():
            content.write(chunk)
            if content.tell() > limit:
                raise too_large
        if content.tell() == 0:
            raise InvalidInput(f"{name} is empty.")
        content.seek(0)
        upload = await run_in_threadpool(uploads.store_upload, session, account, name, content)
    return FileOut.model_validate(upload)


@router.get("")
def list_files(
    session: Database, account: Researcher, paging: Paging, sha256: str | None = None
) -> Page[FileOut]:
    """The files that you may use, the latest first."""
    files = select(Upload).where(access.visible(account, "file", Upload.id))
    if sha256:
        files = files.where(Upload.sha256 == sha256)
    return paging.page(session, files.order_by(Upload.created_at.desc()), FileOut.model_validate)


@router.get("/{file_id}")
def get_file(file_id: str, session: Database, account: Researcher) -> FileOut:
    """A file's name, size and hash."""
    return FileOut.model_validate(visible_upload(session, account, file_id))


@router.get("/{file_id}/columns")
def get_file_columns(file_id: str, session: Database, account: Researcher) -> FileColumns:
    """A table's columns and their levels, as jobs will read them."""
    upload = visible_upload(session, account, file_id)
    with TemporaryDirectory() as folder:
        table = read_table(uploads.save_upload(session, upload, Path(folder)))
    return FileColumns(
        rows=len(table), columns=[_describe(name, table[name]) for name in table.columns]
    )


def _describe(name: str, values: pd.Series) -> FileColumn:
    counts = values.value_counts()
    filled = int(counts.sum())
    has_levels = len(counts) <= min(MAX_LEVELS, filled / 2)
    levels = counts.index.tolist() if has_levels else []
    return FileColumn(name=name, filled=filled, distinct=len(counts), levels=levels)


@router.delete("/{file_id}", status_code=204)
def delete_file(file_id: str, session: Database, account: Researcher) -> None:
    """Results made from the file stay, with its hash."""
    upload = visible_upload(session, account, file_id)
    audit.record(session, account, "delete file", upload.id, name=upload.name)
    uploads.delete_upload(session, upload.id)
