"""The voting jobs on a real stack, through the command line and the client."""

import json

import numpy as np
import pandas as pd
import pytest

from tests.support.voting import write_tables
from vicinage.client.jobs import DiagnosticsWarning
from vicinage.errors import InvalidInput


@pytest.fixture(scope="module")
def generated(stack, tmp_path_factory):
    folder = tmp_path_factory.mktemp("generated")
    stack.run("electorate", str(folder))
    parameters = json.loads((folder / "mrp.json").read_text()) | {"model": "simple"}
    (folder / "simple.json").write_text(json.dumps(parameters))
    stack.run("run", "mrp", "simple.json", "--out", "mrp", cwd=folder)
    return folder, json.loads((folder / "mrp" / "result.json").read_text())


def test_files_to_estimates(generated):
    folder, record = generated
    estimates = pd.read_csv(folder / "mrp" / "estimates.csv")
    assert record["diagnostics_passed"], record["diagnostics"]
    assert list(estimates)[:7] == ["area", "group", "mean", "lower", "upper", "voters", "n"]
    votes = (estimates["mean"] * estimates["voters"]).groupby(estimates["area"]).sum()
    results = pd.read_csv(folder / "results.csv")
    assert np.allclose(votes, results["gold_share"] * results["voters"])


def test_new_targets_need_no_new_fit(client, generated):
    _, record = generated
    same = client.run("calibrate", mrp=record["id"])
    pd.testing.assert_frame_equal(same.table("shares"), client.job(record["id"]).table("shares"))

    result = pd.DataFrame({"district": ["s01-01"], "share": [0.25]})
    targets = {"values": {"black": 0.15}}
    moved = client.run(
        "calibrate", mrp=record["id"], group_targets=targets, areas=result, result="share"
    )
    after = moved.table("calibration").set_index("name")["after"]
    assert [after["Black"], after["S01-01"]] == pytest.approx([0.15, 0.25])
    assert moved.summary["sides"] == ["Gold", "Purple"]


def test_ecological_inference_stands_beside_the_survey(client, generated, monkeypatch):
    folder, record = generated
    monkeypatch.chdir(folder)
    parameters = json.loads((folder / "ei.json").read_text())
    short = {"where": {"district": "S01-01"}, "draws": 200, "most_sweeps": 500}
    with pytest.warns(DiagnosticsWarning):
        job = client.run("ei", **parameters, **short, mrp=record["id"])
    beside = job.table("comparison").query("against == 'mrp'")
    survey = pd.read_csv(folder / "mrp" / "estimates.csv").query("area == 'S01-01'")
    assert list(beside["other"]) == pytest.approx(list(survey["mean"]))
    assert set(job.table("scores")["against"]) == {"mrp", "truth"}


def test_population_is_a_job_of_its_own(client, electorate, folder, monkeypatch):
    monkeypatch.chdir(folder)
    known = client.kind("population")["parameters"]["properties"]
    parameters = {
        name: value for name, value in electorate.mrp_parameters().items() if name in known
    }
    table = client.run("population", **parameters).table("population")
    assert table["voters"].sum() == pytest.approx(electorate.results["voters"].sum())


def test_a_mismatch_is_refused_on_submission(client, electorate, folder, monkeypatch):
    monkeypatch.chdir(folder)
    write_tables(folder, {"survey.csv": electorate.survey.replace({"Black": "Blacks"})})
    with pytest.raises(InvalidInput, match=r"'Blacks'\. The nearest is 'Black'"):
        client.submit("mrp", **electorate.mrp_parameters())
