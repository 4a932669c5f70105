"""The generated electorate's precincts, and squares that stand for its districts on a map."""

from collections.abc import Sequence
from math import ceil, sqrt
from typing import Any

import numpy as np
import pandas as pd
import shapely

PRECINCTS_PER_DISTRICT = 40


def split_into_precincts(
    cells: pd.DataFrame, choices: Sequence[str], random: np.random.Generator
) -> pd.DataFrame:
    """Adults by race and votes by choice, with the true count of each race for each choice."""
    totals = cells.groupby(["district", "race"], sort=False)[["adults", "voters", "gold"]].sum()
    parts = []
    for district, rows in totals.groupby("district"):
        columns = dict.fromkeys(choices, np.zeros(PRECINCTS_PER_DISTRICT, int))
        for (_, race), adults, voters, gold in rows.itertuples():
            homes = random.gamma(0.8, size=PRECINCTS_PER_DISTRICT)
            weights = homes * random.gamma(15, size=(3, PRECINCTS_PER_DISTRICT))
            counts = random.multinomial(
                [gold, voters - gold, adults - voters], weights / weights.sum(1, keepdims=True)
            )
            columns[race] = counts.sum(axis=0)
            for choice, votes in zip(choices, counts, strict=False):
                columns[choice] = columns[choice] + votes
                columns[f"{race} for {choice}"] = votes
        numbers = range(1, PRECINCTS_PER_DISTRICT + 1)
        parts.append(pd.DataFrame({"district": district, "precinct": numbers, **columns}))
    return pd.concat(parts, ignore_index=True)


def district_shapes(results: pd.DataFrame) -> dict[str, Any]:
    """GeoJSON, with each state a block of squares in the open Atlantic."""
    states = results.groupby("state")["district"]
    side, across = ceil(sqrt(states.size().max())), ceil(sqrt(states.ngroups))
    size = 4 / (side * across)
    features = []
    for at, (state, districts) in enumerate(states):
        for seat, district in enumerate(districts):
            west = -40 + size * (at // across * (side + 0.2) + seat % side)
            north = 30 - size * (at % across * (side + 0.2) + seat // side)
            square = shapely.box(west, north - size, west + size, north).__geo_interface__
            properties = {"district": district, "state": state}
            features.append({"type": "Feature", "properties": properties, "geometry": square})
    return {"type": "FeatureCollection", "features": features}
