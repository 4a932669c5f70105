import json

import geopandas as gpd
import networkx as nx
import pytest
from shapely import box

from tests.support.accounts import new_researcher
from tests.support.blocks import at, grid_blocks
from vicinage.client import JobFailed
from vicinage.errors import Conflict, Forbidden

BLOCKS = grid_blocks(2, 3, PERSONS=[1, 0, 3, 4, 0, 6], ALAND20=[9, 0, 9, 9, 0, 9])
GEOIDS = BLOCKS["GEOID"].tolist()


def test_from_a_shapefile_to_a_report_and_a_graph(stack, client, tmp_path):
    def run(*arguments):
        return stack.run("geography", *arguments, cwd=tmp_path).stdout

    BLOCKS.to_file(tmp_path / "blocks.shp")
    (tmp_path / "rent.csv").write_text("Rents by tract\n\nGEOID;Rent\n36061000100;950,5\n")
    printed = run(
        "import", "commands", "blocks.shp", "--year", 2020, "--column", "population=persons"
    )
    assert "7  adjacent pairs" in printed
    assert "2  components" in printed
    assert "100.0% matched" in run("add", "commands", "table", "rent.csv")
    link = f"{GEOIDS[0]},{GEOIDS[2]}"
    assert "1  components" in run("connect", "commands", "--link", link, "--reason", "Ferry")

    assert "Ferry" in run("report", "commands", "--out", "report")
    assert (tmp_path / "report" / "map.png").read_bytes().startswith(b"\x89PNG")
    assert gpd.read_file(tmp_path / "report" / "flagged.geojson")["geoid"].tolist() == GEOIDS[1::3]

    run("graph", "commands", "graph.json")
    run("graph", "commands", "graph.graphml")
    for graph in (
        nx.adjacency_graph(json.loads((tmp_path / "graph.json").read_text())),
        nx.read_graphml(tmp_path / "graph.graphml"),
        client.graph("commands"),
    ):
        assert graph.number_of_edges() == 3
        assert graph.edges[GEOIDS[0], GEOIDS[2]]["link"]
        assert (graph.nodes[GEOIDS[5]]["population"], graph.nodes[GEOIDS[5]]["rent"]) == (6, 950.5)

    assert client.blocks("commands")["geoid"].tolist() == GEOIDS
    population = client.request("GET", "/geographies/commands/attributes/population")
    assert population["values"] == BLOCKS["PERSONS"].tolist()
    run("remove", "commands", "table", "rent.csv")
    assert "rent" not in client.blocks("commands")


def test_a_failed_job_leaves_nothing_behind(client):
    with pytest.raises(JobFailed, match="also in row"):
        client.run("geography_import", name="atomic", file=BLOCKS.assign(GEOID=GEOIDS[0]))
    client.run("geography_import", name="atomic", file=BLOCKS)
    with pytest.raises(Conflict, match="already a geography"):
        client.submit("geography_import", name="atomic", file=BLOCKS)

    near, far = (gpd.GeoDataFrame(geometry=at([box(x, 0, x + 50, 50)])) for x in (0, 90_000))
    client.run("geography_add", geography="atomic", layer="parks", file=near)
    before = client.geography_health("atomic")
    with pytest.raises(JobFailed, match="is near atomic"):
        client.run("geography_add", geography="atomic", layer="parks", file=far, replace=True)
    assert client.geography_health("atomic") == before

    client.delete_geography("atomic")
    assert "atomic" not in [geography["name"] for geography in client.geographies()]


def test_anyone_signed_in_may_read_but_only_its_owner_change(client, http):
    client.run("geography_import", name="owned", file=BLOCKS)
    assert http.get("/api/v1/geographies/owned/blocks").status_code == 401
    assert http.get("/api/v1/geographies/owned/attributes/persons").status_code == 401

    with new_researcher(client)[1] as other:
        assert other.geography_health("owned")["blocks"] == 6
        with pytest.raises(Forbidden):
            other.submit("geography_graph", geography="owned", paint_water="all")
        with pytest.raises(Forbidden):
            other.submit("geography_import", name="owned", file=BLOCKS, replace=True)
        with pytest.raises(Forbidden):
            other.delete_geography("owned")


def test_two_frames_are_two_layers(client):
    client.run("geography_import", name="frames", file=BLOCKS)
    for column in ("rent", "crime"):
        table = BLOCKS[["GEOID"]].assign(**{column: 2})
        client.run("geography_add", geography="frames", layer="table", file=table)
    assert {"rent", "crime"} <= set(client.blocks("frames"))
