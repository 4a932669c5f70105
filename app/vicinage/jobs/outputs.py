"""A job's stored outputs: tables as Parquet, maps as GeoParquet, files as they are."""

import io
from typing import TYPE_CHECKING

import geopandas as gpd
import pandas as pd
from sqlalchemy import LargeBinary, func, select
from sqlalchemy.orm import Session

from vicinage.db.jobs import JobOutput
from vicinage.errors import NotFound, TooLarge

if TYPE_CHECKING:
    from vicinage.jobs.kind import Output

MAX_OUTPUT_BYTES = 1000 * 1000**2  # PostgreSQL holds 1 GiB in a field.


def fill(stored: JobOutput, content: pd.DataFrame | bytes) -> JobOutput:
    if isinstance(content, bytes):
        stored.columns, stored.rows, stored.data = [], None, content
    else:
        buffer = io.BytesIO()
        # Nothing reads the columns' statistics, which would take most of the time.
        content.to_parquet(buffer, index=False, compression="zstd", write_statistics=False)
        stored.columns, stored.rows = list(content.columns), len(content)
        stored.data = buffer.getvalue()
    stored.size = len(stored.data)
    if stored.size > MAX_OUTPUT_BYTES:
        raise TooLarge(f"The output {stored.name} is over 1 GB. Split the job into smaller ones.")
    return stored


def pack(job_id: str, position: int, output: "Output", content: pd.DataFrame | bytes) -> JobOutput:
    if output.personal and (isinstance(content, bytes) or "id" not in content):
        raise TypeError(f"The personal output {output.name} must be a table with an id column.")
    return fill(JobOutput(job_id=job_id, position=position, **vars(output)), content)


def unpack(stored: JobOutput) -> pd.DataFrame:
    content = io.BytesIO(stored.data)
    if stored.form == "map":
        return gpd.read_parquet(content)  # type: ignore[arg-type]  # Its stub knows only paths.
    return pd.read_parquet(content)


def get_output(session: Session, job_id: str, name: str) -> JobOutput:
    if stored := session.get(JobOutput, (job_id, name)):
        return stored
    raise NotFound(f"Job {job_id} has no output named {name}.")


def load_table(session: Session, job_id: str, name: str) -> pd.DataFrame:
    """A table, or a map as a GeoDataFrame."""
    return unpack(get_output(session, job_id, name))


def load_file(session: Session, job_id: str, name: str) -> bytes:
    return get_output(session, job_id, name).data


def load_slice(session: Session, job_id: str, name: str, start: int, stop: int) -> bytes:
    """Part of a file, read without fetching the rest."""
    part = func.substring(JobOutput.data, start + 1, stop - start, type_=LargeBinary)
    chosen = select(part).where(JobOutput.job_id == job_id, JobOutput.name == name)
    return session.scalars(chosen).one()
