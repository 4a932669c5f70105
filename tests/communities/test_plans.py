"""Scoring plans, on this grid of people. Plan `halves` cuts it down the middle.

10 10 | 10  0
10 30 | 40  0
"""

import numpy as np
import pandas as pd
import pytest

from tests.support.modeling import generated_city, grid_map, simulated_sample
from vicinage.geo.drawings import Drawings
from vicinage.stats.communities import plans as scoring
from vicinage.stats.communities.plans import Plan
from vicinage.stats.communities.simulated_retention import simulated_retention
from vicinage.stats.neighborhoods.model import Model
from vicinage.stats.neighborhoods.simulate import simulate_drawings
from vicinage.stats.neighborhoods.specification import specify

PEOPLE = np.array([10, 10, 10, 0, 10, 30, 40, 0], dtype=float)
GRID = grid_map(2, 4, population=PEOPLE)


def plan_of(name, letters):
    return Plan.from_labels(name, pd.Series(list(letters), dtype="str").replace(".", None))


HALVES, EDGE, PARTIAL = (
    plan_of("halves", "WWEEWWEE"),
    plan_of("edge", "WWWEWWWE"),
    plan_of("partial", "WW..WW.."),
)


def test_a_split_counts_people_and_not_empty_or_uncovered_land():
    communities = Drawings.from_lists(
        pd.DataFrame({"name": ["west", "middle", "east"]}), [0, 1, 2], [[0, 4], [1, 5, 6], [2, 3]]
    )
    columns = ["name", "people", "parts", "largest_share"]
    assert scoring.splits(communities, HALVES, PEOPLE)[columns].values.tolist() == [
        ["west", 20, 1, 1.0],
        ["middle", 80, 2, 0.5],
        ["east", 10, 1, 1.0],
    ]
    assert scoring.splits(communities, EDGE, PEOPLE)["parts"].tolist() == [1, 1, 1]
    assert scoring.splits(communities, PARTIAL, PEOPLE)["people"].tolist() == [20, 40]


def test_drawn_shares_are_means_by_district_and_race_and_small_groups_leave_no_trace():
    respondents = pd.DataFrame({"id": range(12), "race": ["white"] * 10 + ["Asian"] * 2})
    drawn = [[1, 5, 6]] * 5 + [[0, 1]] * 5 + [[2, 1, 6]] * 2
    drawings = Drawings.from_lists(respondents, [blocks[0] for blocks in drawn], drawn)
    plans = [HALVES, EDGE]
    retained = scoring.retention_table(scoring.drawn_retention(drawings, GRID, plans), plans, 5)
    table = retained.set_index(["plan", "district", "group"])

    west = table.loc["halves", "W", "White"]
    assert west.tolist() == pytest.approx([10, 0.75, pd.Series([0.5, 1] * 5).sem()])
    assert table.loc[("halves", "All", "All"), "share"] == pytest.approx((7.5 + 2 * 5 / 6) / 12)
    assert table.loc[("halves", "All", "All"), "residents"] == 10
    assert "Other" not in set(retained["group"])
    assert ("halves", "E") not in table.index.droplevel("group")

    splits = pd.concat([scoring.splits(drawings, plan, PEOPLE) for plan in plans])
    compared = scoring.side_by_side(plans, splits, retained, PEOPLE)
    assert compared[["plan", "split", "kept_white"]].values.tolist() == [
        ["halves", 7, 0.75],
        ["edge", 0, 1.0],
    ]


def test_simulated_shares_match_one_by_one_simulation_for_each_race():
    city, rng = generated_city(), np.random.default_rng(0)
    fitted = simulated_sample(60, 0)
    truth = {"intercept": -7.5, "log_distance": 1.2, "race == 'Black'": 1.5}
    terms = specify("I(race == 'Black')", [fitted])[0]
    model = Model.known(terms, dict(zip(terms.names, truth.values(), strict=True)), 0.3)
    stripes = Plan(
        "stripes", ["even", "odd"], (np.arange(len(city)) % 40 // 4 % 2).astype(np.int32)
    )
    people = scoring.people_of(city)
    home = city.attributes[["white", "black"]].min(axis=1).iloc[600:1000].idxmax()

    retention = simulated_retention(model, fitted, np.array([home], np.int32), [stripes], seed=1)
    table = scoring.retention_table(retention, [stripes], None).query("district == 'All'")
    fast = table.set_index("group")["share"]
    for race in ("White", "Black"):
        residents = pd.DataFrame({"id": range(1500), "race": race})
        drawings = simulate_drawings(model, city, [home] * 1500, residents, rng)
        slow = [
            people[blocks][stripes.assignment[blocks] == stripes.assignment[home]].sum()
            / people[blocks].sum()
            for blocks in (drawings[row] for row in range(len(drawings)))
        ]
        assert fast[race] == pytest.approx(np.mean(slow), abs=0.03)
    assert fast["Black"] > fast["White"] + 0.1
    assert table["residents"].iloc[0] == pytest.approx(people[home])
