"""Recognizes the columns of a user's file, and reads attributes from them."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import TypeVar

import pandas as pd

from vicinage.errors import InvalidInput, TooLarge
from vicinage.files.tables import as_text, find_column, infer_numbers, numbers, require_column
from vicinage.files.tables.columns import refuse_cells, source_of
from vicinage.studies.geographies.names import COUNTS, DERIVED, RATES

Columns = Mapping[str, str]
"""Our name for a column, and the file's."""

Frame = TypeVar("Frame", bound=pd.DataFrame)

MAX_OWN_COLUMNS = 500

_KEYS = (
    "geoid20 geoid10 geoid00 geoid geocode blockid20 blockid10 blkidfp00 block_geoid block_id block"
    " block_group_geoid block_group tract_geoid tract fips id"
)
_CENSUS_YEARS = {"00": 2000, "10": 2010, "20": 2020}
_CENSUS_MISSING = [-111_111_111 * digit for digit in (2, 3, 5, 6, 8, 9)]
"""What the Bureau writes for a value that it could not estimate."""
_BOOKKEEPING = re.compile(
    r"(geometry|statefp|countyfp|tractce|blockce|geoid(fq)?|name|mtfcc|ur|uace|uatype|funcstat"
    r"|aland|awater|intptlat|intptlon|objectid|fid|shape_\w+)(\d\d)?"
)


@dataclass(frozen=True)
class Attributes:
    values: pd.DataFrame
    origins: dict[str, str]
    """The file's name for each column."""


def named(frame: Frame, source: str) -> Frame:
    """The frame, such that errors about it name its file and count its rows from 1."""
    if "source" not in frame.attrs:
        frame = frame.copy(deep=False)
        frame.index = pd.RangeIndex(1, len(frame) + 1)
        frame.attrs = frame.attrs | {"source": source}
    return frame


def pick(frame: pd.DataFrame, columns: Columns, name: str, *aliases: str) -> str | None:
    """The column that the user chose for `name`, or else the first of its usual names."""
    if name in columns:
        return require_column(frame, columns[name])
    return find_column(frame, name, *aliases)


def find_key(frame: pd.DataFrame, columns: Columns, year: int | None) -> tuple[str, int | None]:
    """The column of GEOIDs, preferring this census year's, and the year that its name gives."""
    preferred = [f"geoid{year % 100:02}"] if year else []
    wanted = [columns["geoid"]] if "geoid" in columns else [*preferred, *_KEYS.split()]
    key = find_column(frame, *wanted)
    if key is None:
        raise InvalidInput(
            f"{source_of(frame)} has no column of GEOIDs called {columns.get('geoid', 'GEOID')}."
            f" Its columns are: {', '.join(map(str, frame.columns[:15]))}. Name the right one with"
            " the column option, as geoid=NAME.",
            file=source_of(frame),
        )
    return key, _CENSUS_YEARS.get(key[-2:])


def read_attributes(
    frame: pd.DataFrame, columns: Columns, year: int | None, *, own: Collection[str]
) -> Attributes:
    """The attributes that the models know, those that the user mapped, and the `own` columns."""
    values: dict[str, pd.Series] = {}
    origins: dict[str, str] = {}
    used: set[str] = set()
    for name in COUNTS | RATES:
        if name in columns:
            sums = _require_terms(frame, columns[name])
        else:
            sums = recognize(frame, name, year)
        if sums:
            values[name] = _read_known(frame, name, sums)
            origins[name] = "/".join(map("+".join, sums))
            used.update(*sums)

    for name in columns.keys() - values.keys() - {"geoid", "water"}:
        if name in DERIVED or name != _identifier(name):
            raise InvalidInput(
                f"A column cannot be called {name}. Use lower-case letters, digits and _, and none"
                f" of {', '.join(sorted(DERIVED))}."
            )
    renamed = {
        name: require_column(frame, column)
        for name, column in columns.items()
        if name not in values and name not in DERIVED
    }
    used.update(renamed.values())
    for column in own:
        name = _identifier(column)
        if column not in used and not _BOOKKEEPING.fullmatch(name):
            while name in DERIVED or name in COUNTS | RATES or name in renamed:
                name = f"own_{name}"
            renamed[name] = column
    if len(renamed) > MAX_OWN_COLUMNS:
        raise TooLarge(
            f"{source_of(frame)} has {len(renamed):,} columns, and a layer may have"
            f" {MAX_OWN_COLUMNS}. Keep only those you need."
        )
    table = pd.DataFrame(values, index=frame.index).join(_read_own(frame, renamed))
    filled = table.dropna(axis="columns", how="all")
    return Attributes(filled, {name: (origins | renamed)[name] for name in filled.columns})


