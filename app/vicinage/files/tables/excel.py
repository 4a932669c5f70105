"""An Excel workbook's first sheet with anything on it, as text cells."""

import re
import zipfile
from io import BytesIO

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from vicinage.errors import InvalidInput
from vicinage.files.tables.columns import value_text
from vicinage.files.tables.limits import check_shape

LEGACY_SIGNATURE = b"\xd0\xcf\x11\xe0"


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return "xl/workbook.xml" in archive.namelist()


def check_sheets(archive: zipfile.ZipFile, name: str) -> None:
    """A sheet is loaded as a full rectangle, so one far-off cell could take all the memory."""
    for member in archive.namelist():
        if member.startswith("xl/worksheets/"):
            rows, last_column = 0, b""
            for cell in re.finditer(rb' r="([A-Z]{1,3})(\d{1,9})"[^<>/]*>', archive.read(member)):
                rows = max(rows, int(cell[2]))
                last_column = max(last_column, cell[1].rjust(3, b"@"))
            columns = sum(
                26**power * (letter - 64) for power, letter in enumerate(last_column[::-1])
            )
            check_shape(rows, columns, name)


def read_workbook(content: bytes, name: str) -> tuple[pd.DataFrame, str]:
    """The cells, and what to call them in messages: with the sheet's name if there are several."""
    try:
        workbook = CalamineWorkbook.from_filelike(BytesIO(content))
        titles = [
            sheet.name
            for sheet in workbook.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        ]
        for title in titles:
            cells = workbook.get_sheet_by_name(title, load_merged_cells=False)
            if rows := cells.to_python(skip_empty_area=False):
                sheet = pd.DataFrame([list(map(value_text, row)) for row in rows], dtype="str")
                return sheet, f"{name} (sheet {title})" if len(titles) > 1 else name
    except CalamineError as error:
        raise InvalidInput(
            f"{name} cannot be read as a workbook ({error}). Save it again, without a password.",
            file=name,
        ) from error
    return pd.DataFrame(), name
