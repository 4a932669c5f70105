"""The changes of a job's status. Each is made on a locked row, so a job ends exactly once."""

from datetime import UTC, datetime

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from vicinage.db.jobs import Job, JobPart, JobSource, Status
from vicinage.errors import Conflict, VicinageError
from vicinage.studies import access
from vicinage.studies.uploads import delete_upload

ACTIVE: tuple[Status, ...] = ("queued", "running")


def get_job(session: Session, job_id: str, *, lock: bool = False) -> Job:
    locking = {"key_share": True} if lock else None  # FOR NO KEY UPDATE
    if job := session.get(Job, job_id, with_for_update=locking, populate_existing=lock):
        return job
    raise access.missing("job", job_id)


def end(session: Session, job: Job, status: Status, error: VicinageError | None = None) -> None:
    job.status, job.lease, job.finished_at = status, None, datetime.now(UTC)
    if error:
        job.error = {"code": error.code, "message": error.message, "details": error.details}
    session.execute(delete(JobPart).where(JobPart.job_id == job.id))
    if job.consumes_uploads:
        for upload_id in job.sources_of("file"):
            delete_upload(session, upload_id)


def cancel(session: Session, job_id: str) -> Job:
    """The worker sees the new status within a second, and stops."""
    job = get_job(session, job_id, lock=True)
    if job.status in ACTIVE:
        end(session, job, "cancelled")
    elif job.status != "cancelled":
        raise Conflict(f"Job {job.id} has already {job.status}.")
    return job


def delete_job(session: Session, job_id: str) -> None:
    job = get_job(session, job_id, lock=True)
    if job.status in ACTIVE:
        raise Conflict(f"Job {job.id} is {job.status}. Cancel it first.")
    users = select(JobSource.job_id).where(JobSource.resource == "job", JobSource.target == job.id)
    if user := session.scalar(users.limit(1)):
        raise Conflict(f"Job {user} builds on this result. Delete that job first.")
    session.execute(delete(Job).where(Job.id == job.id))
    access.forget(session, "job", job.id)