def recognize(frame: pd.DataFrame, name: str, year: int | None) -> list[list[str]]:
    """The columns that give an attribute under one of its usual names: to add, and to divide by."""
    aliases = (COUNTS | RATES)[name].split()
    for alias in aliases if name in aliases else [name, *aliases]:
        sums = _find_terms(frame, alias, year)
        if sums and not (name in COUNTS and _are_shares(_read_known(frame, name, sums))):
            return sums
    return []


def _are_shares(values: pd.Series) -> bool:
    """A column `black` or `dem` of fractions is no count."""
    return bool(values.max() <= 1 and (values % 1 > 0).any())


def _identifier(column: str) -> str:
    """The name as a formula can hold it."""
    name = re.sub(r"[^a-z0-9]+", "_", column.lower()).strip("_")
    return name if name[:1].isalpha() else f"column_{name}"


def _find_terms(frame: pd.DataFrame, alias: str, year: int | None) -> list[list[str]]:
    """The columns to add, and those to divide by, or nothing if any is missing."""
    endings = ["", *([f"{year % 100:02}"] if year else []), "20", "10", "_est"]
    sums = []
    for part in alias.split("/"):
        terms = part.split("+")
        found = [find_column(frame, *(term + ending for ending in endings)) for term in terms]
        if not all(column and _has_digits(frame[column]) for column in found):
            return []
        sums.append(list(filter(None, found)))
    return sums


def _has_digits(cells: pd.Series) -> bool:
    """A column `rep` may hold representatives' names."""
    return pd.api.types.is_numeric_dtype(cells) or bool(as_text(cells).str.contains(r"\d").any())


def _require_terms(frame: pd.DataFrame, expression: str) -> list[list[str]]:
    if column := find_column(frame, expression):
        return [[column]]
    return [
        [require_column(frame, term) for term in part.strip("() ").split("+")]
        for part in expression.split("/", 1)
    ]


def _read_known(frame: pd.DataFrame, name: str, sums: list[list[str]]) -> pd.Series:
    total, *base = (
        pd.concat([_amounts(frame, column) for column in terms], axis=1).sum(axis=1, skipna=False)
        for terms in sums
    )
    if base:
        total = total / base[0].where(base[0] > 0)
    if name == "median_income":
        return total.where(total > 0)
    if name in RATES:
        is_percent = not base and total.max() > 1 and total.where(total > 0).median() > 1
        total = total / (100 if is_percent else 1)
        problem = f"makes {name} more than the whole. Give a share from 0 to 1, or a percentage."
        refuse_cells(frame, sums[0][0], total > 1, problem)
    return total


def _amounts(frame: pd.DataFrame, column: str) -> pd.Series:
    if pd.api.types.is_string_dtype(frame[column]):
        # The Bureau's downloads give the highest and lowest incomes as 250,000+ and 2,500-.
        frame = frame.assign(**{column: frame[column].str.replace(r"(\d)[+-]$", r"\1", regex=True)})
    values = numbers(frame, column)
    values = values.mask(values.isin(_CENSUS_MISSING))
    refuse_cells(frame, column, values < 0, "is negative. Leave a missing value empty.")
    return values


def _read_own(frame: pd.DataFrame, renamed: Columns) -> pd.DataFrame:
    """As floats or as text."""
    is_number = pd.api.types.is_numeric_dtype
    own = pd.DataFrame(frame[list(dict.fromkeys(renamed.values()))])
    own = own.assign(
        **{str(name): as_text(cells) for name, cells in own.items() if not is_number(cells)}
    )
    own.attrs = frame.attrs
    own = infer_numbers(own)
    own = own.mask(own.isin(_CENSUS_MISSING))
    return pd.DataFrame(
        {
            name: own[column].astype(float) if is_number(own[column]) else own[column]
            for name, column in renamed.items()
        },
        index=frame.index,
    )
