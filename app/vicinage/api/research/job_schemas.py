"""How jobs and their kinds appear in the API."""

from datetime import UTC, datetime
from typing import Any

from pydantic import AliasPath, BaseModel, Field, computed_field

from vicinage.api.errors import ErrorBody
from vicinage.db.accounts import Resource
from vicinage.db.jobs import OutputForm, Queue, Status
from vicinage.diagnostics import Diagnostic
from vicinage.jobs.broker import Worker


class _Schema(BaseModel, from_attributes=True, use_attribute_docstrings=True):
    pass


class DeclaredOutput(_Schema):
    name: str
    description: str
    form: OutputForm
    suffix: str
    personal: bool
    """It holds respondents' rows: reading it needs their study, and is audited."""
    internal: bool
    """Kept for later jobs; `vicinage run` does not save it."""


class StoredOutput(DeclaredOutput):
    columns: list[str]
    rows: int | None
    size: int


class KindOut(_Schema):
    name: str
    title: str
    description: str
    parameters: dict[str, Any] = Field(validation_alias="schema")
    """The JSON schema of a submission's body."""
    example: dict[str, Any]
    outputs: list[DeclaredOutput]
    methods: str


class SourceOut(_Schema):
    resource: Resource
    target: str


class LogLine(_Schema):
    at: datetime
    message: str


class JobBrief(_Schema):
    id: str
    kind: str
    status: Status
    queue: Queue
    owner: str | None = Field(None, validation_alias=AliasPath("account", "name"))
    parameters: dict[str, Any]
    sources: list[SourceOut]
    """The geographies, studies, files and results that it reads, also through other results."""
    progress: float
    step: str
    error: ErrorBody | None
    diagnostics: list[Diagnostic]
    deleted_respondents: int
    """How many of the respondents behind the result have since been deleted."""
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None

    @computed_field(description="From start to finish on the worker, or until now.")  # type: ignore[prop-decorator]
    @property
    def seconds(self) -> float | None:
        if self.started_at is None or self.status == "queued":
            return None
        return ((self.finished_at or datetime.now(UTC)) - self.started_at).total_seconds()

    @computed_field(description="Estimated from the progress so far.")  # type: ignore[prop-decorator]
    @property
    def seconds_left(self) -> float | None:
        if self.status != "running" or self.seconds is None or self.progress < 0.02:
            return None
        return self.seconds * (1 - self.progress) / self.progress

    @computed_field(description="False if any diagnostic failed; null until there is a result.")  # type: ignore[prop-decorator]
    @property
    def diagnostics_passed(self) -> bool | None:
        if self.status != "succeeded":
            return None
        return all(diagnostic.passed for diagnostic in self.diagnostics)


class JobOut(JobBrief):
    summary: dict[str, Any]
    outputs: list[StoredOutput]
    log: list[LogLine]
    input_hashes: dict[str, str]
    versions: dict[str, str]


class QueueOut(_Schema):
    name: Queue
    queued: int
    running: int


class WorkersOut(_Schema):
    broker_up: bool
    workers: list[Worker]
    queues: list[QueueOut]
