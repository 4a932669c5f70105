import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vicinage.errors import InvalidInput
from vicinage.files import tables

KNOWN = np.array(["080310001001000", "080310001001001", "080310002001001"])


@pytest.fixture
def table_of(tmp_path):
    def read(text):
        (tmp_path / "a.csv").write_text(text)
        return tables.read_table(tmp_path / "a.csv")

    return read


def test_columns_are_found_whatever_their_case_and_spacing(table_of):
    table = table_of(" Response ID ,AGE,age,x,x\na,1,2,3,4\n")
    assert tables.find_column(table, "id", "response_id") == "Response ID"
    assert tables.find_column(table, "age") == "age"
    assert tables.find_column(table, "home") is None
    with pytest.raises(InvalidInput, match="2 columns that could be 'x'"):
        tables.find_column(table, "x")
    with pytest.raises(InvalidInput, match=r"no column 'home'\. Its columns are: Response ID"):
        tables.require_column(table, "home")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('n\n"1,234"\n5\n', [1234, 5]),
        ("n\n1.234\n5\n", [1.234, 5]),
        ("id;n\na;1.234,5\nb;1.000\n", [1234.5, 1000]),
        ("m;n\n0,5;1,234\n2;5\n", [1.234, 5]),
        ('n\n"$1,200.50"\n−3\n(4)\n45%\n1e3\nTRUE\n+2\n', [1200.5, -3, -4, 0.45, 1000, 1, 2]),
        ("id,n\na,N/A\nb,\nc,1\u00a0234\n", [np.nan, np.nan, 1234]),
    ],
)
def test_numbers_as_people_write_them(table_of, text, expected):
    np.testing.assert_allclose(tables.numbers(table_of(text), "n"), expected)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("id;n\na;1,234\n", {}, "row 2, column 'n': '1,234' could be 1234 or 1.234"),
        ("Title\nid,n\na,1\n\nb,many\n", {}, "row 5, column 'n': 'many' is not a number"),
        ("id;n\na;1.5\nb;2,5\n", {}, "'2,5' is not a number"),
        ("n\n1e999\n", {}, "is not a number"),
        ("id,n\na,\n", {"required": True}, "row 2, column 'n': the cell is empty"),
        ("n\n-1\n-2\n", {"minimum": 0}, "too low.*2 rows"),
        ("n\n2\n", {"maximum": 1}, "too high"),
    ],
)
def test_bad_numbers_are_refused_by_place(table_of, text, options, message):
    with pytest.raises(InvalidInput, match=rf"a\.csv.*{message}"):
        tables.numbers(table_of(text), "n", **options)


def test_ids_stay_text_when_numbers_are_inferred(table_of):
    table = table_of(
        "id,zip,code,home,ward,age,note\n1,10001,007,360610299002020,3,40,5\n2,,8,,4,,x\n"
    )
    numeric = tables.infer_numbers(table, text=["ward"]).select_dtypes("number")
    assert numeric.columns.tolist() == ["age"]


def test_several_answers_in_one_cell_are_not_a_decimal_number(table_of):
    table = tables.infer_numbers(table_of('race,weight\n"1,3",1.234\n2,2.125\n'))
    assert table.to_dict("list") == {"race": ["1,3", "2"], "weight": [1.234, 2.125]}


def test_a_repeated_id_names_both_rows(table_of):
    with pytest.raises(InvalidInput, match=r"row 4.*'a' is also in row 2") as raised:
        tables.require_unique(table_of("id\na\nb\na\n"), "id")
    assert raised.value.details == {"file": "a.csv", "row": 4, "column": "id"}


def test_damaged_geoids_are_restored(table_of):
    forms = ["80310001001000", "80310001001000.0", '="080310001001000"', "1000000US080310001001000"]
    table = table_of("geoid\n" + "\n".join(forms))
    assert set(tables.geoids(table, "geoid", 15)) == {KNOWN[0]}
    assert tables.resolve_geoids(table, "geoid", KNOWN).tolist() == [0] * 4


@pytest.mark.parametrize("rounded", ["3.6E+14", "3,60610E+14", "360610000000000"])
def test_a_rounded_geoid_is_refused_by_name(table_of, rounded):
    table = table_of(f"id;geoid\na;{rounded}\n")
    for resolve in (tables.resolve_geoids, tables.resolve_geoid_lists):
        with pytest.raises(InvalidInput, match=r"row 2, column 'geoid'.*spreadsheet rounded"):
            resolve(table, "geoid", KNOWN, allow_unknown=True)
    with pytest.raises(InvalidInput, match="spreadsheet rounded"):
        tables.geoids(table, "geoid")


def test_lists_keep_their_order_and_name_the_bad_id(table_of):
    table = table_of('id,blocks\na,"2001001, 1000;080310001001001,"\nb,\nc,"[1000, 77]"\n')
    lists = tables.resolve_geoid_lists(table, "blocks", KNOWN, allow_unknown=True)
    assert [blocks.tolist() for blocks in lists] == [[2, 0, 1], [], [0, -1]]
    assert tables.resolve_geoid_lists(table.head(0), "blocks", KNOWN) == []
    with pytest.raises(InvalidInput, match="row 4, column 'blocks': '77' is not in the geography"):
        tables.resolve_geoid_lists(table, "blocks", KNOWN)


@settings(derandomize=True, max_examples=50, deadline=None, database=None)
@given(
    st.lists(st.text("012", min_size=4, max_size=4), unique=True),
    st.lists(st.text("012", min_size=1, max_size=5)),
)
def test_a_short_id_is_the_one_geoid_that_ends_with_it(known, ids):
    def slowly(ending):
        found = [place for place, geoid in enumerate(known) if geoid.endswith(ending)]
        return found[0] if len(found) == 1 else tables.AMBIGUOUS if found else tables.UNKNOWN

    matched = tables.match_geoids(pd.Series(ids, dtype="str"), known)
    assert matched.tolist() == [slowly(ending) for ending in ids]
