from types import SimpleNamespace

import geopandas as gpd
import pandas as pd
import pytest
from shapely import LineString, Point, box

from tests.support.blocks import at, grid_blocks
from tests.support.stack import wait_until
from vicinage.db.geographies import GeographyVersion
from vicinage.db.jobs import Job
from vicinage.errors import Conflict, InvalidInput, NotFound
from vicinage.jobs.inputs import read_blockmap
from vicinage.studies.geographies import add_layer, import_blocks, load_blockmap
from vicinage.studies.geographies.health import check_health
from vicinage.studies.geographies.layers import remove_layers

# 6 7   block group 080610002002
# 4 5               080610002001
# 2 3               080610001002
# 0 1               080610001001
BLOCKS = grid_blocks(4, 2, state="08", population=[10, 30, 0, 0, 5, 5, 5, 5])


class Town:
    def __init__(self, session, blocks=BLOCKS, year=None):
        self.session = session
        self.geography = import_blocks(session, "layers-grid", blocks, year=year)

    def add(self, kind, shapes=None, *, source="file", options=None, **columns):
        frame = gpd.GeoDataFrame(columns, geometry=at(shapes)) if shapes else pd.DataFrame(columns)
        return add_layer(self.session, self.geography, kind, frame, source=source, **options or {})

    @property
    def attributes(self):
        return load_blockmap(self.session, self.geography).attributes

    def __getitem__(self, attribute):
        return self.attributes[attribute].tolist()


@pytest.fixture
def town(database):
    return Town(database)


def test_block_group_shares_are_copied_and_gaps_filled(town):
    town.add(
        "table",
        GEO_ID=["Geography", "1500000US080610001001", "80610001002", "080610002001"],
        B25003_001E=["Total", "10", "0", "10"],
        B25003_002E=["Owners", "4", "0", "8"],
        B19013_001E=["Income", "250,000+", "50000", "-666666666"],
    )
    assert town["homeowner_share"] == pytest.approx([0.4] * 4 + [0.8] * 4)
    assert town["median_income"] == [250_000] * 2 + [50_000] * 2 + [150_000] * 4
    gaps = {row.name: row.gaps for row in check_health(town.session, town.geography).attributes}
    assert (gaps["homeowner_share"], gaps["median_income"]) == (4, 4)


def test_tract_counts_are_spread_but_never_displace_block_counts(town):
    layer = town.add("table", tract=[8061000100, 8061000200], TOTPOP=[999, 999], VAP=[20, 8])
    assert layer.report["unused"] == ["population"]
    assert town["population"] == BLOCKS["population"].tolist()
    assert town["adults"] == pytest.approx([5, 15, 0, 0, 2, 2, 2, 2])


def test_mapped_sums_ratios_and_percentages(town):
    mapping = {"college_share": "ba+aa/people", "homeowner_share": "own", "cost": "Rent ($)"}
    table = {"ba": [1, 2], "aa": [1, 1], "people": [10, 10], "own": [45, 0.5], "Rent ($)": [9, 8]}
    town.add("table", geoid=["08061000100", "08061000200"], options={"columns": mapping}, **table)
    assert town.attributes.loc[7, list(mapping)].tolist() == pytest.approx([0.3, 0.005, 8])


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ({"geoid": ["08061000100"] * 2, "rent": [1, 2]}, {}, "also in row 1"),
        ({"geoid": ["36061000100"], "rent": [1]}, {}, "No id in column 'geoid'"),
        ({"geoid": ["08061000100"]}, {}, "no values"),
        ({"geoid": ["08061000100"], "college_share": [250]}, {}, "more than the whole"),
        ({"geoid": ["08061000100"], "a": [1]}, {"columns": {"white": "b"}}, "no column 'b'"),
        ({"geoid": ["08061000100"], "a": [1]}, {"columns": {"area": "a"}}, "cannot be called"),
    ],
)
def test_bad_tables(town, table, options, message):
    with pytest.raises(InvalidInput, match=message):
        town.add("table", options=options, **table)


def test_a_layer_from_another_census_is_refused(database):
    town = Town(database, year=2010)
    with pytest.raises(InvalidInput, match=r"2020 census.*blocks of 2010"):
        town.add("table", GEOID20=BLOCKS["GEOID"], rent=1)
    with pytest.raises(InvalidInput, match="2020 census"):
        town.add("table", geoid=BLOCKS["GEOID"], rent=1, options={"year": 2020})


