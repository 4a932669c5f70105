"""What the drawing page calls. Addresses, coordinates and tokens never appear in a URL."""

import gzip
from threading import BoundedSemaphore
from typing import Annotated

from fastapi import APIRouter, Depends, Header, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from sqlalchemy.orm import Session

from vicinage.api.dependencies import Database
from vicinage.api.limits import RateLimit
from vicinage.db.connection import POOL_SIZE
from vicinage.errors import Forbidden, InvalidInput, Unauthenticated, Unavailable
from vicinage.studies import visits
from vicinage.studies.addresses import has_addresses, match_address
from vicinage.studies.autosave import continue_draft
from vicinage.studies.geographies import load_blockmap, locate
from vicinage.studies.overlays import shade
from vicinage.studies.respondent_schemas import (
    Arrival,
    Candidate,
    Candidates,
    Draft,
    FinishedDrawing,
    Home,
    MapArea,
    OpenVisit,
    Position,
    Receipt,
    Saved,
    Setup,
    Shading,
    Skip,
    TypedAddress,
)
from vicinage.studies.studies import design_of, get_study
from vicinage.studies.tokens import digest

# Each limit by address leaves room for 200 people who start in the same minute. They are counted
# apart, so that a flood of one kind never stops a neighbor's finished drawing.
ARRIVALS = Depends(RateLimit(2000, "page loads"))
_STARTS = Depends(RateLimit(600, "new visits"))
_SEARCHES = Depends(RateLimit(4000, "searches"))
_SAVES = Depends(RateLimit(12000, "saves"))
_ENDINGS = Depends(RateLimit(1200, "submissions"))
_FOR_ONE_VISIT = RateLimit(240, "requests of this kind for one drawing")
# A search holds a database connection while it waits for the Bureau. Most must stay free.
_GEOCODER_SLOTS = BoundedSemaphore(POOL_SIZE // 3)

_BEARER = HTTPBearer(scheme_name="VisitToken", auto_error=False)

router = APIRouter(prefix="/api/v1/draw/{study}", tags=["drawing"])


async def _token(bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)]) -> str:
    if bearer is None:
        raise Unauthenticated("Send the visit's token as `Authorization: Bearer TOKEN`.")
    return bearer.credentials


Token = Annotated[str, Depends(_token)]


def _count(token: str, action: str) -> None:
    _FOR_ONE_VISIT.hit(f"{action} {digest(token).hex()}")


def _caller(session: Session, study: str, token: str, action: str) -> visits.Caller:
    _count(token, action)
    return visits.identify(session, get_study(session, study), token)


@router.get("", dependencies=[ARRIVALS])
def get_setup(study: str, session: Database) -> Setup:
    """What the page needs before a visit starts. It says nothing of the arms."""
    found = get_study(session, study)
    design, geography = design_of(found), found.geography
    return Setup(
        name=found.name,
        state=design.state,
        geography=MapArea(name=geography.name, version=geography.version, bounds=geography.bounds),
        language=design.language,
        languages=design.languages,
        strings=design.wording(design),
        allowed_origins=design.allowed_origins,
        address_search=design.geocoder == "census" or has_addresses(session, geography),
        map_style=design.map_style,
    )


@router.post("/visits", dependencies=[_STARTS])
def start_visit(study: str, arrival: Arrival, session: Database) -> OpenVisit:
    """Start a visit, or resume one by its token."""
    return visits.arrive(session, get_study(session, study), arrival)


@router.post("/address", dependencies=[_SEARCHES])
def search_address(study: str, typed: TypedAddress, token: Token, session: Database) -> Candidates:
    """Places that match an address. The address is neither stored nor logged."""
    caller = _caller(session, study, token, "address")
    visits.require_open(caller.design)
    # An outside geocoder can take seconds, and the respondent's lock would hold up their saves.
    session.commit()
    opted_in = caller.design.geocoder == "census"
    asking = opted_in and _GEOCODER_SLOTS.acquire(blocking=False)
    try:
        found = match_address(session, caller.study.geography, typed.text, census_geocoder=asking)
    finally:
        if asking:
            _GEOCODER_SLOTS.release()
    if opted_in and not (asking or found):
        raise Unavailable("The address search is busy. Try again, or tap the map.", retry_after=2)
    return Candidates(
        candidates=[Candidate(label=one.label, lon=one.lon, lat=one.lat) for one in found]
    )


@router.post("/locate", dependencies=[_SEARCHES])
def locate_home(study: str, position: Position, token: Token, session: Database) -> Home:
    """The block at a point. The point is neither stored nor logged."""
    found = _caller(session, study, token, "locate").study
    block = int(locate(session, found.geography, position.lon, position.lat)[0])
    if block < 0:
        raise InvalidInput("That place is outside the study area.", reason="outside_area")
    if not load_blockmap(session, found.geography).attributes["paintable"].iloc[block]:
        raise InvalidInput("That place is on water. Choose one on land.", reason="not_paintable")
    return visits.home_at(session, found, block)


@router.put("/draft", dependencies=[_SAVES])
def save_draft(study: str, draft: Draft, token: Token, session: Database) -> Saved:
    """Save unfinished work, which may be in pieces."""
    _count(token, "save")
    return continue_draft(session, study, token, draft) or visits.save_draft(
        session, visits.identify(session, get_study(session, study), token), draft
    )


@router.post("/submissions", dependencies=[_ENDINGS])
def submit_drawing(
    study: str, drawing: FinishedDrawing, token: Token, session: Database
) -> Receipt:
    """Submit one connected piece that holds the home. Resending a `key` stores nothing twice."""
    return visits.submit(session, _caller(session, study, token, "submit"), drawing)


@router.post("/skip", dependencies=[_ENDINGS])
def skip_drawing(study: str, skipped: Skip, token: Token, session: Database) -> Receipt:
    """Go on without a drawing, and say why."""
    return visits.skip(session, _caller(session, study, token, "skip"), skipped)


@router.get("/overlay", dependencies=[ARRIVALS], response_model=Shading)
def get_overlay(
    study: str,
    token: Token,
    session: Database,
    accept_encoding: Annotated[str, Header(include_in_schema=False)] = "",
) -> Response:
    """The shading of this visit's arm. A visit in any other arm is refused."""
    caller = _caller(session, study, token, "overlay")
    arm = caller.design.find_arm(caller.visit.arm)
    if arm is None or arm.overlay is None:
        raise Forbidden("This drawing has no overlay.")
    attributes = load_blockmap(session, caller.study.geography).attributes
    content = shade(arm.overlay, attributes).model_dump_json().encode()
    if "gzip" not in accept_encoding:
        return Response(content, media_type="application/json")
    headers = {"Content-Encoding": "gzip"}
    return Response(gzip.compress(content, 4), headers=headers, media_type="application/json")
