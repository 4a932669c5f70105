"""Who lives in the generated town: segregated by the river, the highway and the railway."""

import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray
from scipy.special import expit, softmax

from vicinage.demo.town_streets import StreetPlan
from vicinage.geo.graph import Indices

RACES = ("white", "black", "hispanic", "asian", "other")
ADULT_SHARE = (0.81, 0.74, 0.69, 0.79, 0.68)
DEMOCRATIC_SHARE = (0.36, 0.9, 0.64, 0.6, 0.55)


def populate(
    plan: StreetPlan,
    xy: NDArray[np.float64],
    quarter: Indices,
    housing: NDArray[np.float64],
    random: np.random.Generator,
) -> pd.DataFrame:
    """Counts, shares and income for each block. `housing` is its square meters of homes."""
    radius = np.sqrt(plan.outline.area / np.pi)
    x, y = xy.T / radius
    remoteness = np.hypot(x, y)

    def variation() -> NDArray[np.float64]:
        """About standard normal: smooth over the town, with a step at each main road."""
        waves = np.cos(xy @ random.normal(0, 4 / radius, (2, 20)) + random.uniform(0, 7, 20))
        steps = random.normal(0, 0.6, len(plan.quarters))
        return np.asarray(waves.sum(axis=1) / 4 + steps[quarter])

    def near(east: float, north: float, reach: float) -> NDArray[np.float64]:
        return np.asarray(np.exp(-((x - east) ** 2 + (y - north) ** 2) / (2 * reach**2)))

    def right_of(line: shapely.LineString) -> NDArray[np.bool_]:
        side = line.buffer(-3 * radius, single_sided=True)
        return np.asarray(shapely.contains_xy(side, *xy.T))

    pull = [
        np.zeros(len(xy)),
        -3.2 + near(0.1, -0.45, 0.45) * (1.5 + 4.5 * right_of(plan.highway)) + 0.5 * variation(),
        -2.8 + near(0.55, 0.3, 0.4) * (2 + 3 * right_of(plan.railway)) + 0.5 * variation(),
        -3.4 + 3.2 * near(-0.55, 0.3, 0.18) + 0.4 * variation(),
        np.full(len(xy), -3.0),
    ]
    mix = softmax(np.column_stack(pull) + random.normal(0, 0.3, (len(xy), len(RACES))), axis=1)
    density = 0.0012 + 0.0065 * np.exp(-2.2 * remoteness**2)
    population = random.poisson(housing * density * random.lognormal(-0.1, 0.45, len(xy)))
    residents = random.multinomial(population, mix)
    adults = random.binomial(residents, ADULT_SHARE)

    wealth = 0.6 * variation() + 1.4 * (mix[:, 0] + mix[:, 3] - 0.65)
    lean = mix @ DEMOCRATIC_SHARE
    lean = expit(np.log(lean / (1 - lean)) + 0.3 * variation() + 0.9 * (0.65 - remoteness))
    voters = random.binomial(adults.sum(axis=1), expit(0.5 + 0.4 * wealth))
    democratic = random.binomial(voters, lean)
    return pd.DataFrame(
        {
            "population": population,
            **dict(zip(RACES[:-1], residents.T, strict=False)),
            "adults": adults.sum(axis=1),
            **{f"adults_{race}": count for race, count in zip(RACES[:-1], adults.T, strict=False)},
            "democratic": democratic,
            "republican": voters - democratic,
            "college_share": expit(-0.6 + 0.8 * wealth + 0.3 * variation()).round(3),
            "homeowner_share": expit(0.5 * wealth + 2.4 * (remoteness - 0.55)).round(3),
            "median_income": (62_000 * np.exp(0.35 * wealth + 0.1 * variation())).round(-2),
        }
    )
