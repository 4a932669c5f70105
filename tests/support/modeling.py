"""Generated cities and respondents, with drawings simulated from known parameters."""

from functools import cache

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter
from scipy.special import expit, softmax

from vicinage.geo.blockmap import BlockMap
from vicinage.geo.drawings import Drawings
from vicinage.geo.graph import BlockGraph
from vicinage.stats.neighborhoods.estimates import coefficient_table
from vicinage.stats.neighborhoods.fit import fit_model
from vicinage.stats.neighborhoods.model import Model
from vicinage.stats.neighborhoods.sample import Sample
from vicinage.stats.neighborhoods.simulate import simulate_drawings
from vicinage.stats.neighborhoods.specification import specify

FORMULA = "same_tract + has_park + same_race + homeowner"
TRUTH = {
    "intercept": -8.5,
    "log_distance": 1.4,
    "same_tract": -0.4,
    "has_park": 0.3,
    "same_race": -0.6,
    "homeowner": -0.25,
}
RESPONDENT_SD = 0.6


def grid_map(rows, columns, **attributes):
    """Blocks 100 m apart, numbered row by row, each bordering four."""
    index = np.arange(rows * columns).reshape(rows, columns)
    ends = [(index[:, :-1], index[:, 1:]), (index[:-1], index[1:])]
    pairs = np.vstack([np.column_stack([one.ravel(), other.ravel()]) for one, other in ends])
    return BlockMap(
        np.array([f"{block:05}" for block in index.ravel()]),
        100.0 * np.column_stack(np.divmod(index.ravel(), columns)),
        BlockGraph.from_pairs(pairs, index.size),
        pd.DataFrame(attributes, index=index.ravel()),
    )


@cache
def generated_city(side=40, seed=0):
    """A grid with every standard attribute. It is shared, so leave it unchanged."""
    rng = np.random.default_rng(seed)

    def field():
        smooth = gaussian_filter(rng.normal(size=(side, side)), 2).ravel()
        return smooth / smooth.std() + rng.normal(0, 0.5, side**2)

    row, column = np.divmod(np.arange(side**2), side)
    population = rng.poisson(80, side**2) * (rng.random(side**2) > 0.05)
    races = rng.multinomial(population, softmax([field() for _ in range(4)], axis=0).T)
    democratic = rng.binomial(population, expit(field()))
    attributes = {
        "area": rng.uniform(5000, 15000, side**2),
        "block_group": [f"{r // 3}-{c // 6}" for r, c in zip(row, column, strict=True)],
        "tract": [f"{r // 6}-{c // 6}" for r, c in zip(row, column, strict=True)],
        "region": (row + column) // 9,
        "population": population,
        **dict(zip(["white", "black", "hispanic", "asian"], races.T, strict=True)),
        "democratic": democratic,
        "republican": population - democratic,
        "college_share": expit(field()),
        "homeowner_share": expit(field()),
        "median_income": 60_000 * np.exp(0.3 * field()),
    }
    for landmark in ("park", "school", "worship"):
        attributes[f"has_{landmark}"] = rng.random(side**2) < 0.1
        attributes[f"{landmark}_distance"] = 300 * np.exp(0.5 * field())
    return grid_map(side, side, **attributes)


def generated_respondents(count, rng):
    return pd.DataFrame(
        {
            "id": [f"r{number}" for number in range(count)],
            "race": rng.choice(["White", "Black", "Hispanic", "Other"], count, p=[0.4] + [0.2] * 3),
            "party": rng.choice(["Democrat", "Republican", "Independent"], count),
            "education": rng.choice(["College", "No college"], count),
            **{name: rng.integers(2, size=count) for name in ("homeowner", "children", "retired")},
            "age": rng.integers(18, 90, count),
            "income": rng.integers(10, 200, count) * 1000,
            "years_at_address": rng.integers(30, size=count),
        }
    )


def simulated_sample(
    count, seed, *, blockmap=None, model=FORMULA, truth=TRUTH, sd=RESPONDENT_SD, **origin
):
    rng, blockmap = np.random.default_rng(seed), blockmap or generated_city()
    population = blockmap.attributes["population"].to_numpy(float)
    homes = rng.choice(len(blockmap), count, p=population / population.sum())
    respondents = generated_respondents(count, rng)
    at_home = Drawings.from_lists(respondents, homes, homes[:, None])
    known = Model.known(specify(model, [Sample(blockmap, at_home)])[0], truth, sd)
    return Sample(blockmap, simulate_drawings(known, blockmap, homes, respondents, rng), **origin)


def estimates_of(fit):
    return coefficient_table(fit).set_index("term")


def coverage(data_sets, respondents):
    """For each parameter, the share of data sets whose 90% interval holds its true value."""
    truth = pd.Series(TRUTH | {"respondent_sd": RESPONDENT_SD})
    covered = []
    for seed in range(data_sets):
        table = estimates_of(fit_model(FORMULA, [simulated_sample(respondents, seed)], seed=seed))
        covered.append(truth.between(table["lower_90"], table["upper_90"]))
    return pd.DataFrame(covered).mean()


def disagreement(fast, nuts):
    """The largest gap in means, in posterior SDs, and the largest relative gap in SDs."""
    means = ((fast["mean"] - nuts["mean"]) / nuts["sd"]).abs().max()
    return means, (fast["sd"] / nuts["sd"] - 1).abs().max()
