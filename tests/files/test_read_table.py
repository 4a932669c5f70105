import gzip
import zipfile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vicinage.errors import InvalidInput, TooLarge, VicinageError
from vicinage.files.tables import csv_bytes, infer_numbers, limits, read, read_table, write_table

CLEAN = "geoid,name,share\n080310001001000,Peña,0.25\n080310001001001,Five Points,1.5\n"
ROWS = [
    {"geoid": "080310001001000", "name": "Peña", "share": 0.25},
    {"geoid": "080310001001001", "name": "Five Points", "share": 1.5},
]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read_bytes(tmp_path):
    def read_back(content):
        path = tmp_path / "upload"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, "blocks.csv")

    return read_back


def records(table):
    return infer_numbers(table).to_dict("records")


SAVED_AS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": EUROPEAN,
    "separator line": "sep=;\n" + EUROPEAN,
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "title": "Blocks of Denver\n" + CLEAN,
    "title with a comma": "Denver, 2020\nSource: a survey\n\n" + CLEAN,
    "padded title": "Blocks of Denver,,\n,,\n" + CLEAN,
    "blank rows": "\n\n" + CLEAN.replace("\n", "\n\n,,\n"),
    "spaces": CLEAN.replace(",", " , ").replace("Peña", '"Peña"\u00a0'),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "notes": CLEAN + "\nSource: a survey\n",
    "joined files": CLEAN.replace("0.25\n", "0.25\ngeoid,name,share\n"),
    "total": CLEAN + "Total,,1.75\n",
    "units": CLEAN.replace("share\n", "share\n,-,(%)\n"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "grouped columns": "Block,,Values\n" + CLEAN,
    "no-break space": CLEAN.replace(" ", "\u00a0"),
    "gzip": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_every_way_of_saving_gives_the_clean_result(read_bytes, form):
    assert records(read_bytes(SAVED_AS[form])) == ROWS


def test_a_zipped_table_is_read_but_not_one_of_several(tmp_path):
    path = tmp_path / "export.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("export.csv", CLEAN)
        archive.writestr("__MACOSX/._export.csv", "x")
    assert records(read_table(path)) == ROWS
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("other.csv", CLEAN)
    with pytest.raises(InvalidInput, match="exactly one table"):
        read_table(path)


def test_excel_and_parquet_give_the_same_text_as_csv(tmp_path):
    workbook = openpyxl.Workbook()
    for row in (
        ["Title"],
        [],
        ["geoid", "n", "ok"],
        [360610299002020, 0.25, True],
        [1, None, False],
    ):
        workbook.active.append(row)
    workbook.save(tmp_path / "a.xlsx")
    frame = pd.DataFrame({"geoid": [360610299002020.0, 1], "n": [0.25, None], "ok": [True, False]})
    frame.set_axis([5, 9]).to_parquet(tmp_path / "a.parquet")
    expected = [["360610299002020", "0.25", "true"], ["1", "", "false"]]
    for file in ("a.xlsx", "a.parquet"):
        assert read_table(tmp_path / file).fillna("").to_numpy().tolist() == expected
    assert read_table(tmp_path / "a.xlsx").index.tolist() == [4, 5]


def test_long_cells_and_quoted_line_breaks(read_bytes):
    blocks = ",".join(str(360610000000001 + offset) for offset in range(80_000))
    table = read_bytes(f'id,note,neighborhood\na,"one\ntwo","{blocks}"\n\nb,,1\n')
    assert table.index.tolist() == [2, 4]
    assert table.loc[2].tolist() == ["a", "one\ntwo", blocks]


def test_commas_in_a_list_do_not_outvote_the_real_separator(read_bytes):
    table = read_bytes("id;neighborhood\na;1,2,3,4\nb;5,6,7,8\n")
    assert table["neighborhood"].tolist() == ["1,2,3,4", "5,6,7,8"]


def test_a_download_from_the_census_site_loses_its_label_row(read_bytes):
    table = read_bytes('"GEO_ID","P1_001N",\n"Geography","Total",\n"1400000US08031000100","7",\n')
    assert table.to_dict("list") == {"GEO_ID": ["1400000US08031000100"], "P1_001N": ["7"]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (" \n,,\n", "is empty"),
        ("080310001001000,4\n080310001001001,5\n", "row 1: these are values"),
        ("id,blocks\na,1,2\nb,3,4\n", "row 2 has more cells"),
        ("id,name\na,Smith, Jo\nb,Lee, Al\n", "row 2 has more cells"),
        ("id,n\n" + "a,1\n" * 99 + "b,1,2,3,4\n", "row 101 has more cells"),
        ('id,n\na,1\nb,"2\nc,3\n', "row 3 opens a double quote"),
        ("<!DOCTYPE html><html>Sign in</html>", "not a table"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x81", "not a table"),
        (gzip.compress(CLEAN.encode())[:-12], "cannot be unpacked"),
        (b"PK\x03\x04 cut short", "cannot be unpacked"),
        (b"PAR1 cut short", "cannot be read as Parquet"),
        (b"\xd0\xcf\x11\xe0 cut short", "cannot be read as a workbook"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "bytes",
)
def test_bad_files_are_refused_with_the_cause(read_bytes, content, message):
    with pytest.raises(InvalidInput, match=rf"blocks\.csv.*{message}"):
        read_bytes(content)


def test_small_files_that_unpack_past_the_limit_are_refused(read_bytes, tmp_path, monkeypatch):
    monkeypatch.setattr(read, "MAX_BYTES", 100_000)
    content = b"id\n" + b"a\n" * 100_000
    with pytest.raises(TooLarge):
        read_bytes(gzip.compress(content))
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", content)
    with pytest.raises(TooLarge):
        read_table(tmp_path / "a.zip")


def test_tables_with_too_many_cells_are_refused(read_bytes, tmp_path):
    with pytest.raises(TooLarge):
        read_bytes("a," * (limits.MAX_COLUMNS + 1))
    workbook = openpyxl.Workbook()
    workbook.active["A1"], workbook.active["ZZ1000000"] = "id", "stray"
    workbook.save(tmp_path / "a.xlsx")
    with pytest.raises(TooLarge):
        read_table(tmp_path / "a.xlsx")


@settings(derandomize=True, max_examples=80, deadline=None, database=None)
@given(st.text(alphabet='a1,;\t"\n\r .é', max_size=30) | st.binary(max_size=20))
def test_any_content_is_read_or_refused_clearly(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    try:
        assert read_table(path).columns.is_unique
    except VicinageError as error:
        refusal = error.message
    else:
        return
    assert "any.csv" in refusal


def test_formulas_are_disarmed_and_negative_numbers_are_not():
    frame = pd.DataFrame({"=name": ["=1+1", "@SUM(A1)", "-2+3", "-4.5"], "n": [-1.5, 2, None, -3]})
    assert csv_bytes(frame).decode().splitlines() == [
        "'=name,n",
        '"\'=1+1",-1.5',
        '"\'@SUM(A1)",2',
        '"\'-2+3",',
        '"-4.5",-3',
    ]


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(
    st.lists(
        st.tuples(
            st.text("=+-@'\",;\t\n1aé", min_size=1).filter(lambda text: text == text.strip())
            | st.sampled_from(["NA", "'NA", "007"]),
            st.floats(-1e10, 1e10),
        ),
        min_size=1,
        max_size=5,
    ),
    st.sampled_from([".csv", ".tsv", ".csv.gz", ".parquet"]),
)
def test_written_tables_read_back_unchanged(tmp_path_factory, rows, extension):
    path = tmp_path_factory.getbasetemp() / f"written{extension}"
    write_table(pd.DataFrame(rows, columns=["note", "value"]), path)
    table = infer_numbers(read_table(path), text=["note"])
    assert list(table.itertuples(index=False, name=None)) == rows


def test_an_unknown_extension_writes_nothing(tmp_path):
    with pytest.raises(InvalidInput, match=r"\.parquet"):
        write_table(pd.DataFrame({"a": [1]}), tmp_path / "a.doc")
    assert not list(tmp_path.iterdir())
