"""Builds the table of adults and voters by area and cell that estimates are weighted to."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from vicinage.diagnostics import Diagnostic
from vicinage.errors import InvalidInput
from vicinage.stats.formula import Formula
from vicinage.stats.voting.calibrate import calibrate
from vicinage.stats.voting.grid import Grid
from vicinage.stats.voting.inputs import Inputs
from vicinage.stats.voting.labels import label_key, listed
from vicinage.stats.voting.margins import Array, Margin, rake, reconcile, summed
from vicinage.stats.voting.presets import crossed_terms
from vicinage.stats.voting.synthesis import constrained_logit
from vicinage.stats.voting.terms import read_formula, term_matrix

TOLERANCE = 1e-6


@dataclass(frozen=True)
class Population:
    """`adults` and `voters` are areas × cells. With no turnout step, they are the same."""

    grid: Grid
    adults: Array
    voters: Array
    totals: pd.DataFrame
    """What reconciling did to each table, in each area."""
    constraints: pd.DataFrame
    """The largest miss of each constraint, as a share of the area or group."""

    def table(self) -> pd.DataFrame:
        areas, cells = np.indices(self.adults.shape).reshape(2, -1)
        table = self.grid.cells[self.grid.variables].iloc[cells].astype(str)
        table.insert(0, self.grid.area, self.grid.areas[areas])
        return table.assign(adults=self.adults.ravel(), voters=self.voters.ravel())

    def diagnostics(self) -> list[Diagnostic]:
        miss = float(self.constraints["miss"].max())
        unmet = self.constraints.loc[~(self.constraints["miss"] <= TOLERANCE), "constraint"]
        message = "The population meets every table and turnout figure."
        if len(unmet):
            message = (
                f"The population misses {listed(unmet)} by up to {miss:.2%}: they contradict "
                "the other inputs. Drop or correct one of them."
            )
        found = [Diagnostic(name="population", passed=unmet.empty, message=message, value=miss)]
        for name, rows in self.totals.groupby("table", sort=False):
            if rows["moved"].max() > TOLERANCE:
                message = (
                    f"{name} was scaled to agree with the tables before it. Its totals were "
                    f"{1 / rows['factor'].max():.2f} to {1 / rows['factor'].min():.2f} "
                    "times theirs."
                )
                found.append(Diagnostic(name="totals", passed=True, message=message))
        return found


def build_population(
    inputs: Inputs, synthesis: str | None = None, turnout_formula: str | None = None
) -> Population:
    """`inputs` has been harmonized and checked. `synthesis` is like `educ ~ race * age`."""
    grid, survey = Grid(inputs), inputs.survey
    given = [grid.margin(table) for table in inputs.tables]
    margins = reconcile(given)
    adults = rake(_seed(grid, grid.tally(survey.labels, survey.weights).sum(axis=0)), margins)
    if synthesis:
        respondents = grid.tally(survey.labels, pd.Series(1.0, survey.labels.index)).sum(axis=0)
        modeled = _synthesize(inputs, grid, adults, respondents, read_formula(synthesis))
        adults = rake(modeled, margins)
    constraints = [(margin.name, margin.miss(adults).max()) for margin in margins]

    voters = adults
    if inputs.votes is not None:
        rates = inputs.votes[grid.areas].to_numpy(float) / adults.sum(axis=1)
        turnout = _turnout(inputs, grid, adults, rates, turnout_formula)
        if inputs.group and inputs.turnout_rates:
            turnout, miss = _meet_group_rates(inputs, grid, inputs.group, adults, turnout, rates)
            constraints.append(("turnout by group", miss))
        voters = adults * turnout
        miss = np.abs(voters.sum(axis=1) / adults.sum(axis=1) - rates).max()
        constraints.append(("turnout by area", miss))
    report = pd.DataFrame(constraints, columns=["constraint", "miss"])
    return Population(grid, adults, voters, _totals(grid, given, margins), report)


def _seed(grid: Grid, weights: Array) -> Array:
    """The survey's joint distribution, plus one average respondent a cell so that none is empty."""
    joint = (weights + weights.mean() / 1000).reshape(grid.shape)
    joint /= joint.sum()
    independent = np.ones(grid.shape)
    for axis in range(joint.ndim):
        others = tuple(other for other in range(joint.ndim) if other != axis)
        independent *= joint.sum(axis=others, keepdims=True)
    return np.tile(weights + len(weights) * independent.ravel(), (len(grid.areas), 1))


