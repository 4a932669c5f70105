"""What a researcher does to respondents: exclude them, choose their drawing, delete them."""

from collections.abc import Collection, Sequence

import pandas as pd
from sqlalchemy import ARRAY, Integer, Text, any_, delete, literal, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from vicinage.db.studies import DeletedId, Respondent, Study, Submission, Visit
from vicinage.errors import NotFound
from vicinage.studies.picks import settle
from vicinage.studies.studies import keyed_digest


def lock_respondents(session: Session, study: Study, ids: Collection[str]) -> Sequence[Respondent]:
    """All of them, or an error that names those who are missing."""
    found = _lock_known(session, study, ids)
    refuse_unknown(study, set(ids) - {respondent.survey_id for respondent in found})
    return found


def _lock_known(session: Session, study: Study, ids: Collection[str]) -> Sequence[Respondent]:
    return session.scalars(
        select(Respondent)
        .where(
            Respondent.study_id == study.id,
            Respondent.survey_id == any_(literal(list(ids), ARRAY(Text))),
        )
        .order_by(Respondent.id)
        .with_for_update()
    ).all()


def refuse_unknown(study: Study, ids: Collection[str]) -> None:
    if unknown := sorted(ids):
        raise NotFound(
            f"The study {study.name} has no respondent {', '.join(unknown[:5])}"
            f" ({len(unknown)} unknown in all). Nothing was changed.",
            unknown=unknown[:100],
        )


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


def delete_respondents(session: Session, study: Study, ids: Collection[str]) -> set[str]:
    """Returns those who were there. Their visits, drawings and answers go too, but no result."""
    found = _lock_known(session, study, ids)
    rows = any_(literal([respondent.id for respondent in found], ARRAY(Integer)))
    # A survey's export can name someone by their visit alone.
    visits = session.scalars(select(Visit.id).where(Visit.respondent_id == rows)).all()
    session.execute(delete(Respondent).where(Respondent.id == rows))
    digests = [keyed_digest(study, "deleted", one) for one in {*ids, *visits}]
    session.execute(
        insert(DeletedId).on_conflict_do_nothing(),
        [{"study_id": study.id, "digest": digest} for digest in digests],
    )
    return {respondent.survey_id for respondent in found}


def were_deleted(session: Session, study: Study, ids: pd.Series) -> pd.Series:
    deleted = set(session.scalars(select(DeletedId.digest).where(DeletedId.study_id == study.id)))
    return ids.map(
        lambda one: bool(deleted) and keyed_digest(study, "deleted", one) in deleted
    ).astype(bool)
