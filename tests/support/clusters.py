"""Scoring a clustering."""

import numpy as np
import pandas as pd


def adjusted_rand_index(one, other):
    """Hubert and Arabie's. An item whose label is missing is a cluster of its own."""
    table = pd.DataFrame({"one": np.asarray(one), "other": np.asarray(other)})

    def pairs(*columns):
        counts = table.value_counts(list(columns))
        return (counts * (counts - 1) / 2).sum()

    by_chance = pairs("one") * pairs("other") / (len(table) * (len(table) - 1) / 2)
    return (pairs("one", "other") - by_chance) / ((pairs("one") + pairs("other")) / 2 - by_chance)
