"""The rule that picks one drawing for each respondent, from all that were submitted in their name.

A respondent id is only a claim, so the evidence decides, the strongest first:

1. the researcher's own choice, which an import also is;
2. the visit that the survey's export names, since a stranger cannot write in that response;
3. the latest submission made through a signed link;
4. the visit that submitted first, so that nobody can displace a drawing afterwards.

Within a visit the latest submission counts: only the token's holder can have made it.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import get_args

from sqlalchemy import ARRAY, Integer, any_, literal, select
from sqlalchemy.orm import Session

from vicinage.db.studies import PickedBy, Respondent, Stage, Submission, Visit

STAGES: tuple[Stage, ...] = get_args(Stage)


def settle(session: Session, respondents: Sequence[Respondent]) -> None:
    """Apply the rule to locked respondents, and bring their summaries up to date."""
    ids = any_(literal([respondent.id for respondent in respondents], ARRAY(Integer)))
    visits, submissions = defaultdict(list), defaultdict(list)
    for visit in session.scalars(
        select(Visit).where(Visit.respondent_id == ids).order_by(Visit.opened_at)
    ):
        visits[visit.respondent_id].append(visit)
    for submission in session.scalars(
        select(Submission).where(Submission.respondent_id == ids).order_by(Submission.id)
    ):
        submissions[submission.respondent_id].append(submission)
    for respondent in respondents:
        _sum_up(respondent, visits[respondent.id], submissions[respondent.id])


def _sum_up(respondent: Respondent, visits: list[Visit], submissions: list[Submission]) -> None:
    real = [submission for submission in submissions if not submission.preview]
    # Previews count only for someone who has nothing else.
    if real or any(not visit.preview for visit in visits):
        visits, eligible = [visit for visit in visits if not visit.preview], real
    else:
        eligible = submissions

    chosen = next((one for one in submissions if one.id == respondent.submission_id), None)
    if chosen is None or respondent.picked_by not in ("researcher", "import"):
        chosen, respondent.picked_by = _pick(respondent, visits, eligible)
    respondent.submission_id = chosen.id if chosen else None
    passed_over = any(chosen is None or one.visit_id != chosen.visit_id for one in real)
    respondent.contested = passed_over and respondent.picked_by in ("first_visit", None)

    telling = chosen.visit_id if chosen else respondent.survey_visit

    def weight(visit: Visit) -> tuple[int, ...]:
        # A copy of the page that failed to load was not the respondent's choice to skip.
        chose_to_skip = visit.skip_reason not in (None, "unavailable", "no_webgl")
        return (
            visit.id == telling,
            chose_to_skip,
            STAGES.index(visit.stage),
            bool(visit.skip_reason),
        )

    visit = max(visits, key=weight, default=None)
    if source := chosen or visit:
        respondent.arm = source.arm
        respondent.preview = source.preview or respondent.survey_preview
    if visit:
        respondent.stage, respondent.device = visit.stage, visit.device
        respondent.seconds = visit.seconds
        respondent.skip_reason = None if chosen else visit.skip_reason


def _pick(
    respondent: Respondent, visits: list[Visit], submissions: list[Submission]
) -> tuple[Submission | None, PickedBy | None]:
    if imported := [one for one in submissions if one.visit_id is None]:
        return imported[-1], "import"

    basis: PickedBy
    if any(visit.id == respondent.survey_visit for visit in visits):
        basis, trusted = "survey", {respondent.survey_visit}
    elif signed := {one.id for one in visits if one.signed} & {one.visit_id for one in submissions}:
        basis, trusted = "signed_link", set(signed)
    else:
        basis, trusted = "first_visit", {one.visit_id for one in submissions[:1]}
    counting = [one for one in submissions if one.visit_id in trusted]
    return (counting[-1], basis) if counting else (None, None)
