"""Compares the labels and area codes of the survey, the population tables and the targets."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import asdict, dataclass, fields
from difflib import get_close_matches
from math import prod
from typing import Literal

import pandas as pd

from vicinage.errors import InvalidInput
from vicinage.stats.formula import Formula, columns_in
from vicinage.stats.voting.inputs import CountTable, Inputs, Survey
from vicinage.stats.voting.labels import is_total, label_key, listed

Severity = Literal["error", "warning", "note"]


@dataclass(frozen=True)
class Finding:
    """An error stops a job, a warning fails a diagnostic, and a note is only reported."""

    severity: Severity
    source: str
    column: str
    labels: list[str]
    problem: str
    remedy: str

    def __str__(self) -> str:
        which = f": {listed(self.labels)}" if self.labels else ""
        return f"{self.source}, column '{self.column}': {self.problem}{which}. {self.remedy}"


def findings_table(findings: Iterable[Finding]) -> pd.DataFrame:
    """One row for each label that a finding names."""
    columns = [field.name for field in fields(Finding)]
    table = pd.DataFrame([asdict(finding) for finding in findings], columns=columns)
    return table.explode("labels").rename(columns={"labels": "label"}).astype("string")


def refuse_errors(findings: Iterable[Finding]) -> None:
    if errors := [finding for finding in findings if finding.severity == "error"]:
        raise InvalidInput(
            "\n".join(["The files do not line up.", *map(str, errors)]),
            mismatches=[asdict(error) | {"labels": error.labels[:100]} for error in errors],
        )


def find_mismatches(inputs: Inputs) -> list[Finding]:
    """`inputs` has been harmonized."""
    findings = [finding for table in inputs.tables for finding in _table(inputs, table)]
    findings += [*_survey(inputs), *_areas(inputs)]
    if inputs.group:
        groups = inputs.labels_of(inputs.group)
        for source, labels in [
            ("The group targets", list(inputs.group_targets)),
            ("The turnout rates", list(inputs.turnout_rates)),
        ]:
            findings += unknown_labels(source, inputs.group, labels, groups, "Correct the label.")
    for name, level in inputs.baselines.items():
        source = "The reference group" if name == inputs.group else "The baselines"
        findings += unknown_labels(source, name, [level], inputs.labels_of(name), "Correct it.")
    return sorted(findings, key=lambda found: ["error", "warning", "note"].index(found.severity))


def check_predictors(formula: Formula, inputs: Inputs) -> None:
    """The areas' columns that the formula reads. `inputs` has no mismatch."""
    terms = [*formula.terms, *(term for part in formula.varying for term in part.terms)]
    read = {label_key(name) for term in terms for part in term for name in columns_in(part)}
    gaps = inputs.used_results.isna()
    if "result" in read and inputs.results is not None and gaps.any():
        raise InvalidInput(
            f"The model uses `result`, which has no value for {listed(gaps.index[gaps])}. "
            "Fill it in, or list them under `leave_out`."
        )
    for name, column in () if inputs.areas is None else inputs.areas.items():
        text = column[pd.to_numeric(column, errors="coerce").isna()].dropna()
        if (
            label_key(name) in read
            and name not in inputs.levels
            and 0 < len(text) < column.count() / 2
        ):
            raise InvalidInput(
                f"The areas' column '{name}' is numbers, but for {listed(text.unique())}. "
                "Correct that, or it would be fitted as categories."
            )


def unknown_labels(
    source: str, column: str, labels: Iterable[str], known: Collection[str], remedy: str
) -> Iterator[Finding]:
    if unknown := sorted(set(labels) - set(known)):
        close = get_close_matches(unknown[0], known, n=1, cutoff=0.85)
        hint = f"The nearest is '{close[0]}'" if close else f"It has {listed(known, 6)}"
        yield Finding(
            "error", source, column, unknown, "not in the population", f"{hint}. {remedy}"
        )


def _each(
    severity: Severity, source: str, column: str, labels: Iterable[str], problem: str, remedy: str
) -> Iterator[Finding]:
    if labels := sorted(labels):
        yield Finding(severity, source, column, labels, problem, remedy)


def _remedy(inputs: Inputs, column: str) -> str:
    if column == inputs.area:
        return "Correct the codes, or list them under `leave_out`."
    return "Map the labels to one another under `recode`."


def _table(inputs: Inputs, table: CountTable) -> Iterator[Finding]:
    name = table.name
    for column in table.labels.columns:
        labels, known = set(table.labels[column].unique()), inputs.labels_of(column)
        remedy = _remedy(inputs, column)
        problem = "a total, which would count people twice"
        totals = set(filter(is_total, labels))
        yield from _each("error", name, column, totals, problem, "Remove those rows.")
        yield from unknown_labels(name, column, labels - totals, known, remedy)
        absent = {label for label in known if not is_total(label)} - labels
        yield from _each("error", name, column, absent, "missing from this table", remedy)
        if column in inputs.variables:
            reach = table.labels.groupby(column)[inputs.area].nunique()
            strays = set(reach.index[reach < reach.max()]) - set(
                inputs.survey.labels[column].unique()
            )
            problem = "only in some areas, and not in the survey"
            yield from _each("error", name, column, strays - totals, problem, remedy)

    people = table.counts.groupby(table.labels[inputs.area]).sum()
    remedy = _remedy(inputs, inputs.area)
    yield from _each("error", name, inputs.area, people.index[people == 0], "no people", remedy)
    if repeats := int(table.labels.duplicated().sum()):
        problem = f"{repeats:,} rows repeat the labels of another, and were added to it"
        if table.unused:
            remedy = f"The table was summed over {listed(table.unused)}."
            yield Finding("note", name, inputs.area, [], problem, remedy)
        else:
            yield Finding("warning", name, inputs.area, [], problem, "Remove any copies.")
    if gaps := prod(table.labels.nunique().tolist()) - (len(table.labels) - repeats):
        problem = f"{gaps:,} combinations of labels have no row"
        yield Finding("note", name, inputs.area, [], problem, "They count as no people.")


