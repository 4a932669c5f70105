import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from tests.support.blocks import at
from tests.support.respondents import IDENTIFYING, qualtrics_export
from vicinage.errors import InvalidInput, VicinageError
from vicinage.geo.graph import BlockGraph
from vicinage.geo.home_piece import HomePieces


@pytest.fixture
def listed(geoids):
    return lambda *blocks: ",".join(geoids[block] for block in blocks)


def reasons(job):
    return [tuple(row) for row in job.table("report")[["row", "outcome", "reason"]].to_numpy()]


@given(
    st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11)), max_size=20),
    st.lists(st.lists(st.integers(0, 11), min_size=1, unique=True), max_size=3),
)
def test_the_home_piece_is_the_one_that_scipy_finds(pairs, drawings):
    graph = BlockGraph.from_pairs(pairs, 12)
    home_piece = HomePieces(graph)
    for blocks in drawings:
        expected = next(piece for piece in graph.pieces(blocks) if blocks[0] in piece)
        assert home_piece(np.sort(blocks), blocks[0]).tolist() == expected.tolist()


def test_every_changed_or_refused_row_is_reported(client, study, listed, geoids, counted, tmp_path):
    rows = [
        ("clean", listed(1, 0, 0)),
        ("lost zero", f"{geoids[2][1:]}; {geoids[3][1:]}"),
        ("pieces", listed(0, 1, 3, 4, 5)),
        ("water", listed(34, 35)),
        ("clean", listed(9)),
        (None, listed(9)),
        ("empty", None),
        ("elsewhere", f"{geoids[0]},360610001001000"),
        ("rounded", "6.0610001E+13"),
        ("short", "001"),
        ("afloat", listed(35, 34)),
    ]
    pd.DataFrame(rows, columns=["ID", "Neighborhood"]).to_csv(tmp_path / "in.csv", index=False)
    job = client.import_drawings(study, tmp_path / "in.csv")
    assert counted() == {"clean": [0, 1], "lost zero": [2, 3], "pieces": [0, 1], "water": [34]}
    assert reasons(job) == [
        (3, "changed", "completed_ids"),
        (4, "changed", "kept_home_piece"),
        (5, "changed", "dropped_unpaintable"),
        (6, "refused", "repeated_id"),
        (7, "refused", "no_id"),
        (8, "refused", "no_drawing"),
        (9, "refused", "unknown_block"),
        (10, "refused", "rounded_id"),
        (11, "refused", "ambiguous_block"),
        (12, "refused", "home_not_paintable"),
    ]
    assert job.summary["imported"] + sum(job.summary["refused"].values()) == len(rows)


def test_polygons_keep_the_piece_with_the_home(client, study, geoids, counted, load):
    two_parts = shapely.MultiPolygon([shapely.box(0, 0, 200, 100), shapely.box(300, 0, 600, 200)])
    bow_tie = shapely.Polygon([(0, 0), (400, 300), (400, 0), (0, 300)])
    strip = shapely.box(0, 0, 200, 100)
    rows = {
        "parts": (geoids[0], two_parts),
        "bow tie": (geoids[6], bow_tie),
        "beside": (geoids[2], strip),
        "far": (geoids[20], strip),
        "homeless": (None, strip),
        "tiny": (geoids[0], shapely.box(0, 0, 10, 10)),
    }
    homes, shapes = zip(*rows.values(), strict=True)
    frame = gpd.GeoDataFrame(
        {"id": list(rows), "home": homes, "neighborhood": "Old Town", "name": "Mill"},
        geometry=at(list(shapes)),
    )
    job = client.import_drawings(study, frame)
    assert (counted()["parts"], counted()["beside"]) == ([0, 1], [0, 1, 2])
    assert {0, 6, 12} <= set(counted()["bow tie"])
    assert job.summary["refused"] == {"home_outside_drawing": 1, "no_home": 1, "no_blocks": 1}
    assert job.summary["changed"]["repaired_shape"] == job.summary["changed"]["added_home"] == 1
    assert load(study)[0].respondents.iloc[0][["neighborhood", "name"]].tolist() == [
        "Old Town",
        "Mill",
    ]


def test_a_home_may_be_a_point_which_is_not_kept(client, study, grid, load, tmp_path):
    point = grid.centroid.to_crs(4326)[1]
    shape = at([shapely.box(0, 0, 200, 100)]).to_crs(4326)[0]
    table = pd.DataFrame({"WKT": [shape.wkt], "Home Lon": [point.x], "Home Lat": [point.y]})
    table.to_csv(tmp_path / "pilot.csv", index=False)
    client.import_drawings(study, tmp_path / "pilot.csv")
    drawings, _ = load(study)
    assert (drawings.homes.tolist(), drawings[0].tolist()) == ([1], [0, 1])
    assert drawings.respondents.columns.tolist() == ["id", "arm"]
    assert drawings.respondents["id"].tolist() == ["pilot-2"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,blocks drawn\n1,2\n", "no column 'neighborhood'"),
        ("id,neighborhood\n1,360610001001000\n", "census year"),
        ('id,geometry\n1,"POLYGON((0 0,1 0,1 1,0 0))"\n', "no homes"),
    ],
)
def test_an_unusable_file_says_why_and_changes_nothing(client, study, tmp_path, content, message):
    (tmp_path / "in.csv").write_text(content)
    with pytest.raises(VicinageError, match=message):
        client.import_drawings(study, tmp_path / "in.csv")
    assert client.respondents(study).empty


