"""Loads the drawings that count: one for each respondent, with their traits."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sqlalchemy import ARRAY, Integer, LargeBinary, any_, case, literal, select, type_coerce
from sqlalchemy.orm import Session

from vicinage.db.studies import Respondent, Study, Submission, unpack_blocks
from vicinage.geo.drawings import Drawings
from vicinage.studies.answers import ANSWERS_JSON, trait_table
from vicinage.studies.studies import get_study
from vicinage.studies.traits import Conditions, matching

__all__ = ["STATUS", "Selection", "get_study", "load_drawings", "select_drawings"]

STATUS = case(
    (Respondent.preview, "preview"),
    (Respondent.exclusion.is_not(None), "excluded"),
    (Respondent.submission_id.is_not(None), "submitted"),
    (Respondent.skip_reason.is_not(None), "skipped"),
    else_="unfinished",
)
"""Only `submitted` respondents are analyzed."""


@dataclass(frozen=True)
class Selection:
    drawings: Drawings
    records: pd.DataFrame
    """For each drawing, how it was collected."""
    left_out: dict[str, int]


def load_drawings(
    session: Session, study: Study, where: Conditions | None = None
) -> tuple[Drawings, dict[str, int]]:
    """The drawings in order of arrival, and how many were left out for each reason."""
    selection = select_drawings(session, study, where)
    return selection.drawings, selection.left_out


def select_drawings(
    session: Session,
    study: Study,
    where: Conditions | None = None,
    *,
    previews: bool = False,
    excluded: bool = False,
) -> Selection:
    rows = session.connection().execute(
        select(
            Respondent.survey_id.label("id"),
            Respondent.arm,
            ANSWERS_JSON.label("answers"),
            Respondent.preview,
            Respondent.exclusion,
            Respondent.picked_by,
            Respondent.contested,
            Respondent.device,
            Respondent.seconds,
            Submission.id.label("submission"),
            Submission.visit_id,
            Submission.home,
            Submission.created_at,
        )
        .join(Submission, Submission.id == Respondent.submission_id)
        .where(Respondent.study_id == study.id)
        .order_by(Respondent.id)
    )
    records = pd.DataFrame(rows.all(), columns=list(rows.keys()))
    left_out: dict[str, int] = {}

    def leave_out(reason: str, unwanted: pd.Series) -> pd.DataFrame:
        if count := int(unwanted.sum()):
            left_out[reason] = count
        return records[~unwanted].reset_index(drop=True)

    if not previews:
        records = leave_out("preview", records["preview"].astype(bool))
    if not excluded:
        records = leave_out("excluded", records["exclusion"].notna())
    traits = trait_table(study, records)
    wanted = matching(traits, where or {})
    records = leave_out("not_selected", ~wanted)

    packed = packed_blocks(session, records["submission"].tolist())
    # A respondent deleted between the two queries has no blocks.
    present = records["submission"].isin(packed)
    records = records[present].reset_index(drop=True)
    parts = [packed[submission] for submission in records["submission"].tolist()]
    drawings = Drawings(
        traits[wanted][present.to_numpy()].reset_index(drop=True),
        records["home"].to_numpy(dtype=np.int32, copy=True),
        np.cumsum([0, *map(len, parts)], dtype=np.int64) // 4,
        unpack_blocks(b"".join(parts)).copy(),
    )
    return Selection(drawings, records.drop(columns="answers"), left_out)


def packed_blocks(session: Session, submissions: list[int]) -> dict[int, bytes]:
    query = select(Submission.id, type_coerce(Submission.blocks, LargeBinary)).where(
        Submission.id == any_(literal(submissions, ARRAY(Integer)))
    )
    return dict(session.connection().execute(query).all())
