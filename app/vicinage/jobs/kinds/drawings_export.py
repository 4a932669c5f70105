"""The `drawings_export` job."""

import geopandas as gpd
from sqlalchemy.orm import Session

from vicinage.jobs.context import JobContext
from vicinage.jobs.kind import JobKind, Output, Parameters, Result
from vicinage.jobs.references import StudyName, Where
from vicinage.studies import audit
from vicinage.studies.drawing_export import codebook, export_table
from vicinage.studies.drawings import select_drawings
from vicinage.studies.fielding import count_respondents
from vicinage.studies.geographies import dissolve, load_blockmap
from vicinage.studies.studies import get_study

_SHAPES_AT_ONCE = 5000


class DrawingsExportParameters(Parameters):
    study: StudyName
    shapes: bool = False
    """Give each drawing's polygon too, for GeoJSON, GeoPackage and GeoParquet."""
    where: Where = {}  # noqa: RUF012
    previews: bool = False
    """Include previews and tests."""
    excluded: bool = False
    """Include excluded drawings, each with its reason."""


def run(parameters: DrawingsExportParameters, context: JobContext) -> Result:
    session = context.session
    study = get_study(session, parameters.study)
    context.progress(0, "Loading the drawings")
    selection = select_drawings(
        session, study, parameters.where, previews=parameters.previews, excluded=parameters.excluded
    )
    drawings = selection.drawings
    table = export_table(selection, load_blockmap(session, study.geography))
    outputs = {"drawings": table, "codebook": codebook(table, study)}
    if parameters.shapes:
        shapes = []
        for start in range(0, len(drawings), _SHAPES_AT_ONCE):
            context.progress(start / len(drawings), "Joining blocks into polygons")
            rows = range(len(drawings))[start : start + _SHAPES_AT_ONCE]
            shapes += dissolve(session, study.geography, [drawings[row] for row in rows])
        outputs["shapes"] = gpd.GeoDataFrame(outputs.pop("drawings"), geometry=shapes, crs=4326)
    audit.record(
        session,
        context.account,
        "export",
        f"study {study.name}",
        drawings=len(drawings),
        job=context.job.id,
    )
    return Result(outputs, {"drawings": len(drawings), "left_out": selection.left_out})


def is_long(parameters: DrawingsExportParameters, session: Session) -> bool:
    study = get_study(session, parameters.study)
    return parameters.shapes and count_respondents(session, study).submitted > _SHAPES_AT_ONCE


KIND = JobKind(
    name="drawings_export",
    title="Export drawings",
    description="One row for each respondent, with their drawing and traits, and a codebook.",
    parameters=DrawingsExportParameters,
    example={"study": "demo"},
    outputs=[
        Output("drawings", "The drawings, as lists of GEOIDs.", personal=True),
        Output("shapes", "The same with polygons, if they are asked for.", "map", personal=True),
        Output("codebook", "What each column holds."),
    ],
    run=run,
    is_long=is_long,
)