def test_an_export_of_the_papers_tool_imports(client, study, geoids, load, tmp_path):
    short = ",".join(geoids[block][3:] for block in (7, 1, 8))
    rows = [
        {
            "ResponseId": "R_1",
            "neighborhood": short,
            "home_address": "1 Elm St",
            "Party": "DEMOCRAT",
        },
        {"ResponseId": "R_2", "neighborhood": short, "Status": "Survey Preview"},
        {"ResponseId": "R_3", "neighborhood": short, "Status": "Spam"},
        {"ResponseId": "R_4"},
    ]
    job = client.import_drawings(study, qualtrics_export(tmp_path / "paper.csv", rows))
    assert set(job.summary["dropped_columns"]) == {*IDENTIFYING, "home_address"}
    assert job.summary["refused"] == {"no_drawing": 1}
    drawings, left_out = load(study)
    assert left_out == {"preview": 1, "excluded": 1}
    assert (drawings.homes.tolist(), drawings[0].tolist()) == ([7], [1, 7, 8])
    assert drawings.respondents["party"].tolist() == ["Democrat"]


def test_importing_again_replaces_only_what_differs(client, study, listed, visit, counted, load):
    visit("live").submit([5])
    first = pd.DataFrame(
        {"id": ["1", "2"], "neighborhood": [listed(0), listed(1)], "age": [30, 40]}
    )
    client.import_drawings(study, first)
    second = pd.DataFrame(
        {"id": ["1", "2", "live"], "neighborhood": [listed(0), listed(1, 2), listed(5, 4)]}
    )
    job = client.import_drawings(study, second.assign(wave=2))
    assert (job.summary["already_there"], job.summary["changed"]) == (1, {"replaced": 2})
    visit("1").submit([30])
    assert counted() == {"live": [4, 5], "1": [0], "2": [1, 2]}
    assert len(client.respondent(study, "2")["submissions"]) == 2
    assert load(study, {"age": [30, 40], "wave": "2"})[0].respondents["id"].tolist() == ["1", "2"]


@pytest.mark.parametrize("suffix", [".csv", ".parquet", ".geojson", ".gpkg", ".geoparquet"])
def test_an_export_imports_as_it_was(client, study, make_study, listed, load, tmp_path, suffix):
    table = pd.DataFrame(
        {
            "id": ["007", "=1+1", 'ñ, "x"\ny', "out"],
            "neighborhood": [listed(8, 7, 9), listed(0), listed(20, 14), listed(3)],
            "arm": ["a", "b", None, "a"],
            "age": [31.5, None, -2, 9],
            "zip": ["02901", "10001", None, None],
            "note": ["@SUM(A1)", "-", None, None],
        }
    )
    client.import_drawings(study, table)
    client.exclude(study, "out", "Drew a letter")
    target, copy = tmp_path / f"out{suffix}", make_study()
    assert client.export_drawings(study, target, excluded=True)["drawings"] == 4
    job = client.import_drawings(copy, target, use_shapes=True)
    assert job.summary["changed"] == job.summary["refused"] == job.summary["dropped_columns"] == {}

    (before, _), (after, left_out) = load(study), load(copy)
    assert left_out == {"excluded": 1}
    pd.testing.assert_frame_equal(after.respondents, before.respondents)
    assert after.respondents["id"].tolist() == table["id"].tolist()[:3]
    assert (after.homes.tolist(), after.blocks.tolist()) == ([8, 0, 20], [7, 8, 9, 0, 14, 20])


def test_the_commands_import_and_export(stack, study, listed, geoids, client, tmp_path):
    (tmp_path / "in.csv").write_text(f'id,neighborhood,note\n1,"{listed(8, 7, 30)}",=1+1\n2,,\n')
    printed = stack.run("drawings", "import", study, "in.csv", cwd=tmp_path).stdout
    assert "Imported 1 of 2" in printed
    assert "changed 1 (kept_home_piece)" in printed
    stack.run("drawings", "export", study, "out.csv", cwd=tmp_path)
    table = pd.read_csv(tmp_path / "out.csv", dtype=str)
    assert table.columns[:3].tolist() == ["id", "home", "neighborhood"]
    assert table.iloc[0, :3].tolist() == ["1", geoids[8], listed(8, 7)]
    assert table["note"].tolist() == ["'=1+1"]
    assert pd.read_csv(tmp_path / "out.codebook.csv")["column"].tolist() == table.columns.tolist()
    with pytest.raises(InvalidInput, match="End the name with"):
        client.export_drawings(study, tmp_path / "out.docx")


@pytest.mark.parametrize("shapes", [False, True])
def test_an_empty_study_exports(client, study, shapes):
    assert client.drawings(study, shapes=shapes).columns[:3].tolist() == [
        "id",
        "home",
        "neighborhood",
    ]


def test_new_yorks_polygons_give_the_benchmarks_blocks(client, real_data, counted):
    folder = real_data / "geo" / "nyc"
    client.run("geography_import", name="studies-nyc", file=folder / "blocks_2010.parquet")
    for name in ("nyc-lists", "nyc-polygons"):
        client.create_study(name, "studies-nyc")
    assert client.import_drawings("nyc-lists", folder / "benchmark.csv").summary["imported"] == 1500
    lists = counted("nyc-lists")
    polygons = gpd.read_parquet(folder / "drawings.parquet")
    client.import_drawings("nyc-polygons", polygons[polygons["id"].astype(str).isin(lists)])
    drawn = counted("nyc-polygons")
    shared = sum(len(set(blocks) & set(drawn.get(one, []))) for one, blocks in lists.items())
    assert shared > 0.99 * max(sum(map(len, one.values())) for one in (lists, drawn))
