"""Derives every attribute of the blocks from the layers, and stores them as a new version."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from sqlalchemy.orm import Session

from vicinage.db.geographies import Geography, Layer
from vicinage.geo.apportionment import Numbers, Overlaps, spread
from vicinage.geo.covariates import fill_gaps, find_regions
from vicinage.studies.geographies.basemap import BARRIERS, LAND, load_features
from vicinage.studies.geographies.catalog import list_layers
from vicinage.studies.geographies.names import COUNTS, LANDMARKS, LEVELS, PEOPLE, RATES
from vicinage.studies.geographies.versions import Snapshot, pack_table, store_version, unpack_table

_OF_THE_BLOCKS = ["area", "water", "paintable", *LEVELS, "region"]
_OVERLAP = ["_unit", "_block", "_share"]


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


def derive(
    session: Session, geography: Geography, snapshot: Snapshot, *, cut_regions: bool = False
) -> None:
    """Keep the snapshot's blocks and graph, and describe them afresh from all layers."""
    blockmap = snapshot.blockmap
    own = blockmap.attributes.filter(_OF_THE_BLOCKS)
    if cut_regions:
        own = own.drop(columns="region", errors="ignore")
        if len(barriers := load_features(session, geography, BARRIERS)):
            land = load_features(session, geography, LAND)
            own["region"] = find_regions(blockmap.xy, land, barriers)

    layers = [
        (layer, unpack_table(layer.values))
        for layer in list_layers(session, geography)
        if layer.values
    ]
    columns, gaps = _from_tables([pair for pair in layers if pair[0].kind not in LANDMARKS], own)
    for kind, landmark in LANDMARKS.items():
        if found := [rows for layer, rows in layers if layer.kind == kind]:
            columns[f"has_{landmark}"] = pd.concat([rows["has"] for rows in found], axis=1).any(
                axis=1
            )
            distances = pd.concat([rows["distance"] for rows in found], axis=1)
            columns[f"{landmark}_distance"] = distances.min(axis=1)

    attributes = pd.concat([own, pd.DataFrame(columns)], axis=1)
    described = replace(snapshot, blockmap=replace(blockmap, attributes=attributes))
    store_version(session, geography, described, gaps)


def _from_tables(
    layers: Sequence[tuple[Layer, pd.DataFrame]], own: pd.DataFrame
) -> tuple[dict[str, pd.Series], dict[str, int]]:
    """Each column for every block, and how many blocks had no value for it.

    A later layer wins wherever it has a value, unless it is outranked. Precincts replace a column
    whole, so that its total is the file's.
    """
    by_block = [rows for layer, rows in layers if layer.report["level"] == "block"]
    population = np.zeros(len(own))
    for rows in by_block:
        if "population" in rows:
            known = rows[rows["population"].notna()]
            population[known["_block"]] = known["population"]
    land = (own["area"] * np.where(own["water"], 1e-6, 1)).to_numpy()

    columns: dict[str, pd.Series] = {}
    counts = set(COUNTS)
    for layer, rows in layers:
        is_coarse = layer.report["level"] != "block"
        unused = outranked(layer, [other for other, _ in layers])
        for name in rows.columns.drop([*_OVERLAP, *unused]):
            known = rows.loc[rows[name].notna(), [*_OVERLAP, name]]
            if layer.kind == "precincts" and name not in RATES:
                counts.add(name)
                columns[name] = _spread(known, name, population, land)
                continue
            if is_coarse and name in COUNTS:
                values = _spread(known, name, population, land)
            else:
                largest = known.sort_values("_share").drop_duplicates("_block", keep="last")
                values = largest.set_index("_block")[name]
            if name in columns and _is_number(columns[name]) == _is_number(values):
                values = values.combine_first(columns[name])
            columns[name] = values

    gaps = {name: len(own) - len(values) for name, values in columns.items()}
    for name, values in columns.items():
        columns[name] = values.reindex(own.index, fill_value=0 if name in counts else np.nan)
        if name in RATES:
            columns[name] = fill_gaps(columns[name], own.filter(LEVELS))
    return columns, gaps


def _is_number(values: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(values)


def _spread(rows: pd.DataFrame, name: str, population: Numbers, land: Numbers) -> pd.Series:
    """The column's totals on the blocks that their units overlap."""
    overlaps = Overlaps(*(rows[column].to_numpy() for column in _OVERLAP))
    totals = np.zeros(overlaps.units.max(initial=0) + 1)
    totals[overlaps.units] = rows[name]
    return pd.Series(spread(totals, overlaps, population, land)).iloc[np.unique(overlaps.blocks)]
