import numpy as np
import pandas as pd
import pytest

from tests.support.forecasts import known_model, sample_of
from tests.support.modeling import FORMULA, TRUTH, generated_city, simulated_sample
from tests.support.slow_simulation import f1
from vicinage.errors import InvalidInput
from vicinage.stats.neighborhoods.evaluate import best_radius, evaluate
from vicinage.stats.neighborhoods.forecast import Forecast, People
from vicinage.stats.neighborhoods.predict import predict
from vicinage.stats.neighborhoods.scorecard import scorecard

CITY = generated_city()
SAMPLE = simulated_sample(500, 0)
FITTED = SAMPLE.select(np.arange(100))
MODEL = known_model(FORMULA, SAMPLE, TRUTH, 0.6)


def circle(home, radius):
    return np.flatnonzero(np.linalg.norm(CITY.xy - CITY.xy[home], axis=1) <= radius)


def test_scores_match_their_definitions():
    drawings = SAMPLE.drawings.select([3, 200, 201])
    options = {"seed": 4, "simulations": 41}
    scores = evaluate(MODEL, FITTED, drawings, radius=420, units=["tract"], **options).scores
    assert scores.groupby("id", sort=False)["sample"].first().tolist() == ["in", "out", "out"]
    forecast = Forecast(MODEL, FITTED, People(drawings.respondents, drawings.homes), **options)
    best_maps, tracts = predict(forecast).best_maps, CITY.attributes["tract"]
    for row, home in enumerate(drawings.homes):
        simulated, drawn = forecast.simulate(row)[0], drawings[row]
        draws = [simulated[each] for each in range(41)]
        reaches = [np.linalg.norm(CITY.xy[each] - CITY.xy[home], axis=1).max() for each in draws]
        methods = {
            "one_draw": draws,
            "best_map": [best_maps[row]] * 41,
            "matched_circle": [circle(home, reach) for reach in reaches],
            "fixed_circle": [circle(home, 420)] * 41,
            "tract": [np.flatnonzero(tracts == tracts[home])] * 41,
        }
        theirs = scores[scores["id"] == drawings.respondents["id"][row]].set_index("method")
        for method, maps in methods.items():
            each = [
                {
                    "precision": np.isin(blocks, drawn).mean(),
                    "recall": np.isin(drawn, blocks).mean(),
                    "f1": f1(blocks, drawn),
                    "blocks": len(blocks),
                    "gain": f1(draw, drawn) - f1(blocks, drawn),
                }
                for blocks, draw in zip(maps, draws, strict=True)
            ]
            expected = pd.DataFrame(each).median().to_dict()
            assert theirs.loc[method, list(expected)].to_dict() == pytest.approx(expected)


def test_the_true_model_is_calibrated_and_a_wrong_one_is_not():
    card = scorecard([evaluate(MODEL, FITTED, SAMPLE.drawings, seed=0, radius=400)])
    out = card.calibration.query("sample == 'out'")
    assert len(out) == 10
    assert out["observed"].to_numpy() == pytest.approx(out["predicted"].to_numpy(), abs=0.05)
    assert card.headlines["out"]["size_coverage_90"] == pytest.approx(0.9, abs=0.05)
    assert card.headlines["in"]["one_draw_f1"] > card.headlines["out"]["one_draw_f1"] + 0.05

    too_wide = known_model(FORMULA, SAMPLE, TRUTH | {"intercept": -9.6}, 0.6)
    wrong = scorecard([evaluate(too_wide, FITTED, SAMPLE.drawings, seed=0, radius=400)])
    for measure in ("calibration_error", "brier"):
        assert wrong.headlines["out"][measure] > 2 * card.headlines["out"][measure]


def test_the_best_fixed_circle_is_the_one_that_people_drew():
    drawn = [[home, *np.setdiff1d(circle(home, 510), home)] for home in (400, 820, 1234)]
    assert best_radius(CITY, sample_of(CITY, drawn).drawings) == pytest.approx(520, abs=20)


def test_an_unknown_unit_is_named():
    with pytest.raises(InvalidInput, match="no attribute 'zip'"):
        evaluate(MODEL, FITTED, FITTED.drawings, seed=0, radius=400, units=["zip"])
