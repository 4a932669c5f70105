import geopandas as gpd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import OSA
from shapely import LineString

from tests.support.addresses import REAL_FILES, careless_examples, index_of, judge
from vicinage.demo.town import generate_town
from vicinage.files.census.address_ranges import address_ranges
from vicinage.files.geodata import read_geodata
from vicinage.geo.addresses import AddressIndex
from vicinage.geo.addresses.lexicon import Lexicon
from vicinage.geo.addresses.parse import parse_address
from vicinage.geo.addresses.streets import Street

# Each runs east along its own latitude, so the left side is the north.
STREETS = [
    ("Main St", "101", "199", "100", "198", "11111"),
    ("Main St", "299", "201", None, None, "11111"),
    ("Main St", "101", "199", "100", "198", "22222"),
    ("N Main St", "101", "199", "100", "198", "11111"),
    ("Main Ave", "101", "199", "100", "198", "11111"),
    ("80th St", "37-01", "37-99", "37-00", "37-98", "11372"),
    ("81st St", "37-01", "37-99", "37-00", "37-98", "11372"),
    ("W 21st St", "1", "99", "2", "98", "10010"),
    ("W 125th St", "1", "99", "2", "98", "10027"),
    ("St Marks Pl", "1", "99", "2", "98", "10003"),
    ("Ave J", "1", "99", "2", "98", "11230"),
    ("Ave N", "1", "99", "2", "98", "11230"),
    ("E St NW", "1", "99", "2", "98", "20001"),
    ("E St SE", "1", "99", "2", "98", "20003"),
    ("US Hwy 12", "1", "99", "2", "98", "59645"),
    ("Co Rd 12", "1", "99", "2", "98", "59645"),
    ("Dr Martin Luther King Jr Blvd", "1", "99", "2", "98", "10027"),
    ("Peña Blvd", "10001", "10099", "10000", "10098", "80249"),
    ("Appleton Ave", "N84W16301", "N84W16399", "N84W16300", "N84W16398", "53051"),
    ("S 300 W", "101", "199", "100", "198", "84101"),
    ("O'Brien Park Rd", "1", "99", "2", "98", "11111"),
    ("Cll Luna", "1", "99", "2", "98", "00901"),
]


@pytest.fixture(scope="module")
def index():
    lines = [LineString([(-74, 40 + n / 100), (-73.99, 40 + n / 100)]) for n in range(len(STREETS))]
    columns = ["FULLNAME", "LFROMHN", "LTOHN", "RFROMHN", "RTOHN", "ZIPL"]
    frame = gpd.GeoDataFrame(STREETS, columns=columns, geometry=lines, crs=4326)
    return index_of(frame.assign(ZIPR=frame["ZIPL"]))


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("150 Main Street, Springfield, IL 22222-1234", "150 Main St, 22222"),
        ("150 mian stret apt 4b 11111", "150 Main St, 11111"),
        ("Apt 4, 150 Main St 11111", "150 Main St, 11111"),
        ("Apt 4 150 Main St 11111", "150 Main St, 11111"),
        ("150 1/2 Main St. #3 West Hartford CT 22222", "150 Main St, 22222"),
        ("150 nroth main", "150 N Main St, 11111"),
        ("150 Main St N", "150 N Main St, 11111"),
        ("150N Main St", "150 N Main St, 11111"),
        ("150A Main Av", "150A Main Ave, 11111"),
        ("150-152 Main Ave", "150 Main Ave, 11111"),
        ("150main ave\nSt Louis", "150 Main Ave, 11111"),
        ("150 MainAve", "150 Main Ave, 11111"),
        ("37-12 80th Street, Jackson Heights", "37-12 80th St, 11372"),
        ("3712 81 st", "37-12 81st St, 11372"),
        ("37 12 80th st", "37-12 80th St, 11372"),
        ("37 – 13 Eighty-First Street", "37-13 81st St, 11372"),
        ("5 west twenty first street 3rd floor", "5 W 21st St, 10010"),
        ("5 w21st", "5 W 21st St, 10010"),
        ("5 West One Hundred Twenty-Fifth Street", "5 W 125th St, 10027"),
        ("8 Saint Mark's Place", "8 St Marks Pl, 10003"),
        ("8 Avenue J Brooklyn NY", "8 Ave J, 11230"),
        ("8 Avenue N", "8 Ave N, 11230"),
        ("8 E Street, S.E., Washington", "8 E St SE, 20003"),
        ("8 U.S. 12", "8 US Hwy 12, 59645"),
        ("8 County Route 12", "8 Co Rd 12, 59645"),
        ("8 MLK Blvd", "8 Dr Martin Luther King Jr Blvd, 10027"),
        ("10050 pena blvd fl 80249", "10050 Peña Blvd, 80249"),
        ("N84 W16350 Appleton Ave", "N84W16350 Appleton Ave, 53051"),
        ("150 South 300 West", "150 S 300 W, 84101"),
        ("8 obrien park", "8 O'Brien Park Rd, 11111"),
        ("Calle Luna 8, San Juan", "8 Cll Luna, 00901"),
    ],
)
def test_addresses_as_people_type_them(index, text, label):
    first = index.search(text)[0]
    assert (first.label, first.exact) == (label, True)