def _synthesize(
    inputs: Inputs, grid: Grid, adults: Array, respondents: Array, formula: Formula
) -> Array:
    keys = [label_key(name) for name in grid.variables]
    if label_key(formula.response) not in keys or len(keys) < 2:
        raise InvalidInput(
            f"The synthesis formula predicts one of {listed(grid.variables)} from the others, "
            "as in `educ ~ race * age`."
        )
    axis = keys.index(label_key(formula.response))
    name, categories = grid.variables[axis], grid.shape[axis]
    if categories == 1:
        return adults
    # Each row lists the cells that differ only in the modeled variable.
    places = np.moveaxis(np.arange(len(grid.cells)).reshape(grid.shape), axis, -1)
    places = places.reshape(-1, categories)
    derived = [merged for merged, merger in inputs.mergers.items() if merger.source == name]
    others = grid.cells.iloc[places[:, 0]].drop(columns=[name, *derived])
    people = adults[:, places].sum(axis=2)
    shares = adults[:, places].sum(axis=1) / people.sum(axis=1, keepdims=True)
    chances = constrained_logit(_terms(formula, others), respondents[places], people, shares)
    modeled = np.empty_like(adults)
    modeled[:, places] = people[:, :, None] * chances
    return modeled


def _terms(formula: Formula, cells: pd.DataFrame) -> Array:
    if formula.varying:
        raise InvalidInput("Only the vote model can have varying terms, such as (1 | state).")
    return term_matrix(formula.terms, True, cells)[1]


def _turnout(inputs: Inputs, grid: Grid, adults: Array, rates: Array, formula: str | None) -> Array:
    labels, voted = inputs.survey.labels, inputs.survey.turnout
    if voted is None:
        return np.tile(rates[:, None], len(grid.cells))
    answers = np.column_stack([grid.tally(labels, side).sum(axis=0) for side in (1 - voted, voted)])
    if not answers.sum(axis=0).all():
        raise InvalidInput(
            "The turnout model needs both voters and non-voters in the survey. "
            "If it has only voters, leave `turnout` out."
        )
    terms = _terms(read_formula(formula or crossed_terms(inputs), str(voted.name)), grid.cells)
    return constrained_logit(terms, answers, adults, np.column_stack([1 - rates, rates]))[:, :, 1]


def _meet_group_rates(
    inputs: Inputs, grid: Grid, group: str, adults: Array, turnout: Array, rates: Array
) -> tuple[Array, float]:
    """Votes are counted and rates are estimated, so the rates are scaled to give the votes."""
    group_of_cell, labels = grid.classes(grid.cells, [group]), grid.levels[group]
    sizes = summed(adults, group_of_cell, len(labels)).sum(axis=0)
    wanted = np.array([inputs.turnout_rates.get(label, np.nan) for label in labels])
    # A group with no rate keeps the model's, or it would take up the others' whole error.
    modeled = summed(adults * turnout, group_of_cell, len(labels)).sum(axis=0)
    given = ~np.isnan(wanted)
    wanted[given] *= modeled[given].sum() / (wanted[given] @ sizes[given])
    turnout = calibrate(turnout[None], adults, rates, wanted, group_of_cell).shares[0]
    voters = summed(adults * turnout, group_of_cell, len(labels)).sum(axis=0)
    return turnout, float(np.nanmax(np.abs(voters - wanted * sizes) / np.maximum(sizes, 1e-300)))


def _totals(grid: Grid, given: Sequence[Margin], agreed: Sequence[Margin]) -> pd.DataFrame:
    parts = []
    for before, after in zip(given, agreed, strict=True):
        was, now = before.counts.sum(axis=1), after.counts.sum(axis=1)
        moved = np.abs(after.counts - before.counts).sum(axis=1) / now
        columns = {"given": was, "used": now, "factor": now / was, "moved": moved}
        parts.append(pd.DataFrame({"table": before.name, "area": grid.areas, **columns}))
    return pd.concat(parts, ignore_index=True)
