"""From imported answers to traits.

Answers are stored as they came, and a study's rules are applied whenever they are read. So a
rule is written once, serves every later upload, and can be corrected without loss.
"""

import re
from collections.abc import Mapping
from typing import Annotated

import pandas as pd
from pydantic import Field, FiniteFloat, TypeAdapter

from vicinage.errors import InvalidInput
from vicinage.files.tables import as_text, infer_numbers
from vicinage.files.tables.cells import PLAIN_NUMBER
from vicinage.files.tables.columns import value_text
from vicinage.stats.neighborhoods.sample import FEWEST_RESPONDENTS
from vicinage.studies.design import Label, Strict, Text

LEVELS = {
    "race": ("White", "Black", "Hispanic", "Other"),
    "party": ("Democrat", "Republican", "Independent"),
    "education": ("College", "No college"),
    "homeowner": ("0", "1"),
    "children": ("0", "1"),
    "retired": ("0", "1"),
}
NUMERIC = ("age", "income", "years_at_address")
STANDARD = (*LEVELS, *NUMERIC)
_YES_NO = {"yes": "1", "true": "1", "no": "0", "false": "0"}

TraitValue = str | float | bool
Conditions = Mapping[str, TraitValue | list[TraitValue]]


class TraitRule(Strict):
    column: Label
    values: dict[Text, Label | FiniteFloat | None] | None = Field(
        None,
        max_length=1000,
        description="The trait's value for each answer, in any letter case; null for none."
        " Leave it out to take the answers as they are.",
    )


TraitName = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_]{0,62}$")]
TraitRules = Annotated[
    dict[TraitName, TraitRule | Annotated[list[TraitRule], Field(min_length=1, max_length=10)]],
    Field(max_length=200, description="Of a trait's several rules, the first with a value wins."),
]
RULES: TypeAdapter[TraitRules] = TypeAdapter(TraitRules)


def each_rule(rules: TraitRules) -> list[tuple[str, TraitRule]]:
    return [
        (trait, rule)
        for trait, given in rules.items()
        for rule in (given if isinstance(given, list) else [given])
    ]


def check_rules(rules: TraitRules, columns: list[str]) -> None:
    """Rules may come before any upload. Once there are columns, they must name real ones."""
    for trait, rule in each_rule(rules):
        if trait == "id":
            raise InvalidInput("A trait cannot be named id. Choose another name.")
        if columns and rule.column not in columns:
            raise InvalidInput(
                f"The rule for {trait} reads the column {rule.column!r}, which was not imported."
                f" The columns are: {', '.join(columns[:60])}."
            )
        values = as_text(pd.Series(list((rule.values or {}).values()), dtype=object))
        if wrong := unrecognized(trait, _spelled(trait, values)):
            raise InvalidInput(f"{wrong[0]!r} is no value of {trait}. Use {expected(trait)}.")


def derive_traits(answers: pd.DataFrame, rules: TraitRules) -> pd.DataFrame:
    """The mapped traits, then every answer; a column of numbers becomes numeric."""
    mapped = pd.DataFrame(index=answers.index)
    for trait, rule in each_rule(rules):
        if rule.column in answers:
            values = _apply(trait, rule, answers[rule.column])
            mapped[trait] = mapped[trait].fillna(values) if trait in mapped else values

    traits = dict(mapped.items())
    for column, values in answers.items():
        name = _standard_name(str(column))
        if name in mapped:
            # Those who were never asked the rule's questions keep what was imported for them.
            asked = [rule.column for trait, rule in each_rule(rules) if trait == name]
            traits[name] = traits[name].mask(answers.filter(asked).isna().all(axis=1), values)
        traits[f"{column}_answer" if name in traits else name] = values
    spelled = {name: _spelled(str(name), values) for name, values in traits.items()}
    return infer_numbers(pd.DataFrame(spelled, index=answers.index), text=["arm"])


def unmapped_answers(
    answers: pd.DataFrame, traits: pd.DataFrame, rules: TraitRules
) -> dict[str, dict[str, int]]:
    """For each trait, the answers that its rules do not cover, where they leave it empty."""
    found: dict[str, dict[str, int]] = {}
    for trait, rule in each_rule(rules):
        if rule.column in answers:
            given = answers[rule.column][traits[trait].isna()].dropna()
            missed = given[~given.str.lower().isin([_key(answer) for answer in rule.values or {}])]
            for answer, count in missed.value_counts().head(50).items():
                found.setdefault(trait, {})[str(answer)] = count
    return found


def unrecognized(trait: str, values: pd.Series) -> list[str]:
    """The values that the models cannot read, if this is one of the traits they know."""
    distinct = as_text(values.dropna().drop_duplicates())
    if trait in LEVELS:
        return distinct[~distinct.isin(LEVELS[trait])].tolist()
    if trait in NUMERIC:
        return distinct[pd.to_numeric(distinct, errors="coerce").isna()].tolist()
    return []


def expected(trait: str) -> str:
    return ", ".join(LEVELS[trait]) if trait in LEVELS else "a number"


def matching(traits: pd.DataFrame, where: Conditions) -> pd.Series:
    """Which rows have one of the wanted values of every trait named."""
    keep = pd.Series(True, index=traits.index)
    for name, wanted in where.items():
        trait = name if name in traits else _standard_name(name)
        if trait not in traits:
            raise InvalidInput(
                f"Respondents have no trait {name!r}. They have: {', '.join(traits.columns[:60])}."
            )
        texts = [_key(value) for value in (wanted if isinstance(wanted, list) else [wanted])]
        if pd.api.types.is_numeric_dtype(traits[trait]):
            numbers = pd.to_numeric(pd.Series(texts).replace(_YES_NO), errors="coerce")
            matches = traits[trait].isin(numbers.dropna())
        else:
            matches = traits[trait].str.lower().isin(texts)
        if len(traits) and not matches.any():
            # The message is stored with the job, so it quotes no rare answer.
            counts = as_text(traits[trait].dropna()).value_counts().head(12)
            common = counts.index[
                (counts >= FEWEST_RESPONDENTS) | counts.index.isin(LEVELS.get(trait, ()))
            ]
            hint = f" Its values include: {', '.join(common)}." if len(common) else ""
            raise InvalidInput(f"No respondent with a drawing has {name} = {wanted!r}.{hint}")
        keep &= matches
    return keep


def _key(answer: TraitValue) -> str:
    return value_text(answer).strip().lower()


def _apply(trait: str, rule: TraitRule, answers: pd.Series) -> pd.Series:
    if rule.values is None:
        # One "rather not say" must not turn everyone's age into text.
        is_number = answers.str.fullmatch(PLAIN_NUMBER, na=False)
        return answers.where(is_number) if trait in NUMERIC else answers
    values = {_key(answer): value for answer, value in rule.values.items()}
    return as_text(answers.str.lower().map(values))


def _standard_name(column: str) -> str:
    name = re.sub(r"[\s.-]+", "_", column.lower())
    return name if name in (*STANDARD, "arm") else column


def _spelled(trait: str, values: pd.Series) -> pd.Series:
    """Levels in their standard spelling. Other values stay, to be reported and never guessed."""
    if trait not in LEVELS:
        return values
    spellings = {level.lower(): level for level in LEVELS[trait]}
    if "1" in spellings:
        spellings |= _YES_NO
    return as_text(values.str.lower().map(spellings)).fillna(values)
