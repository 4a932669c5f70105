"""Finds jobs that a lost worker or a lost message left behind. Every API process runs it."""

import logging
import threading
from datetime import timedelta

from sqlalchemy import ColumnElement, func, select, update
from sqlalchemy.orm import Session

from vicinage.db.connection import transaction
from vicinage.db.jobs import Job, Queue
from vicinage.errors import TooLarge, Unavailable
from vicinage.jobs import broker, lifecycle
from vicinage.settings import settings

MAX_ATTEMPTS = 3

_SWEEP_SECONDS = 1
_RESEND_AFTER = timedelta(seconds=2)

logger = logging.getLogger(__name__)


def sweep_until(stopped: threading.Event) -> None:
    while not stopped.wait(_SWEEP_SECONDS):
        try:
            sweep()
        except Exception as error:
            logger.warning("Jobs could not be swept (%s).", type(error).__name__)


def sweep() -> None:
    with transaction() as session:
        _end_overdue(session)
        _take_back_lost(session)
    # A job that waits while its queue is empty has lost its message.
    for queue, length in (broker.queue_lengths() or {}).items():
        if length == 0:
            resend_waiting(queue, _RESEND_AFTER)


def _running(session: Session, condition: ColumnElement[bool]) -> list[Job]:
    running = select(Job).where(Job.status == "running", condition)
    return list(session.scalars(running.with_for_update(skip_locked=True, key_share=True)))


def _end_overdue(session: Session) -> None:
    limit = timedelta(seconds=settings().job_seconds)
    for job in _running(session, Job.started_at < func.now() - limit):
        error = TooLarge(
            f"The job ran for more than {limit.total_seconds():g} seconds. Make it smaller, or"
            " raise VICINAGE_JOB_SECONDS."
        )
        lifecycle.end(session, job, "failed", error)


def _take_back_lost(session: Session) -> None:
    for job in _running(session, func.pg_try_advisory_xact_lock(Job.lease)):
        job.lost_attempts += 1
        if job.lost_attempts < MAX_ATTEMPTS:
            job.status, job.lease, job.step = "queued", None, "Its worker was lost; starting again"
        else:
            error = Unavailable(
                f"The job's worker died {MAX_ATTEMPTS} times. It most likely ran out of memory:"
                " make the job smaller, or give the workers more."
            )
            lifecycle.end(session, job, "failed", error)


def resend_waiting(queue: Queue, after: timedelta = timedelta(0)) -> None:
    """A second message for a job is harmless."""
    with transaction() as session:
        waiting = session.execute(
            update(Job)
            .where(Job.status == "queued", Job.queue == queue, Job.sent_at < func.now() - after)
            .values(sent_at=func.now())
            .returning(Job.number, Job.id)
        ).all()
    for _, job_id in sorted(waiting):
        broker.send(broker.RUN_TASK, queue, job_id)