def test_a_partial_match_needs_both_years(database):
    town = Town(database, year=2010)
    most = [*BLOCKS["GEOID"][:7], "080619999991000"]
    with pytest.raises(InvalidInput, match=r"87\.5% of its rows"):
        town.add("table", geoid=most, rent=1)
    assert town.add("table", GEOID10=most, rent=1).report["rows_matched"] == 7 / 8
    assert town.add("table", geoid=most[:2], rent=1).report["blocks_matched"] == 2 / 8
    assert town.add("table", geoid=[*most, BLOCKS["GEOID"][7]], rent=1).report["units_matched"] == 1


def test_later_tables_win_where_they_have_values(town):
    town.add("table", source="all", geoid=["08061"], rent=[1])
    town.add("table", source="some", geoid=["08061000200"], rent=[2])
    assert town["rent"] == [1] * 4 + [2] * 4


def test_precincts_keep_their_totals_whenever_population_arrives(database):
    town = Town(database, BLOCKS.drop(columns="population"))
    halves = [box(0, 0, 200, 200), box(0, 200, 200, 400)]
    town.add("precincts", halves, PRES16D=[1, 1], PRES16R=[1, 1], PRES20D=[80, 8], PRES20R=[4, 0])
    assert town["democratic"] == pytest.approx([20] * 4 + [2] * 4, rel=1e-3)
    town.add("table", geoid=BLOCKS["GEOID"], population=BLOCKS["population"])
    assert town["democratic"] == pytest.approx([20, 60, 0, 0, 2, 2, 2, 2], abs=1e-3)
    assert sum(town["pres16d"]) == pytest.approx(2)


def test_votes_outside_the_blocks_are_reported(town):
    town.add("precincts", [box(0, 0, 200, 400), box(900, 0, 999, 99), None], dem=[90, 6, 4], rep=1)
    assert sum(town["democratic"]) == pytest.approx(90)
    assert any(
        "33.33% of the votes" in note for note in check_health(town.session, town.geography).notes
    )


def test_vote_columns_that_cannot_be_told(town):
    whole = [box(0, 0, 200, 400)]
    with pytest.raises(InvalidInput, match="GOV18D and GOV18R, SEN18D and SEN18R"):
        town.add("precincts", whole, GOV18D=[1], GOV18R=[1], SEN18D=[1], SEN18R=[1])
    with pytest.raises(InvalidInput, match="democratic=NAME"):
        town.add("precincts", whole, biden=[3])
    town.add("precincts", whole, biden=[3], options={"columns": {"democratic": "biden"}})
    assert sum(town["democratic"]) == pytest.approx(3)


def test_only_major_roads_and_railroads_cut_regions(town):
    across = [LineString([(-50, y), (250, y)]) for y in (100, 200, 300)]
    edges = {"MTFCC": ["S1200", "S1400", "R1011"], "FULLNAME": ["Main St", "Elm St", None]}
    assert town.add("roads", across, **edges).report["classes"] == {"secondary": 1, "local": 1}
    assert town["region"] == [0, 0] + [1] * 6
    town.add("rails", across, **edges)
    assert town["region"] == [0, 0, 1, 1, 1, 1, 2, 2]

    remove_layers(town.session, town.geography, "roads")
    assert town["region"] == [0] * 6 + [1, 1]
    with pytest.raises(NotFound):
        remove_layers(town.session, town.geography, "roads")


def test_landmarks_add_up_across_files(town):
    town.add("schools", [Point(50, 50), Point(50, 350)], source="points", MTFCC=["K2543", "K3544"])
    town.add("schools", [box(100, 300, 200, 400)], source="areas")
    assert town["has_school"] == [True] + [False] * 6 + [True]
    assert town["school_distance"][:2] == pytest.approx([0, 100], abs=0.2)

    town.add("schools", [Point(150, 50)], source="new", options={"replace": True})
    assert town["has_school"] == [False, True] + [False] * 6


def test_landmarks_from_a_table_of_coordinates(town):
    point = at([Point(50, 150)]).to_crs(4326)[0]
    town.add("worship", Longitude=[str(point.x), None, "0"], Latitude=[str(point.y), None, "0"])
    assert town["has_worship"] == [False, False, True] + [False] * 5


def test_features_of_another_place_or_kind(town):
    with pytest.raises(InvalidInput, match="is near layers-grid"):
        town.add("parks", [Point(90_000, 0)])
    with pytest.raises(InvalidInput, match="holds no roads"):
        town.add("roads", [box(0, 0, 9, 9)])
    town.add("parks", [Point(50, 50)], MTFCC=["K2543"], options={"allow_empty": True})
    assert "has_park" not in town.attributes


def test_an_earlier_version_stays_as_it_was(town):
    before = town.geography.version
    town.add("table", geoid=BLOCKS["GEOID"], population=1)
    earlier = load_blockmap(town.session, town.geography, before)
    assert earlier.attributes["population"].sum() == 60
    assert sum(town["population"]) == 8


