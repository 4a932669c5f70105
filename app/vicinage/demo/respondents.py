"""Generated respondents, whose drawings are simulated from parameters that a fit should find."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit

from vicinage.geo.blockmap import BlockMap
from vicinage.geo.drawings import Drawings
from vicinage.stats.neighborhoods.model import Model
from vicinage.stats.neighborhoods.sample import Sample
from vicinage.stats.neighborhoods.simulate import simulate_drawings
from vicinage.stats.neighborhoods.specification import specify

FORMULA = "same_block_group + same_tract + same_region + same_race + same_party + homeowner"
COEFFICIENTS = {
    "intercept": -7.2,
    "log_distance": 1.25,
    "same_block_group": -0.2,
    "same_tract": -0.3,
    "same_region": -0.6,
    "same_race": -0.5,
    "same_party": -0.3,
    "homeowner": -0.2,
}
"""The outcome is exclusion, so a negative coefficient makes a block more likely to be drawn."""
RESPONDENT_SD = 0.6


def generate_drawings(blockmap: BlockMap, count: int = 600, seed: int = 0) -> Drawings:
    """A random sample of the generated town's adults. `split` holds a fifth out, for scoring."""
    random = np.random.default_rng(seed)
    adults = blockmap.attributes["adults"].to_numpy(dtype=float)
    homes = random.choice(len(blockmap), count, p=adults / adults.sum()).astype(np.int32)
    respondents = _traits(blockmap.attributes.iloc[homes].reset_index(drop=True), random)
    at_home = Drawings.from_lists(respondents, homes, list(homes[:, None]))
    terms, _ = specify(FORMULA, [Sample(blockmap, at_home)])
    model = Model.known(terms, COEFFICIENTS, RESPONDENT_SD)
    return simulate_drawings(model, blockmap, homes, respondents, random)


def _traits(homes: pd.DataFrame, random: np.random.Generator) -> pd.DataFrame:
    """People who resemble the blocks they live in."""
    count = len(homes)

    def chance(probability: "float | pd.Series[float] | NDArray[np.float64]") -> NDArray[np.bool_]:
        return random.random(count) < np.asarray(probability)

    below = homes[["adults_white", "adults_black", "adults_hispanic"]].to_numpy().cumsum(axis=1)
    place = random.random(count) * homes["adults"].to_numpy()
    race = np.array(["White", "Black", "Hispanic", "Other"])[(place[:, None] >= below).sum(axis=1)]
    democratic = (homes["democratic"] + 1) / (homes["democratic"] + homes["republican"] + 2)
    party = np.where(chance(democratic), "Democrat", "Republican")
    age = np.floor(18 + 72 * random.beta(1.6, 2.2, count))
    return pd.DataFrame(
        {
            "id": [f"generated-{number:04}" for number in range(1, count + 1)],
            "race": race,
            "party": np.where(chance(0.2), "Independent", party),
            "education": np.where(chance(homes["college_share"]), "College", "No college"),
            "homeowner": chance(homes["homeowner_share"]).astype(int),
            "children": chance(0.6 * np.exp(-(((age - 40) / 16) ** 2))).astype(int),
            "retired": chance(expit((age - 65) / 3)).astype(int),
            "age": age.astype(int),
            "income": (homes["median_income"] * random.lognormal(0, 0.5, count)).round(-3),
            "years_at_address": ((age - 17) * random.beta(1, 2.5, count)).astype(int),
            "split": np.where(np.arange(count) % 5 == 4, "test", "train"),
        }
    )
