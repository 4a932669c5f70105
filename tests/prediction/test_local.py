from dataclasses import replace

import numpy as np
import pytest

from tests.support.forecasts import quarters_sample, sample_of
from tests.support.modeling import generated_city, simulated_sample
from vicinage.stats.neighborhoods.consensus import Consensus
from vicinage.stats.neighborhoods.effects import effect_table, kernel_table
from vicinage.stats.neighborhoods.evaluate import evaluate
from vicinage.stats.neighborhoods.fit import fit_model
from vicinage.stats.neighborhoods.forecast import Forecast, People
from vicinage.stats.neighborhoods.frame import build_frame
from vicinage.stats.neighborhoods.nearby import NEARBY_TERMS, nearby_columns
from vicinage.stats.neighborhoods.scorecard import scorecard

CITY = generated_city()


def scores(preset, train, test):
    fit = fit_model(preset, [train], seed=0, engine="fast", draws=400)
    evaluation = evaluate(fit.model, fit.samples[0], test.drawings, seed=0, radius=400)
    return scorecard([evaluation]).headlines["out"]


def columns_of(sample):
    frame = build_frame(sample)
    rows = (frame.indptr, frame.blocks, frame.included)
    return frame, nearby_columns(sample.blockmap, sample.drawings, *rows)


def test_it_learns_borders_that_no_attribute_shows():
    train, test = quarters_sample(CITY, 40, 200, 1), quarters_sample(CITY, 40, 100, 2)
    local, baseline = scores("local", train, test), scores("baseline", train, test)
    assert local["best_map_f1"] > max(0.8, baseline["best_map_f1"] + 0.1)
    assert local["one_draw_f1"] > baseline["one_draw_f1"] + 0.2


def test_it_is_no_worse_than_baseline_where_respondents_are_far_apart():
    city = generated_city(100)
    train, test = (simulated_sample(n, seed, blockmap=city) for seed, n in enumerate([50, 300]))
    local, baseline = scores("local", train, test), scores("baseline", train, test)
    for measure in ("best_map_f1", "one_draw_f1"):
        assert local[measure] > baseline[measure] - 0.01


def test_a_drawing_is_not_its_own_guide():
    """Two people at opposite corners share no block, so neither learns anything from a drawing."""
    _, columns = columns_of(sample_of(CITY, [[0, 1, 40, 41], [1599, 1598]]))
    assert not columns[:, [name.count("others") > 0 for name in NEARBY_TERMS]].any()


def test_no_row_sees_its_own_outcome_or_a_later_one():
    others = [[820, 821, 822, 860], [821, 820, 780, 781], [860, 861, 862, 820]]
    frame, short = columns_of(sample_of(CITY, [[820, 821, 860], *others]))
    _, longer = columns_of(sample_of(CITY, [[820, 821, 860, 822, 823], *others]))
    upto = frame.blocks.tolist().index(822) + 1
    assert short[:upto].any()
    assert (short[:upto] == longer[:upto]).all()


def test_a_respondents_prediction_does_not_read_their_drawing():
    train = quarters_sample(CITY, 40, 120, 1)
    model, drawings = (
        fit_model("local", [train], seed=0, engine="fast", draws=400).model,
        train.drawings,
    )
    person = People(drawings.respondents[:1], drawings.homes[:1])

    def counts(fitted):
        forecast = Forecast(model, fitted, person, simulations=200, seed=0, own_effects=False)
        return forecast.simulate(0)[0].counts().tolist()

    def with_redrawn(row):
        blocks, rows = drawings.blocks.copy(), slice(*drawings.indptr[row : row + 2])
        blocks[rows] = np.clip(drawings.homes[row] + np.arange(drawings.sizes[row]), 0, 1599)
        return replace(train, drawings=replace(drawings, blocks=blocks))

    neighbor = next(row for row in range(1, 120) if drawings.homes[0] in drawings[row])
    assert counts(with_redrawn(0)) == counts(train)
    assert counts(with_redrawn(neighbor)) != counts(train)


def test_the_terms_have_no_unit_of_distance():
    sample = quarters_sample(CITY, 40, 60, 1)
    spread_out = replace(sample, blockmap=replace(CITY, xy=CITY.xy * 8))
    free = [not name.endswith("log_distance") for name in NEARBY_TERMS]
    assert columns_of(spread_out)[1][:, free] == pytest.approx(columns_of(sample)[1][:, free])


def test_a_community_never_retraces_fewer_than_five_drawings():
    train = quarters_sample(CITY, 40, 120, 1)
    model = fit_model("local", [train], seed=0, engine="fast", draws=400).model

    def community(guides):
        fitted = train.select(np.zeros(guides, dtype=int))
        return next(Consensus(model, fitted, seed=0).each(train.drawings.homes[:1])).counts.tolist()

    assert community(4) == community(1) == community(0) != community(5)


def test_the_kernel_and_the_effect_of_distance_count_the_guides():
    fit = fit_model("local", [quarters_sample(CITY, 40, 120, 1)], seed=0, engine="fast", draws=400)
    means = dict(zip(fit.model.terms.names, fit.dataset.means, strict=True))
    draws = dict(zip(fit.model.terms.names, fit.model.coefficients.T, strict=True))
    weight = means["others_include"] + means["others_exclude"]
    slope = draws["log_distance"] + weight * draws["others_x_log_distance"]
    assert abs(np.mean(slope - draws["log_distance"])) > 0.1

    near, far = kernel_table(fit).iloc[[0, -1]].itertuples()
    rise = np.log(np.log(far.median) / np.log(near.median))
    assert rise / np.log(far.distance / near.distance) == pytest.approx(np.median(slope), abs=0.03)
    effect = effect_table(fit).set_index("term").loc["log_distance", "mean"]
    assert effect == pytest.approx(np.mean(100 * (0.5 ** np.exp(slope) - 0.5)))
