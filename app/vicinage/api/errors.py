"""Gives every error its HTTP status, and one shape."""

from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from pydantic_core import to_json
from sqlalchemy import exc
from starlette.exceptions import HTTPException

from vicinage import errors

STATUS: dict[type[errors.VicinageError], int] = {
    errors.Unauthenticated: 401,
    errors.Forbidden: 403,
    errors.NotFound: 404,
    errors.Conflict: 409,
    errors.TooLarge: 413,
    errors.InvalidInput: 422,
    errors.RateLimited: 429,
    errors.Unavailable: 503,
}


class ErrorBody(BaseModel):
    code: str
    message: str
    details: dict[str, Any]


class ErrorReply(BaseModel):
    error: ErrorBody


DOCUMENTED: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": ErrorReply, "description": "Refused; the message says why."},
    503: {"model": ErrorReply, "description": "The database is away; try again."},
}


def reply(
    error: errors.VicinageError, status: int | None = None, headers: dict[str, str] | None = None
) -> Response:
    status = status or next((STATUS[kind] for kind in STATUS if isinstance(error, kind)), 500)
    headers = dict(headers or {})
    if status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    if "retry_after" in error.details:
        headers["Retry-After"] = str(error.details["retry_after"])
    body = {"error": {"code": error.code, "message": error.message, "details": error.details}}
    return Response(to_json(body, inf_nan_mode="null"), status, headers, "application/json")


def _invalid(error: RequestValidationError) -> errors.InvalidInput:
    # The rejected values are not echoed: one of them may be a respondent's address.
    problems = [
        {
            "field": ".".join(str(part) for part in problem["loc"]).removeprefix("body."),
            "message": problem["msg"].removeprefix("Value error, "),
        }
        for problem in error.errors()[:20]
    ]
    message = "; ".join(f"{problem['field']}: {problem['message']}" for problem in problems[:5])
    return errors.InvalidInput(message, problems=problems)


async def _handle(request: Request, error: Exception) -> Response:
    match error:
        case errors.VicinageError():
            return reply(error)
        case RequestValidationError():
            return reply(_invalid(error))
        case HTTPException():
            kind = next((k for k in STATUS if STATUS[k] == error.status_code), errors.InvalidInput)
            return reply(kind(error.detail), error.status_code, dict(error.headers or {}))
        case exc.DataError():
            return reply(errors.InvalidInput("A value is out of range, or holds a NUL character."))
        case exc.OperationalError() | exc.TimeoutError():
            return reply(errors.Unavailable("The database is away. Try again.", retry_after=2))
        case _:
            return reply(errors.VicinageError("The server broke. Its log has the cause."))


def handle_errors(app: FastAPI) -> None:
    for kind in (
        errors.VicinageError,
        RequestValidationError,
        HTTPException,
        exc.DataError,
        exc.OperationalError,
        exc.TimeoutError,
        Exception,
    ):
        app.add_exception_handler(kind, _handle)
