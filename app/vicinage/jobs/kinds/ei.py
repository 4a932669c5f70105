"""The `ei` job: ecological inference from precinct counts, compared with other figures."""

from typing import Annotated, Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator

from vicinage.diagnostics import Diagnostic
from vicinage.errors import InvalidInput, TooLarge
from vicinage.files.tables import numbers, read_table, require_column, require_filled
from vicinage.files.tables.columns import refuse_cells
from vicinage.jobs.context import JobContext
from vicinage.jobs.kind import JobKind, Output, Parameters, Result
from vicinage.jobs.lifecycle import get_job
from vicinage.jobs.outputs import load_table
from vicinage.jobs.references import FileId, Where, column_of, result_of, seed_field
from vicinage.jobs.voting.parameters import Interval, Label
from vicinage.jobs.voting.reading import selected
from vicinage.stats.voting import compare
from vicinage.stats.voting.labels import is_total, label_key, listed, respell, spellings
from vicinage.stats.voting.precincts import Array, whole_counts

MAX_PRECINCTS = 250_000

Column = Annotated[str, column_of("precincts")]


class Counted(Parameters):
    name: Label | None = None
    """Its label in the results, or else the column's. Columns of one name are added up."""
    column: Column
    """The column of counts."""

    @property
    def label(self) -> str:
        return self.name or self.column


class TrueCount(Parameters):
    group: Label
    """One of `groups`."""
    choice: Label
    """One of `choices`."""
    column: Column
    """The column with the true number of that group who made that choice."""


class EiParameters(Parameters):
    precincts: FileId
    """One row for each precinct, with its people by group and its votes by choice."""
    groups: list[Counted] = Field(min_length=2, max_length=12)
    """The groups. Together they are everyone who could vote."""
    choices: list[Counted] = Field(min_length=2, max_length=12)
    """The candidates or parties. Shares are of their votes; all others count as not voting."""
    area: Column | None = None
    """A column of districts or counties. Each is fitted on its own precincts."""
    where: Where = Field(default={}, description="Keep only the precincts with these values.")
    mrp: Annotated[str, result_of("mrp", "calibrate")] | None = None
    """A survey estimate to compare with. Its share is that of the choice named as its `yes_label`,
    or else of the first."""
    truth: list[TrueCount] = Field(default=[], max_length=144)
    """Known counts to score the estimates against: every choice, for each group that has them."""
    interval: Interval = 0.8
    """The probability that each interval holds."""
    draws: int = Field(default=2000, ge=40, le=20_000)
    """Posterior draws to keep, over four chains."""
    most_sweeps: int = Field(default=100_000, ge=100, le=5_000_000)
    """The longest that a chain may run. It stops sooner once every share has converged."""
    seed: int = seed_field()

    @model_validator(mode="after")
    def _labels_agree(self) -> Self:
        groups, choices = (
            {label_key(one.label) for one in side} for side in (self.groups, self.choices)
        )
        columns = {label_key(one.column) for one in self.groups + self.choices}
        if len(columns) < len(self.groups) + len(self.choices):
            raise ValueError("Give each group and each choice a column of its own.")
        if min(len(groups), len(choices)) < 2:
            raise ValueError("At least two groups and two choices must have different names.")
        cells = sorted((label_key(one.group), label_key(one.choice)) for one in self.truth)
        known = groups & {group for group, _ in cells}
        if cells != sorted((group, choice) for group in known for choice in choices):
            raise ValueError("For each of `groups` that it names, `truth` lists every choice once.")
        return self


def run(parameters: EiParameters, context: JobContext) -> Result:
    from vicinage.stats.voting.ecological import EcologicalSampling, ecological_inference
    from vicinage.stats.voting.posterior import mixing_diagnostics

    table = selected(read_table(context.upload(parameters.precincts)), parameters.where)
    if len(table) > MAX_PRECINCTS:
        raise TooLarge(f"The file has over {MAX_PRECINCTS:,} precincts. Run a state at a time.")
    (groups, people), (choices, votes) = (
        _counts_by_name(table, side) for side in (parameters.groups, parameters.choices)
    )
    _refuse_totals(table, np.hstack([people, votes]))
    peopled = people.sum(axis=1) >= 0.5
    unplaced = int((votes[~peopled].sum(axis=1) > 0).sum())
    if peopled.sum() < 2:
        raise InvalidInput("Ecological inference needs at least two precincts with people.")
    table, precincts = table[peopled], whole_counts(people[peopled], votes[peopled])
    areas = _areas(table, parameters.area)
    others, notes = {}, []
    if parameters.truth:
        others["truth"] = _truth(table, parameters, areas)
    if parameters.mrp:
        choice = _same_side(get_job(context.session, parameters.mrp).summary["sides"], choices)
        others["mrp"] = _survey_estimates(context, parameters.mrp, areas, groups, choice)
        notes.append(_what_was_compared(others["mrp"], choice, whole=areas is None))

    sampling = EcologicalSampling(parameters.draws, parameters.most_sweeps, parameters.seed)
    estimates = ecological_inference(
        precincts, areas, groups, choices, sampling, parameters.interval, context.progress
    )
    diagnostics = mixing_diagnostics(
        estimates, "Raise `most_sweeps`, or merge the smallest groups by giving them one name."
    )
    estimates["converged"] = all(diagnostic.passed for diagnostic in diagnostics)
    scaled = int(precincts.scaled.sum())
    if scaled or unplaced:
        message = (
            f"In {scaled:,} of {len(table):,} precincts there were more votes than people, so the "
            f"groups were scaled up in proportion. {unplaced:,} with votes and no people were "
            "left out."
        )
        passed = scaled + unplaced <= len(table) / 10
        diagnostics.append(
            Diagnostic(name="precincts", passed=passed, value=scaled, message=message)
        )
    outputs = {"estimates": estimates}
    if others:
        parts = [compare.comparison_table(estimates, other, name) for name, other in others.items()]
        outputs["comparison"] = pd.concat(parts)
        outputs["scores"] = compare.score_table(outputs["comparison"])
    summary = {"precincts": len(table), "scaled_up": scaled, "left_out": unplaced}
    labels = {"groups": groups, "choices": choices, "interval": parameters.interval}
    return Result(outputs, summary | labels, diagnostics + notes)


