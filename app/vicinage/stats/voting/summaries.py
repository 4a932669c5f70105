"""Shares, gaps and survey means for every area and larger area, worked out from the draws."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit, logit

from vicinage.stats.voting.labels import EVERYONE
from vicinage.stats.voting.posterior import Array, describe, mixing
from vicinage.stats.voting.shares import Breakdown, Shares

SMALL_GROUP = 0.02
"""A group that is this share of an area's voters, or less, is flagged."""


@dataclass(frozen=True)
class Pooling:
    """Sums an array of areas × groups to the units of one level, and to the reported groups."""

    level: str
    units: list[str]
    groups: list[str]
    matrix: sparse.csr_array

    def rows(self) -> pd.DataFrame:
        index = pd.MultiIndex.from_product([[self.level], self.units, self.groups])
        return index.to_frame(index=False, name=["level", "area", "group"])

    def total(self, values: Array) -> Array:
        return np.asarray(self.matrix @ values.ravel())

    def average(self, draws: Array, voters: Array) -> Array:
        # A group with no voters at all still has an estimate.
        weights = np.maximum(voters, 1e-12 * voters.mean())
        summed = (draws * weights).reshape(len(draws), -1) @ self.matrix.T
        return np.asarray(summed / self.total(weights))


def poolings(shares: Shares) -> Iterator[Pooling]:
    """For the areas, each larger level and the whole. Each group, then the minorities, then all."""
    count, groups = len(shares.groups), list(shares.groups)
    members = list(np.eye(count))
    if count > 2:
        groups.append(f"Non-{groups[0]}")
        members.append(1 - members[0])
    if count > 1:
        groups.append(EVERYONE)
        members.append(np.ones(count))
    for level, labels in shares.areas.assign(**{EVERYONE: EVERYONE}).items():
        unit_of_area, units = pd.factorize(labels, sort=True)
        places = unit_of_area, np.arange(len(labels))
        areas = sparse.csr_array((np.ones(len(labels)), places))
        matrix = sparse.csr_array(sparse.kron(areas, sparse.csr_array(np.array(members))))
        yield Pooling(str(level), list(units), groups, matrix)


def share_table(
    shares: Shares, calibrated: Array, pooling: Pooling, interval: float
) -> pd.DataFrame:
    draws = pooling.average(calibrated, shares.voters)
    voters = pooling.total(shares.voters)
    everyone = np.repeat(
        voters[len(pooling.groups) - 1 :: len(pooling.groups)], len(pooling.groups)
    )
    respondents, yeses, weight, weighted_yeses = map(pooling.total, shares.tallies)
    summary = describe(draws, interval)
    with np.errstate(invalid="ignore"):
        return pooling.rows().assign(
            **summary,
            voters=voters,
            n=respondents.round().astype(int),
            voter_share=voters / everyone,
            cohesion=np.abs(summary["mean"] - 0.5),
            uncalibrated=pooling.average(shares.draws.mean(0, float)[None], shares.voters)[0],
            raw=yeses / respondents,
            weighted=weighted_yeses / weight,
            small_group=voters <= SMALL_GROUP * everyone,
            no_respondents=respondents == 0,
            **mixing(draws, shares.chains),
        )


def gap_table(shares: Shares, calibrated: Array, pooling: Pooling, interval: float) -> pd.DataFrame:
    """The reference group's share less each other's, and the chance that they are polarized."""
    draws = pooling.average(calibrated, shares.voters).reshape(
        len(calibrated), -1, len(pooling.groups)
    )
    voters = pooling.total(shares.voters).reshape(draws.shape[1:])
    small = voters <= SMALL_GROUP * voters[:, -1:]
    reference, others = draws[:, :, :1], draws[:, :, 1:-1]
    rows = pooling.rows()
    return rows[rows["group"].isin(pooling.groups[1:-1])].assign(
        **describe(reference - others, interval),
        polarized=((reference > 0.5) != (others > 0.5)).mean(axis=0).ravel(),
        small_group=(small[:, :1] | small[:, 1:-1]).ravel(),
    )


def breakdown_table(
    shares: Shares, calibrated: Array, part: Breakdown, interval: float
) -> pd.DataFrame:
    """Within each area's group, one logit shift makes the parts add up to its calibrated share."""
    totals = part.voters.sum(axis=2, keepdims=True)
    makeup = np.divide(part.voters, totals, out=np.zeros_like(part.voters), where=totals > 0)
    draws = np.empty_like(part.draws)
    for draw, (parts, goal) in enumerate(zip(part.draws, calibrated, strict=True)):
        eta = logit(np.clip(parts.astype(float), 1e-9, 1 - 1e-9))
        for _ in range(50):
            chances = expit(eta)
            short = ((goal[..., None] - chances) * makeup).sum(axis=2, keepdims=True)
            if np.abs(short).max() < 1e-7:
                break
            slope = (chances * (1 - chances) * makeup).sum(axis=2, keepdims=True)
            eta += np.clip(short / (slope + 1e-300), -1, 1)
        draws[draw] = chances
    tables = []
    for pooling in poolings(shares):
        for at, value in enumerate(part.values):
            voters = part.voters[:, :, at]
            averaged = pooling.average(draws[..., at].astype(float), voters + 1e-300)
            table = pooling.rows().assign(by=part.name, value=value, **describe(averaged, interval))
            table = table.assign(voters=pooling.total(voters), **mixing(averaged, shares.chains))
            tables.append(table[table["voters"] > 0])
    return pd.concat(tables, ignore_index=True)
