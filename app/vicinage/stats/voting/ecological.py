"""Multinomial-Dirichlet ecological inference: how groups voted, from precinct totals alone."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import random_table

from vicinage.progress import Progress, silent, within
from vicinage.stats.voting.ecological_sampler import run_chain
from vicinage.stats.voting.labels import EVERYONE
from vicinage.stats.voting.posterior import LEAST_ESS, MOST_RHAT, Array, describe, mixing
from vicinage.stats.voting.precincts import Counts, Precincts, share_bounds
from vicinage.stats.voting.summaries import SMALL_GROUP

CHAINS = 4
_UPDATES_BETWEEN_REPORTS = 2_000_000


@dataclass(frozen=True)
class EcologicalSampling:
    draws: int = 2000
    most_sweeps: int = 64_000
    """For each chain. Sampling stops sooner once every share has converged."""
    seed: int = 0


class _Chain:
    def __init__(self, people: Counts, votes: Counts, random: np.random.Generator) -> None:
        self.random = random
        self.alpha = random.uniform(0.5, 4, (people.shape[1], votes.shape[1]))
        starts = [
            random_table(*margins).rvs(random_state=random)
            for margins in zip(people, votes, strict=True)
        ]
        self.tables = np.array(starts, np.int64)

    def run(self, draws: int, sweeps: int) -> Counts:
        return np.asarray(run_chain(self.tables, self.alpha, draws, sweeps, self.random))


def sample_totals(
    people: Counts,
    votes: Counts,
    among: list[int],
    sampling: EcologicalSampling,
    random: np.random.Generator,
    progress: Progress = silent,
) -> Counts:
    """Draws × groups × choices, summed over the precincts, one chain after another.

    The chains double in length until their shares converge. The first fifth is always discarded.
    """
    occupied = people.sum(axis=1) > 0
    chains = [_Chain(people[occupied], votes[occupied], child) for child in random.spawn(CHAINS)]
    kept = -(-sampling.draws // CHAINS)
    length, sweeps = 2 * -(-kept * 5 // 8), 1
    totals = np.empty((CHAINS, 0, people.shape[1], votes.shape[1]), np.int64)
    with ThreadPoolExecutor(min(CHAINS, os.cpu_count() or 1)) as pool:
        while True:
            batch = max(1, _UPDATES_BETWEEN_REPORTS // (chains[0].tables.size * sweeps))
            while (missing := length - totals.shape[1]) > 0:
                progress(min(1, totals.shape[1] * sweeps / sampling.most_sweeps), "Sampling")
                runs = [pool.submit(chain.run, min(batch, missing), sweeps) for chain in chains]
                totals = np.concatenate([totals, [run.result() for run in runs]], axis=1)
            draws = np.concatenate(list(totals[:, -kept:]))
            found = mixing(shares_among(draws, among), CHAINS)
            # The margin keeps a lucky estimate of either measure from ending the run.
            wanted = min(1.25 * LEAST_ESS, sampling.draws / 2)
            unsettled = (found["ess"] < wanted) | (found["rhat"] > (1 + MOST_RHAT) / 2)
            if not unsettled.any() or 2 * length * sweeps > sampling.most_sweeps:
                return draws
            totals, sweeps = totals[:, 1::2], 2 * sweeps


def shares_among(totals: Counts, among: list[int]) -> Array:
    """Each choice's share of a group's votes for those in `among`; even, if it cast none."""
    chosen = totals[..., among] + 1e-12
    return np.asarray(chosen / chosen.sum(axis=-1, keepdims=True))


def ecological_inference(
    precincts: Precincts,
    areas: pd.Series | None,
    groups: Sequence[str],
    choices: Sequence[str],
    sampling: EcologicalSampling,
    interval: float = 0.8,
    progress: Progress = silent,
) -> pd.DataFrame:
    """One model for each area, then their sum. A row for each area, group and named choice."""
    labels = np.full(len(precincts.people), EVERYONE) if areas is None else areas.to_numpy(str)
    names, among = np.unique(labels), list(range(len(choices)))
    fits = []
    for at, random in enumerate(np.random.default_rng(sampling.seed).spawn(len(names))):
        rows = labels == names[at]
        stage = within(progress, at / len(names), (at + 1) / len(names))
        people, votes = precincts.people[rows], precincts.votes[rows]
        fits.append((names[at], rows, sample_totals(people, votes, among, sampling, random, stage)))
    if areas is not None:
        fits.append(
            (EVERYONE, np.ones(len(labels), bool), np.sum([fit[2] for fit in fits], axis=0))
        )

    tables = []
    for name, rows, totals in fits:
        people, shares = precincts.people[rows], shares_among(totals, among)
        least, most = share_bounds(people, precincts.votes[rows], among)
        adults, voters = people.sum(axis=0), totals[..., among].sum(axis=2).mean(axis=0)
        index = pd.MultiIndex.from_product([[str(name)], groups, choices])
        table = index.to_frame(index=False, name=["area", "group", "choice"]).assign(
            **describe(shares, interval),
            lower_bound=least.ravel(),
            upper_bound=most.ravel(),
            adults=np.repeat(adults, len(choices)),
            voters=np.repeat(voters, len(choices)),
            turnout=np.repeat(voters / np.maximum(adults, 1), len(choices)),
            precincts=int(rows.sum()),
            small_group=np.repeat(voters <= SMALL_GROUP * voters.sum(), len(choices)),
            **mixing(shares, CHAINS),
        )
        # Nothing can be said of a group that cast no votes.
        table.loc[table["voters"] == 0, ["mean", "lower", "upper", "sd"]] = np.nan
        tables.append(table)
    return pd.concat(tables, ignore_index=True)
