"""`drawn` and `plan` on the real stack, with two neighborhoods planted on a grid."""

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely

from tests.support.accounts import new_researcher
from tests.support.blocks import at, grid_blocks
from vicinage.client import JobFailed
from vicinage.errors import Forbidden, InvalidInput

NAME = "two-neighborhoods"
BLOCKS = grid_blocks(12, 12, state="06", population=20, white=10, black=6, hispanic=2)
GEOIDS = BLOCKS["GEOID"].to_numpy().reshape(12, 12)
COLUMN = np.tile(np.arange(12), 12)
# It keeps both neighborhoods whole; `across` cuts both.
ALONG = pd.DataFrame({"GEOID20": BLOCKS["GEOID"], "District": np.where(COLUMN < 6, "01", "02")})


@pytest.fixture(scope="module")
def study(client):
    client.run("geography_import", name=NAME, file=BLOCKS)
    client.create_study(NAME, NAME)
    rng, drawn = np.random.default_rng(0), []
    for columns in [slice(1, 6)] * 30 + [slice(6, 11)] * 20:
        blocks = GEOIDS[rng.choice([1, 2, 2, 2, 3]) : rng.choice([9, 10, 10, 10, 11]), columns]
        drawn.append(",".join(rng.permutation(blocks.ravel())))
    drawn.append(",".join(GEOIDS[0, :3]))
    ids = [f"r{number}" for number in range(len(drawn))]
    client.import_drawings(NAME, pd.DataFrame({"id": ids, "neighborhood": drawn}))
    return NAME


@pytest.fixture(scope="module")
def drawn(client, study):
    return client.run("drawn", study=study)


@pytest.fixture
def across(tmp_path):
    halves = at([shapely.box(-50, -50, 1300, 630), shapely.box(-50, 630, 1300, 1300)])
    gpd.GeoDataFrame({"CD118FP": ["01", "02"], "STATEFP": "06"}, geometry=halves).to_file(
        tmp_path / "across.shp"
    )
    return tmp_path / "across.shp"


def test_drawn_maps_show_the_planted_border_and_nobody_alone(drawn):
    clusters = drawn.map("clusters")
    assert clusters[["drawings", "blocks", "population", "source"]].values.tolist() == [
        [30, 40, 800, "drawn"],
        [20, 40, 800, "drawn"],
    ]
    assert drawn.summary["unclustered"] == 1
    assert not set(GEOIDS[0]) & set(drawn.table("heat")["geoid"])
    busiest = drawn.map("edges").nlargest(1, "stops").to_crs(BLOCKS.crs).iloc[0]
    assert (busiest["stops"], busiest["share"]) == (50, 1)
    assert (busiest["block"][-1], busiest["neighbor"][-1]) == ("5", "6")
    assert busiest.geometry.length == pytest.approx(100, abs=1)
    for name, output in drawn.outputs.items():
        assert output["personal"] or not {"id", "home"} & set(output["columns"]), name


def test_an_area_selects_drawings_unless_too_few_are_left(client, study):
    east = client.run("drawn", study=study, area=[GEOIDS[5, 8]])
    assert east.table("heat")["drawings"].max() == east.summary["drawings"] == 20
    with pytest.raises(JobFailed, match="fewer than 5"):
        client.run("drawn", study=study, area=[GEOIDS[0, 0][:12]], by="home")
    with pytest.raises(InvalidInput, match="fewest"):
        client.run("drawn", study=study, fewest=1)


@pytest.mark.parametrize("suffix", [".geojson", ".gpkg", ".zip"])
def test_communities_export_as_shapes(stack, drawn, tmp_path, suffix):
    stack.run("job", "export", drawn.id, "clusters", tmp_path / f"clusters{suffix}")
    areas = gpd.read_file(tmp_path / f"clusters{suffix}").to_crs(BLOCKS.crs).area
    assert areas.tolist() == pytest.approx([400_000, 400_000], rel=1e-3)


