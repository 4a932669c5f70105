"""A stand-in for the Census Bureau's servers, on loopback, with a generated Rhode Island.

It keeps the real paths and layouts, and misbehaves on request as the real servers do.
"""

import json
import tempfile
import threading
import zipfile
from collections import defaultdict
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import geopandas as gpd
import pandas as pd

from vicinage.demo.town import generate_town
from vicinage.files.census.places import STATES

KEY = "0123456789abcdef0123456789abcdef01234567"
PROVIDENCE, KENT, NEWPORT = "44007", "44003", "44005"
COUNTIES = {
    PROVIDENCE: "Providence County",
    KENT: "Kent County",
    NEWPORT: "Newport County",
    "24005": "Baltimore County",
    "24510": "Baltimore city",
    "29189": "St. Louis County",
    "35013": "Doña Ana County",
    "36047": "Kings County",
    "08031": "Denver County",
}
PL_PATH = (
    "/programs-surveys/decennial/2020/data/01-Redistricting_File--PL_94-171"
    "/Rhode_Island/ri2020.pl.zip"
)
COUNTY_LIST_PATH = "/geo/docs/reference/codes2020/national_county2020.txt"
PAGE = b"<html><head><title>Request Rejected</title></head><body>Try again.</body></html>"
# The same town, moved east for each county.
_SHIFTS = {PROVIDENCE: 0, KENT: 0.05, NEWPORT: 0.1}


def town_layer(county, name):
    town = generate_town(radius=1200)
    frame = town.blocks if name == "blocks" else town.layers[name]
    frame = frame.set_geometry(frame.translate(_SHIFTS[county])).set_crs(4269, allow_override=True)
    if name == "blocks":
        return frame.assign(GEOID20=county + frame["GEOID20"].str[5:], COUNTYFP20=county[2:])
    return frame


def zipped(files):
    content = BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def pl_files(blocks):
    """The geographic header and segments, with a record for the state before the blocks'."""
    lines = defaultdict(list)
    races = {2: "hispanic", 5: "white", 6: "black", 8: "asian"}
    for record, block in enumerate([defaultdict(int), *blocks.to_dict("records")], start=1):
        level, code = ("750", block["GEOID20"]) if record > 1 else ("040", "44")
        header = [
            "PLST",
            "RI",
            level,
            "00",
            "00",
            "000",
            "00",
            record,
            f"{level}0000US{code}",
            code,
        ]
        lines["geo"].append([*header, *[""] * 77, "Peña", *[""] * 9])
        for segment, total, prefix, housing in (
            (1, "population", "", 0),
            (2, "adults", "adults_", 3),
        ):
            by_race = [block[total]] + [0] * 70
            by_origin = [block[total]] + [0] * 72
            for cell, race in races.items():
                by_origin[cell - 1] = block[prefix + race]
            counts = map(int, by_race + by_origin + [0] * housing)
            lines[f"0000{segment}"].append(["PLST", "RI", "000", f"0{segment}", record, *counts])
        lines["00003"].append(["PLST", "RI", "000", "03", record, *[0] * 10])
    return {
        f"ri{part}2020.pl": "".join("|".join(map(str, row)) + "\n" for row in rows).encode(
            "latin-1"
        )
        for part, rows in lines.items()
    }


def acs_reply(county, variables):
    """Every block group has 30% with a degree and 60% owners. The first has no known income."""
    values = {"B15003_001E": 1000, "B25003_001E": 500, "B25003_002E": 300, "B19013_001E": 52000}
    rows = [[*variables, "state", "county", "tract", "block group"]]
    for group in town_layer(county, "blocks")["GEOID20"].str[:12].unique():
        own = values | {"B19013_001E": -666666666} if len(rows) == 1 else values
        ids = [group[:2], group[2:5], group[5:11], group[11]]
        rows.append([*(str(own.get(variable, 60)) for variable in variables), *ids])
    return json.dumps(rows).replace("], ", "],\n").encode()


def _tiger(product, area, frames):
    name = f"tl_2020_{area}_{product}"
    with tempfile.TemporaryDirectory() as folder:
        gpd.GeoDataFrame(pd.concat(frames)).to_file(Path(folder, f"{name}.shp"), index=False)
        content = zipped({file.name: file.read_bytes() for file in Path(folder).iterdir()})
    return {f"/geo/tiger/TIGER2020/{product.upper()}/{name}.zip": content}


