"""The values that tables and precincts give their units, and how they combine on the blocks."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from vicinage.db.geographies import Layer
from vicinage.files.tables import as_text
from vicinage.geo.apportionment import WHOLE, Numbers, Overlaps, share_cast_inside, spread
from vicinage.geo.covariates import fill_gaps
from vicinage.studies.geographies.names import COUNTS, LEVELS, PEOPLE, RATES, VOTES
from vicinage.studies.geographies.versions import pack_table, unpack_table

_OVERLAP = ["_unit", "_block", "_share"]
_is_number = pd.api.types.is_numeric_dtype


def pack_values(values: pd.DataFrame, overlaps: Overlaps | None = None) -> bytes:
    """A layer's values for each of its units. With no overlaps given, the units are the blocks."""
    every = np.arange(len(values), dtype=np.int32)
    overlaps = overlaps or Overlaps(every, every, np.ones(len(values)))
    rows = values.iloc[overlaps.units]
    return pack_table(
        rows.assign(_unit=overlaps.units, _block=overlaps.blocks, _share=overlaps.shares)
    )


def outranked(layer: Layer, layers: Sequence[Layer]) -> list[str]:
    """The layer's estimates of people in larger areas, where another layer counts them by block."""
    by_block = [other for other in layers if other.report.get("level") == "block"]
    counted = PEOPLE.keys() & {name for other in by_block for name in other.report["columns"]}
    return (
        [] if layer in by_block else sorted(counted.intersection(layer.report.get("columns", [])))
    )


def combine(
    layers: Sequence[Layer], own: pd.DataFrame
) -> tuple[dict[str, pd.Series], dict[str, int]]:
    """Each column for every block, and how many blocks had no value for it.

    A later layer wins wherever it has a value, unless it is outranked. The reports of precincts
    are brought up to date with the votes that reach the blocks.
    """
    tables = [
        (layer, unpack_table(layer.values).drop(columns=outranked(layer, layers)))
        for layer in layers
        if layer.values
    ]
    population = np.zeros(len(own))
    for layer, rows in tables:
        if layer.report["level"] == "block" and "population" in rows:
            known = rows[rows["population"].notna()]
            population[known["_block"]] = known["population"]
    land = (own["area"] * np.where(own["water"], 1e-6, 1)).to_numpy()

    columns: dict[str, pd.Series] = {}
    counts = set(COUNTS)
    for position, (layer, rows) in enumerate(tables):
        later = [found for other, found in tables[position + 1 :] if other.kind == "precincts"]
        votes: dict[str, pd.Series] = {}
        if layer.kind == "precincts":
            votes = _spread_precincts(layer, rows, later, population, land)
        counts.update(votes)
        for name, values in votes.items():
            # What is left of earlier layers lies beside these precincts, and shares border blocks.
            is_added = name in columns and _is_number(columns[name])
            columns[name] = values.add(columns[name], fill_value=0) if is_added else values
        for name in rows.columns.drop([*_OVERLAP, "_inside", *votes], errors="ignore"):
            known = rows.loc[rows[name].notna(), [*_OVERLAP, name]]
            if layer.report["level"] != "block" and name in COUNTS:
                values = _spread(known, name, population, land)
            else:
                largest = known.sort_values("_share").drop_duplicates("_block", keep="last")
                values = largest.set_index("_block")[name]
            values = values[_cover(later, name, len(own))[values.index] < 0.5]
            columns[name] = _override(columns[name], values) if name in columns else values

    gaps = {name: len(own) - len(values) for name, values in columns.items()}
    for name, values in columns.items():
        columns[name] = values.reindex(own.index, fill_value=0 if name in counts else np.nan)
        if name in RATES:
            columns[name] = fill_gaps(columns[name], own.filter(LEVELS))
    return columns, gaps


def _override(earlier: pd.Series, later: pd.Series) -> pd.Series:
    rest = earlier.drop(later.index, errors="ignore")
    if rest.empty:
        return later
    # One county's ZIP codes may all look like numbers, and the next one's not.
    if _is_number(rest) != _is_number(later):
        rest, later = as_text(rest), as_text(later)
    return pd.Series(pd.concat([rest, later]))


def _cover(precincts: Sequence[pd.DataFrame], name: str, size: int) -> Numbers:
    """The share of each block that lies in precincts with a value for this column."""
    shares = np.zeros(size)
    for rows in precincts:
        if name in rows:
            shares += np.bincount(rows["_block"], rows["_share"] * rows[name].notna(), size)
    return np.minimum(shares, 1)


def _spread_precincts(
    layer: Layer,
    rows: pd.DataFrame,
    later: Sequence[pd.DataFrame],
    population: Numbers,
    land: Numbers,
) -> dict[str, pd.Series]:
    """Each count on the blocks, without the precincts that lie mostly under a later file's."""
    names = [name for name in layer.report["columns"] if name in rows and name not in RATES]
    blocks, unit = rows["_block"].to_numpy(), pd.factorize(rows["_unit"])[0]
    shares, units = rows["_share"].to_numpy(), rows.drop_duplicates("_unit")
    turnout = [name for name in names if name in VOTES] or names[:1]
    cast_inside = share_cast_inside(
        units[turnout].sum(axis=1).to_numpy(),
        np.asarray(np.bincount(unit, shares * population[blocks]), dtype=float),
        units["_inside"].to_numpy(),
    )[unit]

    areas, columns = shares * land[blocks], {}
    for name in names:
        covered = np.bincount(unit, areas * _cover(later, name, len(land))[blocks])
        stays = (covered < np.bincount(unit, areas) / 2)[unit] & rows[name].notna()
        kept = rows[_OVERLAP].assign(**{name: rows[name] * cast_inside})[stays]
        columns[name] = _spread(kept, name, population, land)
    totals = {
        name: layer.report["totals"][name] | {"blocks": float(values.sum())}
        for name, values in columns.items()
    }
    layer.report = layer.report | {
        "totals": layer.report["totals"] | totals,
        "straddling": int((units["_inside"] < WHOLE).sum()),
    }
    return columns


def _spread(rows: pd.DataFrame, name: str, population: Numbers, land: Numbers) -> pd.Series:
    """The column's totals on the blocks that their units overlap."""
    overlaps = Overlaps(*(rows[column].to_numpy() for column in _OVERLAP))
    totals = np.zeros(overlaps.units.max(initial=0) + 1)
    totals[overlaps.units] = rows[name]
    return pd.Series(spread(totals, overlaps, population, land)).iloc[np.unique(overlaps.blocks)]
