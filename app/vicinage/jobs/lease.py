"""A worker's hold on a running job, and the thread that watches over it.

The hold is a PostgreSQL advisory lock. It goes with the process, so a lost worker is noticed at
once, and a busy one is never mistaken for lost.
"""

import os
import secrets
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

import psutil
from sqlalchemy import ColumnElement, Connection, and_, func, select, type_coerce, update
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.exc import DBAPIError

from vicinage.db.base import JsonObject
from vicinage.db.connection import engine, transaction
from vicinage.db.jobs import Job
from vicinage.errors import TooLarge, VicinageError
from vicinage.jobs import lifecycle
from vicinage.settings import settings

_WATCH_SECONDS = 0.25
_GRACE_SECONDS = 2
_MAX_LOG_LINES = 500


class LeaseLost(Exception):
    """The job was cancelled, timed out or handed to another worker."""


@contextmanager
def locking_connection() -> Iterator[Connection]:
    """A connection whose advisory locks are released when the block ends."""
    with engine().connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        try:
            yield connection
        finally:
            with suppress(DBAPIError):
                connection.execute(select(func.pg_advisory_unlock_all()))


def claim(connection: Connection, job_id: str) -> "Lease | None":
    """None if the job is not waiting, as when its message is delivered twice."""
    number = secrets.randbits(63)
    connection.execute(select(func.pg_advisory_lock(number)))
    claimed = connection.execute(
        update(Job)
        .where(Job.id == job_id, Job.status == "queued")
        .values(status="running", lease=number, started_at=datetime.now(UTC), progress=0, step="")
    )
    return Lease(job_id, number) if claimed.rowcount else None


class Lease:
    def __init__(self, job_id: str, number: int) -> None:
        self.job_id = job_id
        self.number = number
        self.share = 0.0
        self.step = ""
        self.lines: list[JsonObject] = []
        self._lines_written = 0
        self._lost = threading.Event()

    @property
    def held(self) -> ColumnElement[bool]:
        return and_(Job.id == self.job_id, Job.lease == self.number)

    def progress(self, share: float, step: str) -> None:
        if self._lost.is_set():
            raise LeaseLost
        if step != self.step:
            self.log(step)
        self.share, self.step = max(self.share, min(float(share), 1.0)), step

    def log(self, message: str) -> None:
        if len(self.lines) < _MAX_LOG_LINES:
            self.lines.append({"at": datetime.now(UTC).isoformat(), "message": message})

    def take_lines(self) -> list[JsonObject]:
        lines = self.lines[self._lines_written :]
        self._lines_written += len(lines)
        return lines

    def fail(self, error: VicinageError) -> None:
        with transaction() as session:
            job = session.scalar(select(Job).where(self.held).with_for_update(key_share=True))
            if job:
                job.log = job.log + self.take_lines()
                lifecycle.end(session, job, "failed", error)

    @contextmanager
    def watched(self, folder: Path, *, leading: bool) -> Iterator[None]:
        """Report progress, and stop the work if the lease is lost or memory runs out."""
        finished = threading.Event()
        thread = threading.Thread(target=self._watch, args=(finished, folder, leading), daemon=True)
        thread.start()
        try:
            yield
        finally:
            finished.set()
            thread.join()

    def _watch(self, finished: threading.Event, folder: Path, leading: bool) -> None:
        process, limit = psutil.Process(), settings().job_memory
        deadline = float("inf")
        while not finished.wait(_WATCH_SECONDS):
            # While the database is away the work goes on; recovery takes the job back later.
            with suppress(DBAPIError):
                if process.memory_info().rss > limit:
                    self.fail(
                        TooLarge(
                            f"The job needed more than {limit.human_readable()} of memory. Make it"
                            " smaller, or raise VICINAGE_JOB_MEMORY on the workers."
                        )
                    )
                    deadline = 0
                elif not self._lost.is_set() and not self._report(leading):
                    self._lost.set()
                    deadline = time.monotonic() + _GRACE_SECONDS
            if time.monotonic() > deadline:
                # Compiled code cannot be interrupted. Celery replaces this process.
                shutil.rmtree(folder, ignore_errors=True)
                os._exit(1)

    def _report(self, leading: bool) -> bool:
        """Whether the lease still stands."""
        with engine().begin() as connection:
            if not leading:
                return connection.scalar(select(Job.id).where(self.held)) is not None
            report = update(Job).where(self.held).values(progress=self.share, step=self.step)
            if lines := self.take_lines():
                report = report.values(log=Job.log + type_coerce(lines, JSONB))
            return bool(connection.execute(report).rowcount)
