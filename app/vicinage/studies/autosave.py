"""The commonest request, in one statement: one more stroke on a drawing that is under way.

It does what `visits.save_draft` would, for a third of the work, and leaves every other case to it.
"""

from sqlalchemy import text
from sqlalchemy.orm import Session

from vicinage.db.studies import pack_blocks
from vicinage.studies.respondent_schemas import Draft, Saved
from vicinage.studies.tokens import digest

# A real draft with a home has already frozen the geography's blocks. It changes nothing in the
# summary of a respondent with no other visit, except the time.
_CONTINUE = text("""
    WITH respondent AS (
        SELECT respondents.id FROM visits
        JOIN respondents ON respondents.id = respondent_id
        JOIN studies ON studies.id = study_id
        JOIN geographies ON geographies.id = geography_id
        WHERE token_digest = :token AND studies.name = :study AND design ->> 'state' = 'open'
            AND :highest < block_count
            AND (SELECT count(*) FROM visits WHERE respondent_id = respondents.id) = 1
        FOR UPDATE OF respondents
    ), visit AS (
        UPDATE visits SET home = :home, blocks = :blocks, revision = :revision,
            seconds = greatest(seconds, :seconds)
        WHERE token_digest = :token AND respondent_id = (SELECT id FROM respondent)
            AND stage = 'drew' AND home IS NOT NULL AND NOT preview AND revision < :revision
        RETURNING respondent_id, seconds
    )
    UPDATE respondents SET seconds = visit.seconds FROM visit WHERE id = respondent_id RETURNING id
""")


def continue_draft(session: Session, study: str, token: str, draft: Draft) -> Saved | None:
    """None if this is no such case, and then nothing has changed."""
    if draft.home is None or draft.seconds is None:
        return None
    blocks = sorted({draft.home, *draft.blocks})
    values = {
        "token": digest(token),
        "study": study,
        "highest": blocks[-1],
        "home": draft.home,
        "blocks": pack_blocks(blocks),
        "revision": draft.revision,
        "seconds": round(draft.seconds, 1),
    }
    if session.connection().execute(_CONTINUE, values).first() is None:
        return None
    return Saved(saved=True, revision=draft.revision)
