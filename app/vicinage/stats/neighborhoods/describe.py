"""The size and the people of drawn neighborhoods, one by one and by group."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from vicinage.errors import InvalidInput
from vicinage.stats.formula import Expression, columns_in
from vicinage.stats.neighborhoods.sample import FEWEST_RESPONDENTS, Sample
from vicinage.stats.neighborhoods.values import is_text, labels, numbers
from vicinage.stats.neighborhoods.vocabulary import expression

_MOST_VALUES = 12
_QUANTILES = {"p05": 0.05, "p25": 0.25, "median": 0.5, "p75": 0.75, "p95": 0.95}
_MEASURES = {
    "population": "population",
    "square_km": "area / 1e6",
    "square_miles": "area / 2589988.110336",
    **{f"{race}_share": f"{race} / population" for race in ("white", "black", "hispanic", "asian")},
    **{
        f"{party}_share": f"{party} / (democratic + republican)"
        for party in ("democratic", "republican")
    },
}


def measure_drawings(sample: Sample) -> pd.DataFrame:
    """A row for each drawing, with each measure that the geography has the data for."""
    drawings, attributes = sample.drawings, sample.blockmap.attributes
    measures = {name: expression(text) for name, text in _MEASURES.items()}
    measures = {k: v for k, v in measures.items() if set(columns_in(v)) <= set(attributes)}
    totals = pd.DataFrame(
        {
            column: np.add.reduceat(
                attributes[column].to_numpy(np.float64)[drawings.blocks], drawings.indptr[:-1]
            )
            for column in {
                column for measure in measures.values() for column in columns_in(measure)
            }
        }
    )
    values = {name: numbers(measure, totals) for name, measure in measures.items()}
    return pd.DataFrame({"blocks": drawings.sizes} | values)


def summarize_groups(
    measures: pd.DataFrame, traits: pd.DataFrame, by: Sequence[str]
) -> pd.DataFrame:
    """Each measure's mean and quantiles among everyone, and in the groups of each trait."""
    groupings = {"all": pd.Series("all", index=measures.index)}
    groupings |= {trait: _groups(traits, trait) for trait in by}
    tables = []
    for trait, groups in groupings.items():
        grouped = measures.assign(group=groups).melt("group", var_name="measure")
        values = grouped.groupby(["group", "measure"], observed=True)["value"]
        table = values.quantile(np.array(list(_QUANTILES.values()))).unstack()
        table.columns = pd.Index(_QUANTILES)
        table.insert(0, "mean", values.mean())
        table.loc[values.count() < FEWEST_RESPONDENTS] = np.nan
        table.insert(0, "respondents", values.count())
        table = table.reset_index().astype({"group": str})
        table.insert(0, "by", trait)
        tables.append(table)
    return pd.concat(tables, ignore_index=True)


def _groups(traits: pd.DataFrame, trait: str) -> pd.Series:
    """A trait's levels or, for a number with many values, its quartiles."""
    if trait not in traits or trait == "id":
        known = ", ".join(traits.columns.drop("id")[:60])
        raise InvalidInput(
            f"Respondents have no trait {trait!r}. They have: {known}.", column=trait
        )
    column = Expression("column", trait)
    if is_text(column, traits) or traits[trait].nunique() <= _MOST_VALUES:
        levels = labels(column, traits).fillna("(missing)")
        # A rare answer can name its writer.
        return levels.mask(levels.map(levels.value_counts()) < FEWEST_RESPONDENTS, "(rare answers)")
    values = pd.Series(numbers(column, traits), index=traits.index)
    quartiles = pd.qcut(values, 4, duplicates="drop")
    spans = values.groupby(quartiles).agg(["min", "max"])
    names = [f"{least:.10g} to {most:.10g}" for least, most in spans.to_numpy()]
    return (
        quartiles.cat.rename_categories(names).cat.add_categories("(missing)").fillna("(missing)")
    )
