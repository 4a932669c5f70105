from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chisquare

from tests.support.forecasts import known_model, sample_of
from tests.support.modeling import generated_city, grid_map, simulated_sample
from tests.support.slow_simulation import SlowSimulator
from vicinage.stats.neighborhoods.design import design_matrix
from vicinage.stats.neighborhoods.frame import build_frame
from vicinage.stats.neighborhoods.growth import Plan
from vicinage.stats.neighborhoods.model import Model
from vicinage.stats.neighborhoods.nearby import NEARBY_TERMS
from vicinage.stats.neighborhoods.simulate import Simulator

#  0 1 2
#  3 4 5    The home is block 1. Four others drew five blocks each.
#  6 7 8
HOME = 1
OTHERS = [[0, 1, 3, 4, 6], [2, 1, 4, 5, 8], [4, 1, 0, 2, 7], [7, 6, 8, 4, 5]]
SMALL = grid_map(
    3,
    3,
    tract=list("aabaabccb"),
    population=[10] * 9,
    white=range(9),
    black=[1] * 9,
    hispanic=[1] * 9,
    has_park=[True, False, False] * 3,
)
RACES = ["White", "Black", "Hispanic", "Other"]
NEARBY = dict(zip(NEARBY_TERMS, [-0.5, 0.7, 0.2, -0.1, 0.9, 0.5, 0.7, -2], strict=True))


def simulate(model, sample, home, count, seed=0, **traits):
    rng, simulator = np.random.default_rng(seed), Simulator(model, sample.blockmap, sample.drawings)
    values = model.terms.respondent_values(pd.DataFrame(traits, index=range(count)))
    return simulator.run(home, simulator.newcomers(values, 1, rng), rng)


def likelihoods(model):
    """The fit's probability of every drawing that the model can make, for a White respondent."""
    normals, weights = np.polynomial.hermite_e.hermegauss(21)
    found = {}
    for size in range(9):
        for blocks in combinations(set(range(9)) - {HOME}, size):
            frame = build_frame(
                sample_of(SMALL, [*OTHERS, [HOME, *blocks]], race=[*RACES, "White"])
            )
            rows = slice(frame.indptr[-2], None)
            if frame.included[rows].sum() == size:
                predictor = design_matrix(model.terms, [frame])[rows] @ model.coefficients[0]
                chances = np.exp(-np.exp(predictor + model.respondent_sd * normals[:, None]))
                each = np.where(frame.included[rows], chances, 1 - chances).prod(axis=1)
                found[frozenset([HOME, *blocks])] = each @ weights / weights.sum()
    return pd.Series(found.values(), index=pd.Index(found, dtype=object))


@pytest.mark.parametrize(
    ("formula", "values"),
    [
        (
            "same_tract + has_park + same_race",
            {"same_tract": -0.5, "has_park": 0.4, "same_race": -1},
        ),
        (
            "drawn_share + log(drawn_size) + drawn_neighbors:has_park",
            {"drawn_share": -0.8, "log_drawn_size": 0.5, "drawn_neighbors_x_has_park": 0.4},
        ),
        ("local", {"has_park": 0.3, **NEARBY}),
    ],
)
def test_frequencies_match_the_likelihood(formula, values):
    sample = sample_of(SMALL, OTHERS, race=RACES)
    model = known_model(formula, sample, {"intercept": -4.5, "log_distance": 0.8, **values}, 0.5)
    expected = likelihoods(model)
    assert expected.sum() == pytest.approx(1, abs=1e-5)

    count = 40_000
    simulated = simulate(model, sample, HOME, count, race="White")
    seen = Counter(frozenset(simulated[each].tolist()) for each in range(count))
    assert set(seen) <= set(expected.index)
    observed, expected = np.array([seen[each] for each in expected.index]), expected.to_numpy()
    cells = np.where(expected * count < 10, 0, 1 + np.arange(len(expected)))
    observed, expected = (
        np.bincount(cells, each)[np.unique(cells)] for each in (observed, expected)
    )
    assert len(expected) > 40
    assert chisquare(observed, expected * count / expected.sum()).pvalue > 0.001


