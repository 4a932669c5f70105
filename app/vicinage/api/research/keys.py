"""API keys: make, list and revoke."""

from datetime import UTC, datetime
from typing import Annotated

from fastapi import APIRouter, Path
from pydantic import AliasPath, BaseModel, Field
from sqlalchemy import Select, select

from vicinage.api.dependencies import Database, Researcher
from vicinage.api.paging import Page, Paging
from vicinage.db.accounts import Account, ApiKey
from vicinage.errors import NotFound
from vicinage.studies import accounts, audit

router = APIRouter(prefix="/api/v1/keys", tags=["accounts"])


class KeyIn(BaseModel, extra="forbid"):
    name: Annotated[str, Field(min_length=1, max_length=100, examples=["laptop"])]


class KeyOut(BaseModel, from_attributes=True):
    id: int
    name: str
    prefix: str
    owner: str = Field(validation_alias=AliasPath("account", "name"))
    created_at: datetime
    revoked_at: datetime | None


class NewKey(BaseModel):
    id: int
    key: Annotated[str, Field(description="Stored only as a hash, so shown only this once.")]


def _keys(account: Account) -> Select[ApiKey]:
    keys = select(ApiKey).order_by(ApiKey.id.desc())
    return keys if account.is_administrator else keys.where(ApiKey.account_id == account.id)


@router.get("")
def list_keys(session: Database, account: Researcher, paging: Paging) -> Page[KeyOut]:
    """Your keys; an administrator sees everyone's."""
    return paging.page(session, _keys(account), KeyOut.model_validate)


@router.post("", status_code=201)
def create_key(new: KeyIn, session: Database, account: Researcher) -> NewKey:
    """A key that acts as your account."""
    key, secret = accounts.create_key(session, account, new.name)
    audit.record(session, account, "create key", key.prefix, name=key.name)
    return NewKey(id=key.id, key=secret)


@router.delete("/{key_id}", status_code=204)
def revoke_key(
    key_id: Annotated[int, Path(ge=0, lt=2**31)], session: Database, account: Researcher
) -> None:
    """The key stops working at once."""
    key = session.scalar(_keys(account).where(ApiKey.id == key_id))
    if key is None:
        raise NotFound(f"You have no key {key_id}.")
    key.revoked_at = key.revoked_at or datetime.now(UTC)
    audit.record(session, account, "revoke key", key.prefix, name=key.name)