def _survey(inputs: Inputs) -> Iterator[Finding]:
    source, survey = "The survey", inputs.survey
    answered = survey.labels.dropna()
    if survey.outcome is not None:
        answered = answered[survey.outcome[answered.index].notna()]
    if answered.empty:
        problem = "no respondent has an area, every variable and an outcome"
        yield Finding("error", source, inputs.area, [], problem, "Check `where`, `yes` and `no`.")
        return
    if weightless := int((survey.weights[answered.index] == 0).sum()):
        problem = f"{weightless:,} respondents have no weight"
        remedy = "They count in the models, but not in raking or the weighted means."
        yield Finding("note", source, str(survey.weights.name), [], problem, remedy)
    yield from _answers(survey)
    for column in survey.labels.columns:
        labels, known = survey.labels[column], inputs.labels_of(column)
        remedy = _remedy(inputs, column)
        yield from unknown_labels(source, column, labels.dropna().unique(), known, remedy)
        yield from _gaps(labels)
        unseen = set(known) - set(answered[column].unique())
        if column == inputs.area:
            remedy = "Their estimates rest on the model alone."
            yield from _each("note", source, column, unseen, "no respondents", remedy)
        else:
            remedy = "Their estimates rest on the prior. Merge them with others under `recode`."
            yield from _each("warning", source, column, unseen, "no respondents", remedy)


def _gaps(answers: pd.Series) -> Iterator[Finding]:
    if gaps := int(answers.isna().sum()):
        problem = f"{gaps:,} of {len(answers):,} respondents have no value"
        severity: Severity = "warning" if gaps > len(answers) / 4 else "note"
        yield Finding(severity, "The survey", str(answers.name), [], problem, "They were left out.")


def _answers(survey: Survey) -> Iterator[Finding]:
    if survey.turnout is not None:
        yield from _gaps(survey.turnout)
    if survey.outcome is None:
        return
    source, column = "The survey", str(survey.outcome.name)
    asked = survey.outcome if survey.turnout is None else survey.outcome[survey.turnout == 1]
    if gaps := int(asked.isna().sum()):
        problem = f"{gaps:,} of {len(asked):,} respondents are on neither side"
        yield Finding("note", source, column, [], problem, "They were left out of the vote model.")
    if len(survey.counted_as_no) > 1:
        remedy = "To leave some out, list the rest under `no`."
        yield from _each("note", source, column, survey.counted_as_no, "the other side", remedy)


def _areas(inputs: Inputs) -> Iterator[Finding]:
    if inputs.areas is None:
        return
    source, area, codes = "The table of areas", inputs.area, inputs.labels_of(inputs.area)
    index, remedy = inputs.areas.index, _remedy(inputs, area)
    repeated = index[index.duplicated()].unique()
    yield from _each("error", source, area, repeated, "more than one row", "Keep one for each.")
    yield from _each("error", source, area, set(codes) - set(index), "no row", remedy)
    extra = set(index) - set(codes)
    yield from _each("note", source, area, extra, "not in the population", "They were left out.")

    used = index.isin(codes)
    for level in inputs.levels:
        gaps = index[used & inputs.areas[level].isna()]
        yield from _each("error", source, level, gaps, "no value", "Fill it in.")
    if inputs.results is not None:
        gaps = index[used & inputs.results.isna()]
        yield from _each("warning", source, area, gaps, "no result", "They are not calibrated.")
        whole = index[used & inputs.results.isin([0, 1])]
        remedy_for_whole = "If they were uncontested, list them under `leave_out`."
        yield from _each("warning", source, area, whole, "a unanimous result", remedy_for_whole)
        if inputs.group and inputs.survey.turnout is None and not inputs.turnout_rates:
            problem = "every group is taken to turn out at the same rate"
            yield Finding("note", source, area, [], problem, "Give `turnout` or `turnout_rates`.")
    if inputs.votes is not None:
        gaps = index[used & ~(inputs.votes > 0)]
        yield from _each("error", source, area, gaps, "no votes", remedy)
        first = inputs.tables[0]
        adults = first.counts.groupby(first.labels[area]).sum().reindex(index)
        problem = f"more votes than {first.name} has people"
        remedy = "Check that the table counts people, and not thousands or shares."
        over = index[inputs.votes.to_numpy() > adults.to_numpy()]
        yield from _each("error", source, area, over, problem, remedy)
