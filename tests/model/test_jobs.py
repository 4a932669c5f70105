import json
from types import SimpleNamespace

import arviz
import numpy as np
import pandas as pd
import pytest
from sqlalchemy.orm import Session

from tests.support.blocks import grid_blocks
from tests.support.cities import blockmap_of, import_denver
from tests.support.modeling import TRUTH, estimates_of, generated_city, simulated_sample
from vicinage.errors import InvalidInput, VicinageError
from vicinage.jobs.fits import load_fit
from vicinage.stats.neighborhoods.fit import fit_model

FORMULA = "same_tract + same_race"
KNOWN = {name: TRUTH[name] for name in ("intercept", "log_distance", "same_tract", "same_race")}


@pytest.fixture(scope="module")
def studies(client, engine):
    """Two generated studies, each on a geography of its own."""
    samples = {}
    for seed, name in enumerate(["model-east", "model-west"]):
        counts = generated_city(24, seed).attributes[["population", "white", "black", "hispanic"]]
        client.run("geography_import", name=name, file=grid_blocks(24, 24, **counts))
        with Session(engine) as session:
            blockmap = blockmap_of(session, name)
        sample = simulated_sample(80, seed, blockmap=blockmap, model=FORMULA, truth=KNOWN)
        drawings = sample.drawings
        table = drawings.respondents.assign(
            home=blockmap.geoids[drawings.homes],
            neighborhood=[",".join(blockmap.geoids[drawings[row]]) for row in range(80)],
            split=["train"] * 60 + ["test"] * 20,
        )
        client.create_study(name, name)
        client.import_drawings(name, table)
        samples[name] = sample
    return samples


def stored(database, job):
    context = SimpleNamespace(
        session=database, input_hashes={}, geography_versions={}, record_input=lambda *_: None
    )
    return load_fit(context, job.id)


def test_the_command_line_fits_and_saves_every_table(stack, studies, tmp_path):
    parameters = {"study": "model-east", "model": FORMULA, "where": {"split": "train"}, "seed": 1}
    (tmp_path / "fit.json").write_text(json.dumps(parameters))
    stack.run("run", "fit", "fit.json", "--out", "fit", cwd=tmp_path)

    saved = {path.name for path in (tmp_path / "fit").iterdir()}
    tables = ["coefficients", "effects", "paper_scale", "kernel", "residuals", "respondents"]
    assert saved >= {"result.json", "posterior.nc", *(f"{name}.csv" for name in tables)}
    table = pd.read_csv(tmp_path / "fit" / "coefficients.csv", index_col="term")
    truth = pd.Series(KNOWN | {"respondent_sd": 0.6})
    assert table.index.tolist() == truth.index.tolist()
    assert ((table["mean"] - truth).abs() < 3 * table["sd"]).all()
    posterior = arviz.from_netcdf(tmp_path / "fit" / "posterior.nc").posterior
    assert dict(posterior.sizes) == {"chain": 1, "draw": 1000, "term": 4}
    assert posterior["respondent_sd"].mean() == pytest.approx(table.loc["respondent_sd", "mean"])


def test_frame_and_describe_cover_the_same_drawings(client, studies):
    drawn = studies["model-east"].drawings.sizes
    frame = client.run("frame", study="model-east", model="baseline")
    rows = frame.table("frame")
    assert list(rows)[:6] == ["id", "geoid", "ring", "dist", "incl", "x_same_block_group"]
    assert rows["incl"].sum() == (drawn - 1).sum()
    assert frame.summary["terms_left_out"]["has_park"] == "no data on has_park"

    described = client.run("describe", study="model-east", other_studies=["model-west"], by=["age"])
    summary = described.table("summary").query("measure == 'blocks'").set_index(["by", "group"])
    assert summary.loc[("city", "model-east"), "mean"] == pytest.approx(drawn[drawn > 1].mean())
    assert {"all", "city", "race", "party", "age"} <= set(summary.index.get_level_values("by"))


def test_a_fit_over_two_cities_loads_again_and_forgets_the_deleted(client, database, studies):
    model = f"{FORMULA} + race + (same_race | city)"
    job = client.run("fit", study="model-west", other_studies=["model-east"], model=model, seed=1)
    assert "city = model-east" in job.table("effects")["group"].tolist()
    client.delete_respondents("model-west", ["r0"])

    fit, table = stored(database, job), job.table("coefficients")[:-3]
    assert fit.model.terms.names == tuple(table["term"])
    assert np.allclose(fit.model.coefficients.mean(axis=0), table["mean"])
    west, east = (sample.drawings for sample in fit.samples)
    assert ("r0" in set(west.respondents["id"]), "r0" in set(east.respondents["id"])) == (0, 1)
    assert set(east.respondents) == {"id", "arm", "race", "city"}
    assert np.array_equal(east[0], studies["model-east"].drawings[0])
    assert len(job.table("respondents")) == job.summary["respondents"] - 1


def test_a_bad_formula_is_refused_at_submission_and_a_bad_column_by_name(client, studies):
    with pytest.raises(InvalidInput, match="no function 'open'"):
        client.submit("fit", study="model-east", model="open('file')")
    with pytest.raises(VicinageError, match="'has_park'"):
        client.run("fit", study="model-east", model="has_park")


def test_new_york_gives_the_reference_values(client, real_data):
    folder = real_data / "geo" / "nyc"
    client.run("geography_import", name="model-nyc", file=folder / "blocks_2010.parquet")
    client.create_study("model-nyc", "model-nyc")
    client.import_drawings("model-nyc", folder / "benchmark.csv")
    job = client.run("fit", study="model-nyc", model="distance", where={"split": "train"}, seed=1)
    means = job.table("coefficients").set_index("term")["mean"]
    # From lme4 with nine quadrature points; the tolerances are its standard errors.
    assert (job.summary["respondents"], job.summary["engine"]) == (500, "fast")
    assert job.summary["rows"] == pytest.approx(105_118, rel=0.01)
    assert means["intercept"] == pytest.approx(-6.507, abs=0.108)
    assert means["log_distance"] == pytest.approx(0.769, abs=0.015)
    assert means["respondent_sd"] == pytest.approx(0.870, abs=0.04)


def test_full_finds_what_was_planted_in_denver_and_nothing_else(client, database, real_data):
    import_denver(client, real_data, "model-denver")
    planted = {"intercept": -8.5, "log_distance": 1.3, "same_race": -0.6, "same_party": -0.4}
    blockmap = blockmap_of(database, "model-denver")
    sample = simulated_sample(600, seed=0, blockmap=blockmap, model="full", truth=planted)
    table = estimates_of(fit_model("full", [sample], seed=1))
    truth = pd.Series(planted | {"respondent_sd": 0.6}).reindex(table.index, fill_value=0)
    assert ((table["mean"] - truth).abs() < 3 * table["sd"]).all()
    assert (table.loc[["same_race", "same_party"], "upper_90"] < 0).all()
