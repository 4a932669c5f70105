"""The compact forms that figures ask for say the same as the full downloads."""

import geopandas as gpd
import numpy as np
import pytest
import shapely
from shapely.geometry import shape


def get(stack, job, path, **query):
    headers = {"Authorization": f"Bearer {stack.key}"}
    return stack.http.get(f"/api/v1/jobs/{job.id}/outputs/{path}", params=query, headers=headers)


def test_columns_are_the_tables_own(stack, results):
    table = results.drawn.table("cluster_blocks")
    cluster = table["cluster"].iloc[-1]
    rows = table[table["cluster"] == cluster]
    query = {"column": ["geoid", "share"], "where": f"cluster={cluster}"}
    assert get(stack, results.drawn, "cluster_blocks/columns", **query).json() == {
        "geoid": rows["geoid"].tolist(),
        "share": pytest.approx(rows["share"].tolist()),
    }


@pytest.mark.parametrize(
    ("path", "query", "problem"),
    [
        ("heat/columns", {"column": "hue"}, "has no column hue"),
        ("edges/columns", {"column": "geometry"}, "has no column geometry"),
        ("heat/shapes", {}, "has no shapes"),
        ("edges/shapes", {"band": "block"}, "does not hold numbers"),
    ],
)
def test_refusals_name_the_cause(stack, results, path, query, problem):
    assert problem in get(stack, results.drawn, path, **query).json()["error"]["message"]


def test_respondents_columns_need_their_study(stack, client, results, http):
    name = f"reader{results.drawn.id}"
    password = client.create_account(name)
    client.give(name, "job", results.drawn.id)
    credentials = {"name": name, "password": password}
    http.post("/api/v1/sign-in", json=credentials, headers={"X-Requested-With": "dashboard"})
    outputs = f"/api/v1/jobs/{results.drawn.id}/outputs"
    assert http.get(f"{outputs}/heat/columns?column=geoid").status_code == 200
    assert http.get(f"{outputs}/members/columns?column=id").status_code == 403


def test_bands_keep_every_border(stack, results):
    edges = results.drawn.map("edges")
    reply = get(stack, results.drawn, "edges/shapes", band="share", breaks=[0.5, 0.2]).json()
    lengths = {
        feature["properties"]["band"]: shape(feature["geometry"]).length
        for feature in reply["features"]
    }
    bands = (edges["share"] >= 0.2).astype(int) + (edges["share"] >= 0.5)
    expected = np.bincount(bands, shapely.length(edges.geometry.to_numpy()))
    assert lengths == pytest.approx(dict(enumerate(expected)), rel=0.01)


def test_an_outline_covers_its_blocks(client, demo):
    blocks = client.blocks(demo).iloc[:12]
    body = {"geoids": blocks["geoid"].tolist()}
    outline = client.request("POST", f"/geographies/{demo}/outline", json=body)
    assert shape(outline["geometry"]).area == pytest.approx(blocks.union_all().area, rel=1e-3)
    assert outline["bounds"] == pytest.approx(blocks.total_bounds)
    assert blocks.union_all().contains(shapely.Point(outline["point"]))


@pytest.mark.filterwarnings("ignore:'crs' was not provided")
def test_a_cartogram_needs_no_coordinate_system(client, tmp_path):
    disc = shapely.Point(500, 500).buffer(100, quad_segs=2000)
    gpd.GeoDataFrame({"district": [7.0]}, geometry=[disc]).to_file(tmp_path / "disc.gpkg")
    reply = client.request("GET", f"/files/{client.upload(tmp_path / 'disc.gpkg')}/shapes")
    (feature,) = reply["features"]
    light = shape(feature["geometry"])
    assert feature["properties"] == {"district": "7"}
    assert light.area == pytest.approx(disc.area, rel=0.002)
    assert light.exterior.is_ccw
    assert shapely.count_coordinates(light) < 300
