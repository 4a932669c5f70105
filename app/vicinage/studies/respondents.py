"""What a researcher does to respondents: exclude them, choose their drawing, delete them."""

from collections.abc import Collection, Sequence

import pandas as pd
from sqlalchemy import ARRAY, Integer, Text, any_, delete, literal, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from vicinage.db.studies import DeletedId, Respondent, Study, Submission
from vicinage.errors import NotFound
from vicinage.studies.picks import settle
from vicinage.studies.studies import keyed_digest


def lock_respondents(session: Session, study: Study, ids: Collection[str]) -> Sequence[Respondent]:
    """All of them, or an error that names those who are missing."""
    found = session.scalars(
        select(Respondent)
        .where(
            Respondent.study_id == study.id,
            Respondent.survey_id == any_(literal(list(ids), ARRAY(Text))),
        )
        .order_by(Respondent.id)
        .with_for_update()
    ).all()
    if unknown := sorted(set(ids) - {respondent.survey_id for respondent in found}):
        raise NotFound(
            f"The study {study.name} has no respondent {', '.join(unknown[:5])}"
            f" ({len(unknown)} unknown in all). Nothing was changed.",
            unknown=unknown[:100],
        )
    return found


def set_exclusion(session: Session, study: Study, ids: Collection[str], reason: str | None) -> None:
    """With no reason, their drawings count again."""
    for respondent in lock_respondents(session, study, ids):
        respondent.exclusion = reason


def choose_submission(
    session: Session, study: Study, respondent_id: str, submission_id: int | None
) -> None:
    """Overrule the pick rule or, with no submission, return to it."""
    (respondent,) = lock_respondents(session, study, [respondent_id])
    if submission_id is not None:
        submission = session.get(Submission, submission_id)
        if submission is None or submission.respondent_id != respondent.id:
            raise NotFound(f"Respondent {respondent_id} has no submission {submission_id}.")
    respondent.submission_id = submission_id
    respondent.picked_by = None if submission_id is None else "researcher"
    settle(session, [respondent])


def delete_respondents(session: Session, study: Study, ids: Collection[str]) -> None:
    """Their visits, drafts, submissions and answers go too. Stored results are the caller's."""
    rows = [respondent.id for respondent in lock_respondents(session, study, ids)]
    session.execute(delete(Respondent).where(Respondent.id == any_(literal(rows, ARRAY(Integer)))))
    session.execute(
        insert(DeletedId).on_conflict_do_nothing(),
        [{"study_id": study.id, "digest": keyed_digest(study, "deleted", one)} for one in ids],
    )


def were_deleted(session: Session, study: Study, ids: pd.Series) -> pd.Series:
    deleted = set(session.scalars(select(DeletedId.digest).where(DeletedId.study_id == study.id)))
    return ids.map(
        lambda one: bool(deleted) and keyed_digest(study, "deleted", one) in deleted
    ).astype(bool)
