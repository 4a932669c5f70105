"""What the drawing page sends and receives. A block is its index in the geography."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field

from vicinage.studies.design import State

MAX_BLOCKS = 20_000
MAX_ID_LENGTH = 200

Device = Literal["phone", "tablet", "desktop"]
SkipReason = Literal[
    "outside_area", "cannot_find_home", "too_hard", "privacy", "other", "no_webgl", "unavailable"
]
VisitStatus = Literal["started", "submitted", "skipped"]
BlockIndex = Annotated[int, Field(ge=0, lt=2**31, examples=[12])]
Seconds = Annotated[float, Field(ge=0, le=1e7, description="Time spent on the page so far.")]
PlainText = Annotated[str, Field(pattern=r"^[^\x00]*$")]
Wording = dict[str, dict[str, str]]


def _given(value: str | None) -> str | None:
    """Qualtrics can leave piped text empty or unexpanded: that must not be one shared id."""
    text = (value or "").strip()
    return text if text and "${" not in text and "e://" not in text else None


LinkParameter = Annotated[
    Annotated[PlainText, Field(max_length=MAX_ID_LENGTH)] | None, AfterValidator(_given)
]


class MapArea(BaseModel):
    name: str
    version: str
    bounds: list[float] = Field(description="West, south, east, north.")


class Setup(BaseModel):
    name: str
    state: State
    geography: MapArea
    language: str
    languages: list[str]
    strings: Wording
    allowed_origins: list[str]
    address_search: bool
    map_style: str | None
    max_blocks: int = MAX_BLOCKS


class Arrival(BaseModel):
    id: LinkParameter = Field(
        None, description="The respondent's id in the survey.", examples=["R_1hJk9"]
    )
    signature: LinkParameter = Field(None, description="From a personal link.")
    arm: LinkParameter = None
    preview: bool = False
    device: Device = "desktop"
    token: str | None = Field(None, max_length=200, description="To resume an earlier visit.")


class Position(BaseModel):
    lon: float = Field(ge=-180, le=180, examples=[-73.98])
    lat: float = Field(ge=-90, le=90, examples=[40.68])


class Home(Position):
    """A block, with a point that belongs to the block and says nothing about the respondent."""

    block: int


class AssignedArm(BaseModel):
    name: str | None
    zoom: float | None
    strings: Wording
    overlay: bool


class OpenVisit(BaseModel):
    token: str
    drawing_id: str
    preview: bool
    status: VisitStatus
    arm: AssignedArm
    home: Home | None
    blocks: list[int]
    revision: int
    submitted_blocks: int | None
    unsubmitted_changes: bool
    skip_reason: str | None


class TypedAddress(BaseModel):
    text: PlainText = Field(min_length=1, max_length=200, examples=["2001 Main St"])


class Candidate(Position):
    label: str


class Candidates(BaseModel):
    candidates: list[Candidate]


class Draft(BaseModel):
    revision: int = Field(
        ge=0, lt=2**30, description="Saved only if above the stored one.", examples=[1]
    )
    home: BlockIndex | None
    blocks: list[BlockIndex] = Field(max_length=MAX_BLOCKS, examples=[[12, 13]])
    seconds: Seconds | None = None


class Saved(BaseModel):
    saved: bool
    revision: int


class FinishedDrawing(BaseModel):
    key: str = Field(
        pattern=r"^[\x21-\x7e]{8,64}$",
        description="The same for each resend.",
        examples=["8f3a2c91d4e7"],
    )
    home: BlockIndex
    blocks: list[BlockIndex] = Field(max_length=MAX_BLOCKS, examples=[[12, 13]])
    seconds: Seconds | None = None


class Skip(BaseModel):
    reason: SkipReason = Field(examples=["too_hard"])
    seconds: Seconds | None = None


class Receipt(BaseModel):
    drawing_id: str
    status: VisitStatus
    blocks: int
    arm: str | None
    revision: int


class LegendEntry(BaseModel):
    label: str
    key: str | None = Field(description="The page's own string for this label, if it has one.")
    color: str


class Shading(BaseModel):
    title: str
    title_key: str | None
    legend: list[LegendEntry]
    classes: str = Field(
        description="A character for each block: its legend entry in base 36, or `.` for no data."
    )
