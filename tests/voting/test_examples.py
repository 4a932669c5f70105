"""The examples, on the real surveys, census tables and results."""

import numpy as np
import pandas as pd
import pytest

from tests.support.voting import EXAMPLES, example, rmse, run_in
from tests.support.voting_reference import beside_the_paper
from vicinage.jobs.kinds import ei, mrp


@pytest.fixture
def data(real_data):
    return real_data / "mrp"


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.json")), ids=lambda path: path.stem)
def test_every_example_is_valid(path):
    kind = ei.KIND if path.stem.startswith("ei-") else mrp.KIND
    assert kind.parameters.model_validate(example(path.stem)).seed == int(path.stem[-4:])


def test_georgia_2016_matches_the_authors_package(data):
    result = run_in(data, mrp.KIND, example("georgia-2016") | {"target_accept": 0.9, "thin": 1})
    theirs = pd.read_csv(data / "ga2016" / "ccesMRPrun_reference_estimates.csv")
    assert np.abs(result.outputs["estimates"]["mean"] - theirs["p_mrp_est"]).max() < 0.01


def test_georgia_2018_meets_its_margins_turnout_and_results(data):
    result = run_in(data, mrp.KIND, example("georgia-2018"))
    population, estimates = result.outputs["population"], result.outputs["estimates"]
    education = pd.read_csv(data / "ga2018" / "acs_age_sex_educ.csv").groupby(["cd", "educ"])[
        "count"
    ]
    results = pd.read_csv(data / "ga2018" / "results_governor.csv")
    assert np.allclose(
        population.groupby(["cd", "educ"])["adults"].sum(), education.sum(), rtol=1e-6
    )
    assert np.allclose(population.groupby("cd")["voters"].sum(), results["total"], rtol=1e-6)
    kemp = (estimates["mean"] * estimates["voters"]).groupby(estimates["area"]).sum().to_numpy()
    assert np.allclose(
        kemp / results["total"], results["kemp"] / (results["kemp"] + results["abrams"])
    )
    assert all(diagnostic.passed for diagnostic in result.diagnostics)


def test_the_national_run_reproduces_the_paper(data):
    """With a short chain; the benchmark runs the example as it is."""
    short = {"draws": 1000, "chains": 2, "tune": 250, "thin": 1, "target_accept": 0.8}
    outputs = run_in(data, mrp.KIND, example("national-2016") | short).outputs
    assert len(outputs["estimates"]) == 435 * 4
    assert outputs["constraints"]["miss"].max() < 1e-6
    for name, ours, paper, allowed in beside_the_paper(outputs.__getitem__):
        assert abs(ours - paper) <= allowed, name


def test_north_carolinas_registration_is_recovered(data):
    outputs = run_in(
        data, ei.KIND, example("ei-north-carolina-2001") | {"most_sweeps": 3000}
    ).outputs
    assert rmse(outputs["comparison"]["error"]) < 0.026
    bounds = outputs["estimates"][["lower_bound", "upper_bound"]].to_numpy().T
    assert outputs["comparison"]["other"].between(*bounds).all()
