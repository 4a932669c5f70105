"""What the reader and the writer agree on about a cell's text."""

import pandas as pd

GAP_MARKS = ("NA", "NaN", "NULL", "#N/A")
"""How R, pandas, databases and Excel write a missing value."""
PLAIN_NUMBER = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"

# Text that a spreadsheet would run or that we would read as a gap. Apostrophes before it count,
# so that text which already starts with one comes back unchanged.
_UNSAFE = rf"'*(?:\s*[=+\-@＝＋－＠]|(?:{'|'.join(GAP_MARKS)})$)"


def guard(cells: pd.Series) -> pd.Series:
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    unsafe = cells.str.match(_UNSAFE, na=False)
    if not unsafe.any():
        return cells
    return cells.mask(unsafe & ~cells.str.fullmatch(PLAIN_NUMBER, na=False), "'" + cells)


def tidy(cells: pd.Series) -> pd.Series:
    """Trim cells, mark gaps and undo `guard`."""
    cells = cells.str.replace("\u00a0", " ").str.strip()
    cells = cells.mask(cells.isin(("", *GAP_MARKS)))
    if cells.str.startswith("'", na=False).any():
        cells = cells.mask(cells.str.match("'" + _UNSAFE, na=False), cells.str[1:])
    return cells
