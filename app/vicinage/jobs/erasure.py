"""Removes deleted respondents from stored results: the only change that a result ever sees."""

from collections.abc import Collection

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from vicinage.db.jobs import Job, JobPart, JobSource
from vicinage.jobs import outputs


def erase_respondents(session: Session, study: str, respondent_ids: Collection[str]) -> list[str]:
    """Call it in the transaction that deletes them. Returns the jobs whose results held them."""
    reads_study = select(JobSource.job_id).where(
        JobSource.resource == "study", JobSource.target == study
    )
    jobs = session.scalars(
        select(Job)
        .where(Job.id.in_(reads_study))
        .order_by(Job.number)
        .with_for_update(key_share=True)
        .execution_options(populate_existing=True)
    ).all()
    changed = []
    for job in jobs:
        # A running job has already read them, so it starts again.
        if job.status == "running":
            job.status, job.lease = "queued", None
        session.execute(delete(JobPart).where(JobPart.job_id == job.id))
        if erased := _erase(session, job, study, respondent_ids):
            job.deleted_respondents += erased
            changed.append(job.id)
    return changed


def _erase(session: Session, job: Job, study: str, respondent_ids: Collection[str]) -> int:
    found: set[str] = set()
    for stored in job.outputs:
        if not stored.personal:
            continue
        table = outputs.unpack(stored)
        theirs = table["id"].astype(str).isin(respondent_ids)
        if "study" in table:
            theirs &= table["study"] == study
        if theirs.any():
            found.update(table["id"][theirs].astype(str))
            kept = table[~theirs]
            # A categorical column would keep their ids and homes among its levels.
            for column in kept.select_dtypes("category"):
                kept[column] = kept[column].cat.remove_unused_categories()
            outputs.fill(stored, kept)
            session.flush()
        session.expire(stored, ["data"])
    return len(found)
