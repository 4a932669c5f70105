"""The declaration of a kind of job. Its route, schema, help and form all derive from it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeVar

import pandas as pd
from pydantic import BaseModel, ConfigDict
from sqlalchemy.orm import Session

from vicinage.db.accounts import Account
from vicinage.db.jobs import OutputForm
from vicinage.diagnostics import Diagnostic
from vicinage.jobs.context import JobContext, Parts


class Parameters(BaseModel):
    """The base of every parameter model. A misspelled parameter is an error."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)


@dataclass(frozen=True)
class Output:
    name: str
    description: str
    form: OutputForm = "table"
    """A table is a DataFrame, a map a GeoDataFrame, and a file bytes."""
    suffix: str = ""
    """A file's extension, such as ".nc"."""
    personal: bool = False
    """Its rows are respondents', keyed by `id` (and `study`): deleting one removes their rows."""
    internal: bool = False
    """Kept for later jobs and for routes, and not offered as a download."""


@dataclass(frozen=True)
class Result:
    outputs: Mapping[str, pd.DataFrame | bytes] = field(default_factory=dict)
    """Any of the declared outputs, by name. A frame's index is dropped."""
    summary: Mapping[str, Any] = field(default_factory=dict)
    """Small JSON, with nothing about any one respondent."""
    diagnostics: Sequence[Diagnostic] = ()


P = TypeVar("P", bound=Parameters)


@dataclass(frozen=True)
class JobKind(Generic[P]):
    name: str
    title: str
    description: str
    parameters: type[P]
    example: Mapping[str, Any]
    outputs: Sequence[Output]
    run: Callable[[P, JobContext], Result]
    """Imports numba and PyMC inside itself: the web process loads this module too."""
    check: Callable[[P, Session, Account], None] | None = None
    """Raises at submission for whatever can be known to be wrong without doing the work."""
    is_long: Callable[[P, Session], bool] | None = None
    """Whether it may take over a minute. Such jobs have their own queue."""
    split: Callable[[P, JobContext], Parts] | None = None
    """What `run` passes to `JobContext.fan_out`, so that other workers can rebuild it."""
    consumes_uploads: bool = False
    """Its uploads are deleted when it ends, however it ends."""
    rechecks: Sequence[str] = ()
    """Diagnostics that it makes afresh, so that their failure in its source does not carry over."""
    methods: str = ""
    """A paragraph for a paper, with its citations. Only kinds that have one can be bundled."""
    warm_up: Callable[[], None] | None = None
    """Run once as a worker starts, before it forks: imports, and no threads or connections."""

    @cached_property
    def schema(self) -> dict[str, Any]:
        return self.parameters.model_json_schema()