def _counts(table: pd.DataFrame, name: str) -> pd.Series:
    return numbers(table, require_column(table, name), required=True, minimum=0)


def _counts_by_name(table: pd.DataFrame, side: list[Counted]) -> tuple[list[str], Array]:
    names = spellings(one.label for one in side)
    sums = [
        sum(_counts(table, one.column) for one in side if label_key(one.label) == key)
        for key in names
    ]
    return list(names.values()), np.column_stack(sums)


def _refuse_totals(table: pd.DataFrame, counts: Array) -> None:
    sums = np.isclose(2 * counts, counts.sum(axis=0), rtol=1e-3).all(axis=1) & (len(table) > 2)
    problem = "starts a row that is the sum of all the others. Remove the row of totals."
    refuse_cells(table, table.columns[0], pd.Series(sums, table.index), problem)


def _areas(table: pd.DataFrame, name: str | None) -> pd.Series | None:
    if name is None:
        return None
    column = require_column(table, name)
    require_filled(table, column)
    refuse_cells(table, column, table[column].map(is_total), "is a total. Remove the row.")
    return respell(table[column], spellings(table[column].unique()))


def _truth(table: pd.DataFrame, parameters: EiParameters, areas: pd.Series | None) -> pd.DataFrame:
    names = spellings(one.label for one in parameters.groups + parameters.choices)
    counts = {
        (names[label_key(one.group)], names[label_key(one.choice)]): _counts(table, one.column)
        for one in parameters.truth
    }
    return compare.true_shares(counts, areas)


def _same_side(sides: list[str], choices: list[str]) -> str:
    """The choice whose share the survey estimated: by its name, or else the first."""
    yes, no = map(label_key, sides)
    return min(choices, key=lambda choice: (label_key(choice) != yes, label_key(choice) == no))


def _what_was_compared(survey: pd.DataFrame, choice: str, *, whole: bool) -> Diagnostic:
    where = "all its areas together" if whole else listed(survey["area"].unique())
    message = (
        f"The survey's share is taken as that of {choice}, and is compared in {where}. "
        "Other areas, and groups that it names otherwise, are not compared."
    )
    return Diagnostic(name="comparison", passed=True, message=message)


def _survey_estimates(
    context: JobContext, job: str, areas: pd.Series | None, groups: list[str], choice: str
) -> pd.DataFrame:
    shares = load_table(context.session, job, "shares")
    if areas is None:
        shares = shares[shares["level"] == shares["level"].iloc[-1]]
    else:
        shares["area"] = respell(shares["area"], spellings(areas.unique()))
        # Codes can recur between levels, and the first level is the finest.
        shares = shares[shares["area"].isin(areas.unique())].drop_duplicates(["area", "group"])
    shares = shares.assign(group=respell(shares["group"], spellings(groups)), choice=choice)
    if not shares["group"].isin(groups).any():
        known = get_job(context.session, job).summary["groups"]
        raise InvalidInput(
            f"Job {job} has none of these areas and groups. Its groups are {listed(known)}: "
            "give `groups` the same names, and `area` the same codes."
        )
    renamed = {"mean": "other", "lower": "other_lower", "upper": "other_upper"}
    return shares[["area", "group", "choice", *renamed]].rename(columns=renamed)


KIND = JobKind(
    name="ei",
    title="Ecological inference",
    description="How groups voted, from precinct totals alone, with the bounds they set.",
    parameters=EiParameters,
    example={
        "precincts": "precincts.csv",
        "groups": [{"name": "White", "column": "white"}, {"name": "Black", "column": "black"}],
        "choices": [{"column": "republican"}, {"column": "democrat"}],
        "area": "district",
    },
    outputs=[
        Output("estimates", "Each group's share for each choice, with its interval and bounds."),
        Output("comparison", "Each estimate beside the survey's or the truth."),
        Output("scores", "RMSE, mean error and coverage of that comparison, by group."),
    ],
    run=run,
    is_long=lambda parameters, session: True,
    methods=(
        "Shares were estimated from precinct totals with a multinomial-Dirichlet model (Rosen, "
        "Jiang, King and Tanner 2001, Statistica Neerlandica), fitted separately in each area. "
        "Each precinct's table of groups by choices was sampled given its margins, so that every "
        "draw respects the deterministic bounds."
    ),
)
