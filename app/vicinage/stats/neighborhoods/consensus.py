"""Consensus communities: what the simulated residents of a block agree is their neighborhood."""

from collections.abc import Iterator

import numpy as np

from vicinage.geo.graph import Indices
from vicinage.stats.neighborhoods.agreement import Agreement
from vicinage.stats.neighborhoods.model import Model
from vicinage.stats.neighborhoods.residents import Residents
from vicinage.stats.neighborhoods.sample import FEWEST_RESPONDENTS, Sample
from vicinage.stats.neighborhoods.simulate import Simulator
from vicinage.stats.neighborhoods.thresholds import joining_levels


class Consensus:
    """A home's result depends on the seed and the home, never on which homes come with it."""

    def __init__(
        self,
        model: Model,
        fitted: Sample,
        *,
        seed: int,
        residents: int = 100,
        simulations: int = 20,
    ) -> None:
        self.residents = Residents(model.terms, fitted)
        self._simulator = Simulator(model, fitted.blockmap, fitted.drawings, FEWEST_RESPONDENTS)
        self._seed, self._count, self._simulations = seed, residents, simulations

    def each(self, homes: Indices) -> Iterator[Agreement]:
        votes = self._votes(homes, np.full(len(homes), self._count, dtype=np.int32))
        for blocks, counts in votes:
            yield self._agreement(blocks, counts)

    def together(self, homes: Indices) -> Agreement:
        """Residents from all over an area, in proportion to population.

        Its home is the block of the area that most of them agree on.
        """
        blockmap = self._simulator.blockmap
        people = np.asarray(blockmap.attributes.get("population", np.ones(len(blockmap))))[homes]
        weights = people if people.sum() > 0 else np.ones(len(homes))
        rng = np.random.default_rng(self._seed)
        dwellers = rng.multinomial(self._count, weights / weights.sum()).astype(np.int32)
        totals = np.zeros(len(blockmap), dtype=np.int32)
        for blocks, counts in self._votes(homes[dwellers > 0], dwellers[dwellers > 0]):
            totals[blocks] += counts
        home = homes[np.argmax(totals[homes])]
        blocks = np.append(home, np.setdiff1d(np.flatnonzero(totals), home)).astype(np.int32)
        return self._agreement(blocks, totals[blocks])

    def _votes(self, homes: Indices, dwellers: Indices) -> Iterator[tuple[Indices, Indices]]:
        """For each home, blocks (the home first) and the residents who count for each."""
        simulator = self._simulator
        rngs = [np.random.default_rng([self._seed, home + 1]) for home in homes.tolist()]
        # Tables are slow for few rows, so all the homes' residents share one.
        chances = np.vstack(list(map(self.residents.chances, dwellers.tolist(), rngs)))
        residents = self.residents.draw(homes.repeat(dwellers), chances)
        traits = np.split(
            simulator.model.terms.respondent_values(residents), dwellers.cumsum()[:-1]
        )
        for home, theirs, rng in zip(homes.tolist(), traits, rngs, strict=True):
            plan = simulator.newcomers(theirs, self._simulations, rng)
            simulated = simulator.run(home, plan, rng)
            yield simulated.blocks, simulated.majorities(self._simulations)

    def _agreement(self, blocks: Indices, counts: Indices) -> Agreement:
        blocks, counts = blocks[counts > 0], counts[counts > 0]
        joined = joining_levels(self._simulator.blockmap.graph, blocks, counts)
        order = np.argsort(blocks)
        return Agreement(int(blocks[0]), self._count, blocks[order], counts[order], joined[order])