def test_a_shared_result_hides_respondents_from_those_without_the_study(client, drawn):
    name, researcher = new_researcher(client)
    client.give(name, "job", drawn.id)
    shared = researcher.job(drawn.id)
    assert len(shared.table("heat")) > 0
    with pytest.raises(Forbidden, match=NAME):
        shared.table("members")
    client.give(name, "study", NAME)
    assert len(shared.table("members")) == 51


def test_plans_from_blocks_and_from_shapes_stand_side_by_side(client, study, across):
    job = client.run("plan", study=study, plans={"along": ALONG, "across": across})
    compared = job.table("comparison").set_index("plan")
    assert compared.loc["along", ["split", "kept_all", "kept_black"]].tolist() == pytest.approx(
        [0, 1, 1]
    )
    assert compared.loc["across", ["split", "mean_largest_share"]].tolist() == [2, 0.5]
    assert compared.loc["across", "kept_all"] == pytest.approx(0.52, abs=0.03)
    assert job.map("boundaries")["people"].tolist() == [1440] * 4


@pytest.mark.parametrize(
    "write",
    [
        lambda path: ALONG.to_csv(path, index=False, header=False),
        lambda path: ALONG.set_axis(["BLOCKID", "SLDU"], axis=1).to_csv(path, index=False, sep="|"),
        lambda path: ALONG.astype(int).assign(note="x").to_csv(path, index=False, sep=";"),
    ],
    ids=["no header", "census", "spreadsheet"],
)
def test_assignment_files_as_programs_write_them(client, study, tmp_path, write):
    write(tmp_path / "draft.txt")
    job = client.run("plan", study=study, plans=[tmp_path / "draft.txt"])
    assert job.table("boundaries")[["plan", "district", "people"]].values.tolist() == [
        ["draft", "1", 1440],
        ["draft", "2", 1440],
    ]


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        (ALONG.assign(GEOID20=ALONG["GEOID20"].str.replace("1$", "x", regex=True)), "census year"),
        (
            pd.concat([ALONG, ALONG.head(1).assign(District="02")], ignore_index=True),
            "two districts",
        ),
        (ALONG.rename(columns={"District": "a"}).assign(b=1), "district_column"),
        (
            gpd.GeoDataFrame({"d": [1, 2]}, geometry=at([shapely.box(0, 0, 900, 900)] * 2)),
            "overlap",
        ),
        (gpd.GeoDataFrame({"d": [1]}, geometry=at([shapely.box(9e3, 0, 1e4, 9)])), "holds anyone"),
    ],
    ids=["year", "doubled", "column", "overlap", "elsewhere"],
)
def test_a_doubtful_plan_is_refused_with_the_cause(client, study, plan, cause):
    with pytest.raises(JobFailed, match=cause):
        client.run("plan", study=study, plans=[plan])


@pytest.mark.filterwarnings("ignore::vicinage.client.jobs.DiagnosticsWarning")
def test_plans_are_scored_on_a_consensus_whose_communities_export(client, study, across, tmp_path):
    fit = client.run("fit", study=study, model="distance", seed=1)
    consensus = client.run("consensus", fit=fit, blocks="all", seed=1)
    whole = ALONG.assign(District="1")
    job = client.run("plan", consensus=consensus, plans={"across": across, "whole": whole}, seed=1)
    compared = job.table("comparison").set_index("plan")
    assert compared["source"].tolist() == ["simulated"] * 2
    assert compared.loc["whole", ["communities", "split", "kept_all"]].tolist() == [144, 0, 1]
    assert 0.5 < compared.loc["across", "kept_all"] < 0.95

    home = GEOIDS[5, 5]
    blocks = pd.read_csv(consensus.export_communities([home], tmp_path / "a.csv"), dtype=str)
    [split] = job.table("splits", home=home, plan="across").itertuples()
    south = blocks["geoid"].isin(GEOIDS[:6].ravel()).mean()
    assert (split.parts, split.largest_share) == (2, pytest.approx(max(south, 1 - south)))
    shape = gpd.read_file(consensus.export_communities([home], tmp_path / "a.gpkg"))
    assert shape.to_crs(BLOCKS.crs).area.sum() == pytest.approx(len(blocks) * 10_000, rel=1e-3)
