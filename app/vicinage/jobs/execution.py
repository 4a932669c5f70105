"""Runs a job on a worker: claim it, call its kind's runner, store the result."""

import logging
import os
import platform
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from sqlalchemy import select, update
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from vicinage.db.connection import new_session, transaction
from vicinage.db.jobs import Job
from vicinage.diagnostics import Diagnostic
from vicinage.errors import TooLarge, VicinageError
from vicinage.jobs import lifecycle, outputs, parts
from vicinage.jobs.context import JobContext
from vicinage.jobs.kind import Result
from vicinage.jobs.lease import Lease, LeaseLost, claim, locking_connection
from vicinage.jobs.registry import KINDS
from vicinage.settings import settings

_RECORDED_PACKAGES = ("vicinage", "numpy", "scipy", "pandas", "numba", "pymc", "nutpie", "shapely")

logger = logging.getLogger(__name__)


def run_job(job_id: str) -> None:
    with locking_connection() as connection:
        lease = claim(connection, job_id)
        if lease is None:
            return
        try:
            _run(lease)
        except LeaseLost:
            logger.info("Job %s stopped: it is no longer this worker's.", job_id)
        except VicinageError as error:
            lease.fail(error)
        except MemoryError:
            lease.fail(TooLarge("The worker ran out of memory. Make the job smaller."))
        except Exception as error:
            logger.exception("Job %s broke.", job_id)
            # If it was the database that went away, this raises and recovery requeues the job.
            connection.execute(select(1))
            lease.fail(
                VicinageError(
                    f"The job broke with an unexpected {type(error).__name__}. That is a fault in"
                    " Vicinage: please report it, with the traceback from the worker's log."
                )
            )


def run_job_unless_compiled(job_id: str) -> None:
    """A job that needs the compiled models stays queued, and its message is sent again."""
    compiled = [name for name, kind in KINDS.items() if kind.warm_up]
    with transaction() as session:
        session.execute(
            update(Job)
            .where(Job.id == job_id, Job.status == "queued", Job.kind.in_(compiled))
            .values(step="Waiting for the models to load, which is slow once after an install")
        )
        kind_name = session.scalar(select(Job.kind).where(Job.id == job_id))
    if kind_name not in compiled:
        run_job(job_id)


def assist_job(job_id: str, lease_number: int, inputs_digest: str) -> None:
    """Compute parts of a job that another worker leads."""
    lease = Lease(job_id, lease_number)
    with new_session() as session, suppress(LeaseLost, DBAPIError):
        job = session.scalar(select(Job).where(lease.held))
        if job is None or parts.others_wait(session.connection()):
            return
        kind = KINDS[job.kind]
        with _context(session, job, lease, leading=False) as context:
            work = kind.split and kind.split(
                kind.parameters.model_validate(job.parameters), context
            )
            if work and context.inputs_digest == inputs_digest:
                parts.assist(lease, work, inputs_digest)


def _run(lease: Lease) -> None:
    with new_session() as session:
        job = lifecycle.get_job(session, lease.job_id)
        kind = KINDS[job.kind]
        with _context(session, job, lease, leading=True) as context:
            result = kind.run(kind.parameters.model_validate(job.parameters), context)
            lease.progress(1, "Storing the result")
            declared = {output.name: output for output in kind.outputs}
            session.add_all(
                outputs.pack(job.id, position, declared[name], content)
                for position, (name, content) in enumerate(result.outputs.items())
            )
            session.flush()

        if lifecycle.get_job(session, job.id, lock=True).lease != lease.number:
            raise LeaseLost
        job.summary = dict(result.summary)
        job.diagnostics = [check.model_dump() for check in _diagnostics(session, job, result)]
        job.input_hashes, job.versions = context.input_hashes, _versions()
        job.progress, job.step, job.log = 1, "", job.log + lease.take_lines()
        lifecycle.end(session, job, "succeeded")
        session.commit()


@contextmanager
def _context(session: Session, job: Job, lease: Lease, *, leading: bool) -> Iterator[JobContext]:
    with TemporaryDirectory(prefix=f"{os.getpid()}-", dir=clean_scratch()) as name:
        folder = Path(name)
        with lease.watched(folder, leading=leading):
            spread = partial(parts.lead, lease)
            yield JobContext(job, session, lease.progress, lease.log, folder, spread)


def clean_scratch() -> Path:
    """Remove what killed workers left: it can hold uploads with respondents' addresses."""
    scratch = settings().home / "scratch"
    scratch.mkdir(mode=0o700, parents=True, exist_ok=True)
    for folder in scratch.iterdir():
        if not psutil.pid_exists(int(folder.name.partition("-")[0])):
            shutil.rmtree(folder, ignore_errors=True)
    return scratch


def _diagnostics(session: Session, job: Job, result: Result) -> list[Diagnostic]:
    """Whatever builds on a doubtful result is doubtful too."""
    rechecks = KINDS[job.kind].rechecks
    sources = [lifecycle.get_job(session, source) for source in job.sources_of("job")]
    return [
        *result.diagnostics,
        *(
            Diagnostic(
                name="source",
                passed=False,
                message=f"This builds on {source.kind} job {source.id}, which failed its checks.",
            )
            for source in sources
            if not all(check["passed"] or check["name"] in rechecks for check in source.diagnostics)
        ),
    ]


@cache
def _versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {
        package: version(package) for package in _RECORDED_PACKAGES
    }
