"""Submitting, watching and cancelling jobs."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Header, Query
from sqlalchemy import func, select
from sqlalchemy.orm import joinedload, selectinload

from vicinage.api.dependencies import Database, Researcher
from vicinage.api.paging import Page, Paging
from vicinage.api.research.job_schemas import JobBrief, JobOut, KindOut, QueueOut, WorkersOut
from vicinage.db.accounts import Account
from vicinage.db.jobs import Job, JobSource, Status
from vicinage.errors import NotFound
from vicinage.jobs import broker, lifecycle
from vicinage.jobs.kind import JobKind
from vicinage.jobs.registry import KINDS
from vicinage.jobs.submission import submit
from vicinage.studies import access, audit

router = APIRouter(prefix="/api/v1", tags=["jobs"])

IdempotencyKey = Annotated[
    str | None,
    Header(max_length=200, description="Resending with the same key makes no second job."),
]


def visible_job(session: Database, account: Account, job_id: str) -> Job:
    access.require(session, account, "job", job_id)
    return lifecycle.get_job(session, job_id)


def _add_submission_route(kind: JobKind[Any]) -> None:
    def submit_job(
        parameters: Any,
        session: Database,
        account: Researcher,
        idempotency_key: IdempotencyKey = None,
    ) -> JobOut:
        return JobOut.model_validate(submit(session, account, kind, parameters, idempotency_key))

    submit_job.__annotations__["parameters"] = Annotated[
        kind.parameters, Body(examples=[dict(kind.example)])
    ]
    outputs = "".join(
        f"\n- `{output.name}`: {output.description}"
        for output in kind.outputs
        if not output.internal
    )
    router.add_api_route(
        f"/jobs/{kind.name}",
        submit_job,
        methods=["POST"],
        status_code=202,
        name=f"submit_{kind.name}",
        summary=kind.title,
        description=f"{kind.description}\n{outputs}",
    )


for _kind in KINDS.values():
    _add_submission_route(_kind)


@router.get("/kinds")
def list_kinds(_: Researcher) -> list[KindOut]:
    """Every kind of job, with the schema of its parameters."""
    return [KindOut.model_validate(kind) for kind in KINDS.values()]


@router.get("/kinds/{name}")
def get_kind(name: str, _: Researcher) -> KindOut:
    """One kind of job."""
    if name not in KINDS:
        raise NotFound(f"There is no kind of job named {name}. There are: {', '.join(KINDS)}.")
    return KindOut.model_validate(KINDS[name])


@router.get("/jobs")
def list_jobs(
    session: Database,
    account: Researcher,
    paging: Paging,
    kind: Annotated[list[str] | None, Query()] = None,
    status: Annotated[list[Status] | None, Query()] = None,
    source: Annotated[
        str | None, Query(description="A study's or geography's name, or a file's or job's id.")
    ] = None,
) -> Page[JobBrief]:
    """The jobs that you may see, the latest first."""
    jobs = select(Job).where(access.visible(account, "job", Job.id)).order_by(Job.number.desc())
    if kind:
        jobs = jobs.where(Job.kind.in_(kind))
    if status:
        jobs = jobs.where(Job.status.in_(status))
    if source:
        jobs = jobs.where(Job.sources.any(JobSource.target == source))
    jobs = jobs.options(joinedload(Job.account), selectinload(Job.sources))
    return paging.page(session, jobs, JobBrief.model_validate)


@router.get("/jobs/{job_id}")
def get_job(job_id: str, session: Database, account: Researcher) -> JobOut:
    """A job's status and, once it has succeeded, its summary and the list of its outputs."""
    return JobOut.model_validate(visible_job(session, account, job_id))


@router.post("/jobs/{job_id}/cancel")
def cancel_job(job_id: str, session: Database, account: Researcher) -> JobOut:
    """Nothing that the job did is kept."""
    access.require(session, account, "job", job_id)
    return JobOut.model_validate(lifecycle.cancel(session, job_id))


@router.post("/jobs/{job_id}/rerun", status_code=202)
def rerun_job(job_id: str, session: Database, account: Researcher) -> JobOut:
    """A new job with the same parameters and seed, on the data as they are now."""
    job = visible_job(session, account, job_id)
    kind = KINDS[job.kind]
    parameters = kind.parameters.model_validate(job.parameters)
    return JobOut.model_validate(submit(session, account, kind, parameters))


@router.delete("/jobs/{job_id}", status_code=204)
def delete_job(job_id: str, session: Database, account: Researcher) -> None:
    """Deletes a finished job with its outputs, unless another job builds on it."""
    job = visible_job(session, account, job_id)
    audit.record(session, account, "delete job", job.id, kind=job.kind)
    lifecycle.delete_job(session, job.id)


@router.get("/workers")
def get_workers(session: Database, _: Researcher) -> WorkersOut:
    """The live workers, and how many jobs each queue holds."""
    counts = {
        (queue, status): count
        for queue, status, count in session.execute(
            select(Job.queue, Job.status, func.count())
            .where(Job.status.in_(lifecycle.ACTIVE))
            .group_by(Job.queue, Job.status)
        )
    }
    return WorkersOut(
        broker_up=broker.queue_lengths() is not None,
        workers=broker.live_workers(),
        queues=[
            QueueOut(
                name=queue,
                queued=counts.get((queue, "queued"), 0),
                running=counts.get((queue, "running"), 0),
            )
            for queue in broker.QUEUES
        ],
    )
