"""A generated electorate whose true vote by race is known, with a survey that misrepresents it.

>>> electorate = generate_electorate(seed=1, states=2, districts_per_state=3)
>>> electorate.truth.shape
(24, 4)
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit, softmax

from vicinage.demo.electorate_map import district_shapes, split_into_precincts
from vicinage.files.tables import write_table

RACES = ["White", "Black", "Hispanic", "Other"]
EDUCATIONS = ["High school", "Some college", "Degree"]
AGES = ["18 to 29", "30 to 64", "65 and over"]
CHOICES = ["Gold", "Purple"]
"""Two parties that do not exist. Shares are Gold's."""

RELUCTANCE = {"White": 0.3, "Black": -0.3, "Hispanic": -0.3, "Other": 0.0}
"""By how much the survey's log odds of voting Gold fall short of the truth, in each group."""

_ADULTS = 300_000


@dataclass(frozen=True)
class Electorate:
    survey: pd.DataFrame
    cells: pd.DataFrame
    """The true adults, voters and Gold voters by district, race, education, age and sex."""
    precincts: pd.DataFrame

    @property
    def truth(self) -> pd.DataFrame:
        sums = self.cells.groupby(["district", "race"])[["voters", "gold"]].sum()
        return sums.assign(share=sums.pop("gold") / sums["voters"]).reset_index()

    @property
    def results(self) -> pd.DataFrame:
        sums = self.cells.groupby(["district", "state", "region"])[["voters", "gold"]].sum()
        return sums.assign(gold_share=sums.pop("gold") / sums["voters"]).reset_index()

    def tables(self) -> dict[str, pd.DataFrame]:
        """By file name. Like a census, it does not cross education with the other variables."""

        def adults(*variables: str) -> pd.DataFrame:
            counts = self.cells.groupby(["district", *variables])["adults"].sum()
            return counts.reset_index(name="count")

        return {
            "survey.csv": self.survey,
            "age_sex_race.csv": adults("age", "female", "race"),
            "education.csv": adults("educ"),
            "results.csv": self.results,
            "precincts.csv": self.precincts,
            "truth.csv": self.truth,
        }

    def mrp_parameters(self) -> dict[str, Any]:
        national = self.cells.groupby("race")[["adults", "voters", "gold"]].sum()
        return {
            "survey": "survey.csv",
            "tables": ["age_sex_race.csv", "education.csv"],
            "area": "district",
            "group": "race",
            "reference": "White",
            "demographics": ["educ", "age", "female"],
            "weight": "weight",
            "synthesis": "educ ~ race + age + female",
            "areas": "results.csv",
            "votes": "voters",
            "turnout": "voted",
            "turnout_rates": {"values": (national["voters"] / national["adults"]).to_dict()},
            "outcome": "vote",
            "yes": CHOICES[:1],
            "yes_label": CHOICES[0],
            "no_label": CHOICES[1],
            "result": "gold_share",
            "levels": ["state", "region"],
            "nesting": ["state"],
            "group_targets": {"values": (national["gold"] / national["voters"]).to_dict()},
            "seed": 1,
        }

    def ei_parameters(self) -> dict[str, Any]:
        return {
            "precincts": "precincts.csv",
            "area": "district",
            "groups": [{"column": race} for race in RACES],
            "choices": [{"column": choice} for choice in CHOICES],
            "truth": [
                {"group": race, "choice": choice, "column": f"{race} for {choice}"}
                for race in RACES
                for choice in CHOICES
            ],
            "seed": 1,
        }

    def write(self, folder: Path) -> None:
        """The tables, the districts' shapes, and parameters that run from inside the folder."""
        folder.mkdir(parents=True, exist_ok=True)
        for name, table in self.tables().items():
            write_table(table, folder / name)
        documents = {
            "districts.geojson": district_shapes(self.results),
            "mrp.json": self.mrp_parameters(),
            "ei.json": self.ei_parameters(),
        }
        for name, document in documents.items():
            (folder / name).write_text(json.dumps(document, indent=2) + "\n")


