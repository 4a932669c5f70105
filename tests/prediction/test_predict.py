import numpy as np
import pandas as pd
import pytest

from tests.support.forecasts import known_model, sample_of
from tests.support.modeling import FORMULA, TRUTH, grid_map, simulated_sample
from tests.support.slow_simulation import SlowSimulator, f1
from vicinage.errors import InvalidInput, TooLarge
from vicinage.stats.neighborhoods import predict as predict_module
from vicinage.stats.neighborhoods.forecast import Forecast, People, WhatIf
from vicinage.stats.neighborhoods.predict import predict

SAMPLE = simulated_sample(40, 0)
MODEL = known_model(FORMULA, SAMPLE, TRUTH, 0.6)
HOME = 820
NEWCOMER = People(
    pd.DataFrame({"id": ["new"], "race": ["White"], "homeowner": [0]}), np.array([HOME], np.int32)
)


def forecast(people=NEWCOMER, simulations=100, **options):
    return Forecast(MODEL, SAMPLE, people, simulations=simulations, seed=1, **options)


def by_block(table, column):
    return pd.Series(table[column].to_numpy(), index=table["geoid"].astype(int).to_numpy())


def test_tables_agree_with_the_simulations_that_they_list():
    prediction = predict(forecast(), keep=100)
    drawn = [
        set(rows.astype(int)) for _, rows in prediction.neighborhoods.groupby("simulation")["geoid"]
    ]
    probabilities = by_block(prediction.inclusion, "probability")
    assert probabilities.to_dict() == {
        block: sum(block in each for each in drawn) / 100 for block in set().union(*drawn)
    }
    assert prediction.sizes["blocks_mean"].item() == pytest.approx(probabilities.sum())
    people = SAMPLE.blockmap.attributes["population"]
    assert prediction.sizes["people_median"].item() == np.median(
        [people[[*d]].sum() for d in drawn]
    )

    slow = SlowSimulator(SAMPLE.blockmap, HOME)
    maps = [slow.piece(probabilities.index[probabilities >= cut / 100]) for cut in range(1, 101)]
    best = max(maps, key=lambda blocks: np.mean([f1(blocks, each) for each in drawn]))
    assert set(probabilities.index[by_block(prediction.inclusion, "best") == 1]) == best


def test_unlikely_blocks_can_be_left_out_but_never_the_best_map():
    whole = predict(forecast()).inclusion
    for least in (0.07, 0.9):
        kept = whole[(whole["probability"] >= least) | (whole["best"] == 1)]
        listed = predict(forecast(), min_probability=least).inclusion
        pd.testing.assert_frame_equal(listed, kept.reset_index(drop=True))


def test_listed_neighborhoods_are_a_fair_sample():
    many = People(NEWCOMER.traits.loc[[0] * 200].assign(id=range(200)), NEWCOMER.homes.repeat(200))
    prediction = predict(forecast(many))
    mean = prediction.sizes["blocks_mean"].mean()
    assert len(prediction.neighborhoods) / 200 == pytest.approx(mean, rel=0.25)


def test_respondents_keep_their_own_effect():
    drawings = SAMPLE.drawings
    people = People(drawings.respondents, drawings.homes)

    def error(**options):
        sizes = predict(forecast(people, **options)).sizes
        assert (sizes["own_effect"] == options["own_effects"]).all()
        return np.abs(np.log(sizes["blocks_median"] / drawings.sizes)).mean()

    assert error(own_effects=True) < error(own_effects=False) / 3
    moved = People(drawings.respondents, drawings.homes[::-1])
    assert not forecast(moved).has_own_effect.any()


@pytest.mark.parametrize("is_in", [True, False])
def test_conditioning_follows_bayes_rule(is_in):
    """On a street a drawing is a length, so the answer is an integral over the effect."""
    street = sample_of(grid_map(1, 6), [])
    model = known_model("distance", street, {"intercept": -4.5, "log_distance": 0.6}, 1.0)
    normals, weights = np.polynomial.hermite_e.hermegauss(41)
    hazards = np.exp(-4.5 + 0.6 * np.log(100 * np.arange(1, 6)) + normals[:, None])
    reached = np.append(1, weights / weights.sum() @ np.exp(-hazards.cumsum(axis=1)))
    both = np.minimum(reached, reached[3])
    chance = reached[3] if is_in else 1 - reached[3]
    expected = (both if is_in else reached - both) / chance

    person = People(pd.DataFrame({"id": ["a"]}), np.zeros(1, np.int32))
    what_if = WhatIf(given={3: is_in})
    prediction = predict(Forecast(model, street, person, simulations=5000, seed=0, what_if=what_if))
    found = by_block(prediction.inclusion, "probability").reindex(range(6), fill_value=0)
    assert found.to_numpy() == pytest.approx(expected, abs=0.025)
    assert prediction.sizes["probability_of_given"].item() == pytest.approx(chance, abs=0.02)


def test_a_condition_that_cannot_hold_is_refused():
    street = sample_of(grid_map(1, 6), [])
    person = People(pd.DataFrame({"id": ["a"]}), np.zeros(1, np.int32))
    what_if = WhatIf(given={2: False, 3: True})
    model = known_model("distance", street, {"intercept": -1}, 1.0)
    with pytest.raises(InvalidInput, match="only 0 of 204,800"):
        predict(Forecast(model, street, person, simulations=10, seed=0, what_if=what_if))


def test_other_traits_give_the_prediction_for_someone_who_has_them():
    changed = predict(forecast(what_if=WhatIf(traits={"homeowner": 1})), forecast())
    owner = People(NEWCOMER.traits.assign(homeowner=1), NEWCOMER.homes)
    pd.testing.assert_frame_equal(changed.inclusion, predict(forecast(owner)).inclusion)
    assert changed.difference["difference"].sum() > 5


def test_a_changed_block_moves_its_own_probability_and_none_before_it():
    block = HOME + 4
    assert not SAMPLE.blockmap.attributes["has_park"][block]
    what_if = WhatIf(blocks={block: {"has_park": 1}})
    prediction = predict(forecast(simulations=2000, what_if=what_if), forecast(simulations=2000))
    difference = by_block(prediction.difference, "difference")
    assert difference.idxmin() == block
    assert difference[block] < -0.03
    order = SlowSimulator(SAMPLE.blockmap, HOME).order
    assert (difference[order[: order.index(block)]] == 0).all()
    assert not SAMPLE.blockmap.attributes["has_park"][block]


@pytest.mark.parametrize(
    ("what_if", "message"),
    [
        (WhatIf(traits={"age": 30}), "no term for the trait 'age'"),
        (WhatIf(blocks={3: {"median_income": 1}}), "alter none of the model's terms"),
        (WhatIf(blocks={3: {"trees": 1}}), "no attribute 'trees'"),
        (WhatIf(blocks={3: {"white": "many"}}), "'white', which holds 'many'"),
    ],
)
def test_a_change_that_the_model_cannot_see_is_refused(what_if, message):
    with pytest.raises(InvalidInput, match=message):
        what_if.require_effect(MODEL.terms, SAMPLE.blockmap)


def test_too_many_rows_are_refused(monkeypatch):
    monkeypatch.setattr(predict_module, "MOST_ROWS", 50)
    with pytest.raises(TooLarge, match="min_probability"):
        predict(forecast())
