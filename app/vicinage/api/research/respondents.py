"""Reading a study's respondents, excluding them, choosing their drawing and deleting them."""

import json
from datetime import datetime
from typing import Annotated, Any, Literal

import shapely
from fastapi import APIRouter, Query
from pydantic import BaseModel, ConfigDict, Field, StringConstraints
from sqlalchemy import Select, UnaryExpression, func, select

from vicinage.api.dependencies import Database, Researcher
from vicinage.api.paging import Page, Paging
from vicinage.api.research.studies import GivenStudy, RespondentId
from vicinage.db.studies import PickedBy, Respondent, Stage, Study, Submission, Visit
from vicinage.errors import NotFound
from vicinage.jobs.erasure import erase_respondents
from vicinage.studies import audit, respondents
from vicinage.studies.design import Strict
from vicinage.studies.drawings import STATUS
from vicinage.studies.fielding import Status
from vicinage.studies.geographies import dissolve, load_blockmap, load_points

router = APIRouter(prefix="/api/v1/studies/{name}", tags=["respondents"])


class FromRow(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class RespondentRow(FromRow):
    id: str
    status: Status
    arm: str | None
    device: str | None
    stage: Stage | None = Field(description="None for someone who was only imported.")
    seconds: float | None
    skip_reason: str | None
    exclusion: str | None
    in_survey: bool = Field(description="Whether a survey export has been joined to them.")
    contested: bool = Field(
        description="Another visit's submission was passed over, for no proven one."
    )
    picked_by: PickedBy | None
    submission: int | None
    blocks: int | None
    submitted_at: datetime | None
    created_at: datetime


class VisitRow(FromRow):
    id: str
    opened_at: datetime
    signed: bool
    preview: bool
    arm: str | None
    device: str
    stage: Stage
    seconds: float
    skip_reason: str | None


class SubmissionRow(BaseModel):
    id: int
    visit: str | None = Field(description="None for an imported drawing.")
    created_at: datetime
    preview: bool
    home: str
    blocks: int


class RespondentDetail(RespondentRow):
    answers: dict[str, str]
    visits: list[VisitRow]
    submissions: list[SubmissionRow]


class DrawingProperties(BaseModel):
    home: str
    home_block: int
    home_point: list[float] = Field(description="Longitude and latitude of a point on that block.")
    neighborhood: list[str]
    blocks: list[int] = Field(description="Feature ids in the geography's tiles.")


class DrawingFeature(BaseModel):
    type: Literal["Feature"] = "Feature"
    id: int
    bbox: list[float]
    geometry: dict[str, object]
    properties: DrawingProperties


class Ids(Strict):
    ids: list[RespondentId] = Field(min_length=1, max_length=50_000, examples=[["R_1hJk9"]])


class Exclusion(Ids):
    reason: (
        Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]
        | None
    ) = Field(description="Null lets their drawings count again.", examples=["Drew a letter"])


class Choice(Strict):
    id: RespondentId = Field(examples=["R_1hJk9"])
    submission: int | None = Field(ge=0, lt=2**31, description="Null returns to the pick rule.")


class Deletion(BaseModel):
    deleted: int
    marked_jobs: list[str] = Field(description="Results that held them, and no longer do.")


_ORDERS: dict[str, UnaryExpression[Any]] = {
    "newest": Respondent.id.desc(),
    "oldest": Respondent.id.asc(),
    "latest_drawing": Respondent.submission_id.desc().nulls_last(),
    "largest": Submission.size.desc().nulls_last(),
    "smallest": Submission.size.asc(),
    "quickest": Respondent.seconds.asc(),
}


def _rows(study: Study) -> Select[*tuple[Any, ...]]:
    own = [
        name for name in RespondentRow.model_fields if name != "id" and hasattr(Respondent, name)
    ]
    return (
        select(
            Respondent.survey_id.label("id"),
            STATUS.label("status"),
            *(getattr(Respondent, name) for name in own),
            Submission.id.label("submission"),
            Submission.size.label("blocks"),
            Submission.created_at.label("submitted_at"),
        )
        .outerjoin(Submission, Submission.id == Respondent.submission_id)
        .where(Respondent.study_id == study.id)
    )


