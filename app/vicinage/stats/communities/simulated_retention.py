"""How much of a simulated resident's neighborhood lies in their own district."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from vicinage.geo.graph import Indices
from vicinage.progress import Progress, silent
from vicinage.stats.communities.plans import (
    EVERYONE,
    RACES,
    Numbers,
    Plan,
    Retention,
    own_share,
    people_of,
    race_indicators,
    race_shares,
)
from vicinage.stats.neighborhoods.model import Model
from vicinage.stats.neighborhoods.residents import Residents
from vicinage.stats.neighborhoods.sample import FEWEST_RESPONDENTS, Sample
from vicinage.stats.neighborhoods.simulate import Simulator
from vicinage.stats.threads import map_on_threads

_FEWEST_RESIDENTS = 32
_MOST_RESIDENTS = 4096
_SIMULATIONS = 200_000
"""Shared among the homes, so that a short list of homes is as precise as a city."""
_RESIDENTS_AT_ONCE = 16_384


def simulated_retention(
    model: Model,
    fitted: Sample,
    homes: Indices,
    plans: Sequence[Plan],
    seed: int,
    progress: Progress = silent,
) -> Retention:
    """Every plan is scored on the same simulated neighborhoods, so their differences are precise.

    Where the model reads a resident's race, each group has its own neighborhoods. Otherwise the
    groups differ only in where they live.
    """
    blockmap, people = fitted.blockmap, people_of(fitted.blockmap)
    simulator = Simulator(model, blockmap, fitted.drawings, FEWEST_RESPONDENTS)
    residents = Residents(model.terms, fitted)
    count = int(np.clip(_SIMULATIONS // len(homes), _FEWEST_RESIDENTS, _MOST_RESIDENTS))
    step = _RESIDENTS_AT_ONCE // count

    reached = [(people * (plan.assignment >= 0)).astype(np.float32) for plan in plans]

    @lru_cache(maxsize=8 * len(plans))
    def people_in(plan: Plan, district: int) -> NDArray[np.float32]:
        return np.asarray(people * (plan.assignment == district), dtype=np.float32)

    def kept(home: int, traits: Numbers, rng: np.random.Generator) -> Numbers:
        totals = simulator.run(home, simulator.newcomers(traits, 1, rng), rng).totals
        own = [totals(people_in(plan, plan.assignment[home])) for plan in plans]
        return own_share(np.column_stack(own), np.column_stack([totals(each) for each in reached]))

    def chunk(position: int) -> tuple[Numbers, Numbers]:
        some = homes[position * step : (position + 1) * step]
        rng = np.random.default_rng([seed, position])
        dwellings = some.repeat(count)
        drawn = residents.draw(dwellings, residents.chances(len(dwellings), rng))
        traits = np.split(model.terms.respondent_values(drawn), len(some))
        shares = np.stack([kept(home, traits[row], rng) for row, home in enumerate(some.tolist())])
        if residents.sources.get("race") == "blocks":
            # A race that no respondent had is not drawn, and its people must not swell the others.
            undrawn = ~np.isin(RACES, residents.levels("race"))
            simulated = 1 - race_shares(blockmap, dwellings)[:, undrawn].sum(axis=1, keepdims=True)
            races = race_indicators(drawn["race"]) * simulated
        else:
            races = race_shares(blockmap, dwellings)
        groups = np.column_stack([np.ones(len(races)), races]).reshape(len(some), count, -1)
        sizes = groups.sum(axis=1)
        means = groups.transpose(0, 2, 1) @ shares / np.maximum(sizes, 1e-12)[:, :, None]
        return sizes / count * people[some, None], means

    chunks = map_on_threads(chunk, -(-len(homes) // step), progress, "Simulating residents")
    weights, shares = (np.concatenate(parts) for parts in zip(*chunks, strict=True))
    return Retention(homes, [EVERYONE, *RACES], weights, shares)
