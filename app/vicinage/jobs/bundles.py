"""Packs a result with what it takes to reproduce it, and to describe it in a paper."""

import zipfile
from typing import IO

from pydantic_core import to_json
from sqlalchemy.orm import Session

from vicinage.db.jobs import Job, JobOutput
from vicinage.db.uploads import Upload
from vicinage.errors import Conflict
from vicinage.files.tables import csv_bytes
from vicinage.jobs import outputs
from vicinage.jobs.lifecycle import get_job
from vicinage.jobs.registry import KINDS
from vicinage.studies.drawing_export import export_table
from vicinage.studies.drawings import select_drawings
from vicinage.studies.geographies import load_blockmap
from vicinage.studies.studies import get_study
from vicinage.studies.uploads import disk_name, upload_chunks

FORMAT = 1

_RECORDED = (
    "id",
    "kind",
    "parameters",
    "finished_at",
    "input_hashes",
    "versions",
    "summary",
    "diagnostics",
    "deleted_respondents",
)


def lineage(session: Session, job: Job) -> list[Job]:
    """The jobs that this one builds on, in the order in which they ran, and then itself."""
    if job.status != "succeeded":
        raise Conflict(f"Job {job.id} has no result: its status is {job.status}.")
    if not KINDS[job.kind].methods:
        raise Conflict(f"A {job.kind} job is not an analysis, so it has nothing to reproduce.")
    earlier = [get_job(session, source) for source in job.sources_of("job")]
    return [*sorted(earlier, key=lambda source: source.number), job]


def write_bundle(
    session: Session, jobs: list[Job], target: IO[bytes], *, respondent_data: bool
) -> None:
    """Uploads count as respondent data, since a survey or a table of homes is one of them."""
    result = jobs[-1]
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bundle:
        manifest = {
            "format": FORMAT,
            "jobs": [{field: getattr(job, field) for field in _RECORDED} for job in jobs],
            "outputs": {
                stored.name: _add_output(bundle, stored)
                for stored in result.outputs
                if not stored.internal and (respondent_data or not stored.personal)
            },
            "files": {},
            "studies": {},
        }
        if respondent_data:
            uploads = {session.get(Upload, file) for job in jobs for file in job.sources_of("file")}
            manifest["files"] = {
                upload.id: _add_upload(session, bundle, upload) for upload in uploads if upload
            }
            manifest["studies"] = {
                name: _add_study(session, bundle, name) for name in result.sources_of("study")
            }
        bundle.writestr("bundle.json", to_json(manifest, indent=2, inf_nan_mode="null"))
        bundle.writestr("methods.md", methods(jobs))


def _add_output(bundle: zipfile.ZipFile, stored: JobOutput) -> str:
    if stored.form == "file":
        path, content = f"outputs/{stored.name}{stored.suffix}", stored.data
    else:
        frame = outputs.unpack(stored)
        path = f"outputs/{stored.name}.csv"
        content = csv_bytes(frame.loc[:, frame.dtypes != "geometry"])
        if stored.form == "map":
            bundle.writestr(f"outputs/{stored.name}.parquet", stored.data)
    bundle.writestr(path, content)
    return path


def _add_upload(session: Session, bundle: zipfile.ZipFile, upload: Upload) -> str:
    path = f"inputs/{upload.id}/{disk_name(upload)}"
    with bundle.open(path, "w", force_zip64=True) as member:
        member.writelines(upload_chunks(session, upload))
    return path


def _add_study(session: Session, bundle: zipfile.ZipFile, name: str) -> dict[str, str]:
    study, path = get_study(session, name), f"inputs/studies/{name}.csv"
    table = export_table(select_drawings(session, study), load_blockmap(session, study.geography))
    bundle.writestr(path, csv_bytes(table))
    return {"geography": study.geography.name, "drawings": path}


def methods(jobs: list[Job]) -> str:
    """A paragraph for each step, and every reason to doubt the result."""
    versions = ", ".join(f"{name} {number}" for name, number in sorted(jobs[-1].versions.items()))
    seeds = [f"{job.parameters['seed']} ({job.kind})" for job in jobs if "seed" in job.parameters]
    paragraphs = [
        "# Methods",
        *dict.fromkeys(KINDS[job.kind].methods for job in jobs),
        f"Software: {versions}." + (f" Seeds: {', '.join(seeds)}." if seeds else ""),
    ]
    for job in jobs:
        paragraphs += [
            f"**The {job.kind} job failed a check.** {check['message']}"
            for check in job.diagnostics
            if not check["passed"]
        ]
        if job.deleted_respondents:
            paragraphs.append(
                f"**{job.deleted_respondents} of the respondents behind the {job.kind} job have"
                " since been deleted**, so a rerun will differ."
            )
    return "\n\n".join(paragraphs) + "\n"
