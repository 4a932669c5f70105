"""Errors that a user can act on. They carry no HTTP status: the API maps them in one table."""

from typing import Any, ClassVar


class VicinageError(Exception):
    """The message names the cause and the remedy; `details` holds the same facts for programs."""

    code: ClassVar[str] = "error"

    def __init__(self, message: str, **details: Any) -> None:
        super().__init__(message)
        self.message = message
        self.details = details


class InvalidInput(VicinageError):
    code = "invalid_input"


class TooLarge(VicinageError):
    code = "too_large"


class NotFound(VicinageError):
    code = "not_found"


class Conflict(VicinageError):
    code = "conflict"


class Unauthenticated(VicinageError):
    code = "unauthenticated"


class Forbidden(VicinageError):
    code = "forbidden"


class RateLimited(VicinageError):
    code = "rate_limited"


class Unavailable(VicinageError):
    code = "unavailable"
