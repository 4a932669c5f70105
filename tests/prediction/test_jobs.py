import json
import os
import signal

import numpy as np
import pandas as pd
import psutil
import pytest
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from tests.support.blocks import grid_blocks
from tests.support.cities import blockmap_of
from tests.support.forecasts import quarters_sample
from tests.support.modeling import generated_city, generated_respondents
from tests.support.stack import wait_until
from vicinage.client.jobs import JobFailed
from vicinage.db.jobs import Job, JobPart
from vicinage.errors import InvalidInput, NotFound
from vicinage.jobs.outputs import load_table
from vicinage.jobs.stored_consensus import StoredConsensus
from vicinage.studies.geographies import get_geography, load_points

SIDE = 24
NAME = "prediction"


def create_study(client, name, blockmap, seed):
    drawings = quarters_sample(blockmap, SIDE, 90, seed).drawings
    table = generated_respondents(90, np.random.default_rng(seed)).assign(
        home=blockmap.geoids[drawings.homes],
        neighborhood=[",".join(blockmap.geoids[drawings[row]]) for row in range(90)],
        split=["train"] * 70 + ["test"] * 20,
    )
    client.create_study(name, NAME)
    client.import_drawings(name, table)
    return table


@pytest.fixture(scope="module")
def blockmap(client, engine):
    counts = generated_city(SIDE).attributes[["population", "white", "black", "hispanic", "asian"]]
    zips = [f"Z{block // 100}" for block in range(SIDE**2)]
    client.run("geography_import", name=NAME, file=grid_blocks(SIDE, SIDE, **counts, zip=zips))
    with Session(engine) as session:
        return blockmap_of(session, NAME)


@pytest.fixture(scope="module")
def respondents(client, blockmap):
    return create_study(client, NAME, blockmap, 1)


@pytest.fixture(scope="module")
def fit(client, respondents):
    model = "same_race + homeowner"
    return client.run("fit", study=NAME, model=model, where={"split": "train"}, seed=1)


@pytest.fixture(scope="module")
def local(client, respondents):
    return client.run("fit", study=NAME, model="local", where={"split": "train"}, seed=1)


@pytest.fixture
def homes(blockmap):
    traits = {"race": ["White", "Black"], "homeowner": [1, 0]}
    return pd.DataFrame({"id": ["007", "b"], "home": blockmap.geoids[[300, 130]], **traits})


def test_the_command_line_predicts_from_a_file_as_people_save_it(
    stack, client, fit, homes, tmp_path
):
    first, second = homes["home"]
    (tmp_path / "homes.csv").write_text(
        f"Our homes\n\nID;Home;Race;Homeowner\n007;{first};white;Yes\n\nb;{second};BLACK;no\n"
    )
    (tmp_path / "job.json").write_text(json.dumps({"fit": fit.id, "homes": "homes.csv", "seed": 3}))
    stack.run("run", "predict", "job.json", "--out", "out", cwd=tmp_path)
    saved = pd.read_csv(tmp_path / "out" / "inclusion.csv", dtype={"id": str, "geoid": str})
    assert saved.columns.tolist() == ["id", "geoid", "probability", "best"]
    assert saved.iloc[0].tolist() == ["007", first, 1, 1]
    clean = client.run("predict", fit=fit, homes=homes, seed=3).table("inclusion")
    assert saved.to_numpy().tolist() == clean.to_numpy().tolist()


def test_homes_can_be_points_and_best_maps_shapes(client, database, fit, homes):
    lon, lat = load_points(database, get_geography(database, NAME))[[300, 130]].T
    points = homes.drop(columns=["id", "home"]).assign(lon=lon, lat=lat)
    job = client.run("predict", fit=fit, homes=points, shapes=True)
    sizes = job.table("sizes")
    assert sizes[["id", "home"]].to_numpy().tolist() == [
        ["1", homes["home"][0]],
        ["2", homes["home"][1]],
    ]
    areas = job.map("best_maps").to_crs(32618).area
    assert (areas / 100**2).round().tolist() == sizes["best_blocks"].tolist()