def test_inclusion_matches_the_slow_simulator():
    city, home, rng = generated_city(16), 117, np.random.default_rng(0)
    values = {"intercept": -7, "log_distance": 1.15, "has_park": 0.8, "homeowner": -0.3}
    model = known_model("has_park + homeowner", simulated_sample(5, 0, blockmap=city), values, 0.5)
    parks, slow = city.attributes["has_park"].tolist(), SlowSimulator(city, home)
    counts = np.zeros(len(city))
    for effect in rng.normal(0, 0.5, 1500):

        def predictor(block, distance, effect=effect):
            return -7.3 + 1.15 * np.log(distance) + 0.8 * parks[block] + effect

        counts[list(slow.draw(predictor, rng))] += 1

    simulated = simulate(model, sample_of(city, []), home, 20_000, homeowner=1)
    fast = np.zeros(len(city))
    fast[simulated.blocks] = simulated.counts() / 20_000
    assert 20 < fast.sum() < 100
    assert (np.abs(counts / 1500 - fast) < 4 * np.sqrt(fast * (1 - fast) / 1500) + 0.003).all()


def test_each_simulation_has_its_own_draw_traits_and_effect():
    sample = sample_of(SMALL, OTHERS, homeowner=[0, 1, 0, 1])
    terms = known_model("homeowner", sample, {}, 0).terms
    model = Model(terms, np.array([[-20.0, 0, 40], [20, 0, -40]]), np.zeros(2))
    rng = np.random.default_rng(0)
    owners, draws, blocked = rng.integers(2, size=(3, 77))
    traits = terms.respondent_values(pd.DataFrame({"homeowner": [0, 1]}))
    simulated = Simulator(model, SMALL).run(HOME, Plan(traits, owners, draws, 50.0 * blocked), rng)
    expected = np.where((owners == draws) & (blocked == 0), 9, 1)
    assert [len(simulated[each]) for each in range(77)] == expected.tolist()


def test_a_reused_simulator_forgets_earlier_homes():
    sample = simulated_sample(60, 0)
    model = known_model("local", sample, {"intercept": -8, "log_distance": 1.3, **NEARBY}, 0.6)
    traits = np.ones((50, len(model.terms.parts)))

    def last_of(homes):
        simulator = Simulator(model, sample.blockmap, sample.drawings)
        for home in homes:
            rng = np.random.default_rng(home)
            simulated = simulator.run(home, simulator.newcomers(traits, 1, rng), rng)
        return simulated.bits.tolist()

    assert last_of([820]) == last_of([821, 5, 1599, 820])


def test_a_block_without_neighbors_is_its_own_neighborhood():
    island = sample_of(grid_map(1, 1), [[0]])
    simulated = simulate(known_model("distance", island, {"intercept": -9}, 1), island, 0, 40)
    assert (simulated.blocks.tolist(), simulated.counts().tolist()) == ([0], [40])


def test_sums_over_simulations_match_their_lists():
    sample = simulated_sample(5, 0)
    model = known_model("distance", sample, {"intercept": -8, "log_distance": 1.3}, 0.6)
    simulated = simulate(model, sample, 820, 140)
    held = np.array([np.isin(simulated.blocks, simulated[each]) for each in range(140)])
    assert held[:, 0].all()
    assert all(len(sample.blockmap.graph.pieces(simulated[each])) == 1 for each in range(140))

    labels = (simulated.blocks % 5).astype(np.int32)
    assert (simulated.counts() == held.sum(axis=0)).all()
    assert (simulated.totals(np.arange(1600, dtype=np.float32) % 5) == held @ labels).all()
    assert (simulated.maxima(simulated.blocks * 1.0) == (held * simulated.blocks).max(axis=1)).all()
    assert (
        simulated.tally(labels, 5) == [held[:, labels == n].sum(axis=1) for n in range(5)]
    ).all()
    for group in (1, 7, 20, 70):
        majorities = held.reshape(-1, group, held.shape[1]).mean(axis=1) >= 0.5
        assert (simulated.majorities(group) == majorities.sum(axis=0)).all()
