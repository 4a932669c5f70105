import logging
import traceback

import pytest

from tests.support.bureau import COUNTY_LIST_PATH, KEY, PL_PATH, PROVIDENCE, published_files
from vicinage.errors import InvalidInput, NotFound, Unavailable
from vicinage.files.census import catalog
from vicinage.files.census.connection import bureau_client
from vicinage.files.census.downloads import ATTEMPTS, Downloader
from vicinage.files.census.geocoder import geocode
from vicinage.files.census.places import County, find_counties, find_state, read_counties
from vicinage.studies.census import choose_acs_year


@pytest.fixture
def downloader(tmp_path):
    with bureau_client(10) as client:
        yield Downloader(client, tmp_path, first_wait=0)


@pytest.fixture
def counts(bureau):
    return catalog.redistricting_counts(bureau.url, find_state("RI"))


def estimates(bureau, key):
    return catalog.block_group_estimates(bureau.url, 2023, County(PROVIDENCE, "Providence"), key)


@pytest.mark.parametrize("fault", ["throttle", "html", "drop", "truncate", "corrupt", 403, 503])
def test_a_bad_reply_is_retried_and_the_good_one_cached(bureau, downloader, counts, fault):
    bureau.faults = {PL_PATH: [fault, fault]}
    for _ in range(2):
        assert downloader.get(counts).read_bytes() == published_files()[PL_PATH]
    assert len(bureau.requests) == 3


def test_the_county_list_and_the_api_are_checked_too(bureau, downloader):
    bureau.faults = {"2020.txt": ["html", "truncate"], "acs5": ["html", "truncate"]}
    listed = downloader.get(catalog.county_list(bureau.url))
    assert listed.read_bytes() == published_files()[COUNTY_LIST_PATH]
    assert downloader.get(estimates(bureau, KEY)).read_bytes().endswith(b"]]")


def test_a_damaged_file_in_the_cache_is_downloaded_again(downloader, counts):
    downloader.get(counts).write_bytes(b"PK")
    assert downloader.get(counts).read_bytes() == published_files()[PL_PATH]


def test_giving_up_says_why_and_caches_nothing(bureau, downloader, counts):
    bureau.faults = {PL_PATH: ["html"] * ATTEMPTS}
    with pytest.raises(Unavailable, match=r"ri2020\.pl\.zip.*web page.*geography add"):
        downloader.get(counts)
    assert not list(downloader.cache.iterdir())


def test_a_file_that_does_not_exist_is_asked_for_once(bureau, downloader):
    with pytest.raises(NotFound, match="tl_2050_us_rails"):
        downloader.get(catalog.tiger(bureau.url, 2050, "rails", "us"))
    assert len(bureau.requests) == 1


def test_a_download_can_be_cancelled_part_way(downloader, counts):
    def cancel(share, step):
        if share > 0:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        downloader.get(counts, cancel)
    assert not list(downloader.cache.iterdir())


@pytest.mark.parametrize(
    ("key", "faults", "message"),
    [("mistyped", [], "refused the key"), (KEY, ["drop", 500] * ATTEMPTS, "answered 500")],
)
def test_the_key_is_in_no_log_or_error(bureau, downloader, caplog, key, faults, message):
    caplog.set_level(logging.DEBUG)
    bureau.faults = {"acs5": faults}
    with pytest.raises((InvalidInput, Unavailable), match=message) as raised:
        downloader.get(estimates(bureau, key))
    assert bureau.requests[0][1]["key"] == key
    assert "/acs/acs5" in caplog.text
    assert key not in caplog.text + "".join(traceback.format_exception(raised.value))


@pytest.mark.parametrize("fault", [None, "html", "throttle", "drop", 500])
def test_the_geocoder_never_fails_or_logs_the_address(bureau, caplog, fault):
    caplog.set_level(logging.DEBUG)
    bureau.faults = {"onelineaddress": [fault]}
    bureau.geocoder_matches = [("12 QUINCE ST", -71.4, 41.8)]
    found = geocode(bureau.url, "12 Quince St & #4")
    assert [(match.label, match.lon) for match in found] == [("12 QUINCE ST", -71.4)] * (not fault)
    assert bureau.requests[0][1]["address"] == "12 Quince St & #4"
    assert "onelineaddress" in caplog.text
    assert "quince" not in caplog.text.lower()


@pytest.fixture
def counties(bureau, downloader):
    return read_counties(downloader.get(catalog.county_list(bureau.url)))


@pytest.mark.parametrize(
    ("state", "names", "codes"),
    [
        ("ny", ["Kings", "kings county", "Brooklyn", "47", "047", "36047"], ["36047"]),
        ("8", ["8031"], ["08031"]),
        ("Rhode island", [" Providence", "KENT"], ["44003", "44007"]),
        ("MO", ["Saint Louis"], ["29189"]),
        ("N.M.", ["Dona Ana"], ["35013"]),
        ("MD", ["Baltimore City"], ["24510"]),
    ],
)
def test_places_by_name_or_code(counties, state, names, codes):
    assert [county.fips for county in find_counties(names, find_state(state), counties)] == codes


@pytest.mark.parametrize(
    ("state", "county", "message"),
    [
        ("New Yrok", "Kings", "Did you mean New York"),
        ("RI", "Providense", "Did you mean Providence County"),
        ("RI", "36047", "Rhode Island had no county"),
        ("MD", "Baltimore", r"Baltimore County \(24005\) or Baltimore city"),
    ],
)
def test_unclear_places_are_refused_with_the_choices(counties, state, county, message):
    with pytest.raises(InvalidInput, match=message):
        find_counties([county], find_state(state), counties)


def test_connecticut_gets_the_last_acs_that_fits_its_blocks():
    assert choose_acs_year(find_state("CT"), None) == 2021
    with pytest.raises(InvalidInput, match="Use 2021"):
        choose_acs_year(find_state("CT"), 2023)
