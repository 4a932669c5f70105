"""Creating, changing, fielding and deleting studies."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Body, Depends, Request
from pydantic import BaseModel, Field, StringConstraints
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from vicinage.api.dependencies import Database, Researcher
from vicinage.api.paging import Page, Paging
from vicinage.db.jobs import Job, JobSource
from vicinage.db.studies import Study
from vicinage.jobs import lifecycle
from vicinage.settings import settings
from vicinage.studies import access, audit, fielding, studies
from vicinage.studies.design import Strict, StudyDesign, StudySettings
from vicinage.studies.respondent_schemas import MAX_ID_LENGTH
from vicinage.studies.snippet import Snippet, qualtrics_snippet

router = APIRouter(prefix="/api/v1/studies", tags=["studies"])


def _given_study(name: str, session: Database, account: Researcher) -> Study:
    study = studies.get_study(session, name)
    access.require(session, account, "study", name)
    return study


async def _public_url(request: Request) -> str:
    return (settings().public_url or str(request.base_url)).rstrip("/")


GivenStudy = Annotated[Study, Depends(_given_study)]
PublicUrl = Annotated[str, Depends(_public_url)]
RespondentId = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_ID_LENGTH)
]


class NewStudy(StudyDesign):
    name: str = Field(description="Letters, digits, hyphens and underscores: it is in the link.")
    geography: str


class StudyReply(StudySettings, json_schema_serialization_defaults_required=True):
    name: str
    geography: str
    link: str
    created_at: datetime
    respondents: fielding.Counts


class LinkRequest(Strict):
    ids: list[RespondentId] = Field(max_length=50_000, examples=[["voter-1", "voter-2"]])


class Link(BaseModel):
    id: str
    link: str


def _describe(session: Session, study: Study, public_url: str) -> StudyReply:
    return StudyReply(
        **study.design,
        name=study.name,
        geography=study.geography.name,
        link=studies.page_link(study, public_url),
        created_at=study.created_at,
        respondents=fielding.count_respondents(session, study),
    )


@router.get("")
def list_studies(
    session: Database, account: Researcher, paging: Paging, public_url: PublicUrl
) -> Page[StudyReply]:
    """The studies that you made or were given, the newest first."""
    query = select(Study).where(access.visible(account, "study", Study.name))
    return paging.page(
        session, query.order_by(Study.id.desc()), lambda one: _describe(session, one, public_url)
    )


@router.post("", status_code=201)
def create_study(
    new: Annotated[NewStudy, Body(examples=[{"name": "pilot", "geography": "demo"}])],
    session: Database,
    account: Researcher,
    public_url: PublicUrl,
) -> StudyReply:
    """Create a study. Unless you say otherwise it is open, and Qualtrics may embed it."""
    design = StudyDesign(**new.model_dump(exclude={"name", "geography"}))
    study = studies.create_study(session, new.name, new.geography, design)
    access.grant(session, account, "study", study.name)
    return _describe(session, study, public_url)


@router.get("/{name}")
def get_study(study: GivenStudy, session: Database, public_url: PublicUrl) -> StudyReply:
    """A study's settings, and its respondents counted by status."""
    return _describe(session, study, public_url)


@router.patch("/{name}")
def change_study(
    study: GivenStudy,
    changes: Annotated[StudySettings, Body(examples=[{"state": "closed"}])],
    session: Database,
    public_url: PublicUrl,
) -> StudyReply:
    """Replace the settings that you name, and keep the rest."""
    studies.change_study(session, study, changes)
    return _describe(session, study, public_url)


@router.delete("/{name}", status_code=204)
def delete_study(study: GivenStudy, session: Database, account: Researcher) -> None:
    """Delete a study for good, with its respondents and every job that read it."""
    counts = fielding.count_respondents(session, study)
    readers = select(Job).join(JobSource).filter_by(resource="study", target=study.name)
    # The newest first, since a job cannot go before those that build on it.
    for job in session.scalars(readers.order_by(Job.number.desc())).all():
        if job.status in lifecycle.ACTIVE:
            lifecycle.cancel(session, job.id)
            session.flush()
        lifecycle.delete_job(session, job.id)
    session.execute(delete(Study).where(Study.id == study.id))
    access.forget(session, "study", study.name)
    audit.record(session, account, "delete", f"study {study.name}", **counts.model_dump())


@router.get("/{name}/snippet")
def get_snippet(study: GivenStudy, public_url: PublicUrl) -> Snippet:
    """What to paste into Qualtrics, and the fields to declare there."""
    return qualtrics_snippet(public_url, study.name, studies.design_of(study).strings)


@router.post("/{name}/links")
def make_links(study: GivenStudy, wanted: LinkRequest, public_url: PublicUrl) -> list[Link]:
    """A signed link for each id, for invitations that go out without a survey tool."""
    return [Link(id=one, link=studies.signed_link(study, public_url, one)) for one in wanted.ids]


@router.get("/{name}/funnel")
def get_funnel(study: GivenStudy, session: Database) -> fielding.Funnel:
    """How far respondents got and how long they took, by arm and device."""
    return fielding.funnel(session, study)


@router.get("/{name}/homes")
def get_homes(study: GivenStudy, session: Database) -> fielding.Homes:
    """The home blocks of the drawings so far, to show on a map."""
    return fielding.homes(session, study)
