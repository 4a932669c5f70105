"""A respondent who speaks the drawing page's API, and the export that Qualtrics makes of them."""

import csv
import io
import json
import secrets


class Visitor:
    def __init__(self, http, study, respondent=None, **link):
        self.http, self.base = http, f"/api/v1/draw/{study}"
        reply = http.post(f"{self.base}/visits", json={"id": respondent, **link})
        assert reply.status_code == 200, reply.text
        self.visit = reply.json()
        self.token, self.drawing_id = self.visit["token"], self.visit["drawing_id"]
        self.arm = self.visit["arm"]["name"]

    def call(self, method, route, **body):
        headers = {"Authorization": f"Bearer {self.token}"}
        return self.http.request(method, f"{self.base}/{route}", headers=headers, json=body or None)

    def save(self, revision, blocks, **more):
        """The first block is the home."""
        return self.call("PUT", "draft", revision=revision, home=blocks[0], blocks=blocks, **more)

    def try_submit(self, blocks, **more):
        body = {"key": secrets.token_hex(8), "home": blocks[0], "blocks": blocks, **more}
        return self.call("POST", "submissions", **body)

    def submit(self, blocks, **more):
        reply = self.try_submit(blocks, **more)
        assert reply.status_code == 200, reply.text
        return self

    def skip(self, reason="too_hard", **more):
        reply = self.call("POST", "skip", reason=reason, **more)
        assert reply.status_code == 200, reply.text
        return self


# Each column's label, import id, and value unless a row gives one.
_STANDARD = {
    "StartDate": ("Start Date", "startDate", "2026-03-01 10:00:00"),
    "Status": ("Response Type", "status", "IP Address"),
    "IPAddress": ("IP Address", "ipAddress", "203.0.113.77"),
    "Duration (in seconds)": ("Duration (in seconds)", "duration", "301"),
    "ResponseId": ("Response ID", "_recordId", ""),
    "RecipientLastName": ("Recipient Last Name", "recipientLastName", "Lastnamesample"),
    "RecipientFirstName": ("Recipient First Name", "recipientFirstName", "Firstnamesample"),
    "RecipientEmail": ("Recipient Email", "recipientEmail", "sample@example.org"),
    "ExternalReference": ("External Data Reference", "externalDataReference", "voter-5521"),
    "LocationLatitude": ("Location Latitude", "locationLatitude", "40.712345"),
    "LocationLongitude": ("Location Longitude", "locationLongitude", "-73.998765"),
    "DistributionChannel": ("Distribution Channel", "distributionChannel", "email"),
}
IDENTIFYING = [
    "IPAddress",
    "RecipientLastName",
    "RecipientFirstName",
    "RecipientEmail",
    "ExternalReference",
    "LocationLatitude",
    "LocationLongitude",
]
IDENTIFYING_VALUES = [_STANDARD[name][2] for name in IDENTIFYING]


def qualtrics_export(path, rows, labels=None, layout="csv"):
    """Write generated responses as `csv`, `tsv` (UTF-16), `two_rows` or `legacy` (V1, V2, ...)."""
    own = {name: None for row in rows for name in row if name not in _STANDARD}
    columns = _STANDARD | {name: ((labels or {}).get(name, name), name, "") for name in own}
    header = [
        list(columns),
        [label for label, _, _ in columns.values()],
        [json.dumps({"ImportId": import_id}) for _, import_id, _ in columns.values()],
    ]
    if layout == "legacy":
        for position, name in enumerate(_STANDARD):
            header[0][position] = f"V{position + 1}"
            header[1][position] = name.replace("ResponseId", "ResponseID")
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t" if layout == "tsv" else ",")
    writer.writerows(header if layout in ("csv", "tsv") else header[:2])
    writer.writerows([row.get(name, usual[2]) for name, usual in columns.items()] for row in rows)
    path.write_bytes(text.getvalue().encode("utf-16" if layout == "tsv" else "utf-8-sig"))
    return path
