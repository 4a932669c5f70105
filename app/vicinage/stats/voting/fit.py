"""Samples the vote model's posterior, and tabulates its coefficients."""

from dataclasses import dataclass
from math import ceil
from typing import TYPE_CHECKING, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from nutpie.compiled_pyfunc import from_pyfunc
from nutpie.sample import CompiledModel

from vicinage.progress import Progress, silent
from vicinage.stats.sampling import sample
from vicinage.stats.voting.density import build_density
from vicinage.stats.voting.design import Design
from vicinage.stats.voting.posterior import Array, describe, mixing

if TYPE_CHECKING:
    import pymc as pm

_TARGETS = (0.9, 0.99)
"""Acceptance rates to aim for, in turn, until no transition diverges."""


@dataclass(frozen=True)
class Sampling:
    """`draws` are kept in all; `tune` is for each chain."""

    draws: int = 2000
    chains: int = 4
    tune: int = 400
    thin: int = 2
    target_accept: float | None = None
    seed: int = 0
    gradient: Literal["compiled", "pymc"] = "compiled"


@dataclass(frozen=True)
class Posterior:
    design: Design
    draws: dict[str, NDArray[np.float64]]
    """`coefficients`, and with varying terms `sd` and `effects`, one chain after another."""
    chains: int
    divergences: int

    def coefficients(self, interval: float) -> pd.DataFrame:
        """On the log odds, for the terms as written; then the varying terms' spreads."""
        design = self.design
        draws = self.draws["coefficients"] / design.scales
        draws[:, 0] -= draws @ design.centers
        names = [(term, "") for term in design.terms]
        for part in design.varying:
            names += [(term, factor.name) for factor in part.factors for term in part.terms]
        if design.varying:
            draws = np.hstack([draws, self.draws["sd"]])
        table = pd.DataFrame(names, columns=["term", "sd_over"])
        return table.assign(**describe(draws, interval), **mixing(draws, self.chains))


def fit_vote_model(
    design: Design, trials: Array, successes: Array, sampling: Sampling, progress: Progress = silent
) -> Posterior:
    """`trials` and `successes` count respondents in each of the design's rows."""
    seen = np.flatnonzero(trials)
    observed = design.rows(seen), trials[seen], successes[seen]
    if sampling.gradient == "pymc":
        from vicinage.stats.voting.model import vote_model  # PyMC takes seconds to import.

        model = vote_model(*observed)
    else:
        model = _compiled(*observed)
    for target in [sampling.target_accept] if sampling.target_accept else _TARGETS:
        draws, divergences = _kept_draws(model, sampling, target, progress)
        if not divergences:
            break
    return Posterior(design, draws, sampling.chains, divergences)


def _kept_draws(
    model: "pm.Model | CompiledModel", sampling: Sampling, target: float, progress: Progress
) -> tuple[dict[str, Array], int]:
    trace = sample(
        model,
        draws=ceil(sampling.draws / sampling.chains) * sampling.thin,
        tune=sampling.tune,
        chains=sampling.chains,
        seed=sampling.seed,
        target_accept=target,
        progress=progress,
    )
    draws = {
        name: np.concatenate(list(values[:, :: sampling.thin]))
        for name, values in trace.draws.items()
        if name in ("coefficients", "sd", "effects")
    }
    return draws, trace.divergences


def _compiled(design: Design, trials: Array, successes: Array) -> CompiledModel:
    density = build_density(design, trials, successes)
    origin = np.zeros(density.size)
    density(origin)  # Loads the compiled code once, before the chains' threads all ask for it.
    example = density.parameters(origin)
    return from_pyfunc(
        density.size,
        lambda: density,
        lambda *seeds_and_chain: density.parameters,
        [value.dtype for value in example.values()],
        [value.shape for value in example.values()],
        list(example),
        make_initial_point_fn=lambda seed: np.random.default_rng(seed).uniform(-1, 1, density.size),
    )
