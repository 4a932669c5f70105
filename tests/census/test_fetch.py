import pytest
from sqlalchemy import select

from tests.support.bureau import (
    KENT,
    KEY,
    NEWPORT,
    PL_PATH,
    PROVIDENCE,
    acs_reply,
    pl_files,
    town_layer,
)
from tests.support.stack import Stack
from vicinage import Client
from vicinage.db.geographies import Geography
from vicinage.errors import InvalidInput
from vicinage.files.census import acs
from vicinage.files.census.places import find_state
from vicinage.progress import silent
from vicinage.settings import settings
from vicinage.studies.addresses import has_addresses, match_address
from vicinage.studies.census import build_geography, download_files
from vicinage.studies.geographies import get_geography, load_blockmap, locate


def test_one_command_makes_a_whole_geography_from_an_unreliable_bureau(bureau):
    bureau.faults = {PL_PATH: ["drop"], "tabblock20.zip": ["html"], "acs5": ["throttle"]}
    command = ["geography", "fetch", "twins", "--state", "RI", "--county", "Providence,003"]
    with Stack(environment=bureau.environment | {"VICINAGE_CENSUS_KEY": KEY}) as stack:
        printed = stack.run(*command).stdout
        with Client(stack.url, stack.key, progress=False) as client:
            blocks = client.blocks("twins").set_index("geoid")
            job = client.job(client.jobs(kind="geography_fetch")["id"].iloc[0])
        assert "already a geography" in stack.run(*command, check=False).stderr
        requests = len(bureau.requests)
        stack.run(*command, "--replace")
        assert len(bureau.requests) == requests
        logs = "".join(log.read_text() for log in stack.logs.values())

    truth = town_layer(PROVIDENCE, "blocks").set_index("GEOID20")
    assert f"{2 * truth['population'].sum():,.0f}  people" in printed
    assert set(blocks.index.str[:5]) == {PROVIDENCE, KENT}
    for column in ("population", "black", "adults_hispanic"):
        assert blocks.loc[truth.index, column].tolist() == truth[column].tolist()
    for column, value in (
        ("college_share", 0.3),
        ("homeowner_share", 0.6),
        ("median_income", 52e3),
    ):
        assert blocks[column].to_numpy() == pytest.approx(value)
    assert blocks[["has_park", "has_school", "has_worship"]].any().all()
    assert blocks["region"].nunique() > 2
    assert job.summary["counties"] == {KENT: "Kent County", PROVIDENCE: "Providence County"}
    assert KEY not in logs + printed + repr(job.record)


@pytest.fixture
def local_bureau(bureau, monkeypatch, tmp_path):
    """The stand-in, for this process's own settings, with no key."""
    monkeypatch.delenv("VICINAGE_CENSUS_KEY", raising=False)
    for name, value in (bureau.environment | {"VICINAGE_HOME": str(tmp_path)}).items():
        monkeypatch.setenv(name, value)
    settings.cache_clear()
    yield bureau
    settings.cache_clear()


def test_a_county_does_without_a_key_and_without_files_that_do_not_exist(local_bureau, database):
    local_bureau.faults = {"addrfeat.zip": [404]}
    files = download_files(find_state("RI"), ["Newport"], 2020, 2023, silent)
    assert (files.acs_year, files.missing) == (None, [f"tl_2020_{NEWPORT}_addrfeat.zip"])
    geography = build_geography(database, "census-newport", files, False, silent)
    attributes = load_blockmap(database, geography).attributes
    assert "park_distance" in attributes
    assert "college_share" not in attributes
    assert not has_addresses(database, geography)
    assert match_address(database, geography, "2001 Main St") == []


def test_a_fetch_that_stops_late_leaves_nothing(local_bureau, database):
    shares = []

    def stop_at_the_last_layer(share, step):
        shares.append(share)
        if "addrfeat" in step:
            raise InterruptedError

    files = download_files(find_state("RI"), ["Newport"], 2020, None, silent)
    with pytest.raises(InterruptedError):
        build_geography(database, "census-stopped", files, False, stop_at_the_last_layer)
    database.rollback()
    assert shares == sorted(shares)
    assert database.scalar(select(Geography).where(Geography.name == "census-stopped")) is None


def test_only_addresses_we_cannot_place_go_to_the_bureau_and_only_by_choice(local_bureau, database):
    files = download_files(find_state("RI"), ["Providence"], 2020, None, silent)
    geography = build_geography(database, "census-addresses", files, False, silent)
    street = town_layer(PROVIDENCE, "addresses").query("FULLNAME == 'Main St'").iloc[1]
    left, right = (
        match_address(database, geography, f"{number} mian street", census_geocoder=True)[0]
        for number in street[["LFROMHN", "RFROMHN"]]
    )
    homes = locate(database, geography, [left.lon, right.lon], [left.lat, right.lat])
    assert len(set(homes) - {-1}) == 2
    assert match_address(database, geography, "1 Zzyzx Blvd") == []
    assert not any("address" in query for _, query in local_bureau.requests)

    local_bureau.geocoder_matches = [("ELSEWHERE", 0, 0), ("1 ZZYZX BLVD", left.lon, left.lat)]
    found = match_address(database, geography, "1 Zzyzx Blvd", census_geocoder=True)
    assert [candidate.label for candidate in found] == ["1 ZZYZX BLVD"]
    with pytest.raises(InvalidInput) as raised:
        match_address(database, geography, "Zzyzx " * 50)
    assert "Zzyzx" not in raised.value.message


def test_the_bureaus_files_can_be_added_by_hand(stack, database, tmp_path):
    blocks = town_layer(KENT, "blocks")
    blocks[["GEOID20", "geometry"]].to_parquet(tmp_path / "blocks.parquet")
    (tmp_path / "ri2020.pl").mkdir()
    for name, content in pl_files(blocks).items():
        (tmp_path / "ri2020.pl" / name).write_bytes(content)
    (tmp_path / "acs.json").write_bytes(acs_reply(KENT, acs.VARIABLES))
    town_layer(KENT, "addresses").rename(columns={"FULLNAME": "ROAD"}).to_file(tmp_path / "a.gpkg")
    town_layer(NEWPORT, "addresses").to_file(tmp_path / "far.gpkg")

    def add(*arguments, **options):
        return stack.run("geography", "add", "census-kent", *arguments, cwd=tmp_path, **options)

    stack.run("geography", "import", "census-kent", tmp_path / "blocks.parquet")
    add("table", "ri2020.pl")
    add("table", "acs.json")
    add("addresses", "a.gpkg", "--column", "fullname=ROAD")
    assert "has no street in" in add("addresses", "far.gpkg", check=False).stderr
    geography = get_geography(database, "census-kent")
    attributes = load_blockmap(database, geography).attributes
    assert attributes["adults_white"].tolist() == blocks["adults_white"].tolist()
    assert attributes["college_share"].to_numpy() == pytest.approx(0.3)
    assert "Main St" in match_address(database, geography, "main street")[0].label
