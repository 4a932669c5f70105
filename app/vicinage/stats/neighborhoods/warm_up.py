"""Loads the fit's compiled code, so that a worker's first job is as quick as the rest."""

import numpy as np
import pandas as pd

from vicinage.geo.blockmap import BlockMap
from vicinage.geo.drawings import Drawings
from vicinage.geo.graph import BlockGraph
from vicinage.stats.neighborhoods.fit import Fit, fit_model
from vicinage.stats.neighborhoods.sample import Sample


def fit_a_street() -> Fit:
    """Twenty made-up respondents at the end of one row of blocks."""
    blocks = np.arange(30)
    street = BlockMap(
        blocks.astype(str),
        np.column_stack([100.0 * blocks, 0 * blocks]),
        BlockGraph.from_pairs(np.column_stack([blocks[:-1], blocks[1:]]), len(blocks)),
        pd.DataFrame(index=blocks),
    )
    drawn = [blocks[:size] for size in range(2, 22)]
    respondents = pd.DataFrame({"id": range(len(drawn))}, dtype=str)
    drawings = Drawings.from_lists(respondents, [0] * len(drawn), drawn)
    return fit_model("distance", [Sample(street, drawings)], seed=0, engine="fast")
