"""Counts of areas by how cohesive their groups are, and by whose votes make the majority.

They use posterior means (areas × groups) and every area. The first group is the reference.
"""

from itertools import combinations

import numpy as np
import pandas as pd

from vicinage.stats.voting.posterior import Array


def cohesion_table(means: Array, groups: list[str], threshold: float) -> pd.DataFrame:
    cohesion = np.abs(means - 0.5)
    least, median, most = np.quantile(cohesion, [0, 0.5, 1], axis=0)
    return pd.DataFrame(
        {
            "group": groups,
            "threshold": threshold,
            "areas_over": (cohesion > threshold).sum(axis=0),
            "areas": len(means),
            "least": least,
            "median": median,
            "most": most,
        }
    )


def majority_table(means: Array, groups: list[str]) -> pd.DataFrame:
    sides = dict(zip(groups, (means > 0.5).T, strict=True))
    rows = [
        (group, other, int((sides[group] == sides[other]).sum()), len(means))
        for group, other in combinations(groups, 2)
    ]
    return pd.DataFrame(rows, columns=["group", "other", "same_majority", "areas"])


def coalition_table(
    means: Array,
    voters: Array,
    results: Array,
    groups: list[str],
    areas: pd.Series,
    sides: tuple[str, str],
) -> pd.DataFrame:
    """`sides` names what a yes and a no stand for. With no result, the estimate says who won."""
    makeup = voters / voters.sum(axis=1, keepdims=True)
    yes_won = np.where(np.isnan(results), (means * makeup).sum(axis=1), results) > 0.5
    for_winner = np.where(yes_won[:, None], means, 1 - means) * makeup
    from_reference, from_others = for_winner[:, 0], for_winner[:, 1:].sum(axis=1)
    largest = np.array([f"{group} alone" for group in groups])[for_winner.argmax(axis=1)]
    both, others = f"{groups[0]} with others", f"Non-{groups[0]} groups together"
    return pd.DataFrame(
        {
            "area": areas.to_numpy(),
            "winner": np.where(yes_won, *sides),
            "majority": np.select(
                [from_reference > 0.5, from_others > 0.5], ["reference", "minorities"], "both"
            ),
            "coalition": np.select(
                [for_winner.max(axis=1) > 0.5, from_others > 0.5], [largest, others], both
            ),
            "from_reference": from_reference,
            "from_minorities": from_others,
        }
    )


def coalition_counts(coalitions: pd.DataFrame) -> pd.DataFrame:
    return coalitions.groupby(["winner", "majority", "coalition"]).size().reset_index(name="areas")
