import numpy as np
import pandas as pd
import pytest
from scipy.stats import mannwhitneyu

from tests.support.modeling import TRUTH, estimates_of, grid_map, simulated_sample
from vicinage.errors import InvalidInput
from vicinage.geo.drawings import Drawings
from vicinage.stats.neighborhoods.describe import measure_drawings, summarize_groups
from vicinage.stats.neighborhoods.effects import effect_table, kernel_table
from vicinage.stats.neighborhoods.estimates import paper_scale_table
from vicinage.stats.neighborhoods.fit import fit_model
from vicinage.stats.neighborhoods.residuals import area_under_curve, residual_table
from vicinage.stats.neighborhoods.sample import Sample

FORMULA = """same_tract + has_park + same_race * minority + same_party * party
    + homeowner * log(distance) + (0 + has_park | education)"""


@pytest.fixture(scope="module")
def fit():
    return fit_model(FORMULA, [simulated_sample(300, seed=3)], seed=1)


@pytest.fixture(scope="module")
def draws(fit):
    return pd.DataFrame(fit.model.coefficients, columns=fit.model.terms.names)


def test_effects_are_given_for_each_group(fit, draws):
    table = effect_table(fit).set_index(["term", "group"])
    mean_log_distance = fit.dataset.means[1]
    expected = {
        ("same_tract", "all"): "same_tract",
        ("same_race", "minority = 0"): "same_race",
        ("same_race", "minority = 1"): "same_race + same_race_x_minority",
        ("same_party", "party = Democrat"): "same_party",
        ("same_party", "party = Republican"): "same_party + same_party_x_party_Republican",
        ("has_park", "all"): "has_park",
        ("has_park", "education = College"): "has_park + has_park_by_education_College",
        ("homeowner", "all"): f"homeowner + {mean_log_distance} * homeowner_x_log_distance",
    }
    for row, total in expected.items():
        points = 100 * (0.5 ** np.exp(draws.eval(total)) - 0.5)
        found = table.loc[row, ["lower_90", "lower_50", "median", "upper_50", "upper_90"]]
        quantiles = points.quantile([0.05, 0.25, 0.5, 0.75, 0.95])
        assert found.tolist() == pytest.approx(quantiles.tolist(), abs=0.05), row
    assert table.loc["same_party"].index.tolist() == ["party = Democrat", "party = Republican"]


def test_the_papers_scale_gives_the_same_probabilities(fit, draws):
    paper = paper_scale_table(fit).set_index("term")["median"]
    probability = np.exp(-((500 / paper["length"] * np.exp(paper["same_tract"])) ** paper["alpha"]))
    predictor = draws.eval(f"intercept + log_distance * {np.log(500)} + same_tract")
    assert probability == pytest.approx(np.exp(-np.exp(predictor.median())), abs=0.005)
    assert paper["respondent_sd"] == pytest.approx(0.6 / TRUTH["log_distance"], abs=0.06)


def test_the_kernel_moves_every_term_that_has_distance(fit, draws):
    kernel = kernel_table(fit)
    row = pd.Series(fit.dataset.means, index=draws.columns)
    for distance, median in kernel[["distance", "median"]].to_numpy()[::20]:
        row["log_distance"] = np.log(distance)
        row["homeowner_x_log_distance"] = np.log(distance) * row["homeowner"]
        assert median == pytest.approx(np.exp(-np.exp(draws @ row)).median(), abs=0.005)
    assert kernel["median"].is_monotonic_decreasing


def test_a_true_model_has_small_residuals_and_clustered_sds_like_its_own(fit):
    table = residual_table(fit)
    assert table.groupby("by")["rows"].sum().tolist() == [len(fit.dataset.matrix)] * 2
    assert (table["residual"].abs() < table["bound"]).mean() > 0.85
    ratios = estimates_of(fit).eval("clustered_sd / sd").drop("has_park").dropna()
    assert ratios.between(0.75, 1.25).all()
    assert "clustering" not in [check.name for check in fit.diagnostics]


def test_respondents_who_differ_in_an_unmodeled_way_are_noticed():
    truth = TRUTH | {"same_tract": -1.5, "same_tract_x_children": 3}
    model = "has_park + same_race + homeowner + same_tract * children"
    fit = fit_model("same_tract", [simulated_sample(200, 4, model=model, truth=truth)], seed=1)
    assert "same_tract" in fit.diagnostics[-1].message
    assert estimates_of(fit).eval("clustered_sd / sd")["same_tract"] > 1.5


def test_the_area_under_the_curve_is_the_rank_statistic(fit):
    outside, inside = (fit.linear_predictor[fit.dataset.included == side] for side in (0, 1))
    share = mannwhitneyu(outside, inside).statistic / len(inside) / len(outside)
    assert area_under_curve(fit) == pytest.approx(share)


def test_drawings_are_measured_by_their_totals():
    blockmap = grid_map(1, 4, population=[10, 30, 0, 0], white=[10, 0, 0, 0], area=[5e5] * 4)
    drawings = Drawings.from_lists(pd.DataFrame({"id": ["a", "b"]}), [0, 2], [[0, 1, 2], [2, 3]])
    table = measure_drawings(Sample(blockmap, drawings))
    assert list(table) == ["blocks", "population", "square_km", "square_miles", "white_share"]
    assert table.iloc[0].tolist() == pytest.approx([3, 40, 1.5, 0.579153, 0.25])
    assert np.isnan(table.loc[1, "white_share"])


def test_groups_are_described_unless_they_are_tiny():
    measures = pd.DataFrame({"blocks": np.arange(20.0)})
    traits = pd.DataFrame({"id": "x", "arm": ["a"] * 17 + ["b", "b", None], "age": range(20, 40)})
    table = summarize_groups(measures, traits, ["arm", "age"]).set_index(["by", "group"])
    assert table["respondents"].tolist() == [20, 3, 17, 5, 5, 5, 5]
    assert table.loc[("arm", "a"), "median"] == 8
    assert table.loc[("age", "25 to 29"), "mean"] == 7
    assert table.loc[("arm", "(rare answers)"), "mean":].isna().all()
    with pytest.raises(InvalidInput, match=r"no trait 'sex'.*arm, age"):
        summarize_groups(measures, traits, ["sex"])
