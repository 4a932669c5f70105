"""Storing and loading the columns that were imported with respondents."""

from collections.abc import Mapping, Sequence

import pandas as pd
from pydantic_core import from_json
from sqlalchemy import Text, cast, select
from sqlalchemy.orm import Session

from vicinage.db.studies import Respondent, Study
from vicinage.diagnostics import Diagnostic
from vicinage.errors import TooLarge
from vicinage.files.tables import as_text, infer_numbers
from vicinage.studies.traits import RULES, TraitRules, derive_traits, unmapped_answers, unrecognized

MAX_QUESTIONS = 5000

ANSWERS_JSON = cast(Respondent.answers, Text)
"""Select this for `answer_table`: one parse of all rows is much faster than one for each."""


def rules_of(study: Study) -> TraitRules:
    return RULES.validate_python(study.trait_rules)


def question_names(study: Study) -> list[str]:
    return [question["name"] for question in study.questions]


def encode_answers(table: pd.DataFrame) -> list[str]:
    """A JSON object of text for each row. A gap is null, which clears an earlier answer."""
    if table.columns.empty or table.index.empty:
        return ["{}"] * len(table)
    text = pd.DataFrame({name: as_text(cells) for name, cells in table.items()})
    text.attrs = table.attrs
    # What a comma or a point means can be told only beside the rest of its file.
    for name, values in infer_numbers(text).select_dtypes("number").items():
        text[name] = text[name].mask(text[name].str.contains("[0-9][.,]"), as_text(values))
    return text.to_json(orient="records", lines=True).splitlines()


def note_questions(session: Session, study: Study, labels: Mapping[str, str | None]) -> None:
    """Call it last: arriving respondents wait for the study's lock to be dealt an arm."""
    session.refresh(study, ["questions"], with_for_update={"key_share": True, "of": Study})
    known = {question["name"]: question["label"] for question in study.questions}
    known |= {name: label or known.get(name) for name, label in labels.items()}
    if len(known) > MAX_QUESTIONS:
        raise TooLarge(f"A study may have {MAX_QUESTIONS:,} columns. Remove those you do not need.")
    study.questions = [{"name": name, "label": label} for name, label in known.items()]


def answer_table(study: Study, encoded: Sequence[str]) -> pd.DataFrame:
    records = from_json(f"[{','.join(encoded)}]")
    return pd.DataFrame(
        {
            name: pd.array([record.get(name) for record in records], dtype="str")
            for name in question_names(study)
        },
        index=pd.RangeIndex(len(records)),
    )


def load_answers(session: Session, study: Study) -> pd.DataFrame:
    real = select(ANSWERS_JSON).where(Respondent.study_id == study.id, ~Respondent.preview)
    return answer_table(study, session.scalars(real.where(Respondent.answers != {})).all())


def check_traits(session: Session, study: Study) -> Diagnostic:
    """A trait that lost answers, or that a model cannot read, must not go unnoticed."""
    answers, rules = load_answers(session, study), rules_of(study)
    traits = derive_traits(answers, rules)
    unreadable = [name for name in traits.columns if unrecognized(name, traits[name])]
    faulty = sorted({*unmapped_answers(answers, traits, rules), *unreadable})
    message = (
        f"Everything was stored, but some answers are no value of {', '.join(faulty)}."
        f" `vicinage study traits {study.name}` shows them, and takes rules that map them."
        if faulty
        else "Every answer to a standard or mapped trait was understood."
    )
    return Diagnostic(name="traits", passed=not faulty, message=message)


def trait_table(study: Study, respondents: pd.DataFrame) -> pd.DataFrame:
    """`id`, `arm` and the traits, from columns `id`, `arm` and `answers`."""
    traits = derive_traits(answer_table(study, respondents["answers"].tolist()), rules_of(study))
    own = respondents[["id", "arm"]].reset_index(drop=True).astype("str")
    if "arm" in traits:
        own["arm"] = own["arm"].fillna(traits.pop("arm"))
    return own.join(traits.rename(columns={"id": "id_answer"}))