def _coded(county, name, mtfcc):
    return town_layer(county, name)[["geometry"]].assign(FULLNAME=f"Town {name}", MTFCC=mtfcc)


@cache
def published_files():
    counties = {f"{state.fips}999": "Other County" for state in STATES} | COUNTIES
    postal = {state.fips: state.postal for state in STATES}
    listing = "STATE|STATEFP|COUNTYFP|COUNTYNS|COUNTYNAME|CLASSFP|FUNCSTAT\n" + "".join(
        f"{postal[code[:2]]}|{code[:2]}|{code[2:]}|00000000|{name}|H1|A\n"
        for code, name in sorted(counties.items())
    )
    blocks = pd.concat(town_layer(county, "blocks") for county in _SHIFTS)
    files = {COUNTY_LIST_PATH: listing.encode(), PL_PATH: zipped(pl_files(blocks))}
    columns = ["COUNTYFP20", "GEOID20", "ALAND20", "AWATER20", "geometry"]
    files |= _tiger("tabblock20", "44", [blocks[columns]])
    files |= _tiger("rails", "us", [_coded(county, "rails", "R1011") for county in _SHIFTS])
    files |= _tiger("arealm", "44", [_coded(county, "parks", "K2180") for county in _SHIFTS])
    points = {"schools": "K2543", "worship": "K3544"}
    files |= _tiger(
        "pointlm", "44", [_coded(county, *kind) for county in _SHIFTS for kind in points.items()]
    )
    for county in _SHIFTS:
        roads = town_layer(county, "roads")
        codes = roads["class"].map({"primary": "S1100", "secondary": "S1200"}).fillna("S1400")
        roads = roads[["geometry"]].assign(FULLNAME=roads["name"], MTFCC=codes)
        files |= _tiger("roads", county, [roads])
        files |= _tiger("areawater", county, [_coded(county, "water", "H3010")])
        ranges = town_layer(county, "addresses").assign(ZIPL=county, ZIPR=county)
        files |= _tiger("addrfeat", county, [ranges])
    return files


class Bureau(ThreadingHTTPServer):
    """`faults` maps the end of a path to what goes wrong on its next requests, in order."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.faults = {}
        self.requests = []
        self.geocoder_matches = []
        self.environment = {
            f"VICINAGE_CENSUS_{name}": self.url for name in ("URL", "API_URL", "GEOCODER_URL")
        }

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        parts = urlsplit(self.path)
        path, query = parts.path, dict(parse_qsl(parts.query))
        self.server.requests.append((path, query))
        waiting = (faults for end, faults in self.server.faults.items() if path.endswith(end))
        faults = next(waiting, [])
        status, body, headers = self._answer(path, query)
        match faults.pop(0) if faults else None:
            case "throttle":
                self._send(429, PAGE, {"Retry-After": 0})
            case "html":
                self._send(200, PAGE, {"Content-Type": "text/html"})
            case "drop":
                self._send(200, body[: len(body) // 2], {"Content-Length": len(body)})
            case "truncate":
                self._send(200, body[: len(body) // 2], {})
            case "corrupt":
                self._send(200, body[:200] + bytes(20) + body[220:], {})
            case int(code):
                self._send(code, PAGE, {})
            case None:
                self._send(status, body, headers)

    def _answer(self, path, query):
        if path.startswith("/data/20") and path.endswith("/acs/acs5"):
            if query.get("key") != KEY:
                page = "invalid" if "key" in query else "missing"
                return 302, b"", {"Location": f"/data/{page}_key.html", "X-DataWebAPI-KeyError": 1}
            county = "".join(filter(str.isdigit, query["in"]))
            if query["for"] != "block group:*" or county not in _SHIFTS:
                return 204, b"", {}
            return 200, acs_reply(county, query["get"].split(",")), {}
        if path.endswith("_key.html"):
            return 200, PAGE, {"Content-Type": "text/html"}
        if path == "/geocoder/locations/onelineaddress":
            if (query.get("benchmark"), query.get("format")) != ("Public_AR_Current", "json"):
                return 400, PAGE, {}
            matches = [
                {"matchedAddress": label, "coordinates": {"x": lon, "y": lat}}
                for label, lon, lat in self.server.geocoder_matches
            ]
            return 200, json.dumps({"result": {"addressMatches": matches}}).encode(), {}
        files = published_files()
        return (200, files[path], {}) if path in files else (404, PAGE, {})

    def _send(self, status, body, headers):
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass
