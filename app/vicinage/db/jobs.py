"""Jobs, what they read and what they produced."""

from datetime import datetime
from typing import Literal

from sqlalchemy import ARRAY, BigInteger, ForeignKey, Identity, Index, Text, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from vicinage.db.accounts import Account, Resource
from vicinage.db.base import COMPRESSED, Base, CreatedAt, JsonObject

Status = Literal["queued", "running", "succeeded", "failed", "cancelled"]
Queue = Literal["short", "long"]
OutputForm = Literal["table", "map", "file"]


class Job(Base):
    __tablename__ = "jobs"
    __table_args__ = (UniqueConstraint("account_id", "idempotency_key"),)

    id: Mapped[str] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(Identity(), unique=True)
    kind: Mapped[str] = mapped_column(index=True)
    parameters: Mapped[JsonObject]
    account_id: Mapped[int | None] = mapped_column(ForeignKey(Account.id, ondelete="SET NULL"))
    idempotency_key: Mapped[str | None]
    request_digests: Mapped[list[str]] = mapped_column(ARRAY(Text))
    consumes_uploads: Mapped[bool]

    status: Mapped[Status] = mapped_column(Text, default="queued", index=True)
    queue: Mapped[Queue] = mapped_column(Text)
    lease: Mapped[int | None] = mapped_column(BigInteger)
    """The advisory lock that the running attempt holds. Only that attempt may end the job."""
    lost_attempts: Mapped[int] = mapped_column(default=0)
    progress: Mapped[float] = mapped_column(default=0.0)
    step: Mapped[str] = mapped_column(default="")
    log: Mapped[list[JsonObject]] = mapped_column(default=list, deferred=True)
    error: Mapped[JsonObject | None]

    created_at: Mapped[CreatedAt]
    sent_at: Mapped[CreatedAt]
    started_at: Mapped[datetime | None]
    finished_at: Mapped[datetime | None]

    summary: Mapped[JsonObject] = mapped_column(default=dict, deferred=True)
    diagnostics: Mapped[list[JsonObject]] = mapped_column(default=list)
    input_hashes: Mapped[JsonObject] = mapped_column(default=dict, deferred=True)
    versions: Mapped[JsonObject] = mapped_column(default=dict, deferred=True)
    deleted_respondents: Mapped[int] = mapped_column(default=0)
    """How many of the respondents behind this result have since been deleted."""

    account: Mapped[Account | None] = relationship()
    sources: Mapped[list["JobSource"]] = relationship(cascade="all", passive_deletes=True)
    outputs: Mapped[list["JobOutput"]] = relationship(
        cascade="all", passive_deletes=True, order_by="JobOutput.position"
    )

    def sources_of(self, resource: Resource) -> list[str]:
        return sorted(source.target for source in self.sources if source.resource == resource)


class JobSource(Base):
    """Something a job read, directly or through another job's result."""

    __tablename__ = "job_sources"
    __table_args__ = (Index(None, "resource", "target"),)

    job_id: Mapped[str] = mapped_column(ForeignKey(Job.id, ondelete="CASCADE"), primary_key=True)
    resource: Mapped[Resource] = mapped_column(Text, primary_key=True)
    target: Mapped[str] = mapped_column(primary_key=True)


class JobOutput(Base):
    __tablename__ = "job_outputs"

    job_id: Mapped[str] = mapped_column(ForeignKey(Job.id, ondelete="CASCADE"), primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    position: Mapped[int]
    form: Mapped[OutputForm] = mapped_column(Text)
    description: Mapped[str]
    suffix: Mapped[str]
    personal: Mapped[bool]
    internal: Mapped[bool]
    columns: Mapped[list[str]] = mapped_column(ARRAY(Text))
    rows: Mapped[int | None] = mapped_column(BigInteger)
    size: Mapped[int]
    data: Mapped[bytes] = mapped_column(deferred=True, info=COMPRESSED)


class JobPart(Base):
    """A finished chunk of a job that is spread over workers. It goes when the job ends."""

    __tablename__ = "job_parts"

    job_id: Mapped[str] = mapped_column(ForeignKey(Job.id, ondelete="CASCADE"), primary_key=True)
    inputs_digest: Mapped[str] = mapped_column(primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    data: Mapped[bytes] = mapped_column(info=COMPRESSED)
