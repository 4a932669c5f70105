"""A check on a result, in words that stand beside it wherever it is shown."""

from pydantic import BaseModel


class Diagnostic(BaseModel, frozen=True):
    name: str
    passed: bool
    message: str
    """What was found and, if it failed, what to do."""
    value: float | None = None
