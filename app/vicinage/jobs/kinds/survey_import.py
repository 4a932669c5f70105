"""The `survey_import` job."""

from vicinage.files.qualtrics import read_responses
from vicinage.files.tables import read_table
from vicinage.jobs.context import JobContext
from vicinage.jobs.kind import JobKind, Output, Parameters, Result
from vicinage.jobs.references import FileId, StudyName
from vicinage.studies.answers import check_traits
from vicinage.studies.studies import get_study
from vicinage.studies.survey_join import UNMATCHED, join_survey


class SurveyParameters(Parameters):
    study: StudyName
    file: FileId
    """A Qualtrics export as it is, or any table with ids. It is deleted once it has been read."""
    id_column: str | None = None
    """The column with the id that the drawing page was given. Usually `ResponseId` or `id`."""
    keep_columns: list[str] = []  # noqa: RUF012
    """Columns to keep although they look identifying."""


def run(parameters: SurveyParameters, context: JobContext) -> Result:
    session = context.session
    study = get_study(session, parameters.study)
    responses = read_responses(read_table(context.upload(parameters.file)))
    joined = join_survey(
        session, study, responses, parameters.id_column, parameters.keep_columns, context.progress
    )
    reasons = joined.unmatched["reason"].value_counts().to_dict()
    return Result(
        {"unmatched": joined.unmatched},
        {
            "rows": len(responses.table),
            "matched": joined.matched,
            "with_drawing": joined.with_drawing,
            "picks_changed": joined.picks_changed,
            "unmatched": reasons,
            "meanings": {reason: UNMATCHED[str(reason)] for reason in reasons},
            "dropped_columns": joined.dropped_columns,
        },
        [check_traits(session, study)],
    )


KIND = JobKind(
    name="survey_import",
    title="Join a survey's answers",
    description="Join a Qualtrics export to a study's respondents, less its identifying columns.",
    parameters=SurveyParameters,
    example={"study": "demo", "file": "qualtrics.csv"},
    outputs=[
        Output("unmatched", "Rows with no respondent, and drawings with no row.", personal=True)
    ],
    run=run,
    consumes_uploads=True,
)
