"""Signing in to the dashboard, and out."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from pydantic import BaseModel, Field

from vicinage.api.dependencies import COOKIE, Database, Researcher
from vicinage.api.limits import RateLimit, client_address
from vicinage.api.research.accounts import AccountOut
from vicinage.db.accounts import Account
from vicinage.studies import accounts

router = APIRouter(prefix="/api/v1", tags=["accounts"])

_by_address = RateLimit(60, "sign-ins from this address")
# Counted for each address too, so that a stranger cannot lock an account's owner out.
_by_name_and_address = RateLimit(10, "wrong passwords", minutes=5)
_by_name = RateLimit(200, "wrong passwords for this account", minutes=60)


class Credentials(BaseModel):
    name: Annotated[str, Field(max_length=200, examples=["admin"])]
    password: Annotated[str, Field(max_length=1000)]


class PasswordChange(BaseModel):
    current: Annotated[str, Field(max_length=1000, examples=["the generated password"])]
    new: Annotated[str, Field(min_length=12, max_length=1000, examples=["four or five words"])]


def _verify(request: Request, session: Database, name: str, password: str) -> Account:
    name = name.strip().lower()
    attempt = f"{name} {client_address(request)}"
    _by_name_and_address.hit(attempt)
    _by_name.hit(name)
    account = accounts.check_password(accounts.find_account(session, name), password)
    _by_name_and_address.clear(attempt)
    _by_name.clear(name)
    return account


def _set_cookie(request: Request, response: Response, token: str) -> None:
    secure = request.url.scheme == "https"
    # Under /api only, so that respondents' pages and tiles never carry it.
    response.set_cookie(COOKIE, token, path="/api", secure=secure, httponly=True, samesite="strict")


@router.post("/sign-in", dependencies=[Depends(_by_address)])
def sign_in(
    credentials: Credentials, request: Request, response: Response, session: Database
) -> AccountOut:
    """Sets the dashboard's cookie, for twelve hours."""
    account = _verify(request, session, credentials.name, credentials.password)
    _set_cookie(request, response, accounts.sign_in(session, account))
    return AccountOut.model_validate(account)


@router.post("/sign-out", status_code=204)
def sign_out(request: Request, response: Response, session: Database, _: Researcher) -> None:
    """Ends this browser's sign-in."""
    accounts.sign_out(session, request.cookies.get(COOKIE, ""))
    response.delete_cookie(COOKIE, path="/api")


@router.get("/me")
def get_me(account: Researcher) -> AccountOut:
    """The account behind this key or sign-in."""
    return AccountOut.model_validate(account)


@router.put("/me/password", status_code=204)
def change_password(
    change: PasswordChange,
    request: Request,
    response: Response,
    session: Database,
    account: Researcher,
) -> None:
    """Every other sign-in of this account ends."""
    _verify(request, session, account.name, change.current)
    accounts.set_password(session, account, change.new)
    _set_cookie(request, response, accounts.sign_in(session, account))
