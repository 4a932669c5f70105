"""Administrators' routes: accounts, what each was given, and the audit log."""

from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import BaseModel, Field
from sqlalchemy import delete, select

from vicinage.api.dependencies import Administrator, Database
from vicinage.api.paging import Page, Paging
from vicinage.db.accounts import Account, AuditEntry, Grant, Resource, Role
from vicinage.errors import Conflict
from vicinage.jobs.submission import require_existing
from vicinage.studies import access, accounts, audit

router = APIRouter(prefix="/api/v1", tags=["accounts"])


class AccountIn(BaseModel, extra="forbid"):
    name: Annotated[
        str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.@+-]{0,99}$", examples=["analyst"])
    ]
    role: Role = "researcher"


class AccountOut(BaseModel, from_attributes=True):
    name: str
    role: Role
    created_at: datetime


class NewPassword(BaseModel):
    name: str
    password: Annotated[str, Field(description="Generated, and shown only this once.")]


class GrantOut(BaseModel, from_attributes=True):
    resource: Resource
    target: str


class AuditOut(BaseModel, from_attributes=True):
    id: int
    at: datetime
    account: str
    action: str
    target: str
    details: dict[str, Any]


@router.get("/accounts")
def list_accounts(session: Database, _: Administrator, paging: Paging) -> Page[AccountOut]:
    """Every account, by name."""
    return paging.page(session, select(Account).order_by(Account.name), AccountOut.model_validate)


@router.post("/accounts", status_code=201)
def create_account(new: AccountIn, session: Database, actor: Administrator) -> NewPassword:
    """Makes an account with a generated password."""
    password = accounts.new_password()
    account = accounts.create_account(session, new.name, new.role, password)
    audit.record(session, actor, "create account", account.name, role=new.role)
    return NewPassword(name=account.name, password=password)


@router.post("/accounts/{name}/password")
def reset_password(name: str, session: Database, actor: Administrator) -> NewPassword:
    """Gives the account a new generated password, and signs it out."""
    account, password = accounts.get_account(session, name), accounts.new_password()
    accounts.set_password(session, account, password)
    audit.record(session, actor, "reset password", account.name)
    return NewPassword(name=account.name, password=password)


@router.delete("/accounts/{name}", status_code=204)
def delete_account(name: str, session: Database, actor: Administrator) -> None:
    """Its keys and sign-ins end. Its studies, files and jobs stay."""
    account = accounts.get_account(session, name)
    if account.id == actor.id:
        raise Conflict("You cannot delete your own account. Ask another administrator.")
    session.delete(account)
    audit.record(session, actor, "delete account", account.name)


@router.get("/accounts/{name}/grants")
def list_grants(
    name: str, session: Database, _: Administrator, paging: Paging, resource: Resource | None = None
) -> Page[GrantOut]:
    """What the account made or was given."""
    grants = select(Grant).where(Grant.account_id == accounts.get_account(session, name).id)
    if resource:
        grants = grants.where(Grant.resource == resource)
    ordered = grants.order_by(Grant.resource.desc(), Grant.target)
    return paging.page(session, ordered, GrantOut.model_validate)


@router.put("/accounts/{name}/grants/{resource}/{target}", status_code=204)
def give_access(
    name: str, resource: Resource, target: str, session: Database, actor: Administrator
) -> None:
    """Lets the account use a study, file or job, or change a geography."""
    account = accounts.get_account(session, name)
    require_existing(session, resource, target)
    access.grant(session, account, resource, target)
    audit.record(session, actor, "give access", f"{resource} {target}", to=account.name)


@router.delete("/accounts/{name}/grants/{resource}/{target}", status_code=204)
def withdraw_access(
    name: str, resource: Resource, target: str, session: Database, actor: Administrator
) -> None:
    """Without a study, the account also loses respondents' rows in results made from it."""
    account = accounts.get_account(session, name)
    session.execute(
        delete(Grant).filter_by(account_id=account.id, resource=resource, target=target)
    )
    audit.record(session, actor, "withdraw access", f"{resource} {target}", of=account.name)


@router.get("/audit")
def list_audit_log(session: Database, _: Administrator, paging: Paging) -> Page[AuditOut]:
    """Exports, deletions and changes of access, the latest first."""
    entries = select(AuditEntry).order_by(AuditEntry.id.desc())
    return paging.page(session, entries, AuditOut.model_validate)