def test_a_home_is_placed_along_its_range_on_its_own_side(index):
    odd, even, reversed_range = (index.search(f"{n} Main St 11111")[0] for n in (101, 198, 201))
    corner = 20 / 85_276  # 20 meters, in degrees at this latitude.
    assert (odd.lon, (odd.lat - 40) * 111_320) == pytest.approx((-74 + corner, 6), abs=1e-6)
    assert (even.lon, (even.lat - 40) * 111_320) == pytest.approx((-73.99 - corner, -6), abs=1e-6)
    assert reversed_range.lon == pytest.approx(-73.99 - corner, abs=1e-6)


def test_an_ambiguous_address_offers_each_place_in_order(index):
    found = index.search("150 Main St")
    assert [candidate.label for candidate in found] == [
        "150 Main St, 11111",
        "150 Main St, 22222",
        "150 N Main St, 11111",
        "150 Main Ave, 11111",
    ]
    assert found[0].score == found[1].score == 1 > found[2].score > found[3].score


@pytest.mark.parametrize(("text", "latitude"), [("301 Main St", 40.01), ("Main Avenue", 40.04)])
def test_an_unknown_number_gives_the_nearest_known_place_and_says_so(index, text, latitude):
    first = index.search(text)[0]
    assert not first.exact
    assert first.lat == pytest.approx(latitude, abs=0.001)


@pytest.mark.parametrize("text", ["", " , ", "12", "37-12 82nd St", "12 Nowhere Rd", "PO Box 12"])
def test_no_place_is_invented(index, text):
    assert index.search(text) == []


@settings(max_examples=150)
@given(
    st.text(max_size=40)
    | st.lists(
        st.sampled_from(
            [
                "n",
                "st",
                "150",
                "37-12",
                "main",
                ",",
                "#",
                "apt",
                "-",
                "1/2",
                "twenty",
                "first",
                "11111",
                "jr",
            ]
        )
    ).map(" ".join)
)
def test_any_text_gives_a_short_ranked_list(index, text):
    scores = [candidate.score for candidate in index.search(text)]
    assert len(scores) <= 5
    assert scores == sorted(scores, reverse=True)
    assert all(0 < score <= 1 for score in scores)


@settings(max_examples=200)
@given(
    number=st.from_regex(r"[1-9][0-9]{0,4}(-[0-9]{2})?", fullmatch=True),
    direction=st.sampled_from([("", ""), ("N.", "north"), ("Southwest", "southwest")]),
    name=st.from_regex(r"Z[a-z]{3,9}", fullmatch=True),
    kind=st.sampled_from([("St", "street"), ("AVE.", "avenue"), ("Road", "road")]),
    unit=st.sampled_from(["", " Apt 4B", " #12", ", Suite 100", " 2nd floor"]),
    town=st.sampled_from(["", ", Denver", " Denver CO", ", St. Louis, MO"]),
    zip_code=st.sampled_from(["", "08031"]),
)
def test_the_parser_recovers_the_parts(number, direction, name, kind, unit, town, zip_code):
    address = parse_address(f"{number} {direction[0]} {name} {kind[0]}{unit}{town} {zip_code}")
    assert address.zip_code == zip_code
    cost = address.readings[number, Street(direction[1], name.lower(), kind[1], "")]
    assert cost <= min(address.readings.values()) + 0.01


@given(st.sets(st.text("abcqr12#", max_size=6)), st.text("abcqr12#", max_size=6), st.integers(0, 3))
def test_the_lexicon_finds_what_comparing_every_name_would(names, typed, most_typos):
    distances = {(name, OSA.distance(typed, name)) for name in names}
    expected = {(name, typos) for name, typos in distances if typos <= most_typos}
    assert set(Lexicon(names).near(typed, most_typos)) == expected


@pytest.mark.parametrize("file", REAL_FILES)
def test_misspelled_real_addresses_find_their_segment_and_side(real_data, file):
    segments = read_geodata(real_data / "geo/census" / file)
    examples, index = careless_examples(segments, REAL_FILES[file], 600, seed=1), index_of(segments)
    answers = [index.search(example.text) for example in examples]
    assert judge(segments, examples, answers).mean() >= 0.95


def test_misspelled_generated_addresses_find_their_segment_and_side():
    # This town's streets cross in mid-segment, so a place cannot be judged by its nearest line.
    segments = generate_town(radius=1500).layers["addresses"].assign(ZIPL="99001", ZIPR="99001")
    ranges = address_ranges(segments, "town", {})
    index, right = AddressIndex(ranges), 0
    for example in careless_examples(segments, ("Springfield", "ZZ"), 600, seed=1):
        found = ranges.iloc[[match.row for match in index.rank(example.text, limit=1)]]
        truth = [segments.geometry.iloc[example.segment].wkb, example.left]
        right += found[["line", "left"]].to_numpy().tolist() == [truth]
    assert right / 600 >= 0.95
