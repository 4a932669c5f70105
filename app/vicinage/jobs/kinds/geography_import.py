"""The `geography_import` job."""

from typing import Annotated, Literal

from pydantic import Field
from sqlalchemy.orm import Session

from vicinage.db.accounts import Account
from vicinage.files.geodata import read_geodata
from vicinage.jobs.context import JobContext
from vicinage.jobs.kind import JobKind, Parameters, Result
from vicinage.jobs.references import FileId
from vicinage.progress import within
from vicinage.studies import access, audit
from vicinage.studies.geographies import import_blocks
from vicinage.studies.geographies.catalog import NAME_PATTERN, find_geography
from vicinage.studies.geographies.health import check_health
from vicinage.studies.geographies.importing import check_name
from vicinage.studies.uploads import get_upload

Text = Annotated[str, Field(min_length=1, max_length=500)]


class FileOptions(Parameters):
    """How to read a file of blocks or a layer."""

    year: Literal[1990, 2000, 2010, 2020, 2030] | None = None
    """The census that its ids come from. A column such as GEOID20 says so by itself."""
    columns: dict[Text, Text] = Field(default={}, examples=[{"population": "PERSONS"}])
    """The file's name for each column that is not recognized. `a+b` adds, and `a/b` divides."""
    crs: Text | None = None
    """The coordinate system, such as EPSG:2263, if the file has none or the wrong one."""
    file_layer: Text | None = None
    """Which layer to read from a GeoPackage or zip that holds several."""


class ImportParameters(FileOptions):
    name: str = Field(pattern=NAME_PATTERN)
    """What to call the geography."""
    file: FileId
    """Blocks as a zipped shapefile, GeoPackage, GeoJSON or GeoParquet, in any coordinate system."""
    replace: bool = False
    """Start a geography of this name over, dropping its layers. Refused once it has drawings."""


def is_large(session: Session, file: str) -> bool:
    """A county's file is a few megabytes, and a state's some hundreds."""
    return get_upload(session, file).size > 50 * 1024**2


def _check(parameters: ImportParameters, session: Session, account: Account) -> None:
    if check_name(session, parameters.name, parameters.replace):
        access.require(session, account, "geography", parameters.name)


def _run(parameters: ImportParameters, context: JobContext) -> Result:
    session = context.session
    context.progress(0, "Reading the file")
    path = context.upload(parameters.file)
    frame = read_geodata(path, crs=parameters.crs, layer=parameters.file_layer)
    # Someone else may have taken the name since, and may yet: only what was checked is replaced.
    replace = parameters.replace and find_geography(session, parameters.name) is not None
    _check(parameters, session, context.account)
    geography = import_blocks(
        session,
        parameters.name,
        frame,
        source=path.name,
        year=parameters.year,
        columns=parameters.columns,
        replace=replace,
        progress=within(context.progress, 0.1, 0.95),
    )
    access.grant(session, context.account, "geography", geography.name)
    if replace:
        audit.record(session, context.account, "replace geography", geography.name)
    return Result(summary=check_health(session, geography).model_dump())


KIND = JobKind(
    name="geography_import",
    title="Import blocks",
    description="Makes a geography from a file of blocks: repairs their shapes, finds which are"
    " adjacent, and keeps their other columns as attributes.",
    parameters=ImportParameters,
    example={"name": "bronx", "file": "tl_2020_36005_tabblock20.zip"},
    outputs=[],
    run=_run,
    check=_check,
    is_long=lambda parameters, session: is_large(session, parameters.file),
    consumes_uploads=True,
)
