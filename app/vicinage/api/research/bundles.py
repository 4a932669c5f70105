"""Downloading a result as a bundle that reproduces it."""

import io
from typing import Annotated

from fastapi import APIRouter, Query, Response

from vicinage.api.dependencies import Database, Researcher
from vicinage.api.downloads import attachment
from vicinage.api.research.jobs import visible_job
from vicinage.api.research.outputs import require_respondents
from vicinage.db.uploads import Upload
from vicinage.jobs.bundles import lineage, write_bundle
from vicinage.studies import access, audit

router = APIRouter(prefix="/api/v1/jobs", tags=["jobs"])


@router.get(
    "/{job_id}/bundle",
    response_class=Response,
    responses={200: {"content": {"application/zip": {}}}},
)
def get_bundle(
    job_id: str,
    session: Database,
    account: Researcher,
    respondent_data: Annotated[
        bool, Query(description="Include drawings, uploaded files and respondents' rows.")
    ] = False,
) -> Response:
    """A zip of the outputs, parameters, seeds, input hashes, versions and a methods paragraph."""
    job = visible_job(session, account, job_id)
    jobs = lineage(session, job)
    if respondent_data:
        require_respondents(session, account, job)
        for file_id in {file_id for step in jobs for file_id in step.sources_of("file")}:
            if session.get(Upload, file_id):
                access.require(session, account, "file", file_id)
    audit.record(session, account, "export bundle", f"job {job.id}", respondents=respondent_data)
    content = io.BytesIO()
    write_bundle(session, jobs, content, respondent_data=respondent_data)
    return attachment(content.getvalue(), f"{job.kind}-{job.id}.zip", "application/zip")
