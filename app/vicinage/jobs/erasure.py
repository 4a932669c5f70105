"""Deletes respondents, from their study and from stored results: the only change to a result."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, delete, func, select
from sqlalchemy.orm import Session

from vicinage.db.jobs import Job, JobPart, JobSource
from vicinage.db.studies import Study
from vicinage.files.tables.columns import value_text
from vicinage.jobs import outputs
from vicinage.studies.respondents import delete_respondents, refuse_unknown


def hold_off_erasure(session: Session, study: str) -> None:
    """A job that is submitted during an erasure would read people whom it then passes over."""
    session.execute(select(func.pg_advisory_xact_lock_shared(*_lock_key(study))))


def _lock_key(study: str) -> tuple[ColumnElement[int], ColumnElement[int]]:
    return func.hashtext("erasure"), func.hashtext(study)


def erase_respondents(session: Session, study: Study, ids: set[str]) -> list[str]:
    """Returns the jobs whose results held them. An id may be known only to an import's report."""
    session.execute(select(func.pg_advisory_xact_lock(*_lock_key(study.name))))
    known = delete_respondents(session, study, ids)
    reads_study = select(JobSource.job_id).where(
        JobSource.resource == "study", JobSource.target == study.name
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
        _forget_ids(job, ids)
        if erased := _erase(session, job, study.name, ids):
            job.deleted_respondents += len(erased)
            changed.append(job.id)
            known |= erased
    refuse_unknown(study, ids - known)
    return changed


def _forget_ids(job: Job, ids: set[str]) -> None:
    """A job can select people by id, and its error can quote one."""
    where = job.parameters.get("where", {})
    if "id" in where:
        named = where["id"] if isinstance(where["id"], list) else [where["id"]]
        folded = {one.lower() for one in ids}
        kept = [one for one in named if value_text(one).strip().lower() not in folded]
        if len(kept) < len(named):
            job.parameters = job.parameters | {"where": where | {"id": kept}}
    if job.error and (text := str(job.error)) and any(one in text for one in ids):
        message = "The reason was erased, because it could name a deleted respondent."
        job.error = job.error | {"message": message, "details": {}}


def _erase(session: Session, job: Job, study: str, respondent_ids: Collection[str]) -> set[str]:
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
    return found
