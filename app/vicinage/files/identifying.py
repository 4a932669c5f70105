"""Finds the columns that would identify a respondent, by their name, question and contents."""

import re
from collections.abc import Collection

import pandas as pd

from vicinage.files.qualtrics import Responses
from vicinage.files.tables import require_column

_SHARE_THAT_MARKS_A_COLUMN = 0.1
_CELLS_EXAMINED = 2000

# Names are compared in lower case, with only their letters and digits.
_NAMES = {
    "IP address": r"ip|.*ipaddr.*",
    "name": r".*(first|last|middle|full|given|family|sur|respondent|voter|your|user)name\d*"
    r"|[fl]name",
    "e-mail": r".*email.*",
    "phone": r".*phone(number|no)?\d*|(cell|mobile)(number)?",
    "outside id": r"external(data)?reference|ssn|.*voterid|prolificpid|workerid",
    "birth date": r"dob|.*birthdate|dateofbirth",
    "address": r"(?!.*(years|months|time|length|since)).*(address|addr)(line)?\d*|street(name)?",
    "location": r".*(latitude|longitude)|(home|location|geo|pin)?(lat|lon|long|lng)"
    r"|(home|point)[xy]|.*coordinates|easting|northing",
}
_QUESTIONS = {
    "name": r"\b(your|first|last|full) name\b(?! for)",
    "address": r"\b(enter|type|provide|what is) your (\w+ ){0,2}address\b"
    r"|^((home|street|mailing) )?address\W*$",
    "birth date": r"date of birth|birth ?date",
    "phone": r"phone number",
    "location": r"\b(latitude|longitude)\b",
}
_CONTENTS = {
    "IP address": r"^(?:\d{1,3}(?:\.\d{1,3}){3}|(?:[0-9a-f]{0,4}:){3,7}[0-9a-f]{0,4})$",
    "e-mail": r"[\w.+-]@[\w-]+\.[a-z]",
    "phone": r"\b\d{3}\)?[-. ]\d{3}[-. ]\d{4}\b",
    "address": r"\b\d[\d-]*[a-z]? +(?:[\w.']+ +){1,4}(?:st|street|ave?|avenue|rd|road|blvd"
    r"|boulevard|dr|drive|ln|lane|pl|place|ct|court|pkwy|parkway|ter|terrace|hwy)\b",
    "location": r"-?\d{1,3}\.\d{3,}[ ,;]+-?\d{1,3}\.\d{3,}",
}


def identifying_columns(
    responses: Responses,
    columns: Collection[str],
    keep: Collection[str] = (),
    *,
    survey: bool = False,
) -> dict[str, str]:
    """Which of these columns to drop, each with what it seems to hold."""
    kept = {require_column(responses.table, name) for name in keep}
    survey |= responses.from_qualtrics
    kinds = {column: _kind(responses, column, survey) for column in columns if column not in kept}
    return {column: kind for column, kind in kinds.items() if kind}


def _kind(responses: Responses, column: str, survey: bool) -> str | None:
    name = re.sub(r"[\W_]", "", column.lower())
    # Beside a shape, `name` is nearly always the neighborhood's.
    if name == "name" and survey:
        return "name"
    for kind, pattern in _NAMES.items():
        if re.fullmatch(pattern, name):
            return kind
    for kind, pattern in _QUESTIONS.items():
        if re.search(pattern, responses.labels.get(column, ""), re.IGNORECASE):
            return kind
    cells: pd.Series = responses.table[column].dropna().head(_CELLS_EXAMINED)
    for kind, pattern in _CONTENTS.items():
        if cells.str.contains(pattern, case=False).mean() >= _SHARE_THAT_MARKS_A_COLUMN:
            return kind
    return None
