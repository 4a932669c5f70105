"""Simulates the neighborhoods of particular people, as they are or in a changed world."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vicinage.errors import InvalidInput
from vicinage.geo.blockmap import BlockMap
from vicinage.geo.graph import Indices
from vicinage.stats.neighborhoods.growth import Plan
from vicinage.stats.neighborhoods.model import Model
from vicinage.stats.neighborhoods.places import bind_places
from vicinage.stats.neighborhoods.respondents import draw_respondent_effects
from vicinage.stats.neighborhoods.sample import Sample
from vicinage.stats.neighborhoods.simulate import Simulator
from vicinage.stats.neighborhoods.simulations import Simulations
from vicinage.stats.neighborhoods.terms import Terms

_BATCH = 1024
MOST_TRIES = 200 * _BATCH
"""Simulations for one person, in search of those that meet a condition."""


@dataclass(frozen=True, eq=False)
class People:
    traits: pd.DataFrame
    """One row for each person: `id`, then traits."""
    homes: Indices

    def __len__(self) -> int:
        return len(self.homes)

    def among(self, fitted: Sample) -> NDArray[np.intp]:
        """Each one's position in the fit, or -1. Both id and home must match."""
        drawings = fitted.drawings
        known = pd.MultiIndex.from_arrays([drawings.respondents["id"].tolist(), drawings.homes])
        return known.get_indexer(
            pd.MultiIndex.from_arrays([self.traits["id"].tolist(), self.homes])
        )


@dataclass(frozen=True, eq=False)
class WhatIf:
    traits: Mapping[str, str | float] = field(default_factory=dict)
    """Given to everybody in place of their own."""
    blocks: Mapping[int, Mapping[str, str | float]] = field(default_factory=dict)
    """New values of some blocks' attributes."""
    given: Mapping[int, bool] = field(default_factory=dict)
    """Blocks known to be in (true) or out."""

    def __bool__(self) -> bool:
        return bool(self.traits or self.blocks or self.given)

    def require_effect(self, terms: Terms, blockmap: BlockMap) -> None:
        """A change that the model cannot see would look like a finding of no effect."""
        if unread := [trait for trait in self.traits if trait not in terms.traits]:
            raise InvalidInput(
                f"The model has no term for the trait {unread[0]!r}, so changing it does nothing."
                f" The traits that it reads: {', '.join(terms.traits) or 'none'}."
            )
        if self.blocks:
            before, after = (
                bind_places(terms, each) for each in (blockmap, self.changed(blockmap))
            )
            if np.array_equal(before.block, after.block) and np.array_equal(
                before.keys, after.keys
            ):
                raise InvalidInput(
                    "The changes to the blocks alter none of the model's terms. Change an attribute"
                    " that it reads, to a new value."
                )

    def changed(self, blockmap: BlockMap) -> BlockMap:
        attributes = blockmap.attributes
        for name in {name for values in self.blocks.values() for name in values}:
            if name not in attributes:
                known = ", ".join(attributes.columns)
                raise InvalidInput(f"Blocks have no attribute {name!r}. They have: {known}.")
            column = attributes[name].to_numpy(dtype=object, copy=True)
            for block, values in self.blocks.items():
                column[block] = values.get(name, column[block])
            attributes = attributes.assign(**{name: pd.Series(column).infer_objects()})
        return replace(blockmap, attributes=attributes)


class Forecast:
    """A respondent of the fit keeps their own effect, unless `own_effects` is false.

    Their own drawing never guides a `local` model. With one seed, two forecasts use the same
    random numbers wherever they can.
    """

    def __init__(
        self,
        model: Model,
        fitted: Sample,
        people: People,
        *,
        simulations: int,
        seed: int,
        own_effects: bool = True,
        what_if: WhatIf | None = None,
    ) -> None:
        what_if = what_if or WhatIf()
        self.people, self.simulations = people, simulations
        self.blockmap = what_if.changed(fitted.blockmap)
        self.own = people.among(fitted)
        self.has_own_effect = (self.own >= 0) & own_effects
        self.seed, self._given = seed, what_if.given
        self._simulator = Simulator(model, self.blockmap, fitted.drawings)
        traits = fitted.with_origin(people.traits).assign(**what_if.traits)
        self._traits = model.terms.respondent_values(traits)
        self._batch = _BATCH if self._given else simulations
        rng = np.random.default_rng(seed)
        self._draws = rng.integers(len(model.respondent_sd), size=self._batch)
        self._effects = _own_effects(model, fitted, self.own[self.has_own_effect], self._draws, rng)

    def simulate(self, person: int) -> tuple[Simulations, float]:
        """Their neighborhoods, and the probability of what is given."""
        rng = np.random.default_rng([self.seed, person + 1])
        if not self._given:
            return self._run(person, rng), 1.0
        # Forcing a block in would say nothing of the way to it, nor of the person's own effect.
        # Keeping only the simulations that happen to agree says both.
        kept: list[NDArray[np.intp]] = []
        blocks = np.empty(0, dtype=np.int32)
        met = 0
        for tried in range(_BATCH, MOST_TRIES + 1, _BATCH):
            batch = self._run(person, rng)
            agree = np.all([batch.holding(b) == is_in for b, is_in in self._given.items()], axis=0)
            met += int(agree.sum())
            chosen = rng.permutation(np.flatnonzero(agree))[: self.simulations - len(kept)]
            kept += map(batch.positions, chosen.tolist())
            blocks = max(blocks, batch.blocks, key=len)
            if len(kept) == self.simulations:
                return Simulations.from_positions(blocks, kept), met / tried
        raise InvalidInput(
            f"For home number {person + 1}, only {met:,} of {MOST_TRIES:,} simulated neighborhoods"
            f" agree with what is given, and {self.simulations:,} are needed. Give a likelier"
            " condition, or ask for fewer simulations."
        )

    def _run(self, person: int, rng: np.random.Generator) -> Simulations:
        traits, own = self._traits[person : person + 1], int(self.own[person])
        if self.has_own_effect[person]:
            plan = Plan(traits, np.zeros_like(self._draws), self._draws, self._effects[own])
        else:
            plan = self._simulator.newcomers(traits.repeat(self._batch, axis=0), 1, rng)
        return self._simulator.run(int(self.people.homes[person]), plan, rng, own)


def _own_effects(
    model: Model,
    fitted: Sample,
    wanted: NDArray[np.intp],
    draws: NDArray[np.int64],
    rng: np.random.Generator,
) -> dict[int, NDArray[np.float64]]:
    if len(wanted) == 0:
        return {}
    # The terms of a `local` model need everybody's drawing.
    rows = np.arange(len(fitted.drawings)) if model.terms.nearby else np.unique(wanted)
    effects = draw_respondent_effects(model, fitted.select(rows), draws, rng)
    return dict(zip(rows.tolist(), np.ascontiguousarray(effects.T), strict=True))