def test_respondents_what_ifs_and_two_fits(client, blockmap, fit, local, homes):
    assert client.run("predict", fit=fit).summary["with_own_effect"] == 70
    assert client.run("predict", fit=fit, where={"id": "r3"}).summary["homes"] == 1

    exact = {"seed": 1, "min_probability": 0, "simulations": 2000}
    plain = client.run("predict", fit=fit, homes=homes[:1], **exact)
    reference = plain.table("inclusion").set_index("geoid")["probability"]
    near, far = blockmap.geoids[[301, 326]].tolist()
    for what_if in (
        {"traits": {"Race": "black", "homeowner": 0}},
        {"changes": {near: {"white": 0}}},
        {"given": {near: "out", far: "in"}},
    ):
        job = client.run("predict", fit=fit, homes=homes[:1], **exact, **what_if)
        table = job.table("difference").set_index("geoid")
        assert table["difference"].any()
        assert (table["reference"] == reference.reindex(table.index, fill_value=0)).all()
    assert table.loc[[near, far], "probability"].tolist() == [0, 1]

    job = client.run("predict", fit=local, against=fit, homes=homes[:1], **exact)
    table = job.table("difference").set_index("geoid")
    assert table["reference"].sum() == pytest.approx(reference.sum())
    assert table["difference"].abs().max() > 0.3


def test_respondents_keep_the_traits_that_the_fit_did_not_read(client, respondents, fit, local):
    black = respondents.query("split == 'train' and race == 'Black'")
    job = client.run("predict", fit=local, against=fit, where={"race": "Black"})
    assert set(job.table("difference")["id"]) == set(black["id"])


def test_a_level_that_one_respondent_has_stops_no_evaluation(client, respondents):
    client.create_study("prediction-rare", NAME)
    rare = respondents.assign(race=["Other"] + ["White", "Black"] * 44 + ["White"])
    client.import_drawings("prediction-rare", rare)
    fit = client.run("fit", study="prediction-rare", model='C(race, "White")', seed=1)
    assert client.run("evaluate", fit=fit, folds=2).summary["left_out"] == {"unknown_race": 1}
    community = client.run("consensus", fit=fit, blocks=rare["home"][:1])
    assert community.map("outlines")["source"].tolist() == ["simulated"]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda homes: homes.assign(home="360619999999999"), "360619999999999"),
        (lambda homes: homes.assign(id="same"), "same"),
        (lambda homes: homes.drop(columns="race"), "column 'race'"),
        (lambda homes: homes.drop(columns="home"), "home"),
        (lambda homes: homes.assign(race="Martian"), "'Martian'"),
        (lambda homes: homes.assign(homeowner=[1, None]), "homeowner is missing"),
        (lambda homes: homes.drop(columns="home").assign(lon=40.7, lat=-74), "swapped"),
    ],
)
def test_bad_homes_are_explained(client, fit, homes, spoil, message):
    with pytest.raises(JobFailed, match=message):
        client.run("predict", fit=fit, homes=spoil(homes))


def test_bad_parameters_fail_on_submission(client, fit):
    for kind, parameters, message in [
        ("consensus", {"blocks": ["123"]}, "no block 123"),
        ("consensus", {"blocks": "all", "together": True}, "needs a list"),
        ("consensus", {"blocks": "all", "study": "elsewhere"}, "one of the fit's"),
        ("predict", {"given": {"123": "in"}}, "no block 123"),
        ("evaluate", {"folds": 3, "where": {"split": "test"}}, "leave out where"),
    ]:
        with pytest.raises(InvalidInput, match=message):
            client.submit(kind, fit=fit, **parameters)


def test_evaluation_in_and_out_of_sample(client, blockmap, fit, local):
    job = client.run("evaluate", fit=local, seed=1)
    counts = job.table("comparison").set_index(["sample", "method"])["respondents"]
    methods = ["one_draw", "best_map", "matched_circle", "fixed_circle", "tract", "zip"]
    assert counts["in"].to_dict() == dict.fromkeys(methods, 70)
    assert counts["out"].to_dict() == dict.fromkeys(methods, 20)

    held_out = client.run("evaluate", fit=fit, where={"split": "test"}, seed=1)
    assert "in_sample" not in held_out.summary
    assert held_out.summary["out_sample"]["best_map_f1"] < job.summary["out_sample"]["best_map_f1"]

    folded = client.run("evaluate", fit=fit, folds=3, seed=1).table("checks")
    assert (len(folded), folded["id"].nunique(), set(folded["sample"])) == (70, 70, {"out"})

    create_study(client, "prediction-later", blockmap, 2)
    later = client.run("evaluate", fit=local, study="prediction-later", seed=1)
    assert later.summary["out_sample"]["best_map_f1"] > 0.7


