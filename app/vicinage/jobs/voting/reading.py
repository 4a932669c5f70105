"""Reads the files that a voting job names into the inputs of the statistics."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import pandas as pd

from vicinage.errors import InvalidInput
from vicinage.files import tables
from vicinage.files.tables import find_column, numbers, require_column
from vicinage.files.tables.columns import refuse_cells, source_of
from vicinage.jobs.voting.parameters import GroupValues, MrpParameters, PopulationParameters
from vicinage.stats.voting.inputs import CountTable, Inputs, Merger, Survey
from vicinage.stats.voting.labels import (
    is_among,
    is_gap,
    is_total,
    label_key,
    listed,
    respell,
    spellings,
    truth,
)

Open = Callable[[str], Path]
"""Gives the file for an upload's id."""


def read_inputs(parameters: PopulationParameters, open_file: Open) -> Inputs:
    """Harmonized, and not yet checked."""
    area, group = parameters.area, parameters.group
    if parameters.areas and parameters.areas_where:
        areas = recoded(tables.read_table(open_file(parameters.areas)), parameters)
        codes = areas[require_column(areas, area)].dropna()
        chosen = codes.filter(selected(areas, parameters.areas_where).index)
        leave_out = [*parameters.leave_out, *codes[~is_among(codes, chosen)]]
        parameters = parameters.model_copy(update={"leave_out": leave_out})
    names = [name for name in (group, *parameters.demographics) if name]
    named = {label_key(name): name for name in [*reversed(names), area]}
    if len(named) <= len(names):
        raise InvalidInput("`area`, `group` and `demographics` name a column twice. Name it once.")
    mergers = {
        named.get(label_key(rule.into), rule.into): Merger(source, rule.levels)
        for rule in parameters.recode
        if rule.into and (source := named.get(label_key(rule.column))) and source != area
    }
    variables = [name for name in names if name not in mergers]
    if unknown := [
        name for name in parameters.baselines if named.get(label_key(name)) not in names
    ]:
        raise InvalidInput(f"`baselines` names {listed(unknown)}. List it under `demographics`.")
    baselines = {named[label_key(name)]: level for name, level in parameters.baselines.items()}
    if group and parameters.reference:
        baselines[group] = parameters.reference

    def read(file: str) -> pd.DataFrame:
        return recoded(tables.read_table(open_file(file)), parameters)

    counts = [_counts(read(file), parameters, variables, mergers) for file in parameters.tables]
    if absent := [name for name in variables if not any(name in table.labels for table in counts)]:
        raise InvalidInput(
            f"No population table has the column {listed(absent)}. Add a table that has, "
            "or take it out of `demographics`."
        )
    inputs = Inputs(
        area=area,
        variables=variables,
        survey=_survey(read(parameters.survey), parameters, variables),
        tables=counts,
        group=group,
        baselines=baselines,
        mergers=mergers,
        turnout_rates=read_group_values(parameters.turnout_rates, group, read),
    )
    if isinstance(parameters, MrpParameters):
        inputs = replace(
            inputs, group_targets=read_group_values(parameters.group_targets, group, read)
        )
    if parameters.areas:
        areas = selected(read(parameters.areas), parameters.areas_where)
        inputs = _with_areas(inputs, areas, parameters, read)
    return inputs.harmonized()


def recoded(table: pd.DataFrame, parameters: PopulationParameters) -> pd.DataFrame:
    for rule in parameters.recode:
        if column := find_column(table, rule.column):
            target = (find_column(table, rule.into) or rule.into) if rule.into else column
            table[target] = Merger(column, rule.levels).apply(table[column])
    if column := find_column(table, parameters.area):
        table = table[~is_among(table[column], parameters.leave_out)]
    return table


def selected(table: pd.DataFrame, where: Mapping[str, object]) -> pd.DataFrame:
    for name, wanted in where.items():
        column = table[require_column(table, name)]
        values = wanted if isinstance(wanted, list) else [wanted]
        kept = is_among(column, values) | truth(column).isin(
            [v for v in values if isinstance(v, bool)]
        )
        if not kept.any():
            raise InvalidInput(
                f"{source_of(table)} has no row left where '{name}' is {listed(values)}. "
                f"It has {listed(column.dropna().unique())}."
            )
        table = table[kept]
    return table


def _labels(table: pd.DataFrame, names: Iterable[str]) -> pd.DataFrame:
    return pd.DataFrame({name: table[require_column(table, name)] for name in names})


def _counts(
    table: pd.DataFrame,
    parameters: PopulationParameters,
    variables: list[str],
    mergers: Mapping[str, Merger],
) -> CountTable:
    names = [name for name in variables if find_column(table, name)]
    names += [
        name
        for name, merger in mergers.items()
        if merger.source not in names and find_column(table, name)
    ]
    if not names or table.empty:
        raise InvalidInput(
            f"{source_of(table)} has no counts by any of {listed([*variables, *mergers])}. "
            "Rename its columns to match, or leave the table out."
        )
    used = [require_column(table, name) for name in (parameters.count, parameters.area, *names)]
    for column in used[1:]:
        tables.require_filled(table, column)
    unused = [column for column in table.columns.drop(used) if table[column].nunique() > 1]
    for column in unused:
        totals = table[column].isin(list(filter(is_total, table[column].dropna().unique())))
        refuse_cells(table, column, totals, "would count people twice. Remove the rows of totals.")
    counts = numbers(table, used[0], required=True, minimum=0)
    return CountTable(source_of(table), _labels(table, [parameters.area, *names]), counts, unused)


