import pandas as pd
import pytest

from vicinage.errors import InvalidInput
from vicinage.files.geodata import read_geodata
from vicinage.files.tables import read_table
from vicinage.studies.geographies import add_layer, import_blocks, load_blockmap
from vicinage.studies.geographies.health import check_health


def add(session, geography, kind, path):
    read = read_table if path.suffix == ".csv" else read_geodata
    return add_layer(session, geography, kind, read(path), source=path.name)


def test_new_york(database, real_data):
    folder = real_data / "geo" / "nyc"
    city = import_blocks(database, "real-nyc", read_geodata(folder / "blocks_2010.parquet"))
    for kind, file in [
        ("roads", "roads_primary_secondary_2022.parquet"),
        ("parks", "parks.parquet"),
        ("schools", "schools_2016.parquet"),
        ("table", "tract_acs_2013_2017.csv"),
        ("precincts", "election_districts_2016_president.parquet"),
    ]:
        add(database, city, kind, folder / file)

    health, attributes = check_health(database, city), load_blockmap(database, city).attributes
    assert (health.blocks, health.population, health.repaired_shapes) == (38_797, 8_175_032, 7)
    assert health.adjacent_pairs == pytest.approx(88_600, rel=0.01)
    assert attributes["democratic"].sum() == pytest.approx(2_164_575)
    assert attributes["republican"].sum() == pytest.approx(494_549)
    terms = ["region", "park_distance", "school_distance", "college_share", "median_income"]
    assert attributes[terms].notna().all(axis=None)
    central_park = attributes[attributes["tract"] == "36061014300"].nlargest(3, "area")
    assert central_park["has_park"].all()

    bronx = read_geodata(real_data / "geo" / "census" / "tl_2020_36005_tabblock20.zip")
    table = pd.DataFrame({"geoid": bronx["GEOID20"], "land": bronx["ALAND20"]})
    with pytest.raises(InvalidInput, match="another census year"):
        add_layer(database, city, "table", table, source="bronx.csv")


@pytest.mark.parametrize(
    ("city", "year", "precincts", "contest", "population", "pairs"),
    [
        ("denver", 2020, "precincts_2020", "PRES20", 715_522, 23_039),
        ("providence", 2010, "precincts_2016_2018", "PRES16", 178_040, 7_438),
    ],
)
def test_precincts(database, real_data, city, year, precincts, contest, population, pairs):
    folder = real_data / "geo" / city
    geography = import_blocks(
        database, f"real-{city}", read_geodata(folder / f"blocks_{year}.parquet")
    )
    add(database, geography, "precincts", folder / f"{precincts}.parquet")

    health = check_health(database, geography)
    assert (health.census_year, health.population, health.adjacent_pairs) == (
        year,
        population,
        pairs,
    )
    attributes = load_blockmap(database, geography).attributes
    votes = read_geodata(folder / f"{precincts}.parquet")[[f"{contest}D", f"{contest}R"]].sum()
    assert attributes[["democratic", "republican"]].sum().tolist() == pytest.approx(votes.tolist())
    assert {"white", "black", "hispanic", "asian", "adults", "adults_black"} <= set(attributes)


@pytest.mark.parametrize(
    ("file", "kind", "count"),
    [
        ("tl_2020_17031_pointlm", "schools", 71),
        ("tl_2020_17031_pointlm", "worship", 14),
        ("tl_2020_17031_arealm", "schools", 43),
        ("tl_2020_17031_areawater", "water", 408),
        ("tl_2020_37143_edges", "rails", 29),
    ],
)
def test_tiger_files_are_filtered_by_class(database, real_data, file, kind, count):
    path = real_data / "geo" / "census" / f"{file}.zip"
    county = read_geodata(path).dissolve().assign(geoid="county")[["geoid", "geometry"]]
    geography = import_blocks(database, "real-county", county.set_geometry(county.envelope))
    assert add(database, geography, kind, path).report["features"] == count
