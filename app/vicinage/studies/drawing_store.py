"""Stores many checked drawings at once."""

from collections.abc import Mapping
from typing import Literal

import pandas as pd
from sqlalchemy import select, text
from sqlalchemy.orm import Session

from vicinage.db.bulk import copy_rows
from vicinage.db.studies import Respondent, Study, Submission, pack_blocks
from vicinage.files.tables import as_text
from vicinage.geo.drawings import Drawings
from vicinage.studies.answers import encode_answers, note_questions
from vicinage.studies.drawings import packed_blocks
from vicinage.studies.geographies import hold_blocks

Outcome = Literal["new", "replaced", "unchanged"]

_NEW_SUBMISSION_IDS = text(
    "SELECT nextval(pg_get_serial_sequence('submissions', 'id')) FROM generate_series(1, :count)"
)
_UPSERT_RESPONDENTS = text("""
    INSERT INTO respondents AS old
        (study_id, survey_id, answers, arm, preview, exclusion, submission_id, picked_by)
    SELECT :study, id, jsonb_strip_nulls(answers), arm, preview, exclusion, submission,
        CASE WHEN submission IS NOT NULL THEN 'import' END
    FROM jsonb_to_recordset(CAST(:rows AS jsonb))
        AS (id text, answers jsonb, arm text, preview boolean, exclusion text, submission integer)
    ON CONFLICT (study_id, survey_id) DO UPDATE SET
        answers = (old.answers - CAST(:columns AS text[])) || excluded.answers,
        arm = excluded.arm,
        preview = excluded.preview OR old.survey_preview,
        exclusion = COALESCE(old.exclusion, excluded.exclusion),
        submission_id = COALESCE(excluded.submission_id, old.submission_id),
        picked_by = COALESCE(excluded.picked_by, old.picked_by),
        contested = old.contested AND excluded.submission_id IS NULL,
        skip_reason = NULL
    RETURNING survey_id, id
""")
_ROWS_AT_ONCE = 5000


def store_drawings(
    session: Session, study: Study, drawings: Drawings, labels: Mapping[str, str] | None = None
) -> list[Outcome]:
    """Each becomes its respondent's drawing, and what they had before is kept as history.

    Ids must be distinct. Columns besides `id`, `arm`, `drawing_preview` and `drawing_excluded`
    become answers.
    """
    hold_blocks(session, study.geography)
    own = drawings.respondents.reindex(columns=["id", "arm", "drawing_preview", "drawing_excluded"])
    answers = drawings.respondents.drop(columns=own.columns, errors="ignore")
    ids = as_text(own["id"])
    current = _current_picks(session, study).reindex(ids).reset_index(drop=True)
    rows = pd.DataFrame(
        {
            "id": ids,
            "arm": as_text(own["arm"]).fillna(as_text(current["arm"])),
            "preview": own["drawing_preview"].eq(True),
            "exclusion": as_text(own["drawing_excluded"]),
            "home": drawings.homes,
            "size": drawings.sizes,
            "blocks": [pack_blocks(drawings[row]) for row in range(len(drawings))],
        }
    )
    stored = packed_blocks(session, current["submission"].dropna().astype(int).tolist())
    unchanged = (
        (current["submission"].map(stored.get) == rows["blocks"])
        & (current["home"] == rows["home"])
        & (current["preview"] == rows["preview"])
        & (as_text(current["arm"]).fillna("") == rows["arm"].fillna(""))
    )
    fresh = rows[~unchanged]
    numbers = session.scalars(_NEW_SUBMISSION_IDS, {"count": len(fresh)}).all()
    rows["submission"] = pd.Series(numbers, index=fresh.index, dtype="Int64")

    respondents = _upsert(session, study, rows, answers)
    copy_rows(
        session,
        Submission,
        {
            "id": numbers,
            "respondent_id": [respondents[respondent] for respondent in fresh["id"].tolist()],
            "arm": [arm or None for arm in fresh["arm"].fillna("").tolist()],
            **{column: fresh[column].tolist() for column in ("preview", "home", "size", "blocks")},
        },
    )
    session.execute(text("ANALYZE (SKIP_LOCKED) respondents"))
    note_questions(session, study, {name: (labels or {}).get(name) for name in answers.columns})
    return [
        "unchanged" if same else "replaced" if had_one else "new"
        for same, had_one in zip(unchanged, current["submission"].notna(), strict=True)
    ]


def _current_picks(session: Session, study: Study) -> pd.DataFrame:
    picks = session.connection().execute(
        select(
            Respondent.survey_id,
            Respondent.arm,
            Respondent.preview,
            Submission.id.label("submission"),
            Submission.home,
        )
        .outerjoin(Submission, Submission.id == Respondent.submission_id)
        .where(Respondent.study_id == study.id)
    )
    return pd.DataFrame(picks.all(), columns=list(picks.keys())).set_index("survey_id")


def _upsert(
    session: Session, study: Study, rows: pd.DataFrame, answers: pd.DataFrame
) -> dict[str, int]:
    fields = rows[["id", "arm", "preview", "exclusion", "submission"]]
    lines = fields.to_json(orient="records", lines=True).split("\n")
    records = [
        f'{line[:-1]},"answers":{encoded}}}'
        for line, encoded in zip(lines, encode_answers(answers), strict=False)
    ]
    respondents: dict[str, int] = {}
    for start in range(0, len(records), _ROWS_AT_ONCE):
        batch = f"[{','.join(records[start : start + _ROWS_AT_ONCE])}]"
        values = {"study": study.id, "rows": batch, "columns": list(answers.columns)}
        respondents.update(session.execute(_UPSERT_RESPONDENTS, values).all())
    return respondents