@router.get("/respondents")
def list_respondents(
    study: GivenStudy,
    session: Database,
    paging: Paging,
    status: Status | None = None,
    arm: str | None = None,
    device: str | None = None,
    contested: bool | None = None,
    in_survey: bool | None = None,
    home: Annotated[int | None, Query(ge=0, lt=2**31, description="A block's feature id.")] = None,
    search: Annotated[str, Query(max_length=200, description="A part of the id.")] = "",
    order: Literal[
        "newest", "oldest", "latest_drawing", "largest", "smallest", "quickest"
    ] = "newest",
) -> Page[RespondentRow]:
    """Everyone who opened the page or was imported."""
    filters = [
        (STATUS, status),
        (Respondent.arm, arm),
        (Respondent.device, device),
        (Respondent.contested, contested),
        (Respondent.in_survey, in_survey),
        (Submission.home, home),
    ]
    query = _rows(study).where(*(column == value for column, value in filters if value is not None))
    if search:
        query = query.where(Respondent.survey_id.icontains(search, autoescape=True))
    total = session.execute(select(func.count()).select_from(query.subquery())).scalar_one()
    window = query.order_by(_ORDERS[order], Respondent.id).limit(paging.limit).offset(paging.offset)
    items = [RespondentRow.model_validate(row) for row in session.execute(window)]
    return Page(items=items, total=total, limit=paging.limit, offset=paging.offset)


@router.get("/respondents/{respondent:path}")
def get_respondent(study: GivenStudy, respondent: str, session: Database) -> RespondentDetail:
    """One respondent's answers, visits and submissions."""
    found = session.execute(
        _rows(study)
        .add_columns(Respondent.id.label("row"), Respondent.answers)
        .where(Respondent.survey_id == respondent)
    ).one_or_none()
    if found is None:
        raise NotFound(f"The study {study.name} has no respondent {respondent}.")
    geoids = load_blockmap(session, study.geography).geoids
    visits = select(Visit).where(Visit.respondent_id == found.row).order_by(Visit.opened_at)
    submissions = select(Submission).where(Submission.respondent_id == found.row)
    return RespondentDetail(
        **found._asdict(),
        visits=[VisitRow.model_validate(visit) for visit in session.scalars(visits)],
        submissions=[
            SubmissionRow(
                id=one.id,
                visit=one.visit_id,
                created_at=one.created_at,
                preview=one.preview,
                home=geoids[one.home],
                blocks=one.size,
            )
            for one in session.scalars(submissions.order_by(Submission.id))
        ],
    )


@router.get("/submissions/{submission}")
def get_submission(study: GivenStudy, submission: int, session: Database) -> DrawingFeature:
    """One submitted drawing, as GeoJSON."""
    found = session.scalar(
        select(Submission)
        .join(Respondent, Respondent.id == Submission.respondent_id)
        .where(Submission.id == submission, Respondent.study_id == study.id)
    )
    if found is None:
        raise NotFound(f"The study {study.name} has no submission {submission}.")
    geoids = load_blockmap(session, study.geography).geoids
    (shape,) = dissolve(session, study.geography, [found.blocks])
    return DrawingFeature(
        id=found.id,
        bbox=shapely.bounds(shape).tolist(),
        geometry=json.loads(shapely.to_geojson(shape)),
        properties=DrawingProperties(
            home=geoids[found.home],
            home_block=found.home,
            home_point=load_points(session, study.geography)[found.home].tolist(),
            neighborhood=geoids[found.blocks].tolist(),
            blocks=found.blocks.tolist(),
        ),
    )


@router.post("/exclusions", status_code=204)
def exclude_respondents(study: GivenStudy, exclusion: Exclusion, session: Database) -> None:
    """Leave drawings out of later analyses and exports, or let them count again."""
    respondents.set_exclusion(session, study, exclusion.ids, exclusion.reason)


@router.post("/picks", status_code=204)
def pick_submission(study: GivenStudy, choice: Choice, session: Database) -> None:
    """Choose which of a respondent's submissions counts."""
    respondents.choose_submission(session, study, choice.id, choice.submission)


@router.post("/deletions")
def delete_respondents(
    study: GivenStudy, doomed: Ids, session: Database, account: Researcher
) -> Deletion:
    """Delete respondents for good, also from stored results, and mark those results."""
    ids = set(doomed.ids)
    marked = erase_respondents(session, study, ids)
    audit.record(
        session, account, "delete", f"study {study.name}", respondents=len(ids), jobs=list(marked)
    )
    return Deletion(deleted=len(ids), marked_jobs=marked)
