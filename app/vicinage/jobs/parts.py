"""Spreads a job's parts over workers.

A worker locks a part while it computes it, and a finished part is a row. So a lost worker's part
falls to another, and a job that starts again finds its finished parts waiting.
"""

import time
from collections.abc import Iterator

from sqlalchemy import Connection, Select, func, literal, select
from sqlalchemy.dialects.postgresql import insert

from vicinage.db.jobs import Job, JobPart
from vicinage.jobs import broker
from vicinage.jobs.context import Parts
from vicinage.jobs.lease import Lease, LeaseLost, locking_connection
from vicinage.progress import Progress

_MAX_ASSISTANTS = 64
_WAIT_SECONDS = 0.1


def lead(lease: Lease, parts: Parts, inputs_digest: str, progress: Progress) -> list[bytes]:
    for _ in range(min(parts.count - 1, _MAX_ASSISTANTS)):
        broker.send(broker.ASSIST_TASK, "long", lease.job_id, lease.number, inputs_digest)
    finished = _finished(lease, inputs_digest)
    with locking_connection() as connection:

        def report() -> bool:
            done = len(connection.scalars(finished).all())
            progress(done / max(parts.count, 1), "Working through the parts")
            return done == parts.count

        while not report():
            for _ in _compute_free(connection, lease, parts, inputs_digest):
                report()
            time.sleep(_WAIT_SECONDS)
        data = finished.with_only_columns(JobPart.data).order_by(JobPart.position)
        return list(connection.scalars(data))


def assist(lease: Lease, parts: Parts, inputs_digest: str) -> None:
    with locking_connection() as connection:
        for _ in _compute_free(connection, lease, parts, inputs_digest):
            if others_wait(connection):
                return


def others_wait(connection: Connection) -> bool:
    """Assistants give way to jobs that have not started."""
    waiting = select(Job.id).where(Job.status == "queued", Job.queue == "long")
    return connection.scalar(waiting.limit(1)) is not None


def _finished(lease: Lease, inputs_digest: str) -> Select[int]:
    return select(JobPart.position).where(
        JobPart.job_id == lease.job_id, JobPart.inputs_digest == inputs_digest
    )


def _compute_free(
    connection: Connection, lease: Lease, parts: Parts, inputs_digest: str
) -> Iterator[int]:
    """Compute each part that is neither finished nor locked, yielding after each."""
    finished = _finished(lease, inputs_digest)
    for position in sorted(set(range(parts.count)) - set(connection.scalars(finished))):
        lock = (func.hashtext(lease.job_id), position)
        if not connection.scalar(select(func.pg_try_advisory_lock(*lock))):
            continue
        if connection.scalar(finished.where(JobPart.position == position)) is None:
            row = select(Job.id, *map(literal, (inputs_digest, position, parts.compute(position))))
            stored = insert(JobPart).from_select(
                ["job_id", "inputs_digest", "position", "data"],
                row.where(lease.held).with_for_update(read=True),
            )
            if connection.scalar(stored.returning(JobPart.position)) is None:
                raise LeaseLost
            yield position
        connection.execute(select(func.pg_advisory_unlock(*lock)))
