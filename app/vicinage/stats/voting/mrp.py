"""Multilevel regression and poststratification: from a survey and a population to shares."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vicinage.errors import InvalidInput, TooLarge
from vicinage.progress import Progress, silent, within
from vicinage.stats.formula import Formula
from vicinage.stats.voting.design import build_design
from vicinage.stats.voting.fit import Posterior, Sampling, fit_vote_model
from vicinage.stats.voting.grid import Grid
from vicinage.stats.voting.inputs import Inputs
from vicinage.stats.voting.labels import EVERYONE
from vicinage.stats.voting.margins import summed
from vicinage.stats.voting.population import Population
from vicinage.stats.voting.poststratify import averaging, poststratify
from vicinage.stats.voting.shares import Array, Breakdown, Shares
from vicinage.stats.voting.terms import cell_column

MAX_SHARE_DRAWS = 50_000_000
MAX_EFFECT_DRAWS = 300_000_000


@dataclass(frozen=True)
class Estimate:
    shares: Shares
    posterior: Posterior


def estimate_shares(
    inputs: Inputs,
    population: Population,
    formula: Formula,
    sampling: Sampling,
    breakdowns: Sequence[Sequence[str]] = (),
    progress: Progress = silent,
) -> Estimate:
    """Each of `breakdowns` lists variables by which to split every area's groups further."""
    grid, people = population.grid, population.voters
    group = [inputs.group] if inputs.group else []
    groups = grid.levels[inputs.group] if inputs.group else [EVERYONE]
    group_of_cell = grid.classes(grid.cells, group)
    voters = summed(people, group_of_cell, len(groups))
    splits = [_split(grid, names) for names in breakdowns]
    _check_draws(sampling.draws * voters.size * (1 + sum(len(values) for _, values, _ in splits)))

    tallies = tally_survey(inputs, grid)
    trials, successes = (tally.T.ravel() for tally in tallies[:2])
    design = build_design(formula, model_cells(inputs, population), trials)
    effects = sum(part.units * len(part.terms) for part in design.varying)
    if (
        effects * (sampling.draws * sampling.thin + sampling.tune * sampling.chains)
        > MAX_EFFECT_DRAWS
    ):
        raise TooLarge(
            f"So many draws of {effects:,} varying effects would not fit in memory. "
            "Lower `draws` or `thin`, or let fewer terms vary by area."
        )
    posterior = fit_vote_model(design, trials, successes, sampling, within(progress, 0, 0.95))

    classes = [group_of_cell * len(values) + of_cell for _, values, of_cell in splits]
    sizes = [len(groups) * len(values) for _, values, _ in splits]
    weights = [averaging(people, group_of_cell, len(groups))]
    weights += [averaging(people, *split) for split in zip(classes, sizes, strict=True)]
    draws, *finer = poststratify(design, posterior.draws, weights, within(progress, 0.95, 1))
    parts = [
        Breakdown(
            name,
            values,
            summed(people, of_cell, size).reshape(*voters.shape, -1),
            part.reshape(len(part), *voters.shape, -1),
        )
        for (name, values, _), of_cell, size, part in zip(
            splits, classes, sizes, finer, strict=True
        )
    ]
    areas = _area_columns(inputs, grid)
    shares = Shares(
        areas=areas[[inputs.area, *inputs.levels]].astype(str),
        groups=groups,
        voters=voters,
        results=np.array(areas["result"] if inputs.results is not None else [np.nan] * len(areas)),
        tallies=np.stack([summed(tally, group_of_cell, len(groups)) for tally in tallies]),
        draws=draws.reshape(len(draws), *voters.shape),
        chains=sampling.chains,
        breakdowns=parts,
    )
    return Estimate(shares, posterior)


def tally_survey(inputs: Inputs, grid: Grid) -> list[Array]:
    """By area and cell: respondents with an outcome, their yeses, and both weighted."""
    survey = inputs.survey
    if survey.outcome is None:
        raise InvalidInput("The vote model needs an outcome. Name the survey's column for it.")
    answered = survey.outcome * 0 + 1
    columns = answered, survey.outcome, answered * survey.weights, survey.outcome * survey.weights
    tallies = [grid.tally(survey.labels, column) for column in columns]
    if tallies[1].sum() in (0, tallies[0].sum()):
        raise InvalidInput("Every respondent has the same outcome. Check `yes`, `no` and `where`.")
    return tallies


def model_cells(inputs: Inputs, population: Population) -> pd.DataFrame:
    """Every column that a formula can name, with a row for each area within each cell."""
    grid = population.grid
    cell, area = np.indices((len(grid.cells), len(grid.areas))).reshape(2, -1)
    cells = _area_columns(inputs, grid).iloc[area].reset_index(drop=True)
    for name in grid.cells.columns:
        cells[name] = grid.cells[name].array[cell]
    if inputs.group:
        group = grid.classes(grid.cells, [inputs.group])
        sizes = summed(population.adults, group, len(grid.levels[inputs.group]))
        makeup = sizes / sizes.sum(axis=1, keepdims=True)
        cells["reference_share"] = makeup[area, 0]
        cells["minority_share"] = makeup[area, group[cell]] * (group[cell] > 0)
    return cells


def _area_columns(inputs: Inputs, grid: Grid) -> pd.DataFrame:
    areas = pd.DataFrame(index=grid.areas) if inputs.areas is None else inputs.areas.loc[grid.areas]
    if inputs.results is not None:
        areas = areas.assign(result=inputs.results[grid.areas].astype(float))
    areas = areas.rename_axis(inputs.area).reset_index()
    return areas.astype(dict.fromkeys(areas.select_dtypes(exclude="number").columns, "category"))


def _split(grid: Grid, names: Sequence[str]) -> tuple[str, list[str], NDArray[np.intp]]:
    """A breakdown's name, its values, and each cell's value."""
    columns = [str(cell_column(grid.cells, name).name) for name in names]
    classes = grid.classes(grid.cells, columns)
    _, first, of_cell = np.unique(classes, return_index=True, return_inverse=True)
    values = [", ".join(row) for row in grid.cells[columns].iloc[first].to_numpy(str)]
    return ":".join(columns), values, of_cell


def _check_draws(count: int) -> None:
    if count > MAX_SHARE_DRAWS:
        raise TooLarge(
            f"Draws × areas × groups × breakdowns come to {count:,}, and the limit is "
            f"{MAX_SHARE_DRAWS:,}. Ask for fewer draws or fewer breakdowns."
        )
