"""Turns checked parameters into a committed job, and only then tells the queue."""

import hashlib
import json
from collections.abc import Callable
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from vicinage.db.accounts import Account, Resource
from vicinage.db.jobs import Job, JobSource
from vicinage.db.uploads import Upload
from vicinage.errors import Conflict, InvalidInput
from vicinage.jobs import broker
from vicinage.jobs.erasure import hold_off_erasure
from vicinage.jobs.kind import JobKind, P
from vicinage.jobs.lifecycle import get_job
from vicinage.pickers import Schema, find_picked, replace_picked
from vicinage.studies import access
from vicinage.studies.geographies import get_geography
from vicinage.studies.studies import get_study
from vicinage.studies.tokens import new_id
from vicinage.studies.uploads import get_upload

Source = tuple[Resource, str]


def submit(
    session: Session,
    account: Account,
    kind: JobKind[P],
    parameters: P,
    idempotency_key: str | None = None,
) -> Job:
    """Commits the session."""
    request_digests = _digests(session, kind, parameters) if idempotency_key else []
    if idempotency_key and (earlier := _earlier(session, account, idempotency_key)):
        if set(request_digests).isdisjoint(earlier.request_digests):
            raise Conflict("This idempotency key was used for a different job. Use a new key.")
        return earlier

    stored = parameters.model_dump(mode="json", by_alias=True)
    sources = _sources(session, account, kind.schema, stored)
    if kind.check:
        kind.check(parameters, session, account)
    for study in sorted(target for resource, target in sources if resource == "study"):
        hold_off_erasure(session, study)
    job = Job(
        id=new_id(),
        kind=kind.name,
        parameters=stored,
        account=account,
        idempotency_key=idempotency_key,
        request_digests=request_digests,
        consumes_uploads=kind.consumes_uploads,
        queue="long" if kind.is_long and kind.is_long(parameters, session) else "short",
        sources=[JobSource(resource=resource, target=target) for resource, target in sources],
    )
    session.add(job)
    access.grant(session, account, "job", job.id)
    session.commit()
    broker.send(broker.RUN_TASK, job.queue, job.id)
    return job


def _digests(session: Session, kind: JobKind[P], parameters: P) -> list[str]:
    """A resent request names the same uploads, or fresh uploads of the same files."""

    def content(picker: Schema, value: str) -> str:
        upload = session.get(Upload, value) if picker["x-picker"] == "file" else None
        return upload.sha256 if upload else value

    given = parameters.model_dump(mode="json", by_alias=True, exclude_unset=True)
    return [
        hashlib.sha256(json.dumps([kind.name, request], sort_keys=True).encode()).hexdigest()
        for request in (given, replace_picked(kind.schema, given, content))
    ]


def _earlier(session: Session, account: Account, key: str) -> Job | None:
    # Two copies of a request that arrive together take turns.
    session.execute(select(func.pg_advisory_xact_lock(func.hashtextextended(key, account.id))))
    return session.scalar(
        select(Job).where(Job.account_id == account.id, Job.idempotency_key == key)
    )


def _sources(
    session: Session, account: Account, schema: Schema, parameters: dict[str, Any]
) -> set[Source]:
    """Check everything that the parameters name, and list it."""
    sources: set[Source] = set()
    for picker, target in find_picked(schema, parameters):
        resource = picker["x-picker"]
        if resource == "column":
            continue
        if resource != "geography":
            access.require(session, account, resource, target)
        require_existing(session, resource, target)
        sources.add((resource, target))
        if resource == "study":
            sources.add(("geography", get_study(session, target).geography.name))
        elif resource == "job":
            sources |= _inherited(get_job(session, target), picker["x-kinds"])
    return sources


def require_existing(session: Session, resource: Resource, target: str) -> None:
    getters: dict[Resource, Callable[[Session, str], object]] = {
        "geography": get_geography,
        "study": get_study,
        "file": get_upload,
        "job": get_job,
    }
    getters[resource](session, target)


def _inherited(job: Job, kinds: list[str]) -> set[Source]:
    if job.kind not in kinds:
        raise InvalidInput(f"Job {job.id} is a {job.kind} job; give a {' or '.join(kinds)} job.")
    if job.status != "succeeded":
        raise InvalidInput(f"Job {job.id} has no result: its status is {job.status}.")
    return {(source.resource, source.target) for source in job.sources if source.resource != "file"}
