"""Who may see what. Administrators see everything; researchers, what they made or were given.

Every account may read and use a geography, so its grant is the right to change it.
"""

from sqlalchemy import ColumnElement, SQLColumnExpression, delete, select, true
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from vicinage.db.accounts import Account, Grant, Resource
from vicinage.errors import Forbidden, NotFound


def grant(session: Session, account: Account, resource: Resource, target: str) -> None:
    session.execute(
        insert(Grant)
        .values(account_id=account.id, resource=resource, target=target)
        .on_conflict_do_nothing()
    )


def forget(session: Session, resource: Resource, target: str) -> None:
    """Drop the grants of something deleted, so that a namesake does not inherit them."""
    session.execute(delete(Grant).where(Grant.resource == resource, Grant.target == target))


def visible(
    account: Account, resource: Resource, target: SQLColumnExpression[str]
) -> ColumnElement[bool]:
    """A condition for listing: `select(Study).where(visible(account, "study", Study.name))`."""
    if account.is_administrator:
        return true()
    return target.in_(
        select(Grant.target).where(Grant.account_id == account.id, Grant.resource == resource)
    )


def allowed(session: Session, account: Account, resource: Resource, target: str) -> bool:
    return (
        account.is_administrator or session.get(Grant, (account.id, resource, target)) is not None
    )


def missing(resource: Resource, target: str) -> NotFound:
    return NotFound(f"There is no {resource} {target}, or it was not given to you.")


def require(session: Session, account: Account, resource: Resource, target: str) -> None:
    if allowed(session, account, resource, target):
        return
    if resource == "geography":
        raise Forbidden(f"Ask an administrator for the right to change the geography {target}.")
    raise missing(resource, target)
