"""Puts each visit in an arm: the link's, or the next of a balanced random order."""

import random

from sqlalchemy import update
from sqlalchemy.orm import Session

from vicinage.db.studies import Respondent, Study
from vicinage.errors import InvalidInput
from vicinage.studies.design import StudyDesign
from vicinage.studies.studies import keyed_digest


def assign_arm(
    session: Session,
    study: Study,
    design: StudyDesign,
    respondent: Respondent,
    linked: str | None,
    *,
    preview: bool,
) -> str | None:
    """The respondent must be locked. They are dealt one arm for good, however often they come."""
    if not design.arms:
        return None
    if arm := design.find_arm(linked):
        return arm.name
    deck = [arm.name for arm in design.arms for _ in range(arm.weight)]
    if linked or not deck:
        raise InvalidInput(
            "The link does not name one of this study's arms. Correct its `arm`.",
            reason="unknown_arm",
        )
    if preview:
        # Previews take no card from the deck, and the two copies of a Qualtrics preview agree.
        return random.Random(keyed_digest(study, "preview", respondent.survey_id)).choice(deck)
    if respondent.dealt_arm is None:
        respondent.dealt_arm = _deal(session, study, deck)
    return respondent.dealt_arm


def _deal(session: Session, study: Study, deck: list[str]) -> str:
    """Permuted blocks: each pass through the deck is shuffled anew. The counter's row lock
    orders simultaneous arrivals, across processes too."""
    count = update(Study).where(Study.id == study.id).values(assignments=Study.assignments + 1)
    # Outside the visit's transaction, or every arrival would queue for the whole of the last.
    with session.get_bind().engine.connect() as connection:
        at_once = connection.execution_options(isolation_level="AUTOCOMMIT")
        dealt = at_once.execute(count.returning(Study.assignments)).scalar_one()
    passes, position = divmod(dealt - 1, len(deck))
    return random.Random(keyed_digest(study, "deck", str(passes))).sample(deck, len(deck))[position]
