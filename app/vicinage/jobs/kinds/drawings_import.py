"""The `drawings_import` job."""

from vicinage.files.drawings import Layout, read_drawings
from vicinage.jobs.context import JobContext
from vicinage.jobs.kind import JobKind, Output, Parameters, Result
from vicinage.jobs.references import FileId, StudyName
from vicinage.studies.answers import check_traits
from vicinage.studies.import_report import CHANGES, REFUSALS
from vicinage.studies.studies import get_study


class Source(Parameters):
    study: StudyName
    file: FileId
    """A table that lists GEOIDs, or polygons with a home. It is deleted once it has been read."""


class DrawingsImportParameters(Layout, Source):
    pass


def run(parameters: DrawingsImportParameters, context: JobContext) -> Result:
    from vicinage.studies.drawing_import import import_drawings

    study = get_study(context.session, parameters.study)
    context.progress(0, "Reading the file")
    source = read_drawings(context.upload(parameters.file), parameters)
    imported = import_drawings(context.session, study, source, context.progress)
    counts = imported.report.counts()
    reasons = counts["refused"] | counts["changed"]
    return Result(
        {"report": imported.report.table(source.respondents["id"])},
        {
            "rows": len(source.respondents),
            "imported": imported.count,
            "already_there": imported.unchanged,
            **counts,
            "meanings": {reason: (REFUSALS | CHANGES)[reason] for reason in reasons},
            "used_columns": source.used_columns,
            "dropped_columns": source.dropped_columns,
        },
        [check_traits(context.session, study)],
    )


KIND = JobKind(
    name="drawings_import",
    title="Import drawings",
    description="Add drawings made elsewhere to a study. Other columns become respondents' traits.",
    parameters=DrawingsImportParameters,
    example={"study": "demo", "file": "drawings.csv"},
    outputs=[Output("report", "Each row that was changed or refused, and why.", personal=True)],
    run=run,
    consumes_uploads=True,
)
