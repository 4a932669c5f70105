"""How a study is going: who got how far, how long it took, and where the drawings are."""

from collections import Counter
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from vicinage.db.studies import Respondent, Study, Submission
from vicinage.studies.drawings import STATUS
from vicinage.studies.geographies import load_points
from vicinage.studies.picks import STAGES

Status = Literal["submitted", "unfinished", "skipped", "excluded", "preview"]


class Counts(BaseModel):
    """Respondents, each under one status."""

    submitted: int = Field(0, description="Those whose drawing is analyzed.")
    unfinished: int = 0
    skipped: int = 0
    excluded: int = 0
    preview: int = 0
    contested: int = Field(
        0, description="Those whose pick is worth a look, whatever their status."
    )


class FunnelRow(BaseModel):
    """Each stage counts the respondents who got at least that far."""

    arm: str | None = None
    device: str | None = None
    opened: int
    located: int
    drew: int
    finished: int
    skipped: int
    seconds: list[float] | None = Field(description="Quartiles of the finishers' time spent.")


class Funnel(BaseModel):
    """Previews, and imported respondents who never opened the page, are left out."""

    total: FunnelRow
    by_arm: list[FunnelRow]
    by_device: list[FunnelRow]
    by_arm_and_device: list[FunnelRow]
    skip_reasons: dict[str, int]


class Homes(BaseModel):
    """The home blocks of the drawings that count, in parallel lists."""

    blocks: list[int] = Field(description="Feature ids in the geography's tiles.")
    lon: list[float]
    lat: list[float]
    drawings: list[int]
    latest: list[int] = Field(description="The newest submission there; later ones are higher.")


def count_respondents(session: Session, study: Study) -> Counts:
    rows = session.execute(
        select(STATUS.label("status"), func.count(), func.count().filter(Respondent.contested))
        .where(Respondent.study_id == study.id)
        .group_by("status")
    ).all()
    contested = sum(count for _, _, count in rows)
    return Counts(**{status: count for status, count, _ in rows}, contested=contested)


def funnel(session: Session, study: Study) -> Funnel:
    visited = (Respondent.study_id == study.id, ~Respondent.preview, Respondent.stage.is_not(None))
    finished = Respondent.stage == "finished"
    rows = session.execute(
        select(
            func.grouping(Respondent.arm, Respondent.device).label("pooled"),
            Respondent.arm,
            Respondent.device,
            *(
                func.count().filter(Respondent.stage.in_(STAGES[position:])).label(stage)
                for position, stage in enumerate(STAGES)
            ),
            func.count(Respondent.skip_reason).label("skipped"),
            func.percentile_cont([0.25, 0.5, 0.75])
            .within_group(Respondent.seconds)
            .filter(finished)
            .label("seconds"),
        )
        .where(*visited)
        .group_by(func.cube(Respondent.arm, Respondent.device))
        .order_by(Respondent.arm, Respondent.device)
    ).all()
    both, by_arm, by_device, (total,) = (
        [FunnelRow(**row._asdict()) for row in rows if row.pooled == pooled] for pooled in range(4)
    )
    reasons = Counter(
        session.scalars(
            select(Respondent.skip_reason).where(*visited, Respondent.skip_reason.is_not(None))
        )
    )
    return Funnel(
        total=total,
        by_arm=by_arm,
        by_device=by_device,
        by_arm_and_device=both,
        skip_reasons={str(reason): count for reason, count in reasons.most_common()},
    )


def homes(session: Session, study: Study) -> Homes:
    rows = session.execute(
        select(Submission.home, func.count(), func.max(Submission.id))
        .join(Respondent, Respondent.submission_id == Submission.id)
        .where(Respondent.study_id == study.id, ~Respondent.preview, Respondent.exclusion.is_(None))
        .group_by(Submission.home)
    )
    blocks, drawings, latest = np.array(list(map(tuple, rows)), dtype=int).reshape(-1, 3).T
    lon, lat = load_points(session, study.geography)[blocks].round(5).T
    return Homes(
        blocks=blocks.tolist(),
        lon=lon.tolist(),
        lat=lat.tolist(),
        drawings=drawings.tolist(),
        latest=latest.tolist(),
    )
