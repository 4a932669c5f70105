"""Parameter types that name something else. Submission checks that it exists and is allowed."""

import secrets
from typing import Annotated, Any

from pydantic import Field
from pydantic.fields import FieldInfo


def _picker(picker: str, **more: Any) -> Any:
    extra = {f"x-{key}": value for key, value in more.items()}
    return Field(min_length=1, max_length=200, json_schema_extra={"x-picker": picker, **extra})


GeographyName = Annotated[str, _picker("geography")]
StudyName = Annotated[str, _picker("study")]
FileId = Annotated[str, _picker("file")]
"""An uploaded file. The client takes a local path here, and uploads it."""


def result_of(*kinds: str) -> FieldInfo:
    """Marks the id of a job that succeeded: `Annotated[str, result_of("fit")]`."""
    marker: FieldInfo = _picker("job", kinds=list(kinds))
    return marker


def column_of(parameter: str) -> FieldInfo:
    """Marks a column of the file in a sibling parameter: `Annotated[str, column_of("survey")]`."""
    marker: FieldInfo = _picker("column", of=parameter)
    return marker


FitId = Annotated[str, result_of("fit")]

Where = Annotated[
    dict[str, str | float | bool | list[str | float | bool]],
    Field(
        description="Keep only the respondents whose traits have these values.",
        examples=[{"split": "train"}],
        json_schema_extra={"x-widget": "traits"},
    ),
]


def seed_field() -> Any:
    """`seed: int = seed_field()`: drawn at submission if not given, so every result has one."""
    return Field(
        default_factory=lambda: secrets.randbelow(2**31),
        ge=0,
        lt=2**53,
        description="The same seed and inputs give the same result. Drawn if left out.",
    )