@pytest.mark.filterwarnings("ignore::vicinage.client.jobs.DiagnosticsWarning")
def test_a_deleted_respondent_leaves_a_local_fit_and_its_results(client, database, blockmap):
    table = create_study(client, "prediction-deleted", blockmap, 3)
    local = client.run("fit", study="prediction-deleted", model="local", engine="fast", seed=1)
    neighbor = pd.DataFrame({"id": ["new"], "home": table["home"][:1]})

    def probabilities():
        job = client.run("predict", fit=local, homes=neighbor, seed=1)
        return job.table("inclusion")["probability"].tolist()

    before = probabilities()
    results = [client.run(kind, fit=local) for kind in ("predict", "evaluate")]
    client.delete_respondents("prediction-deleted", "r0")
    assert "r0" not in set(load_table(database, local.id, "drawings")["id"])
    assert probabilities() != before
    for job in results:
        for name in job.outputs:
            ids = set(job.table(name).get("id", ["r1"]))
            assert "r0" not in ids
            assert "r1" in ids


def test_consensus_of_listed_blocks(client, blockmap, fit):
    listed = blockmap.geoids[[300, 130]].tolist()
    job = client.run("consensus", fit=fit, blocks=listed, threshold=0.6, seed=2)
    assert job.summary["traits_from"] == {"race": "blocks", "homeowner": "respondents"}
    curve, agreement = job.table("curve", home=listed[0]), job.table("agreement", home=listed[0])
    assert curve.columns.tolist() == ["home", "agreement", "blocks", "people", "area"]
    assert curve["blocks"].is_monotonic_decreasing
    size = agreement["community"].sum()
    assert (
        size == curve.set_index("agreement")["blocks"][0.6] == job.table("communities")["blocks"][0]
    )
    assert round(job.map("outlines").to_crs(32618).area[0] / 100**2) == size

    opened = client.request("GET", f"/jobs/{job.id}/consensus/{listed[0]}?threshold=0.25")
    assert [opened["geoids"], opened["shares"]] == agreement[
        ["geoid", "share"]
    ].T.to_numpy().tolist()
    assert len(opened["community"]) == opened["profile"]["blocks"] == curve["blocks"][24]
    for path in (f"{job.id}/consensus/{blockmap.geoids[0]}", f"{fit.id}/consensus/{listed[0]}"):
        with pytest.raises(NotFound):
            client.request("GET", f"/jobs/{path}")

    area = client.run(
        "consensus", fit=fit, blocks=", ".join(blockmap.geoids[300:304]), together=True
    )
    assert area.summary["homes"] == 1


def test_a_whole_city_survives_a_lost_worker(stack, client, database, blockmap, fit):
    parameters = {"fit": fit, "seed": 5, "simulations": 200}
    job = client.submit("consensus", blocks="all", **parameters)
    parts = select(func.count()).where(JobPart.job_id == job.id)
    wait_until(lambda: database.scalar(parts) >= 2)
    for server in psutil.Process(stack.pids["worker"]).children():
        for process in server.children():
            os.kill(process.pid, signal.SIGKILL)
    job.wait()
    assert database.get(Job, job.id).lost_attempts == 1

    inhabited = np.flatnonzero(blockmap.attributes["population"] > 0)
    assert job.map("city")["geoid"].tolist() == blockmap.geoids[inhabited].tolist()
    assert job.table("diversity")["homes"].sum() == len(inhabited)
    assert len(job.table("curve")) == 20 * len(inhabited)

    # One process, in other chunks, finds the same.
    few = inhabited[::60]
    listed = client.run("consensus", blocks=blockmap.geoids[few], **parameters)
    city, alone = (StoredConsensus.load(database, each.id) for each in (job, listed))
    for agreement in alone.agreements():
        assert (city.agreement(agreement.home).counts == agreement.counts).all()
    assert alone.homes.tolist() == few.tolist()
