"""Accounts, their passwords, their API keys and their sign-ins."""

import secrets
from datetime import timedelta
from functools import cache

from pwdlib import PasswordHash
from sqlalchemy import delete, func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from vicinage.db.accounts import Account, ApiKey, Role, SignIn
from vicinage.errors import Conflict, NotFound, Unauthenticated
from vicinage.studies.tokens import digest, new_token

SIGN_IN_LIFE = timedelta(hours=12)

_passwords = PasswordHash.recommended()


def new_password() -> str:
    return secrets.token_urlsafe(15)


def create_account(session: Session, name: str, role: Role, password: str) -> Account:
    account: Account | None = session.scalar(
        insert(Account)
        .values(name=name.lower(), role=role, password_hash=_passwords.hash(password))
        .on_conflict_do_nothing()
        .returning(Account)
    )
    if account is None:
        raise Conflict(f"There is already an account named {name}. Choose another name.")
    return account


def find_account(session: Session, name: str) -> Account | None:
    return session.scalar(select(Account).where(Account.name == name.strip().lower()))


def get_account(session: Session, name: str) -> Account:
    if account := find_account(session, name):
        return account
    raise NotFound(f"There is no account named {name}.")


def set_password(session: Session, account: Account, password: str) -> None:
    """Whoever knew the old password is signed out."""
    account.password_hash = _passwords.hash(password)
    session.execute(delete(SignIn).where(SignIn.account_id == account.id))


def create_key(session: Session, account: Account, name: str) -> tuple[ApiKey, str]:
    """The stored record, and the key itself, which cannot be shown again."""
    secret = f"vic_{new_token()}"
    key = ApiKey(account=account, name=name, prefix=secret[:10], digest=digest(secret))
    session.add(key)
    session.flush()
    return key, secret


def account_for_key(session: Session, secret: str) -> Account:
    key = session.scalar(select(ApiKey).where(ApiKey.digest == digest(secret)))
    if key is None or key.revoked_at:
        raise Unauthenticated(
            "This API key is unknown or revoked. Make one with `vicinage key create NAME`."
        )
    return key.account


@cache
def _decoy_hash() -> str:
    return _passwords.hash(new_password())


def check_password(account: Account | None, password: str) -> Account:
    # An unknown name costs as much as a known one, so timing does not reveal which exist.
    matches = _passwords.verify(password, account.password_hash if account else _decoy_hash())
    if account is None or not matches:
        raise Unauthenticated("The name or the password is wrong.")
    return account


def sign_in(session: Session, account: Account) -> str:
    """The token for the browser's cookie."""
    token = new_token()
    session.execute(delete(SignIn).where(SignIn.expires_at < func.now()))
    session.add(
        SignIn(digest=digest(token), account_id=account.id, expires_at=func.now() + SIGN_IN_LIFE)
    )
    return token


def sign_out(session: Session, token: str) -> None:
    session.execute(delete(SignIn).where(SignIn.digest == digest(token)))


def account_for_sign_in(session: Session, token: str) -> Account:
    account = session.scalar(
        select(Account)
        .join(SignIn)
        .where(SignIn.digest == digest(token), SignIn.expires_at > func.now())
    )
    if account is None:
        raise Unauthenticated("Your sign-in has ended. Sign in again.")
    return account
