"""Who may use the service, what each of them was given, and what they did."""

from datetime import datetime
from typing import Literal

from sqlalchemy import ForeignKey, Text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from vicinage.db.base import Base, CreatedAt, JsonObject

Role = Literal["administrator", "researcher"]
Resource = Literal["geography", "study", "file", "job"]


class Account(Base):
    __tablename__ = "accounts"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    role: Mapped[Role] = mapped_column(Text)
    password_hash: Mapped[str]
    created_at: Mapped[CreatedAt]

    @property
    def is_administrator(self) -> bool:
        return self.role == "administrator"


class ApiKey(Base):
    __tablename__ = "api_keys"

    id: Mapped[int] = mapped_column(primary_key=True)
    account_id: Mapped[int] = mapped_column(ForeignKey(Account.id, ondelete="CASCADE"))
    name: Mapped[str]
    prefix: Mapped[str]
    """The key's first characters, by which its owner can tell it from others."""
    digest: Mapped[bytes] = mapped_column(unique=True)
    created_at: Mapped[CreatedAt]
    revoked_at: Mapped[datetime | None]

    account: Mapped[Account] = relationship(lazy="joined")


class SignIn(Base):
    __tablename__ = "sign_ins"

    digest: Mapped[bytes] = mapped_column(primary_key=True)
    account_id: Mapped[int] = mapped_column(ForeignKey(Account.id, ondelete="CASCADE"))
    expires_at: Mapped[datetime]


class Grant(Base):
    __tablename__ = "grants"

    account_id: Mapped[int] = mapped_column(
        ForeignKey(Account.id, ondelete="CASCADE"), primary_key=True
    )
    resource: Mapped[Resource] = mapped_column(Text, primary_key=True)
    target: Mapped[str] = mapped_column(primary_key=True)
    """A geography's or study's name, or a file's or job's id."""


class AuditEntry(Base):
    __tablename__ = "audit_log"

    id: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[CreatedAt]
    account: Mapped[str]
    """The name, not a reference: the entry outlives the account."""
    action: Mapped[str]
    target: Mapped[str]
    details: Mapped[JsonObject]
