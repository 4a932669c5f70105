"""A respondent's visit to the drawing page: starting, resuming, saving, submitting, skipping.

Only the visit's token reaches its draft. A respondent id reads nothing and overwrites nothing.
"""

import hmac
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np
from sqlalchemy import func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session, undefer

from vicinage.db.studies import Respondent, Stage, Study, Submission, Visit
from vicinage.errors import Conflict, Forbidden, InvalidInput, TooLarge, Unauthenticated
from vicinage.geo.graph import Indices
from vicinage.studies.arms import assign_arm
from vicinage.studies.design import StudyDesign
from vicinage.studies.drawing_checks import check_drawing, known_blocks
from vicinage.studies.geographies import hold_blocks, load_blockmap, load_points
from vicinage.studies.picks import STAGES, settle
from vicinage.studies.respondent_schemas import (
    Arrival,
    AssignedArm,
    Draft,
    FinishedDrawing,
    Home,
    OpenVisit,
    Receipt,
    Saved,
    Skip,
    VisitStatus,
)
from vicinage.studies.studies import design_of, link_signature
from vicinage.studies.tokens import digest, new_id, new_token

MAX_SUBMISSIONS = 100
"""For one visit."""
UNSENT_REASON = "Done was pressed with no connection. This is the last autosave."
_NO_BLOCKS = np.empty(0, dtype=np.int32)


@dataclass(frozen=True)
class Caller:
    """The holder of a token, with their respondent locked until the transaction ends."""

    study: Study
    design: StudyDesign
    respondent: Respondent
    visit: Visit


def identify(session: Session, study: Study, token: str) -> Caller:
    if caller := _find_caller(session, study, token):
        return caller
    raise Unauthenticated("This token opens no drawing in this study. Start a new visit.")


def require_open(design: StudyDesign) -> None:
    if design.state == "closed":
        raise Conflict("This study is closed, and takes no more drawings.", reason="closed")


def arrive(session: Session, study: Study, arrival: Arrival) -> OpenVisit:
    """Resume the token's visit if it is this respondent's, and otherwise start a new one."""
    design = design_of(study)
    require_open(design)
    preview = arrival.preview or design.state == "draft"
    if arrival.token and (caller := _find_caller(session, study, arrival.token)):
        # On a shared computer, the token may be the last person's.
        same_person = caller.respondent.survey_id == (arrival.id or caller.visit.id)
        if same_person and caller.visit.preview == preview:
            return _describe(session, caller, arrival.token)

    signed = arrival.id is not None and hmac.compare_digest(
        link_signature(study, arrival.id).encode(), (arrival.signature or "").encode()
    )
    if design.signed_links_only and not signed:
        raise Forbidden(
            "This study takes personal links only. Use the whole link from your invitation.",
            reason="unsigned_link",
        )
    token, visit_id = new_token(), new_id()
    respondent = _enroll(session, study, arrival.id or visit_id)
    visit = Visit(
        id=visit_id,
        respondent_id=respondent.id,
        token_digest=digest(token),
        signed=signed,
        preview=preview,
        arm=assign_arm(session, study, design, respondent, arrival.arm, preview=preview),
        device=arrival.device,
        blocks=_NO_BLOCKS,
        opened_at=datetime.now(UTC),
    )
    session.add(visit)
    settle(session, [respondent])
    return _describe(session, Caller(study, design, respondent, visit), token)


def save_draft(session: Session, caller: Caller, draft: Draft) -> Saved:
    """A late retry, or a copy of the page that has fallen behind, changes nothing."""
    require_open(caller.design)
    visit = caller.visit
    if draft.revision <= visit.revision:
        return Saved(saved=False, revision=visit.revision)
    hold_blocks(session, caller.study.geography)
    home = [] if draft.home is None else [draft.home]
    visit.blocks = known_blocks(caller.study.geography.block_count, draft.blocks + home)
    visit.home, visit.revision = draft.home, draft.revision
    reached: Stage = "drew" if len(visit.blocks) > 1 else "located" if home else "opened"
    _advance(session, caller, reached, draft.seconds)
    return Saved(saved=True, revision=visit.revision)


def submit(session: Session, caller: Caller, drawing: FinishedDrawing) -> Receipt:
    visit, geography = caller.visit, caller.study.geography
    own = Submission.visit_id == visit.id
    if earlier := session.scalar(select(Submission).where(own, Submission.key == drawing.key)):
        if (earlier.home, set(earlier.blocks.tolist())) != (drawing.home, set(drawing.blocks)):
            raise Conflict(
                "That key was used for another drawing. Make a new key for each submission.",
                reason="key_reused",
            )
        return _receipt(visit, earlier)

    require_open(caller.design)
    if session.execute(select(func.count()).where(own)).scalar_one() >= MAX_SUBMISSIONS:
        raise TooLarge(f"A drawing can be revised {MAX_SUBMISSIONS} times. The last one stands.")
    hold_blocks(session, geography)
    blocks = check_drawing(load_blockmap(session, geography), drawing.home, drawing.blocks)
    submission = _submission(visit, drawing.key, drawing.home, blocks)
    session.add(submission)
    visit.home, visit.blocks, visit.revision = drawing.home, blocks, visit.revision + 1
    visit.skip_reason = None
    _advance(session, caller, "finished", drawing.seconds)
    return _receipt(visit, submission)


