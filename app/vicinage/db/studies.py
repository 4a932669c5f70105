"""Studies, their respondents, each visit to the drawing page, and every submitted drawing.

No table has a place for an address, a coordinate, an IP address or a browser's identity.
"""

from datetime import datetime
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from sqlalchemy import Dialect, ForeignKey, LargeBinary, Text, TypeDecorator, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from vicinage.db.base import COMPRESSED, Base, CreatedAt, JsonObject
from vicinage.db.geographies import Geography
from vicinage.geo.graph import Indices

Stage = Literal["opened", "located", "drew", "finished"]
PickedBy = Literal["researcher", "import", "survey", "signed_link", "first_visit"]


def pack_blocks(blocks: ArrayLike) -> bytes:
    return np.asarray(blocks, dtype="<i4").tobytes()


def unpack_blocks(packed: bytes) -> Indices:
    return np.frombuffer(packed, dtype="<i4")


class BlockSet(TypeDecorator[Indices]):
    """Ascending block indices, packed so that millions load without becoming Python integers."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: Indices | None, dialect: Dialect) -> bytes | None:
        return None if value is None else pack_blocks(value)

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> Indices | None:
        return None if value is None else unpack_blocks(value)

    def compare_values(self, x: Indices, y: Indices) -> bool:
        return np.array_equal(x, y)


class Study(Base):
    __tablename__ = "studies"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    geography_id: Mapped[int] = mapped_column(ForeignKey(Geography.id, ondelete="RESTRICT"))
    design: Mapped[JsonObject]
    secret: Mapped[bytes]
    """Signs personal links, and seeds the order in which arms are dealt."""
    assignments: Mapped[int] = mapped_column(default=0)
    """How many respondents have been dealt an arm."""
    questions: Mapped[list[JsonObject]] = mapped_column(default=list, deferred=True)
    """The name and label of each imported column, in the order of their arrival."""
    trait_rules: Mapped[JsonObject] = mapped_column(default=dict, deferred=True)
    created_at: Mapped[CreatedAt]

    geography: Mapped[Geography] = relationship(lazy="joined", innerjoin=True)


class Respondent(Base):
    __tablename__ = "respondents"
    __table_args__ = (UniqueConstraint("study_id", "survey_id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int] = mapped_column(ForeignKey(Study.id, ondelete="CASCADE"))
    survey_id: Mapped[str]
    """The id that researchers know them by. Anyone may claim it, so it unlocks nothing."""
    dealt_arm: Mapped[str | None]
    answers: Mapped[JsonObject] = mapped_column(server_default="{}", deferred=True)
    """Imported columns, as text."""
    exclusion: Mapped[str | None]
    in_survey: Mapped[bool] = mapped_column(server_default="false")
    survey_preview: Mapped[bool] = mapped_column(server_default="false")
    survey_visit: Mapped[str | None]
    """The visit that their row in the survey's export names."""
    created_at: Mapped[CreatedAt]

    # What follows sums up their visits and submissions. `studies.picks` keeps it current.
    submission_id: Mapped[int | None] = mapped_column(index=True)
    picked_by: Mapped[PickedBy | None] = mapped_column(Text)
    contested: Mapped[bool] = mapped_column(server_default="false")
    arm: Mapped[str | None]
    preview: Mapped[bool] = mapped_column(server_default="false")
    stage: Mapped[Stage | None] = mapped_column(Text)
    device: Mapped[str | None]
    seconds: Mapped[float | None]
    skip_reason: Mapped[str | None]


class Visit(Base):
    """One draft on the drawing page, open to whoever holds its token."""

    __tablename__ = "visits"

    id: Mapped[str] = mapped_column(primary_key=True)
    """The drawing id that the page reports to the survey."""
    respondent_id: Mapped[int] = mapped_column(
        ForeignKey(Respondent.id, ondelete="CASCADE"), index=True
    )
    token_digest: Mapped[bytes] = mapped_column(unique=True)
    signed: Mapped[bool]
    preview: Mapped[bool]
    arm: Mapped[str | None]
    device: Mapped[str]
    stage: Mapped[Stage] = mapped_column(Text, default="opened")
    seconds: Mapped[float] = mapped_column(default=0.0)
    skip_reason: Mapped[str | None]
    revision: Mapped[int] = mapped_column(default=0)
    home: Mapped[int | None]
    blocks: Mapped[Indices] = mapped_column(BlockSet, deferred=True)
    opened_at: Mapped[datetime]


class Submission(Base):
    """A finished drawing. It is never changed, and goes only when its respondent is deleted."""

    __tablename__ = "submissions"
    __table_args__ = (UniqueConstraint("visit_id", "key"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    respondent_id: Mapped[int] = mapped_column(
        ForeignKey(Respondent.id, ondelete="CASCADE"), index=True
    )
    visit_id: Mapped[str | None] = mapped_column(ForeignKey(Visit.id, ondelete="CASCADE"))
    """None for an imported drawing."""
    key: Mapped[str | None]
    arm: Mapped[str | None]
    preview: Mapped[bool]
    home: Mapped[int]
    size: Mapped[int]
    blocks: Mapped[Indices] = mapped_column(BlockSet, deferred=True, info=COMPRESSED)
    created_at: Mapped[CreatedAt]


class DeletedId(Base):
    """A keyed hash of a deleted respondent's id, so that an old file cannot bring them back."""

    __tablename__ = "deleted_ids"

    study_id: Mapped[int] = mapped_column(
        ForeignKey(Study.id, ondelete="CASCADE"), primary_key=True
    )
    digest: Mapped[bytes] = mapped_column(primary_key=True)
