"""Runs the tutorials' code as it stands in the docs, and draws every figure of their results."""

import json
import os
import re
import subprocess
import zipfile
from contextlib import chdir
from pathlib import Path

import geopandas as gpd
import pandas as pd
import pytest

from tests.support.accounts import new_researcher
from vicinage.client import Job
from vicinage.client.figures import FIGURES
from vicinage.errors import Forbidden, InvalidInput

DOCS = Path(__file__).parents[2] / "docs"

pytestmark = pytest.mark.filterwarnings("error::vicinage.client.jobs.DiagnosticsWarning")


def code(page, language):
    blocks = re.findall(rf"^```{language}\n(.*?)^```", (DOCS / page).read_text(), re.M | re.S)
    return "\n".join(blocks)


@pytest.fixture(scope="module")
def folder(stack, demo, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tutorials")
    with pytest.MonkeyPatch.context() as patch, chdir(folder):
        patch.setenv("VICINAGE_URL", stack.url)
        patch.setenv("VICINAGE_KEY", stack.key)
        yield folder


def followed(page):
    names = {}
    exec(code(page, "python"), names)
    return names


@pytest.fixture(scope="module")
def neighborhoods(folder):
    return followed("tutorial-neighborhoods.md")


@pytest.fixture(scope="module")
def voting(folder):
    return followed("tutorial-voting.md")


def test_the_neighborhood_tutorial_finds_the_planted_preference(neighborhoods, folder):
    effects = neighborhoods["fit"].table("effects", term="same_race")
    assert len(effects) > 0
    assert (effects["lower_90"] > 0).all()
    assert gpd.read_file(folder / "community.geojson")["blocks"].item() > 1


def test_the_voting_tutorial_comes_close_to_the_truth(voting):
    both = voting["both"]
    assert (both["mean"] - both["share"]).abs().mean() < (both["raw"] - both["share"]).abs().mean()
    assert len(voting["ei"].table("scores")) > 0


def test_the_readme_example(folder):
    assert len(followed("../README.md")["fit"].table("effects", term="same_race")) > 0
    assert len(gpd.read_file(folder / "agreement.geojson")) > 1000
    (folder / "agreement.geojson").unlink()


def test_the_curl_tutorials(voting, folder):
    script = code("tutorial-neighborhoods.md", "sh") + code("tutorial-voting.md", "sh")
    subprocess.run(["bash", "-euo", "pipefail", "-c", script], check=True, env=os.environ)
    assert "log_distance" in set(pd.read_csv(folder / "coefficients.csv")["term"])
    assert gpd.read_file(folder / "agreement.geojson")["overlap"].between(0, 1).all()
    assert "polarized" in pd.read_csv(folder / "gaps.csv")


def test_every_figure_draws(client, neighborhoods, voting, folder):
    fit, homes = neighborhoods["fit"], pd.DataFrame({"id": ["a"], "home": [neighborhoods["home"]]})
    other = client.run("fit", study="tutorial", model="distance", seed=1)
    third = client.run("fit", study="tutorial", model="baseline", seed=1)
    jobs = [job for job in [*neighborhoods.values(), *voting.values()] if isinstance(job, Job)] + [
        client.run("describe", study="tutorial"),
        client.run("drawn", study="tutorial"),
        client.run("predict", fit=third, homes=homes, against=other),
    ]
    assert {job.kind for job in jobs} == set(FIGURES)
    for job in jobs:
        for name in job.figures:
            figure = job.plot(name)
            figure.savefig(folder / f"{job.kind}-{name}.png", dpi=70)
            assert figure.axes[0].has_data(), (job.kind, name)
    assert len(fit.plot(beside={"$baseline$": third}).axes[0].get_legend().texts) == 2
    with pytest.raises(InvalidInput, match="effects, kernel"):
        fit.plot("map")

    third.record["diagnostics_passed"] = False
    assert "failed" in third.plot().get_suptitle()


def test_a_bundle_holds_respondents_only_on_request(client, neighborhoods, folder):
    fit = neighborhoods["fit"]
    respondent = client.drawings("tutorial").query("split == 'train'")["id"].iloc[0]

    def contents(**options):
        with zipfile.ZipFile(fit.bundle(folder / "fit.zip", **options)) as bundle:
            return {name: bundle.read(name) for name in bundle.namelist()}

    public = contents()
    assert b"McCartan" in public["methods.md"]
    assert json.loads(public["bundle.json"])["jobs"][0]["parameters"]["seed"] == 1
    assert not any(respondent.encode() in content for content in public.values())
    assert respondent.encode() in contents(respondent_data=True)["inputs/studies/tutorial.csv"]

    name, researcher = new_researcher(client)
    client.give(name, "job", fit.id)
    with pytest.raises(Forbidden):
        researcher.job(fit.id).bundle(folder / "theirs.zip", respondent_data=True)


def test_a_rerun_rebuilds_a_lost_study_and_notices_changed_data(stack, client, demo, folder):
    blocks = client.blocks(demo)[["geoid", "population", "geometry"]]
    drawings = client.drawings(demo).head(80)

    def set_up():
        client.run("geography_import", name="rerun", file=blocks)

    set_up()
    client.create_study("rerun", "rerun")
    client.import_drawings("rerun", drawings)
    fit = client.run("fit", study="rerun", model="distance")
    predicted = client.run("predict", fit=fit, homes=drawings[["id", "home"]].head(3))
    stack.run("job", "bundle", predicted.id, folder / "whole.zip", "--respondent-data")
    fit.bundle(folder / "public.zip")

    client.delete_study("rerun")
    client.delete_geography("rerun")
    set_up()
    assert "reproduces the bundle" in stack.run("rerun", folder / "whole.zip").stdout

    client.exclude("rerun", drawings["id"].head(10), "a test")
    changed = stack.run("rerun", folder / "public.zip", check=False)
    assert changed.returncode == 1
    assert "Changed since: drawings rerun" in changed.stdout
    assert re.search(r"coefficients +False", changed.stdout)
