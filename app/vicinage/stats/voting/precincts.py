"""Whole counts for each precinct, and what they alone say about how its groups voted."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vicinage.errors import TooLarge

Counts = NDArray[np.int64]
Array = NDArray[np.float64]

MAX_PEOPLE = 20_000_000


@dataclass(frozen=True)
class Precincts:
    """Both arrays have a row for each precinct, and the same row sums."""

    people: Counts
    votes: Counts
    """The last column is for not voting, if anyone did not."""
    scaled: NDArray[np.bool_]
    """Where there were more votes than people, so that the groups were scaled up."""


def largest_remainder(amounts: Array, totals: Counts) -> Counts:
    """Whole numbers in proportion to each row of `amounts`, which sum to its total."""
    sums = amounts.sum(axis=1, keepdims=True)
    quotas = amounts * np.divide(totals[:, None], sums, out=np.zeros_like(sums), where=sums > 0)
    whole = np.floor(quotas).astype(np.int64)
    rank = np.argsort(np.argsort(whole - quotas, axis=1, kind="stable"), axis=1)
    return np.asarray(whole + (rank < (totals - whole.sum(axis=1))[:, None]))


def whole_counts(people: Array, votes: Array) -> Precincts:
    """Every precinct that has votes must have some people."""
    if max(people.sum(axis=1).max(), votes.sum(axis=1).max()) > MAX_PEOPLE:
        raise TooLarge(f"A precinct has over {MAX_PEOPLE:,} people. Remove any row of totals.")
    adults, cast = (np.rint(counts.sum(axis=1)).astype(np.int64) for counts in (people, votes))
    totals = np.maximum(adults, cast)
    whole_votes = largest_remainder(votes, cast)
    if (totals > cast).any():
        whole_votes = np.column_stack([whole_votes, totals - cast])
    return Precincts(largest_remainder(people, totals), whole_votes, cast > adults)


def share_bounds(people: Counts, votes: Counts, among: list[int]) -> tuple[Array, Array]:
    """The least and most that each group can have given each choice in `among`, as a share of
    what it gave them all (groups × choices). The bounds can be attained."""
    others = people.sum(axis=1, keepdims=True) - people
    chosen = votes[:, among]
    rivals = chosen.sum(axis=1, keepdims=True) - chosen

    def least(counts: Counts) -> Counts:
        return np.asarray(np.maximum(counts[:, None, :] - others[:, :, None], 0))

    def lower_bound(own: Counts, against: Counts) -> Array:
        fewest = least(own)
        most_against = np.minimum(against[:, None, :], people[:, :, None] - fewest)
        total = (fewest + most_against).sum(axis=0)
        return np.asarray(fewest.sum(axis=0) / np.maximum(total, 1))

    return lower_bound(chosen, rivals), 1 - lower_bound(rivals, chosen)
