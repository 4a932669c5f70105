"""PL 94-171 redistricting counts, in the 2020 layout: a geographic header and its segments."""

import re
import zipfile
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from vicinage.errors import InvalidInput
from vicinage.files.archives import open_zip, visible_members

CENSUS_YEAR = 2020
_PART = re.compile(r"(?:^|/)[a-z]{2}(geo|00001|00002)(\d{4})[^/]*\.pl$", re.IGNORECASE)
_BLOCK_LEVEL = "750"
_HEADER_FIELDS = {"level": 2, "record": 7, "geoid": 9}
_SEGMENT_RECORD = 4
# Five identifying fields and the 71 cells of P1 (or P3) come before the first cell of P2 (or P4).
_BEFORE_FIRST_CELL = 5 + 71 - 1
_RACE_CELLS = {"white": 5, "black": 6, "hispanic": 2, "asian": 8}
_SEGMENT_CELLS = {
    "00001": {"population": 1} | _RACE_CELLS,
    "00002": {"adults": 1} | {f"adults_{race}": cell for race, cell in _RACE_CELLS.items()},
}


def is_pl(path: Path) -> bool:
    """Whether this is a PL set, as a folder or a zip file, or one file out of a set."""
    if path.is_dir():
        return any(_PART.search(file.name) for file in path.iterdir())
    if zipfile.is_zipfile(path):
        with open_zip(path, path.name) as archive:
            return any(map(_PART.search, archive.namelist()))
    return bool(_PART.search(path.name))


def read_pl(path: Path, name: str | None = None, counties: Collection[str] = ()) -> pd.DataFrame:
    """Each block's `geoid`, population and adults by race; only in `counties`, if any are given."""
    name = name or path.name
    if zipfile.is_zipfile(path):
        with open_zip(path, name) as archive:
            return _read_set(visible_members(archive), archive.open, name, counties)
    files = map(str, path.iterdir() if path.is_dir() else [path])
    return _read_set(files, lambda file: Path(file).open("rb"), name, counties)


def _read_set(
    files: Iterable[str],
    open_file: Callable[[str], IO[bytes]],
    name: str,
    counties: Collection[str],
) -> pd.DataFrame:
    parts = _find_parts(files, name)
    with open_file(parts["geo"]) as stream:
        header = _read_fields(stream, _HEADER_FIELDS, name)
    wanted = pc.equal(header["level"], _BLOCK_LEVEL)
    if counties:
        county = pc.utf8_slice_codeunits(header["geoid"], 0, 5)
        wanted = pc.and_(wanted, pc.is_in(county, pa.array(list(counties))))
    blocks: pd.DataFrame = header.filter(wanted).select(["record", "geoid"]).to_pandas()
    if blocks.empty:
        raise InvalidInput(f"{name} has no blocks for this area. Check its state.", file=name)
    for segment, cells in _SEGMENT_CELLS.items():
        fields = {column: _BEFORE_FIRST_CELL + cell for column, cell in cells.items()}
        with open_file(parts[segment]) as stream:
            counts = _read_fields(stream, {"record": _SEGMENT_RECORD} | fields, name)
        places = pc.index_in(header["record"], counts["record"])
        if places.null_count or len(counts) != len(header):
            raise InvalidInput(
                f"{name}: the records of {Path(parts[segment]).name} do not match those of the"
                " geographic header. Download the set again.",
                file=name,
            )
        blocks[list(cells)] = counts.take(places.filter(wanted)).select(list(cells)).to_pandas()
    blocks = blocks.drop(columns="record").sort_values("geoid", ignore_index=True)
    blocks.attrs = {"source": name, "census_year": CENSUS_YEAR}
    return blocks


def _find_parts(files: Iterable[str], name: str) -> dict[str, str]:
    found = [part for file in files if (part := _PART.search(file))]
    if any(int(part[2]) <= 2010 for part in found):
        raise InvalidInput(
            f"{name} is from a census before 2020, whose layout differs. Give its counts as a"
            " table with a GEOID column.",
            file=name,
        )
    if sorted(part[1].lower() for part in found) != ["00001", "00002", "geo"]:
        raise InvalidInput(
            f"{name} is not one state's whole PL 94-171 set. Give a zip file or folder with the"
            " geographic header (such as nygeo2020.pl) and segments 1 and 2.",
            file=name,
        )
    return {part[1].lower(): part.string for part in found}


def _read_fields(stream: IO[bytes], fields: dict[str, int], name: str) -> pa.Table:
    types = {
        f"f{place}": pa.string() if field in ("level", "geoid") else pa.int64()
        for field, place in fields.items()
    }
    try:
        table = pyarrow.csv.open_csv(
            stream,
            pyarrow.csv.ReadOptions(autogenerate_column_names=True, use_threads=False),
            pyarrow.csv.ParseOptions(delimiter="|", quote_char=False),
            pyarrow.csv.ConvertOptions(
                include_columns=list(types), column_types=types, null_values=[]
            ),
        ).read_all()
    except pa.ArrowException as error:
        raise InvalidInput(
            f"{name} is not in the 2020 PL 94-171 layout ({str(error)[:120]})."
            " Download the set again.",
            file=name,
        ) from error
    return table.rename_columns(list(fields))
