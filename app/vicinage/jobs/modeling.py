"""What the jobs that model or describe drawings share: their parameters and first checks."""

from pydantic import Field
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from vicinage.db.accounts import Account
from vicinage.db.studies import Respondent, Study
from vicinage.jobs.kind import Parameters
from vicinage.jobs.references import StudyName, Where
from vicinage.stats.formula import MAX_LENGTH
from vicinage.stats.neighborhoods.presets import PRESETS, read_model

MANY_RESPONDENTS = 10_000


class DrawingsParameters(Parameters):
    study: StudyName
    """The study whose drawings are used."""
    other_studies: list[StudyName] = Field(default=[], max_length=50)
    """More studies, on any geography. A formula can then use `study` and `city`."""
    where: Where = Field(default={})

    @property
    def studies(self) -> list[str]:
        return list(dict.fromkeys([self.study, *self.other_studies]))


class ModelParameters(DrawingsParameters):
    model: str = Field(
        default="baseline", min_length=1, max_length=MAX_LENGTH, examples=list(PRESETS)
    )
    """A preset (distance, baseline, full or local), or a formula such as `same_race * race`."""


def check_model(parameters: ModelParameters, session: Session, account: Account) -> None:
    read_model(parameters.model)


def has_many_respondents(parameters: DrawingsParameters, session: Session) -> bool:
    chosen = select(func.count(Respondent.id)).join(Study).where(Study.name.in_(parameters.studies))
    return session.scalars(chosen).one() > MANY_RESPONDENTS
