"""Reads whatever is offered as a geography's `table` layer."""

from pathlib import Path

import pandas as pd

from vicinage.files.census.acs import is_acs, read_acs
from vicinage.files.census.pl import is_pl, read_pl
from vicinage.files.tables import read_table


def read_attribute_table(path: Path, name: str | None = None) -> pd.DataFrame:
    """A PL 94-171 set, a saved reply of the data API, or any table of the user's own."""
    if is_pl(path):
        return read_pl(path, name)
    if is_acs(path):
        return read_acs(path, name)
    return read_table(path, name)
