import json

import pandas as pd
import pytest

from tests.support.bureau import KENT, PROVIDENCE, acs_reply, pl_files, town_layer, zipped
from vicinage.errors import InvalidInput
from vicinage.files.census.address_ranges import address_ranges
from vicinage.files.census.attributes import read_attribute_table
from vicinage.files.census.pl import read_pl
from vicinage.files.geodata import read_geodata

COUNTS = ["population", "white", "black", "hispanic", "asian", "adults", "adults_black"]


@pytest.fixture
def census(real_data):
    return real_data / "geo" / "census"


def test_the_rhode_island_counts_as_a_folder_or_a_zip(census, tmp_path):
    folder = census / "ri2018_2020Style.pl"
    blocks = read_attribute_table(folder)
    assert (len(blocks), blocks["population"].sum()) == (569, 29_225)
    assert blocks["geoid"].str[:11].nunique() == 7
    assert (blocks[COUNTS[1:5]].sum(axis=1) <= blocks["population"]).all()
    assert (blocks["adults"] <= blocks["population"]).all()
    # The set's last record, read from its lines.
    assert blocks.set_index("geoid").loc["440070006002028", COUNTS].tolist() == [
        15,
        0,
        0,
        0,
        1,
        1,
        0,
    ]
    archive = tmp_path / "ri.zip"
    archive.write_bytes(zipped({f"ri/{file.name}": file.read_bytes() for file in folder.iterdir()}))
    pd.testing.assert_frame_equal(read_attribute_table(archive), blocks)


@pytest.mark.parametrize(
    ("file", "rows", "codes"),
    [
        ("tl_2020_36005_tabblock20.zip", 5320, {"G5040": 5320}),
        ("tl_2020_17031_pointlm.zip", 4377, {"K2543": 71, "K3544": 14}),
        ("tl_2020_17031_arealm.zip", 529, {"K2180": 159, "K2543": 43}),
        ("tl_2020_17031_areawater.zip", 408, {}),
        ("tl_2020_37143_edges.zip", 3260, {"S1200": 199, "R1011": 29}),
        ("tl_2021_30059_addrfeat/tl_2021_30059_addrfeat.shp", 677, {}),
    ],
)
def test_the_tiger_files(census, file, rows, codes):
    frame = read_geodata(census / file)
    assert (len(frame), frame.crs.to_epsg()) == (rows, 4269)
    counted = frame.filter(like="MTFCC").iloc[:, 0].value_counts()
    assert counted[list(codes)].to_dict() == codes


@pytest.mark.parametrize(
    ("file", "ending"),
    [
        ("tl_2020_37143_edges.zip", "ADD"),
        ("tl_2021_30059_addrfeat/tl_2021_30059_addrfeat.shp", "HN"),
    ],
)
def test_every_named_side_with_numbers_becomes_a_range(census, file, ending):
    frame = read_geodata(census / file)
    sides = (
        frame.dropna(subset=["FULLNAME", f"{side}FROM{ending}"]).drop_duplicates(
            ["TLID", "FULLNAME", f"{side}FROM{ending}", f"{side}TO{ending}", f"ZIP{side}"]
        )
        for side in "LR"
    )
    assert len(address_ranges(frame, file, {})) == sum(map(len, sides)) > len(frame) / 2


@pytest.fixture(scope="module")
def blocks():
    return pd.concat([town_layer(KENT, "blocks"), town_layer(PROVIDENCE, "blocks")])


def test_generated_counts_are_recovered_for_the_chosen_county(blocks, tmp_path):
    (tmp_path / "ri.zip").write_bytes(zipped(pl_files(blocks)))
    read = read_pl(tmp_path / "ri.zip", counties=[PROVIDENCE])
    truth = town_layer(PROVIDENCE, "blocks")
    assert read["geoid"].tolist() == truth["GEOID20"].tolist()
    assert (read[COUNTS].to_numpy() == truth[COUNTS].to_numpy()).all()
    assert read.attrs["census_year"] == 2020


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda files: files.pop("ri000022020.pl"), "not one state's whole"),
        (lambda files: files.update({"ri000012020.pl": b"PLST|RI\n"}), "not in the 2020"),
        (lambda files: files.update({"rigeo2010.pl": b""}), "before 2020"),
        (
            lambda files: files.update({"rigeo2020.pl": files["rigeo2020.pl"].split(b"\n", 1)[1]}),
            "do not match",
        ),
    ],
)
def test_a_damaged_pl_set_is_refused(blocks, tmp_path, damage, message):
    files = pl_files(blocks.head(5))
    damage(files)
    (tmp_path / "ri.zip").write_bytes(zipped(files))
    with pytest.raises(InvalidInput, match=rf"ri\.zip.*{message}"):
        read_attribute_table(tmp_path / "ri.zip")


def test_a_saved_acs_reply_keeps_its_estimates_and_marks_gaps(tmp_path):
    path = tmp_path / "acs5"
    path.write_bytes(acs_reply(KENT, ["NAME", "B19013_001E", "B19013_001M"]))
    table = read_attribute_table(path)
    assert table.columns.tolist() == ["geoid", "B19013_001E"]
    assert set(table["geoid"]) == set(town_layer(KENT, "blocks")["GEOID20"].str[:12])
    assert table["B19013_001E"].fillna(0).tolist()[:2] == [0, 52000]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[["B19013_001E","state"],["1","4', "not a whole reply"),
        (json.dumps([["B19013_001E", "state"], ["1", "44"]]), "tracts or block groups"),
    ],
)
def test_an_unusable_acs_reply_is_refused(tmp_path, content, message):
    (tmp_path / "acs.json").write_text(content)
    with pytest.raises(InvalidInput, match=message):
        read_attribute_table(tmp_path / "acs.json")
