"""TIGER's address ranges, from an `addrfeat` or an `edges` file."""

from collections.abc import Mapping

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from vicinage.files.tables import as_text, find_column, require_column
from vicinage.geo.addresses.house_numbers import SERIES, encode

_NO_NUMBER = -1


def address_ranges(
    segments: gpd.GeoDataFrame, name: str, columns: Mapping[str, str]
) -> pd.DataFrame:
    """One row for each side of a street segment that has house numbers, as the index wants it.

    `columns` gives the file's own names for any of TIGER's, such as {"fullname": "STREET"}.
    """
    segments = segments.to_crs(4326)
    segments.attrs["source"] = name
    segments = segments.rename(
        columns={require_column(segments, own): usual.upper() for usual, own in columns.items()}
    )
    shapes = segments.geometry.to_numpy()
    streets = as_text(segments[require_column(segments, "FULLNAME", "street", "name")])
    usable = (shapely.get_dimensions(shapes) == 1) & (shapely.length(shapes) > 0) & streets.notna()
    lines = shapely.to_wkb(shapes, output_dimension=2)
    sides: list[pd.DataFrame] = []
    for side in "LR":
        first, last = (
            _encoded(segments[require_column(segments, f"{side}{end}HN", f"{side}{end}ADD")])
            for end in ("FROM", "TO")
        )
        zip_column = find_column(segments, f"ZIP{side}")
        zips = as_text(segments[zip_column]).str.zfill(5).fillna("") if zip_column else ""
        ranges = pd.DataFrame(
            {
                "street": streets,
                "first": first,
                "last": last,
                "left": side == "L",
                "zip": zips,
                "line": lines,
            }
        )
        sides.append(ranges[usable & (first != _NO_NUMBER) & (first // SERIES == last // SERIES)])
    return pd.concat(sides, ignore_index=True).drop_duplicates(ignore_index=True)


def _encoded(numbers: pd.Series) -> pd.Series:
    codes, distinct = pd.factorize(as_text(numbers))
    encoded = [_NO_NUMBER if (number := encode(text)) is None else number for text in distinct]
    return pd.Series(np.array([*encoded, _NO_NUMBER], dtype=np.int64)[codes], index=numbers.index)