def generate_electorate(
    seed: int = 0,
    states: int = 6,
    districts_per_state: int = 4,
    respondents_per_district: int = 120,
    reluctance: Mapping[str, float] = RELUCTANCE,
) -> Electorate:
    """Graduates and older people answer the survey more often, and `reluctance` adds a bias that
    no weighting on demographics can remove."""
    random = np.random.default_rng(seed)
    districts = states * districts_per_state
    shape = districts, len(RACES), len(EDUCATIONS), len(AGES), 2
    district, race, educ, age, female = np.indices(shape)
    state = district // districts_per_state

    def noise(sd: float, *size: int) -> NDArray[np.float64]:
        return random.normal(0, sd, size)

    races = softmax(np.log([0.6, 0.16, 0.16, 0.08]) + noise(0.6, districts, 4), axis=1)
    ages = softmax(np.log([0.22, 0.58, 0.2]) + noise(0.1, districts, 3), axis=1)
    schooling = noise(0.3, districts)[district] + np.array([0.1, -0.2, -0.4, 0.2])[race]
    educations = softmax(educ * (schooling + np.array([-0.2, 0.1, -0.2])[age]), axis=2)
    adults = np.rint(_ADULTS * races[district, race] * ages[district, age] * educations / 2)

    turnout = np.array([0.2, 0.0, -0.7, -0.5])[race] + 0.5 * (educ - 1) + 0.5 * (age - 1)
    voters = random.binomial(adults.astype(int), expit(turnout + noise(0.25, districts)[district]))
    lean = np.array([0.5, -2.0, -0.7, -0.4])[race] + 0.25 * (age - 1) - 0.3 * (female - 0.5)
    lean -= np.array([0.4, 0.0, 0.1, 0.25])[race] * (educ - 1)
    lean += noise(0.35, states)[state] + noise(0.4, districts)[district]
    lean += noise(0.2, states, 4)[state, race] + noise(0.2, districts, 4)[district, race]
    gold = random.binomial(voters, expit(lean))

    names = np.array([f"S{number + 1:02}" for number in range(states)])[state.ravel()]
    seats = district.ravel() % districts_per_state + 1
    cells = pd.DataFrame(
        {
            "district": [f"{name}-{seat:02}" for name, seat in zip(names, seats, strict=True)],
            "state": names,
            "region": np.where(state.ravel() < states / 2, "West", "East"),
            "race": np.take(RACES, race.ravel()),
            "educ": np.take(EDUCATIONS, educ.ravel()),
            "age": np.take(AGES, age.ravel()),
            "female": female.ravel(),
            "adults": adults.ravel().astype(int),
            "voters": voters.ravel(),
            "gold": gold.ravel(),
        }
    )
    response = np.exp(0.5 * educ + 0.3 * age - 0.3 * (race > 0)).ravel()
    answer = expit(lean - np.array([reluctance.get(name, 0) for name in RACES])[race]).ravel()
    survey = _survey(cells, response, answer, districts * respondents_per_district, random)
    return Electorate(survey, cells, split_into_precincts(cells, CHOICES, random))


def _survey(
    cells: pd.DataFrame,
    response: NDArray[np.float64],
    answer: NDArray[np.float64],
    size: int,
    random: np.random.Generator,
) -> pd.DataFrame:
    chances = cells["adults"].to_numpy() * response
    chosen = random.choice(len(cells), size, p=chances / chances.sum())
    people = cells.iloc[chosen].reset_index(drop=True)
    voted = random.random(size) < people["voters"] / people["adults"]
    vote = pd.Series(np.where(random.random(size) < answer[chosen], *CHOICES))
    weights = 1 / response[chosen]
    return people[["district", "race", "educ", "age", "female"]].assign(
        voted=voted.astype(int), vote=vote.where(voted), weight=(weights / weights.mean()).round(4)
    )
