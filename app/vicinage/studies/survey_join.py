"""Joins a survey's export to a study's respondents."""

from collections.abc import Collection
from dataclasses import dataclass

import pandas as pd
from pydantic_core import from_json
from sqlalchemy import ARRAY, Integer, any_, literal, select
from sqlalchemy.orm import Session, undefer

from vicinage.db.studies import Respondent, Study, Visit
from vicinage.errors import InvalidInput
from vicinage.files.drawings import ID_COLUMNS
from vicinage.files.identifying import identifying_columns
from vicinage.files.qualtrics import SPAM_REASON, Responses
from vicinage.files.tables import require_column
from vicinage.files.tables.columns import source_of
from vicinage.progress import Progress
from vicinage.studies.answers import encode_answers, note_questions
from vicinage.studies.picks import settle
from vicinage.studies.respondent_schemas import MAX_ID_LENGTH
from vicinage.studies.respondents import were_deleted
from vicinage.studies.visits import rescue_draft

UNMATCHED = {
    "no_id": "The row has no id.",
    "repeated_id": "An earlier row is for the same respondent.",
    "deleted": "This respondent was deleted from the study.",
    "no_visit": "Nobody opened the drawing page, or was imported, with this id.",
    "no_response": "No survey export has had a row for this drawing.",
}
_ROWS_AT_ONCE = 2000


@dataclass(frozen=True)
class Joined:
    matched: int
    with_drawing: int
    """Of `matched`."""
    picks_changed: int
    """How many now have another drawing, or none, because their row names another visit."""
    unmatched: pd.DataFrame
    """`id`, `side` (survey or drawings), `row`, `reason` and `meaning`."""
    dropped_columns: dict[str, str]


def join_survey(
    session: Session,
    study: Study,
    responses: Responses,
    id_column: str | None,
    keep_columns: Collection[str],
    progress: Progress,
) -> Joined:
    table = responses.table
    id_column = require_column(table, *([id_column] if id_column else ID_COLUMNS))
    ours = [name for name in table.columns if name.removeprefix("__js_").startswith("vicinage_")]
    rows = _match(session, study, table[id_column], _embedded(table, "vicinage_id"))
    unsent = _embedded(table, "vicinage_status") == "unsent"
    matched = rows.assign(preview=responses.previews, spam=responses.spam, unsent=unsent)
    matched = matched[rows["reason"].isna()].copy()
    if matched.empty:
        raise InvalidInput(
            f"None of the {len(rows):,} rows of {source_of(table)} matches a respondent of"
            f" {study.name} by {id_column}. Check the study, and name the id column if it is"
            " another. If the file holds the drawings too, import it as drawings."
        )

    # The survey's id is worth keeping where the study knows someone by another.
    redundant = [id_column] if matched["by_id"].all() else []
    others = [name for name in table.columns if name not in {*ours, *redundant}]
    dropped = identifying_columns(responses, others, keep_columns, survey=True)
    answers = table.loc[matched.index, [name for name in others if name not in dropped]]
    matched["answers"] = encode_answers(answers)
    with_drawing = picks_changed = 0
    matched = matched.sort_values("respondent")
    for start in range(0, len(matched), _ROWS_AT_ONCE):
        progress(start / len(matched), "Joining answers to respondents")
        for before, after in _store(session, study, matched.iloc[start : start + _ROWS_AT_ONCE]):
            with_drawing += after is not None
            picks_changed += before != after
    note_questions(session, study, {name: responses.labels.get(name) for name in answers.columns})
    return Joined(
        len(matched), with_drawing, picks_changed, _unmatched(session, study, rows), dropped
    )


def _embedded(table: pd.DataFrame, field: str) -> pd.Series:
    """Both layouts' fields may be declared, and each response fills the one of its own layout."""
    both = table.reindex(columns=[field, f"__js_{field}"]).astype("str")
    return both.iloc[:, 0].fillna(both.iloc[:, 1])


def _match(session: Session, study: Study, ids: pd.Series, visits: pd.Series) -> pd.DataFrame:
    """Each row's respondent, or the reason that it has none."""
    in_study = Respondent.study_id == study.id
    known = select(Respondent.survey_id, Respondent.id).where(in_study)
    visitors = select(Visit.id, Respondent.id).join(Respondent).where(in_study)
    by_id = ids.map(dict(session.execute(known).all())).astype(float)
    by_visit = visits.map(dict(session.execute(visitors).all())).astype(float)
    # The visit finds someone whose page never got the id, but takes nobody from their own row.
    respondent = by_visit.mask(by_visit.isin(by_id)).fillna(by_id)
    reason = pd.Series(index=ids.index, dtype="str").case_when(
        [
            (were_deleted(session, study, ids) | were_deleted(session, study, visits), "deleted"),
            (respondent.isna() & ids.isna(), "no_id"),
            (respondent.isna(), "no_visit"),
            (respondent.duplicated(), "repeated_id"),
        ]
    )
    return pd.DataFrame(
        {
            "id": ids.str[:MAX_ID_LENGTH],
            "respondent": respondent.fillna(-1).astype(int),
            "visit": visits.where(by_visit == respondent, ""),
            "by_id": by_id == respondent,
            "reason": reason,
        }
    )


def _store(
    session: Session, study: Study, rows: pd.DataFrame
) -> list[tuple[int | None, int | None]]:
    """Returns each respondent's picked submission, before and after."""
    given = {row["respondent"]: row for row in rows.to_dict("records")}
    respondents = session.scalars(
        select(Respondent)
        .where(Respondent.id == any_(literal(list(given), ARRAY(Integer))))
        .order_by(Respondent.id)
        .options(undefer(Respondent.answers))
        .with_for_update()
    ).all()
    before = [respondent.submission_id for respondent in respondents]
    with session.no_autoflush:
        for respondent in respondents:
            row = given[respondent.id]
            merged = respondent.answers | from_json(row["answers"])
            respondent.answers = {name: text for name, text in merged.items() if text is not None}
            # Only the first time, so that a researcher's decision to count them stands.
            if row["spam"] and not respondent.in_survey:
                respondent.exclusion = respondent.exclusion or SPAM_REASON
            respondent.in_survey = True
            respondent.survey_preview |= row["preview"]
            respondent.survey_visit = row["visit"] or respondent.survey_visit
            if row["unsent"] and row["visit"] and respondent.submission_id is None:
                rescue_draft(session, study, respondent, row["visit"])
        session.flush()
        settle(session, respondents)
    session.flush()
    return list(zip(before, (one.submission_id for one in respondents), strict=True))


def _unmatched(session: Session, study: Study, rows: pd.DataFrame) -> pd.DataFrame:
    responses = rows[rows["reason"].notna()]
    drawings = session.scalars(
        select(Respondent.survey_id)
        .where(
            Respondent.study_id == study.id,
            Respondent.submission_id.is_not(None),
            ~Respondent.preview,
            ~Respondent.in_survey,
        )
        .order_by(Respondent.id)
    ).all()
    reasons = pd.Series([*responses["reason"], *["no_response"] * len(drawings)], dtype="str")
    return pd.DataFrame(
        {
            # A deleted respondent's id must not come back in a report.
            "id": pd.array(
                [*responses["id"].mask(responses["reason"] == "deleted"), *drawings], dtype="str"
            ),
            "side": ["survey"] * len(responses) + ["drawings"] * len(drawings),
            "row": pd.array([*responses.index, *[None] * len(drawings)], dtype="Int64"),
            "reason": reasons,
            "meaning": reasons.map(UNMATCHED),
        }
    )
