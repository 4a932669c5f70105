"""The whole estimate, on generated electorates whose truth is known."""

import pandas as pd
import pytest

from tests.support.voting import QUICK, against_truth, rmse, run_in, write_tables
from vicinage.demo.electorate import CHOICES, generate_electorate
from vicinage.jobs.kinds import mrp


def test_intervals_cover_the_truth_and_errors_are_under_half_the_surveys(tmp_path):
    scored = []
    for seed in range(12):
        electorate = generate_electorate(seed)
        write_tables(tmp_path, electorate.tables())
        result = run_in(
            tmp_path, mrp.KIND, electorate.mrp_parameters() | QUICK | {"model": "paper"}
        )
        scored.append(against_truth(result.outputs["estimates"], electorate))
    rows = pd.concat(scored)
    assert 0.74 <= rows["share"].between(rows["lower"], rows["upper"]).mean() <= 0.88
    assert rmse(rows["mean"] - rows["share"]) < rmse(rows["raw"] - rows["share"]) / 2


def test_only_two_way_calibration_repairs_opposite_biases(tmp_path):
    reluctance = {"White": 0.6, "Black": -0.6, "Hispanic": -0.6, "Other": -0.6}
    electorate = generate_electorate(respondents_per_district=400, reluctance=reluctance)
    write_tables(tmp_path, electorate.tables())
    errors = {}
    for calibration in ("none", "one-way", "two-way"):
        parameters = electorate.mrp_parameters() | QUICK | {"calibration": calibration}
        rows = against_truth(
            run_in(tmp_path, mrp.KIND, parameters).outputs["estimates"], electorate
        )
        error = (rows["mean"] - rows["share"]).groupby(rows["group"]).mean()
        errors[calibration] = error["White"] - error["Hispanic"]
    assert errors["none"] < -0.15
    assert errors["one-way"] < -0.15
    assert abs(errors["two-way"]) < 0.03


def test_an_area_with_no_respondents_gets_a_flag_and_a_wider_interval(tmp_path):
    electorate = generate_electorate(states=4, districts_per_state=3, respondents_per_district=1500)
    survey = electorate.survey.query("district != 'S01-01'")
    write_tables(tmp_path, electorate.tables() | {"survey.csv": survey})
    changes = {"model": "race + educ + (1 | district)", "calibration": "none"}
    result = run_in(tmp_path, mrp.KIND, electorate.mrp_parameters() | QUICK | changes)
    white = result.outputs["estimates"].query("group == 'White'").set_index("area")
    widths = white["upper"] - white["lower"]
    assert list(white.index[white["no_respondents"]]) == ["S01-01"]
    assert widths["S01-01"] > 2 * widths.drop("S01-01").max()
    assert list(result.outputs["checks"]["label"]) == ["S01-01"]


def test_any_outcome_and_group_work_and_a_seed_repeats(electorate, folder):
    parameters = QUICK | {
        "survey": "survey.csv",
        "tables": ["education.csv"],
        "area": "district",
        "group": "educ",
        "outcome": "voted",
        "seed": 3,
    }
    first, second = (run_in(folder, mrp.KIND, parameters).outputs["shares"] for _ in range(2))
    pd.testing.assert_frame_equal(first, second, check_exact=True)
    overall = first[first["level"] == "All"].set_index("group")["mean"]
    assert overall["High school"] < overall["Some college"] < overall["Degree"]


def test_a_group_with_nobody_in_an_area_is_still_estimated_and_flagged(electorate, folder):
    table = electorate.tables()["age_sex_race.csv"]
    table.loc[(table["district"] == "S01-01") & (table["race"] == "Other"), "count"] = 0
    write_tables(folder, {"age_sex_race.csv": table})
    result = run_in(
        folder, mrp.KIND, electorate.mrp_parameters() | QUICK | {"breakdowns": ["age:female"]}
    )
    row = result.outputs["estimates"].set_index(["area", "group"]).loc["S01-01", "Other"]
    assert (row["voters"], row["small_group"]) == (0, True)
    assert 0 < row["lower"] < row["mean"] < row["upper"] < 1
    assert result.outputs["breakdowns"]["mean"].between(0, 1).all()


def test_pymcs_own_gradient_gives_the_same_estimates(electorate, folder):
    parameters = (
        electorate.mrp_parameters() | QUICK | {"model": "race + (1 | district)", "draws": 1000}
    )
    compiled, derived = (
        run_in(folder, mrp.KIND, parameters | {"gradient": gradient}).outputs["estimates"]
        for gradient in ("compiled", "pymc")
    )
    assert list(derived["uncalibrated"]) == pytest.approx(list(compiled["uncalibrated"]), abs=0.015)


@pytest.mark.parametrize(
    ("changes", "failed"),
    [
        ({}, set()),
        ({"model": "race + (1 | district)"}, {"calibrated_spread"}),
        ({"yes": CHOICES[1:]}, {"target_side"}),
    ],
)
def test_calibration_cannot_hide_a_fault(electorate, folder, changes, failed):
    result = run_in(folder, mrp.KIND, electorate.mrp_parameters() | QUICK | changes)
    names = {check.name for check in result.diagnostics if not check.passed}
    assert names - {"rhat", "divergences"} == failed | {"effective_draws"}
    assert not result.outputs["coefficients"]["converged"].any()