def test_a_second_countys_precincts_join_the_first(town):
    town.add("precincts", [box(0, 0, 200, 205)], source="south", dem=[80], rep=[8])
    town.add("precincts", [box(0, 205, 200, 400)], source="north", dem=[20], rep=[2])
    assert sum(town["democratic"]) == pytest.approx(100)

    town.add("precincts", [box(0, 0, 200, 200)], source="recount", dem=[40], rep=[4])
    assert town["democratic"][:2] == pytest.approx([10, 30])
    assert sum(town["democratic"]) == pytest.approx(60)
    notes = check_health(town.session, town.geography).notes
    assert any("0.00% of the votes in south" in note for note in notes)

    remove_layers(town.session, town.geography, "precincts", "recount")
    assert sum(town["democratic"]) == pytest.approx(100)


def test_precincts_replace_a_tables_votes_only_where_they_lie(town):
    town.add("table", geoid=BLOCKS["GEOID"], democratic=1)
    town.add("precincts", [box(0, 0, 200, 200)], dem=[80], rep=[8])
    assert town["democratic"] == pytest.approx([20, 60, 0, 0, 1, 1, 1, 1], abs=1e-3)


@pytest.mark.parametrize(("votes", "kept"), [(9, 9), (100, 10)], ids=["sea", "next town"])
def test_a_precinct_that_reaches_beyond_the_blocks(town, votes, kept):
    precincts = [box(0, 0, 200, 200), box(0, 200, 200, 3000)]
    layer = town.add("precincts", precincts, dem=[20, votes], rep=0)
    assert sum(town["democratic"][4:]) == pytest.approx(kept, abs=1e-3)
    totals = layer.report["totals"]["democratic"]
    assert totals == pytest.approx({"file": 20 + votes, "blocks": 20 + kept}, abs=1e-3)
    assert layer.report["straddling"] == 1


def test_a_file_of_the_same_name_for_another_area_is_no_correction(town):
    town.add("table", geoid=["08061000100"], rent=[1])
    assert town.add("table", geoid=["08061000100"], rent=[2]).report["replaced"] == ["file"]
    with pytest.raises(Conflict, match="Rename this file"):
        town.add("table", geoid=["08061000200"], rent=[3])


def test_a_column_of_numbers_in_one_table_and_text_in_the_next(town):
    town.add("table", source="south", geoid=["08061000100"], ward=["7"])
    town.add("table", source="north", geoid=["08061000200"], ward=["8B"])
    assert town["ward"] == ["7"] * 4 + ["8B"] * 4


def test_columns_that_only_look_like_the_counts(town):
    town.add("table", geoid=BLOCKS["GEOID"], WHITE=9, NH_WHITE=4, black=0.25)
    assert town.attributes.loc[0, ["white", "own_white", "own_black"]].tolist() == [4, 9, 0.25]
    assert "black" not in town.attributes

    whole = [box(0, 0, 200, 400)]
    with pytest.raises(InvalidInput, match="democratic=NAME"):
        town.add("precincts", whole, REP=[61])
    town.add("precincts", whole, REP=[61], PRES96D=[1], PRES96R=[2], PRES20D=[3], PRES20R=[4])
    assert sum(town["republican"]) == pytest.approx(4)


def test_old_versions_go_unless_an_analysis_has_read_the_geography(town):
    def versions_after_three_tables():
        for rent in range(3):
            town.add("table", geoid=["08061"], rent=[rent])
        return session.query(GeographyVersion).filter_by(geography_id=town.geography.id).count()

    session = town.session
    wait_until(lambda: not session.query(Job).filter_by(status="running").count())
    assert versions_after_three_tables() == 2

    context = SimpleNamespace(session=session, input_hashes={}, geography_versions={})
    job = Job(id="reader", kind="fit", parameters={}, request_digests=[], consumes_uploads=False)
    job.queue, job.status = "long", "running"
    session.add(job)
    read_blockmap(context, town.geography)
    assert versions_after_three_tables() == 5
    job.status, job.input_hashes = "succeeded", context.input_hashes
    assert versions_after_three_tables() == 8


def test_address_ranges_with_no_numbers(town):
    street = [LineString([(0, 100), (200, 100)])]
    blank = dict.fromkeys(["FULLNAME", "LFROMHN", "LTOHN", "RFROMHN", "RTOHN"], ("",))
    assert town.add("addresses", street, options={"allow_empty": True}, **blank).report["rows"] == 1
    with pytest.raises(InvalidInput, match="both a name and house numbers"):
        town.add("addresses", street, **blank)
