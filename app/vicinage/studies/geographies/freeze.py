"""Keeps blocks and graph from changing under drawings.

Whoever stores a drawing shares a lock on the geography's key, and whoever changes the blocks takes
it alone before looking for drawings. Adding a layer leaves the key alone, and holds up neither.
"""

from sqlalchemy import or_, select
from sqlalchemy.orm import Session

from vicinage.db.geographies import Geography
from vicinage.db.studies import Respondent, Study, Submission, Visit
from vicinage.errors import Conflict


def hold_blocks(session: Session, geography: Geography) -> None:
    """Until the transaction ends, keep the blocks and graph as `geography` was loaded with."""
    unchanged = select(Geography.id).where(Geography.blocks_version == geography.blocks_version)
    if session.scalar(unchanged.with_for_update(read=True, key_share=True)) is None:
        raise Conflict(f"The blocks of {geography.name} have just been changed. Try again.")


def lock_layers(session: Session, geography: Geography) -> None:
    """Wait for any other change to the geography, and see its result."""
    session.flush()
    session.refresh(geography, with_for_update={"key_share": True})


def lock_blocks(session: Session, geography: Geography, *, renumbering: bool = False) -> None:
    """Take the right to change the graph, or with `renumbering` to replace the blocks."""
    # Looking first as well means that a refusal never makes a respondent wait.
    check_unfrozen(session, geography, renumbering=renumbering)
    session.flush()
    session.refresh(geography, with_for_update=True)
    check_unfrozen(session, geography, renumbering=renumbering)


def check_unfrozen(session: Session, geography: Geography, *, renumbering: bool = False) -> None:
    if studies := freezing_studies(session, geography, renumbering=renumbering):
        raise Conflict(
            f"The blocks and graph of {geography.name} cannot change: {studies} of its studies"
            f" {'has' if studies == 1 else 'have'} drawings. Import the blocks under a new name."
        )


def freezing_studies(session: Session, geography: Geography, *, renumbering: bool = False) -> int:
    """How many studies have drawings or drafts that the change would undermine.

    A preview is how a researcher finds a missing link, so it only stops blocks being renumbered.
    """
    drafts = select(Visit.id).join(Respondent).where(Respondent.study_id == Study.id)
    drawings = select(Submission.id).join(Respondent).where(Respondent.study_id == Study.id)
    if not renumbering:
        drafts = drafts.where(~Visit.preview, Visit.home.is_not(None))
        drawings = drawings.where(~Submission.preview)
    studies = select(Study.id).where(Study.geography_id == geography.id)
    return len(session.scalars(studies.where(or_(drafts.exists(), drawings.exists()))).all())
