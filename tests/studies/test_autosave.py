"""The one-statement autosave against the general one, in every state that a visit can be in."""

import pytest
from sqlalchemy import text

from tests.support.respondents import Visitor
from vicinage.studies import visits
from vicinage.studies.autosave import continue_draft
from vicinage.studies.respondent_schemas import Draft
from vicinage.studies.studies import get_study

ROWS = text("""
    SELECT visits::text, respondents::text FROM visits
    JOIN respondents ON respondents.id = respondent_id WHERE visits.id = :visit
""")
DRAFTS = {
    "a stroke": Draft(revision=9, home=0, blocks=[2, 1, 2], seconds=30.04),
    "a new home": Draft(revision=9, home=3, blocks=[], seconds=1),
    "a late retry": Draft(revision=1, home=0, blocks=[0], seconds=99),
    "no home": Draft(revision=9, home=None, blocks=[], seconds=30),
    "an unknown block": Draft(revision=9, home=0, blocks=[10**6], seconds=30),
}


@pytest.mark.parametrize(
    "state", ["drew", "skipped", "opened", "finished", "preview", "twice", "closed", "elsewhere"]
)
def test_it_does_the_same_or_nothing(client, http, database, study, state):
    visitor = Visitor(http, study, "R_1", preview=state == "preview")
    if state != "opened":
        visitor.save(1, [0, 1], seconds=5).raise_for_status()
    match state:
        case "skipped":
            visitor.skip(seconds=6)
        case "finished":
            visitor.submit([0, 1])
        case "twice":
            Visitor(http, study, "R_1").submit([0])
        case "closed":
            client.change_study(study, state="closed")
        case "elsewhere":
            study = "another"

    def rows_then_undo():
        database.flush()
        rows = database.execute(ROWS, {"visit": visitor.drawing_id}).one()
        database.rollback()
        return rows

    before, taken = rows_then_undo(), []
    for name, draft in DRAFTS.items():
        saved = continue_draft(database, study, visitor.token, draft)
        after = rows_then_undo()
        if saved is None:
            assert after == before
            continue
        taken.append(name)
        caller = visits.identify(database, get_study(database, study), visitor.token)
        assert visits.save_draft(database, caller, draft) == saved
        assert rows_then_undo() == after
    assert taken == (["a stroke", "a new home"] if state in ("drew", "skipped") else [])
