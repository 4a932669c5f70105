"""The first account, made by whoever can reach the database."""

from contextlib import suppress
from pathlib import Path

from sqlalchemy.orm import Session

from vicinage.db.accounts import Account
from vicinage.errors import Unauthenticated, Unavailable
from vicinage.home import LocalStack
from vicinage.studies import accounts

NAME = "admin"


def reset_administrator(session: Session, name: str) -> tuple[Account, str]:
    """Create the account, or give it a new password."""
    password = accounts.new_password()
    if account := accounts.find_account(session, name):
        accounts.set_password(session, account, password)
        account.role = "administrator"
        return account, password
    return accounts.create_account(session, name, "administrator", password), password


def local_sign_in(session: Session, home: Path) -> tuple[Account, str | None]:
    """The local administrator, and the generated password for as long as it is theirs."""
    saved = home / "admin-password"
    account = accounts.find_account(session, NAME)
    if account is None:
        account, password = reset_administrator(session, NAME)
        saved.touch(mode=0o600)
        saved.write_text(password)
        return account, password
    with suppress(FileNotFoundError, Unauthenticated):
        return accounts.check_password(account, saved.read_text()), saved.read_text()
    return account, None


def local_key(session: Session, account: Account, home: Path) -> str:
    """The key that commands on this machine use: the last one, unless it no longer works."""
    with suppress(Unavailable, Unauthenticated, ValueError):
        key = LocalStack.load(home).key
        accounts.account_for_key(session, key)
        return key
    return accounts.create_key(session, account, "command line")[1]
