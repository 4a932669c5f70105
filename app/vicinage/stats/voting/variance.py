"""How much of the variation in shares lies between groups, between places, and between draws."""

import numpy as np
import pandas as pd

from vicinage.stats.voting.posterior import Array


def variance_table(draws: Array, groups: list[str], areas: pd.DataFrame) -> pd.DataFrame:
    """Unweighted analyses of variance of draws × areas × groups.

    `areas` has each area's code, then the larger areas that the nested analyses take out first.
    """
    area, *levels = areas.columns
    nested = [*sorted(levels, key=lambda level: areas[level].nunique()), area]
    analyses = [("groups and areas", draws, [area])]
    if levels:
        analyses.append(("groups and nested areas", draws, nested))
    analyses = analyses if len(groups) > 1 else []
    analyses += [(f"within {name}", draws[:, :, [at]], nested) for at, name in enumerate(groups)]
    rows = []
    for name, values, places in analyses:
        total = float(values.var())
        for component, variance in _components(values, areas[places]):
            rows.append((name, component, variance / total if total else np.nan, total))
    return pd.DataFrame(rows, columns=["analysis", "component", "share", "total_variance"])


def _components(draws: Array, places: pd.DataFrame) -> list[tuple[str, float]]:
    means = draws.mean(axis=0)
    by_group, by_area = means.mean(axis=0), means.mean(axis=1)
    components, explained = [], 0.0
    for depth, level in enumerate(places.columns, 1):
        columns = [places[name].to_numpy() for name in places.columns[:depth]]
        between = float(pd.Series(by_area).groupby(columns).transform("mean").to_numpy().var())
        components.append((str(level), between - explained))
        explained = between
    if len(by_group) > 1:
        interaction = float((means - by_group - by_area[:, None]).var())
        components = [("group", float(by_group.var())), *components, ("interaction", interaction)]
    return [*components, ("residual", float(draws.var(axis=0).mean()))]
