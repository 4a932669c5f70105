import numpy as np
import pandas as pd
import pytest
import shapely

from tests.support.blocks import at, grid_blocks
from vicinage.errors import Conflict, InvalidInput
from vicinage.studies.geographies import (
    add_layer,
    blocks_within,
    dissolve,
    import_blocks,
    load_blockmap,
    load_shapes,
    locate,
)
from vicinage.studies.geographies.health import check_health


def imported(session, frame, **options):
    return load_blockmap(session, import_blocks(session, "import-grid", frame, **options))


@pytest.mark.parametrize("crs", [4326, 2263, 3857])
def test_any_coordinate_system_and_order_give_the_same_blocks(database, crs):
    blocks = grid_blocks(2, 3, TOTPOP=range(6))
    blockmap = imported(database, blocks.to_crs(crs).sample(frac=1, random_state=0))

    assert blockmap.geoids.tolist() == blocks["GEOID"].tolist()
    assert blockmap.graph.pairs().tolist() == [
        [0, 1],
        [0, 3],
        [1, 2],
        [1, 4],
        [2, 5],
        [3, 4],
        [4, 5],
    ]
    assert blockmap.attributes["population"].tolist() == list(range(6))
    assert blockmap.attributes["area"].tolist() == pytest.approx([10_000] * 6, rel=0.002)
    assert np.linalg.norm(blockmap.xy[2] - blockmap.xy[0]) == pytest.approx(200, rel=0.002)
    assert blockmap.attributes.loc[4, ["block_group", "tract", "county"]].tolist() == [
        "360610001002",
        "36061000100",
        "36061",
    ]


def test_columns_are_recognized_mapped_or_kept(database):
    columns = {
        "TOTPOP20": [5, None],
        "nh_black20": [1, 2],
        "P2_005N": ["3", "4"],
        "LATINX": [1, 0],
        "Crime Rate": [0.5, None],
        "zip": ["10027", "10025"],
        "County": ["New York"] * 2,
        "ALAND20": [9, 9],
        "water": [250, -666666666],
        "Rep": ["A", "B"],
    }
    blocks = grid_blocks(1, 2, **columns).rename(columns={"GEOID": "GEOID20"})
    geography = import_blocks(database, "import-grid", blocks, columns={"hispanic": "latinx"})
    attributes = load_blockmap(database, geography).attributes

    assert geography.census_year == 2020
    assert attributes.iloc[0, 6:].to_dict() == {
        "population": 5,
        "white": 3,
        "black": 1,
        "hispanic": 1,
        "crime_rate": 0.5,
        "zip": "10027",
        "own_county": "New York",
        "own_water": 250,
        "rep": "A",
    }
    assert attributes["population"][1] == 0
    assert attributes.loc[1, ["crime_rate", "own_water"]].isna().all()


def test_geoids_saved_as_numbers_get_their_zero_back(database):
    blocks = grid_blocks(1, 2, state="08")
    as_numbers = blocks.assign(GEOID=blocks["GEOID"].astype(float))
    assert imported(database, as_numbers).geoids.tolist() == blocks["GEOID"].tolist()


def test_ids_need_not_be_the_censuss(database):
    blocks = grid_blocks(1, 2).drop(columns="GEOID").assign(cell=["b", "a"])
    blockmap = imported(database, blocks, columns={"geoid": "cell"})
    assert blockmap.geoids.tolist() == ["a", "b"]
    assert "tract" not in blockmap.attributes


def test_invalid_shapes_are_repaired_and_reported(database):
    blocks = grid_blocks(1, 3)
    bow_tie = shapely.Polygon([(0, 0), (100, 100), (100, 0), (0, 100)])
    with_stray = shapely.GeometryCollection([shapely.box(200, 0, 300, 100), shapely.Point(400, 0)])
    blocks.loc[[0, 2], "geometry"] = at([bow_tie, with_stray]).to_numpy()
    geography = import_blocks(database, "import-grid", blocks)

    health = check_health(database, geography)
    assert (health.repaired_shapes, health.adjacent_pairs) == (2, 2)
    assert load_shapes(database, geography).is_valid.all()


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("GEOID", "360610001001000", "row 2.*also in row 1"),
        ("GEOID", "3.6E+14", "spreadsheet rounded"),
        ("GEOID", None, "row 2.*is empty"),
        ("GEOID", "a,b", "cannot be a block's id"),
        ("geometry", None, "360610001001001.*no polygon"),
        ("geometry", at([shapely.Point(0, 0)])[0], "no polygon"),
        ("geometry", at([shapely.box(0, 0, 100, 100)])[0], "same shape"),
        ("population", -4, "row 2.*negative"),
    ],
)
def test_bad_rows_are_refused_by_name(database, column, value, message):
    blocks = grid_blocks(1, 2, population=[1, 1])
    blocks.loc[1, column] = value
    with pytest.raises(InvalidInput, match=f"city.zip.*{message}"):
        import_blocks(database, "import-grid", blocks, source="city.zip")


def test_a_file_with_no_ids_or_no_rows(database):
    with pytest.raises(InvalidInput, match="geoid=NAME"):
        imported(database, grid_blocks(1, 2).drop(columns="GEOID"))
    with pytest.raises(InvalidInput, match="no blocks"):
        imported(database, grid_blocks(1, 2)[:0])


def test_replacing_takes_an_option_and_starts_over(database):
    geography = import_blocks(database, "import-grid", grid_blocks(1, 2))
    table = pd.DataFrame({"geoid": ["36061000100"], "rent": [900]})
    add_layer(database, geography, "table", table, source="rent.csv")
    with pytest.raises(Conflict, match="already a geography"):
        imported(database, grid_blocks(2, 2))

    blockmap = imported(database, grid_blocks(2, 2), replace=True)
    assert len(blockmap) == len(load_shapes(database, geography)) == 4
    assert "rent" not in blockmap.attributes


def test_between_blocks_and_shapes(database):
    geography = import_blocks(database, "import-grid", grid_blocks(2, 3))
    points = at(shapely.points([(250, 150), (10, 10), (-50, 0)])).to_crs(4326)
    assert locate(database, geography, [*points.x, np.nan], [*points.y, 91]).tolist() == [
        5,
        0,
        -1,
        -1,
    ]

    bow_tie = shapely.Polygon([(0, 0), (300, 90), (300, 0), (0, 90)])
    polygons = [*at([shapely.box(40, 40, 160, 190), bow_tie]).to_crs(4326), None]
    within = blocks_within(database, geography, polygons)
    assert [blocks.tolist() for blocks in within] == [[0, 1, 3, 4], [0, 2], []]

    assert load_shapes(database, geography, [4, 1, 4]).index.tolist() == [4, 1, 4]
    joined, apart, nothing = dissolve(database, geography, [[0, 1, 4], [0, 2], []])
    assert (joined.geom_type, apart.geom_type, nothing.is_empty) == (
        "Polygon",
        "MultiPolygon",
        True,
    )
    assert joined.area == pytest.approx(apart.area * 1.5, rel=1e-4)
