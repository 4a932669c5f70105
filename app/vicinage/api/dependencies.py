"""What routes ask for: a database session and the account behind the request."""

from collections.abc import AsyncIterator
from typing import Annotated

from anyio import CancelScope
from fastapi import Depends, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.security import APIKeyCookie, HTTPAuthorizationCredentials, HTTPBearer
from sqlalchemy.orm import Session

from vicinage.db.accounts import Account
from vicinage.db.connection import new_session
from vicinage.errors import Forbidden, Unauthenticated
from vicinage.studies import accounts

COOKIE = "vicinage_sign_in"


async def _session(request: Request) -> AsyncIterator[Session]:
    # Waiting here, off the thread pool, keeps threads free for the requests that hold connections.
    async with request.app.state.connection_slots:
        session = new_session()
        try:
            yield session
            await run_in_threadpool(session.commit)
        finally:
            if session.in_transaction():
                with CancelScope(shield=True):
                    await run_in_threadpool(session.close)
            session.close()


Database = Annotated[Session, Depends(_session, scope="function")]
"""Committed before the reply is sent, so that whatever is acknowledged is stored."""


def _account(
    request: Request,
    session: Database,
    key: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
    cookie: Annotated[str | None, Depends(APIKeyCookie(name=COOKIE, auto_error=False))],
) -> Account:
    if key:
        return accounts.account_for_key(session, key.credentials)
    if not cookie:
        raise Unauthenticated("Sign in, or send an API key as `Authorization: Bearer KEY`.")
    # A page on another origin can make a browser send the cookie, but never this header.
    if request.method not in ("GET", "HEAD") and "x-requested-with" not in request.headers:
        raise Forbidden("A change made by cookie needs the header X-Requested-With.")
    return accounts.account_for_sign_in(session, cookie)


Researcher = Annotated[Account, Depends(_account)]


async def _administrator(account: Researcher) -> Account:
    if not account.is_administrator:
        raise Forbidden("Only an administrator may do this.")
    return account


Administrator = Annotated[Account, Depends(_administrator)]
