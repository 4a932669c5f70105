"""Draws neighborhoods from a model, reading the same terms that it was fitted with."""

from queue import Empty, SimpleQueue
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtri

from vicinage.geo.blockmap import BlockMap
from vicinage.geo.drawings import Drawings
from vicinage.geo.rings import RingSearch, ring_search, start_at
from vicinage.stats.neighborhoods.growth import (
    NOISE,
    Channels,
    Plan,
    Scratch,
    grow_all,
    new_scratch,
)
from vicinage.stats.neighborhoods.model import Model
from vicinage.stats.neighborhoods.nearby import (
    NEARBY_TERMS,
    Guides,
    Nearby,
    bind_nearby,
    focus,
    guides_holding,
)
from vicinage.stats.neighborhoods.places import bind_places
from vicinage.stats.neighborhoods.simulations import Simulations


class _Workspace(NamedTuple):
    search: RingSearch
    scratch: Scratch
    nearby: Nearby | None


class Simulator:
    """A model on one geography. Any number of threads may use it at once.

    `fitted` are the drawings that a `local` model takes as guides; other models ignore them. A
    home that fewer than `fewest_guides` of them hold gets none, or it would retrace their drawings.
    """

    def __init__(
        self,
        model: Model,
        blockmap: BlockMap,
        fitted: Drawings | None = None,
        fewest_guides: int = 0,
    ) -> None:
        self._fewest_guides = fewest_guides
        self.model = model
        self.blockmap = blockmap
        self._places = bind_places(model.terms, blockmap)
        self._channels = _channels(model)
        self._fitted = fitted or Drawings.from_lists(pd.DataFrame(), [], [])
        self._guides = Guides(blockmap, self._fitted) if model.terms.nearby else None
        self._idle: SimpleQueue[_Workspace] = SimpleQueue()

    def newcomers(
        self, traits: NDArray[np.float64], repeats: int, rng: np.random.Generator
    ) -> Plan:
        """`repeats` simulations for each row of traits, which gets a new effect of its own.

        The effects are one from each equal slice of their distribution, in ascending order. That
        halves the noise, and puts neighborhoods of like size in one word. So rows must come in
        random order, or all be alike.
        """
        count = len(traits)
        normals = ndtri((np.arange(count) + rng.uniform(1e-9, 1 - 1e-9, count)) / count)
        respondents = np.arange(count).repeat(repeats)
        draws = rng.integers(len(self.model.respondent_sd), size=count * repeats)
        effects = normals[respondents] * self.model.respondent_sd[draws]
        return Plan(traits, respondents, draws, effects)

    def run(self, home: int, plan: Plan, rng: np.random.Generator, own: int = -1) -> Simulations:
        """`own` is the position among the fitted drawings of one that must not be a guide."""
        try:
            workspace = self._idle.get_nowait()
        except Empty:
            workspace = self._new_workspace()
        search, scratch, nearby = workspace
        start_at(search, home)
        if self._guides and nearby:
            focus(nearby, search, self._guides.near(home, own))
            if guides_holding(nearby, home) < self._fewest_guides:
                focus(nearby, search, np.empty(0, dtype=np.int32))
        seed = int(rng.integers(2**63))
        indptr, bits = grow_all(
            search, self._places, self._channels, nearby, scratch, plan, NOISE, seed
        )
        blocks = search.blocks[: (indptr[1:] - indptr[:-1]).max()].copy()
        self._idle.put(workspace)
        return Simulations(len(plan.draws), blocks, indptr, bits)

    def _new_workspace(self) -> _Workspace:
        scratch = new_scratch(self.blockmap.graph, len(self.model.terms.places))
        nearby = bind_nearby(self.blockmap, self._fitted) if self._guides else None
        return _Workspace(ring_search(self.blockmap), scratch, nearby)


def _channels(model: Model) -> Channels:
    terms = model.terms
    pairs = np.column_stack([terms.drawn_of_part, terms.place_of_part])
    distinct, of_part = np.unique(pairs, axis=0, return_inverse=True)
    nearby = np.zeros((len(model.coefficients), len(NEARBY_TERMS) if terms.nearby else 0))
    kept = [NEARBY_TERMS.index(name) for name in terms.nearby]
    nearby[:, kept] = model.coefficients[:, len(terms.products) :]
    return Channels(
        of_part.ravel().astype(np.int32),
        distinct[:, 1].copy(),
        distinct[:, 0].copy(),
        np.ascontiguousarray(np.hstack([model.coefficients[:, terms.term_of_part], nearby])),
    )


def simulate_drawings(
    model: Model,
    blockmap: BlockMap,
    homes: ArrayLike,
    respondents: pd.DataFrame,
    rng: np.random.Generator,
) -> Drawings:
    """One drawing for each respondent, each with an independent effect."""
    simulator = Simulator(model, blockmap)
    traits = model.terms.respondent_values(respondents)
    drawn = [
        simulator.run(home, simulator.newcomers(traits[row : row + 1], 1, rng), rng)[0]
        for row, home in enumerate(np.asarray(homes).tolist())
    ]
    return Drawings.from_lists(respondents, homes, drawn)
