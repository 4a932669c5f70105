"""The record of exports, deletions and changes of access."""

from pydantic import JsonValue
from sqlalchemy.orm import Session

from vicinage.db.accounts import Account, AuditEntry


def record(
    session: Session, account: Account, action: str, target: str, **details: JsonValue
) -> None:
    """Entries are never erased, so they must hold nothing about a respondent."""
    session.add(AuditEntry(account=account.name, action=action, target=target, details=details))
