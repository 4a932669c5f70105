"""Models with known parameters, to simulate from."""

import numpy as np
import pandas as pd

from vicinage.geo.drawings import Drawings
from vicinage.stats.neighborhoods.model import Model
from vicinage.stats.neighborhoods.sample import Sample
from vicinage.stats.neighborhoods.specification import specify


def known_model(formula, sample, values, sd):
    return Model.known(specify(formula, [sample])[0], values, sd)


def sample_of(blockmap, drawn, **traits):
    """Each drawing is a list of blocks, the home first."""
    respondents = pd.DataFrame({"id": [f"r{row}" for row in range(len(drawn))], **traits})
    return Sample(blockmap, Drawings.from_lists(respondents, [each[0] for each in drawn], drawn))


def quarters_sample(blockmap, side, count, seed):
    """People who draw the 6 × 8 quarter that they live in, give or take a row or a column."""
    rng, drawn = np.random.default_rng(seed), []
    row, column = np.divmod(np.arange(side**2), side)
    for home in rng.choice(side**2, count):
        top, left = row[home] // 6 * 6, column[home] // 8 * 8
        slack = rng.random(4) < 0.2
        inside = (row >= top - slack[0]) & (row < top + 6 + slack[1])
        inside &= (column >= left - slack[2]) & (column < left + 8 + slack[3])
        drawn.append([home, *np.setdiff1d(np.flatnonzero(inside), home)])
    return sample_of(blockmap, drawn, id=[f"{seed}-{number}" for number in range(count)])
