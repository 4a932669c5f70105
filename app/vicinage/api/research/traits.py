"""A study's imported answers, and the rules that turn them into traits."""

from typing import Annotated

import pandas as pd
from fastapi import APIRouter, Body
from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from vicinage.api.dependencies import Database
from vicinage.api.research.studies import GivenStudy
from vicinage.db.studies import Study
from vicinage.files.tables import as_text
from vicinage.studies import traits
from vicinage.studies.answers import load_answers, question_names, rules_of

_VALUES_SHOWN = 50
_EXAMPLE = {"party": {"column": "Q3", "values": {"Democratic": "Democrat", "GOP": "Republican"}}}

router = APIRouter(prefix="/api/v1/studies/{name}/traits", tags=["studies"])


class Tally(BaseModel):
    name: str
    answered: int
    distinct: int
    values: dict[str, int] = Field(description=f"The {_VALUES_SHOWN} most common, with counts.")


class Question(Tally):
    label: str | None


class Trait(Tally):
    numeric: bool
    unrecognized: list[str] = Field(description="Values that the model's presets cannot read.")
    unmapped: dict[str, int] = Field(description="Answers that the trait's rules do not cover.")


class StudyTraits(BaseModel):
    rules: traits.TraitRules
    questions: list[Question] = Field(description="The imported columns, as they came.")
    traits: list[Trait] = Field(description="What analyses see.")
    standard: dict[str, list[str]] = Field(
        description="The traits that the model's presets use, with their levels; none for a number."
    )


def _tally(name: str, values: pd.Series) -> Tally:
    counts = values.value_counts()
    common = counts.head(_VALUES_SHOWN)
    return Tally(
        name=name,
        answered=counts.sum(),
        distinct=len(counts),
        values=dict(zip(as_text(common.index.to_series()), common.tolist(), strict=True)),
    )


def _describe(session: Session, study: Study) -> StudyTraits:
    answers, rules = load_answers(session, study), rules_of(study)
    derived = traits.derive_traits(answers, rules)
    unmapped = traits.unmapped_answers(answers, derived, rules)
    return StudyTraits(
        rules=rules,
        questions=[
            Question(**dict(_tally(one["name"], answers[str(one["name"])])), label=one["label"])
            for one in study.questions
        ],
        traits=[
            Trait(
                **dict(_tally(name, derived[name])),
                numeric=pd.api.types.is_numeric_dtype(derived[name]),
                unrecognized=traits.unrecognized(name, derived[name])[:_VALUES_SHOWN],
                unmapped=unmapped.get(name, {}),
            )
            for name in derived.columns
        ],
        standard={name: list(traits.LEVELS.get(name, ())) for name in traits.STANDARD},
    )


@router.get("")
def get_traits(study: GivenStudy, session: Database) -> StudyTraits:
    """The imported columns, the rules, and the traits that result."""
    return _describe(session, study)


@router.put("")
def set_traits(
    study: GivenStudy,
    rules: Annotated[traits.TraitRules, Body(examples=[_EXAMPLE])],
    session: Database,
) -> StudyTraits:
    """Replace the rules. They apply at once, and to every later upload."""
    traits.check_rules(rules, question_names(study))
    study.trait_rules = traits.RULES.dump_python(rules, mode="json")
    return _describe(session, study)