def _survey(table: pd.DataFrame, parameters: PopulationParameters, variables: list[str]) -> Survey:
    if table.empty:
        raise InvalidInput(f"{source_of(table)} has no respondents in the chosen areas.")
    table = selected(table, parameters.where)
    labels = _labels(table, [parameters.area, *variables])
    labels = labels.mask(labels.apply(is_gap))
    if parameters.any_part_hispanic:
        if parameters.group not in variables:
            raise InvalidInput("The any-part Hispanic rule cannot change a group made by `recode`.")
        hispanic = _yes_or_no(table, parameters.any_part_hispanic, "Recode it.") == 1
        labels.loc[hispanic, parameters.group] = parameters.hispanic_group
    weights = pd.Series(1.0, table.index)
    if parameters.weight:
        weights = numbers(table, require_column(table, parameters.weight), minimum=0).fillna(0)
        if not weights.any():
            raise InvalidInput(f"The survey's column '{parameters.weight}' holds no weights.")
        weights = (weights / weights[weights > 0].mean()).rename(parameters.weight)
    turnout = _yes_or_no(table, parameters.turnout, "Recode it.") if parameters.turnout else None
    if not isinstance(parameters, MrpParameters):
        return Survey(labels, weights, None, turnout)
    outcome = _outcome(table, parameters)
    if turnout is not None:
        outcome = outcome.where(turnout == 1)
    others = table.loc[outcome == 0, require_column(table, parameters.outcome)].unique()
    unlisted = list(spellings(others).values()) if parameters.yes and not parameters.no else []
    return Survey(labels, weights, outcome, turnout, unlisted)


def _yes_or_no(table: pd.DataFrame, name: str, remedy: str) -> pd.Series:
    column = require_column(table, name)
    values = truth(table[column])
    unread = values.isna() & ~is_gap(table[column])
    refuse_cells(table, column, unread, f"is not 1, 0, yes or no. {remedy}")
    return values.rename(name)


def _outcome(table: pd.DataFrame, parameters: MrpParameters) -> pd.Series:
    if not parameters.yes:
        return _yes_or_no(table, parameters.outcome, "List the answers that count under `yes`.")
    answers = table[require_column(table, parameters.outcome)]
    if unseen := [
        one for one in parameters.yes + parameters.no if not is_among(answers, [one]).any()
    ]:
        raise InvalidInput(
            f"Nobody in {source_of(table)} gave {listed(unseen)} for '{parameters.outcome}'. "
            f"Its answers are {listed(answers.dropna().unique(), 12)}."
        )
    yes = is_among(answers, parameters.yes)
    no = is_among(answers, parameters.no) if parameters.no else ~yes & ~is_gap(answers)
    if (yes & no).any():
        raise InvalidInput("`yes` and `no` share an answer. Put each on one side.")
    return yes.astype(float).where(yes | no)


def read_group_values(
    given: GroupValues | None, group: str | None, read: Callable[[str], pd.DataFrame]
) -> dict[str, float]:
    if given is None or group is None:
        return {}
    values = {}
    if given.file and given.column:
        table = selected(read(given.file), given.where)
        column = require_column(table, group, "group")
        tables.require_filled(table, column)
        repeated = table[column].map(label_key).duplicated()
        refuse_cells(table, column, repeated, "is given twice. Choose its row with `where`.")
        shares = numbers(table, require_column(table, given.column), minimum=0, maximum=1).dropna()
        labels = table.loc[shares.index, column]
        values = {
            label: share for label, share in zip(labels, shares, strict=True) if not is_total(label)
        }
    typed = set(map(label_key, given.values))
    return {
        label: share for label, share in values.items() if label_key(label) not in typed
    } | given.values


def read_results(table: pd.DataFrame, result: str, against: str | None) -> pd.Series:
    column = require_column(table, result)
    values = numbers(table, column, minimum=0)
    if against:
        return values / (values + numbers(table, require_column(table, against), minimum=0))
    remedy = "Write a share from 0 to 1, or with a % sign; for counts, name `result_against` too."
    refuse_cells(table, column, values > 1, f"is over 1. {remedy}")
    return values


def _with_areas(
    inputs: Inputs,
    table: pd.DataFrame,
    parameters: PopulationParameters,
    read: Callable[[str], pd.DataFrame],
) -> Inputs:
    code = require_column(table, inputs.area)
    tables.require_filled(table, code)
    codes = pd.Index(table[code], name=inputs.area)
    if parameters.votes:
        votes = numbers(table, require_column(table, parameters.votes), minimum=0)
        inputs = replace(inputs, votes=votes.set_axis(codes))
    levels: dict[str, str] = {}
    if isinstance(parameters, MrpParameters):
        if parameters.result:
            results = read_results(table, parameters.result, parameters.result_against)
            inputs = replace(inputs, results=results.set_axis(codes))
        if parameters.larger_areas:
            table = _joined(table, read(parameters.larger_areas))
        levels = {require_column(table, name): name for name in parameters.levels}
        levels.pop(code, None)
    for level in levels:
        table[level] = respell(table[level], spellings(table[level].dropna().unique()))
    areas = tables.infer_numbers(table, text=[code, *levels]).drop(columns=code)
    areas = areas.rename(columns=levels).set_axis(codes)
    return replace(inputs, areas=areas, levels=list(levels.values()))


def _joined(table: pd.DataFrame, more: pd.DataFrame) -> pd.DataFrame:
    shared = {column: own for column in more.columns if (own := find_column(table, column))}
    if not shared:
        raise InvalidInput(
            f"{source_of(more)} shares no column with {source_of(table)}. Give both the same key."
        )
    key, own = next(iter(shared.items()))
    keys = more[key].map(label_key)
    refuse_cells(more, key, keys.duplicated(), "is given twice. Keep one row for each.")
    rows = (
        more.drop(columns=list(shared)).set_axis(pd.Index(keys)).reindex(table[own].map(label_key))
    )
    return table.assign(**{str(name): column.array for name, column in rows.items()})
