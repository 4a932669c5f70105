"""What a researcher decides about a study: its wording, its arms, and who may embed it."""

import re
from collections import Counter
from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    FiniteFloat,
    StringConstraints,
    model_validator,
)

from vicinage.studies.wording import LANGUAGES, STRING_KEYS

State = Literal["draft", "open", "closed"]
MAX_LEGEND_CLASSES = 7

_ORIGIN = re.compile(r"https?://(\*\.)?[a-z0-9-]+(\.[a-z0-9-]+)*(:(\d{1,5}|\*))?")


def _origin(address: str) -> str:
    """Origins go into a header, so nothing but a scheme, a host and a port gets through.

    >>> _origin("Example.Qualtrics.com/jfe/form/SV_1")
    'https://example.qualtrics.com'
    """
    scheme, _, rest = address.strip().lower().rpartition("://")
    origin = f"{scheme or 'https'}://{re.split('[/?#]', rest)[0]}"
    if not _ORIGIN.fullmatch(origin):
        raise ValueError(
            f"{address!r} is not an origin. Write it like https://surveys.example.edu,"
            " https://*.qualtrics.com or http://localhost:*"
        )
    return origin.removesuffix(":443" if origin.startswith("https") else ":80")


def _web_address(address: str) -> str:
    if not address.startswith(("https://", "http://")) or "*" in _origin(address):
        raise ValueError("A map style is the full address of a MapLibre style, from https:// on")
    return address


def _known_keys(texts: dict[str, str]) -> dict[str, str]:
    if unknown := sorted(texts.keys() - set(STRING_KEYS)):
        raise ValueError(
            f"The page has no string named {', '.join(unknown[:5])}."
            f" Its strings are {', '.join(sorted(STRING_KEYS))}"
        )
    return texts


Text = Annotated[str, StringConstraints(min_length=1, max_length=4000, pattern=r"^[^\x00]*$")]
Label = Annotated[str, StringConstraints(min_length=1, max_length=200, pattern=r"^[^\x00]*$")]
Language = Annotated[str, StringConstraints(pattern=r"^[a-z]{2,3}(-[A-Za-z0-9]{2,8})?$")]
Origin = Annotated[str, Field(max_length=300), AfterValidator(_origin)]
Zoom = Annotated[float, Field(ge=12, le=19)]
Strings = Annotated[
    dict[Language, Annotated[dict[str, Text], AfterValidator(_known_keys)]],
    Field(max_length=50, description="By language, then by the string's name."),
]


class Strict(BaseModel):
    """A misspelled setting is an error, never a silent default."""

    model_config = ConfigDict(extra="forbid")


class Overlay(Strict):
    """Shading of the blocks, shown with a legend."""

    kind: Literal["race", "party", "attribute"]
    attribute: Label | None = Field(None, description="A block attribute, for that kind.")
    title: Label | None = None
    breaks: list[FiniteFloat] | None = Field(
        None,
        min_length=1,
        max_length=MAX_LEGEND_CLASSES - 1,
        description="Where a numeric attribute's classes divide. By default, its quintiles.",
    )
    labels: list[Label] | None = Field(None, max_length=36, description="One for each class.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.kind == "attribute") != (self.attribute is not None):
            raise ValueError("Name an `attribute` when, and only when, the kind is `attribute`")
        if self.breaks and self.kind != "attribute":
            raise ValueError("Only an `attribute` overlay takes `breaks`")
        if any(low >= high for low, high in pairwise(self.breaks or [])):
            raise ValueError("Give `breaks` in ascending order")
        return self


class Arm(Strict):
    """An experimental condition. What it leaves unset comes from the study."""

    name: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,39}$")
    prompt: Text | None = None
    strings: Strings = {}
    zoom: Zoom | None = None
    overlay: Overlay | None = None
    weight: int = Field(
        1, ge=0, le=100, description="Its share of random assignments; 0 for by link only."
    )


class StudySettings(Strict):
    """Each checked on its own, so that a change may name only some of them."""

    state: State = Field("open", description="A draft takes previews only.")
    prompt: Text | None = None
    language: Language = "en"
    strings: Strings = {}
    zoom: Zoom | None = Field(None, description="The map's zoom once the home is found.")
    arms: list[Arm] = Field([], max_length=50)
    allowed_origins: list[Origin] = Field(
        ["https://*.qualtrics.com"], max_length=50, description="Sites that may embed the page."
    )
    signed_links_only: bool = Field(False, description="Admit only holders of a personal link.")
    geocoder: Literal["local", "census"] = Field(
        "local", description="`census` sends typed addresses to the Census Bureau."
    )
    map_style: Annotated[str, Field(max_length=500), AfterValidator(_web_address)] | None = Field(
        None, description="An outside MapLibre style. Its host learns where respondents look."
    )
    map_origins: list[Origin] = Field(
        [], max_length=10, description="Other hosts from which that style loads tiles or fonts."
    )


class StudyDesign(StudySettings):
    @model_validator(mode="after")
    def _check(self) -> Self:
        names = Counter(arm.name.lower() for arm in self.arms)
        if repeated := [name for name, count in names.items() if count > 1]:
            raise ValueError(f"Two arms are named {repeated[0]}")
        if self.language not in self.languages:
            raise ValueError(
                f"The page has no wording in {self.language!r}: give it under `strings`,"
                f" or choose one of {', '.join(self.languages)}"
            )
        return self

    @property
    def languages(self) -> list[str]:
        return list(dict.fromkeys([*LANGUAGES, *self.strings]))

    @property
    def outside_origins(self) -> list[str]:
        """The hosts, other than ours, that the page may contact."""
        return [_origin(self.map_style), *self.map_origins] if self.map_style else []

    def find_arm(self, name: str | None) -> Arm | None:
        return next((arm for arm in self.arms if arm.name.lower() == (name or "").lower()), None)

    def wording(self, source: "StudyDesign | Arm") -> dict[str, dict[str, str]]:
        """The overrides of the study or an arm. Its prompt serves each language that has none."""
        prompt = {"prompt": source.prompt} if source.prompt else {}
        return {language: prompt | source.strings.get(language, {}) for language in self.languages}