def skip(session: Session, caller: Caller, skipped: Skip) -> Receipt:
    """A submitted drawing stands: people also skip to get past a page they came back to."""
    visit = caller.visit
    visit.skip_reason, last = skipped.reason, _last_submission(session, visit)
    if skipped.reason == "privacy":
        visit.home, visit.blocks = (last.home, last.blocks) if last else (None, _NO_BLOCKS)
        visit.revision += 1
    else:
        require_open(caller.design)
    _advance(session, caller, visit.stage, skipped.seconds)
    return _receipt(visit, last)


def rescue_draft(session: Session, study: Study, respondent: Respondent, visit_id: str) -> None:
    """Keep the last autosave of someone who pressed Done with no connection.

    It may lack their last strokes, so it is excluded until a researcher has looked at it.
    """
    visit = session.get_one(Visit, visit_id)
    if visit.home is None or _last_submission(session, visit):
        return
    with suppress(InvalidInput):
        blocks = check_drawing(
            load_blockmap(session, study.geography), visit.home, visit.blocks.tolist()
        )
        session.add(_submission(visit, "unsent", visit.home, blocks))
        respondent.exclusion = respondent.exclusion or UNSENT_REASON


def home_at(session: Session, study: Study, block: int) -> Home:
    lon, lat = load_points(session, study.geography)[block]
    return Home(block=block, lon=lon, lat=lat)


def _find_caller(session: Session, study: Study, token: str) -> Caller | None:
    holds_token = Visit.token_digest == digest(token)
    # Every writer locks the respondent before it reads a visit, so none sees a stale one.
    respondent = session.scalar(
        select(Respondent)
        .where(
            Respondent.study_id == study.id,
            Respondent.id == select(Visit.respondent_id).where(holds_token).scalar_subquery(),
        )
        .with_for_update()
    )
    if respondent is None:
        return None
    visit = session.scalars(select(Visit).where(holds_token).options(undefer(Visit.blocks))).one()
    return Caller(study, design_of(study), respondent, visit)


def _enroll(session: Session, study: Study, survey_id: str) -> Respondent:
    """Find or add the respondent. The empty update locks a row that is already there."""
    return session.scalars(
        insert(Respondent)
        .values(study_id=study.id, survey_id=survey_id)
        .on_conflict_do_update(
            index_elements=["study_id", "survey_id"], set_={"survey_id": survey_id}
        )
        .returning(Respondent)
    ).one()


def _advance(session: Session, caller: Caller, stage: Stage, seconds: float | None) -> None:
    visit = caller.visit
    elapsed = (datetime.now(UTC) - visit.opened_at).total_seconds()
    visit.seconds = round(max(visit.seconds, elapsed if seconds is None else seconds), 1)
    visit.stage = max(visit.stage, stage, key=STAGES.index)
    settle(session, [caller.respondent])


def _submission(visit: Visit, key: str, home: int, blocks: Indices) -> Submission:
    return Submission(
        respondent_id=visit.respondent_id,
        visit_id=visit.id,
        key=key,
        arm=visit.arm,
        preview=visit.preview,
        home=home,
        size=len(blocks),
        blocks=blocks,
    )


def _last_submission(session: Session, visit: Visit) -> Submission | None:
    own = select(Submission).where(Submission.visit_id == visit.id)
    return session.scalar(own.order_by(Submission.id.desc()).limit(1))


def _status(visit: Visit) -> VisitStatus:
    if visit.stage == "finished":
        return "submitted"
    return "skipped" if visit.skip_reason else "started"


def _receipt(visit: Visit, submission: Submission | None) -> Receipt:
    return Receipt(
        drawing_id=visit.id,
        status=_status(visit),
        blocks=submission.size if submission else 0,
        arm=visit.arm,
        revision=visit.revision,
    )


def _describe(session: Session, caller: Caller, token: str) -> OpenVisit:
    visit, arm = caller.visit, caller.design.find_arm(caller.visit.arm)
    last = _last_submission(session, visit) if visit.stage == "finished" else None
    return OpenVisit(
        token=token,
        drawing_id=visit.id,
        preview=visit.preview,
        status=_status(visit),
        arm=AssignedArm(
            name=visit.arm,
            zoom=(arm and arm.zoom) or caller.design.zoom,
            strings=caller.design.wording(arm) if arm else {},
            overlay=bool(arm and arm.overlay),
        ),
        home=None if visit.home is None else home_at(session, caller.study, visit.home),
        blocks=visit.blocks.tolist(),
        revision=visit.revision,
        submitted_blocks=last.size if last else None,
        unsubmitted_changes=(
            last.home != visit.home or not np.array_equal(last.blocks, visit.blocks)
            if last
            else visit.home is not None
        ),
        skip_reason=visit.skip_reason,
    )
