"""Turns people's simulated neighborhoods into tables: what is likely in, and the best one map."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vicinage.errors import TooLarge
from vicinage.geo.graph import Indices
from vicinage.progress import Progress, silent
from vicinage.stats.neighborhoods.community_profiles import size_measures
from vicinage.stats.neighborhoods.forecast import Forecast
from vicinage.stats.neighborhoods.simulations import Simulations
from vicinage.stats.neighborhoods.thresholds import best_map
from vicinage.stats.neighborhoods.values import Numbers
from vicinage.stats.threads import map_on_threads

MOST_ROWS = 40_000_000


@dataclass(frozen=True, eq=False)
class Prediction:
    inclusion: pd.DataFrame
    sizes: pd.DataFrame
    neighborhoods: pd.DataFrame
    difference: pd.DataFrame | None
    best_maps: list[Indices]


class _Person(NamedTuple):
    """Columns of each table, for one person. `geoid` holds block indices."""

    inclusion: dict[str, NDArray[np.generic]]
    neighborhoods: dict[str, NDArray[np.generic]]
    difference: dict[str, NDArray[np.generic]]
    sizes: Numbers
    """For each measure and simulation."""
    chance_of_given: float
    best: Indices


def predict(
    forecast: Forecast,
    reference: Forecast | None = None,
    *,
    keep: int = 1,
    min_probability: float = 0.0,
    progress: Progress = silent,
) -> Prediction:
    """`keep` simulations of each person are listed whole. `reference` is what to subtract."""
    measures = {k: v.astype(np.float32) for k, v in size_measures(forecast.blockmap).items()}
    least = max(int(np.ceil(min_probability * forecast.simulations - 1e-9)), 1)
    # Simulations come roughly from largest to smallest, so the first few would be no fair sample.
    numbers = np.tile(np.arange(forecast.simulations), (len(forecast.people), 1))
    kept = np.random.default_rng([forecast.seed, 0, 1]).permuted(numbers, axis=1)[:, :keep]

    def predict_one(person: int) -> _Person:
        simulations, chance = forecast.simulate(person)
        counts = simulations.counts()
        best = best_map(forecast.blockmap.graph, simulations, counts)
        listed = np.flatnonzero((counts >= least) | best)
        inclusion: dict[str, NDArray[np.generic]] = {
            "geoid": simulations.blocks[listed],
            "probability": counts[listed] / simulations.count,
            "best": best[listed].view(np.int8),
        }
        return _Person(
            inclusion,
            _examples(simulations, kept[person]),
            _difference(simulations, reference.simulate(person)[0], least) if reference else {},
            np.array([simulations.totals(each) for each in measures.values()]),
            chance,
            simulations.blocks[best],
        )

    people, rows = [], 0
    for one in map_on_threads(predict_one, len(forecast.people), progress, "Simulating"):
        people.append(one)
        rows += sum(len(table.get("geoid", ())) for table in one[:3])
        if rows > MOST_ROWS:
            raise TooLarge(
                f"The result has over {MOST_ROWS:,} rows. Predict for fewer homes at a time, keep"
                " fewer simulations, or raise min_probability."
            )
    return Prediction(
        _stacked(forecast, [one.inclusion for one in people]),
        _sizes(forecast, list(measures), people),
        _stacked(forecast, [one.neighborhoods for one in people]),
        _stacked(forecast, [one.difference for one in people]) if reference else None,
        [one.best for one in people],
    )


def _examples(simulations: Simulations, chosen: NDArray[np.intp]) -> dict[str, NDArray[np.generic]]:
    drawn = [simulations[simulation] for simulation in chosen.tolist()]
    numbers = np.arange(1, len(drawn) + 1, dtype=np.int32)
    return {
        "simulation": numbers.repeat([len(blocks) for blocks in drawn]),
        "geoid": np.concatenate(drawn),
    }


def _difference(
    simulations: Simulations, reference: Simulations, least: int
) -> dict[str, NDArray[np.generic]]:
    """The two fits may differ in their graph, and so in their order of blocks."""
    counts = np.zeros((2, 1 + max(simulations.blocks.max(), reference.blocks.max())), np.int32)
    for row, each in enumerate((simulations, reference)):
        counts[row, each.blocks] = each.counts()
    listed = np.flatnonzero(counts.max(axis=0) >= least)
    ours, theirs = counts[:, listed]
    return {
        "geoid": listed,
        "probability": ours / simulations.count,
        "reference": theirs / simulations.count,
        "difference": (ours - theirs) / simulations.count,
    }


def _stacked(forecast: Forecast, parts: Sequence[dict[str, NDArray[np.generic]]]) -> pd.DataFrame:
    """Ids and GEOIDs are categories: as text, they would take longer than the simulations."""
    columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    rows = np.arange(len(parts), dtype=np.int32).repeat([len(part["geoid"]) for part in parts])
    ids = pd.Categorical.from_codes(rows, pd.Index(forecast.people.traits["id"].tolist()))
    blocks = columns["geoid"].astype(np.int32, copy=False)
    geoids = pd.Categorical.from_codes(blocks, pd.Index(forecast.blockmap.geoids))
    return pd.DataFrame({"id": ids, **columns, "geoid": geoids}, copy=False)


def _sizes(forecast: Forecast, measures: Sequence[str], people: Sequence[_Person]) -> pd.DataFrame:
    sizes = np.array([one.sizes for one in people])
    lower, median, upper = np.quantile(sizes, [0.05, 0.5, 0.95], axis=2)
    summaries = {"mean": sizes.mean(axis=2), "median": median, "lower": lower, "upper": upper}
    return pd.DataFrame(
        {
            "id": forecast.people.traits["id"].to_numpy(),
            "home": forecast.blockmap.geoids[forecast.people.homes],
            "own_effect": forecast.has_own_effect.astype(np.int8),
            "best_blocks": [len(one.best) for one in people],
            **{
                f"{measure}_{name}": summary[:, column]
                for column, measure in enumerate(measures)
                for name, summary in summaries.items()
            },
            "probability_of_given": [one.chance_of_given for one in people],
        }
    )
