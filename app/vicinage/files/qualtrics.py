"""Reads Qualtrics exports as they are downloaded, in today's layout and the legacy one."""

import re
from dataclasses import dataclass

import pandas as pd

from vicinage.files.tables import find_column

_IMPORT_ID = re.compile(r"""^\{\s*["']ImportId["']\s*:\s*["']([^"']*)""")
_RESPONSE_ID_LABEL = re.compile(r"response ?id", re.IGNORECASE)
# An export in another language keeps these import ids, whatever its headers say.
_NAMES = {
    "_recordId": "ResponseId",
    "status": "Status",
    "distributionChannel": "DistributionChannel",
    "ipAddress": "IPAddress",
    "recipientFirstName": "RecipientFirstName",
    "recipientLastName": "RecipientLastName",
    "recipientEmail": "RecipientEmail",
    "externalDataReference": "ExternalReference",
    "locationLatitude": "LocationLatitude",
    "locationLongitude": "LocationLongitude",
}
_PREVIEW_OR_TEST, _SPAM = 1 | 2, 8
SPAM_REASON = "Qualtrics marked the response as spam"


@dataclass(frozen=True)
class Responses:
    table: pd.DataFrame
    labels: dict[str, str]
    """The wording of each column's question, where the file has it."""
    from_qualtrics: bool
    previews: pd.Series
    """Which rows are previews or generated tests."""
    spam: pd.Series


def read_responses(table: pd.DataFrame) -> Responses:
    """Set apart the extra header rows. Any other table passes through, with no row flagged."""
    head = table.head(2).fillna("")
    import_ids = head.map(lambda cell: match[1] if (match := _IMPORT_ID.match(cell)) else "")
    has_import_ids = (import_ids != "").any(axis=1).tolist()
    has_labels = has_import_ids == [False, True] or any(
        _RESPONSE_ID_LABEL.fullmatch(cell) for cell in head.head(1).to_numpy().flat
    )
    labels = {str(name): label for name, label in head.iloc[0].items()} if has_labels else {}
    names = {name: label for name, label in labels.items() if re.fullmatch(r"V\d+", name) and label}
    if any(has_import_ids):
        ids = import_ids.iloc[has_import_ids.index(True)]
        names |= {str(name): _NAMES[one] for name, one in ids.items() if one in _NAMES}
    names = {old: new for old, new in names.items() if new not in table}
    table = table.iloc[int(has_labels) + any(has_import_ids) :].rename(columns=names)

    from_qualtrics = find_column(table, "ResponseId") is not None
    status = channel = pd.Series("", index=table.index, dtype="str")
    if from_qualtrics:
        status = table.get("Status", status).fillna("").str.lower()
        channel = table.get("DistributionChannel", channel).fillna("").str.lower()
    flags = status.where(status.str.fullmatch(r"\d{1,3}"), "0").astype(int)
    return Responses(
        table,
        {names.get(name, name): label[:500] for name, label in labels.items() if label},
        from_qualtrics,
        previews=(flags & _PREVIEW_OR_TEST > 0)
        | status.str.contains("preview|survey test")
        | channel.isin(["preview", "test"]),
        spam=(flags & _SPAM > 0) | status.str.contains("spam"),
    )
