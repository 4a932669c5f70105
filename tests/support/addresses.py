"""Addresses made from TIGER's ranges and then typed carelessly, with a judge for the answers."""

import random
from typing import NamedTuple

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from vicinage.files.census.address_ranges import address_ranges
from vicinage.geo.addresses import AddressIndex

REAL_FILES = {
    "tl_2020_37143_edges.zip": ("Hertford", "NC"),
    "tl_2021_30059_addrfeat/tl_2021_30059_addrfeat.shp": ("White Sulphur Springs", "MT"),
}
_ABBREVIATIONS = """St:Street Rd:Road Ave:Avenue Dr:Drive Ln:Lane Ct:Court Cir:Circle Trl:Trail
    Blvd:Boulevard Hwy:Highway Aly:Alley Pl:Place Lndg:Landing Crk:Creek Mt:Mount N:North S:South
    E:East W:West NE:Northeast NW:Northwest SE:Southeast SW:Southwest 1st:First 2nd:Second
    3rd:Third 4th:Fourth 5th:Fifth 6th:Sixth 7th:Seventh 8th:Eighth 9th:Ninth 10th:Tenth"""
IN_FULL = dict(pair.split(":") for pair in _ABBREVIATIONS.split())
TYPES = ["St", "Rd", "Ave", "Dr", "Ln", "Ct"]
KEYBOARD = "qwertyuiop asdfghjkl zxcvbnm"


class Example(NamedTuple):
    text: str
    segment: int
    left: bool


def index_of(segments):
    return AddressIndex(address_ranges(segments, "ranges", {}))


def slip(word, rng):
    """Drop, double or swap a letter, hit the next key, or pick the wrong vowel."""
    at = rng.randrange(len(word) - 1)
    letter = word[at].lower()
    key = KEYBOARD.find(letter)
    beside = rng.choice(KEYBOARD[max(key - 1, 0) : key + 2].replace(letter, "").strip() or "e")
    vowel = rng.choice("aeiou".replace(letter, "")) if letter in "aeiou" else beside
    if rng.random() < 0.2:
        return word[:at] + word[at + 1] + word[at] + word[at + 2 :]
    return word[:at] + rng.choice(["", letter * 2, beside, vowel]) + word[at + 1 :]


def type_carelessly(number, street, town, zip_code, rng):
    """Every address with a word of four letters gets a typo, and one in five gets two."""
    words = street.split()
    if words[-1] in TYPES and rng.random() < 0.15:
        words[-1:] = rng.choice([[], [], [rng.choice(TYPES)]])
    words = [IN_FULL.get(word, word) if rng.random() < 0.5 else word for word in words]
    for _ in range(2 if rng.random() < 0.2 else 1):
        if long := [at for at, word in enumerate(words) if word.isalpha() and len(word) > 3]:
            at = rng.choice(long)
            words[at] = slip(words[at], rng)
    words = [word + "." if word in IN_FULL and rng.random() < 0.2 else word for word in words]
    unit = rng.choice(["", "", "", " Apt 4B", " #12", ", Unit 3", " apt. 201", " 2nd floor"])
    city, state = town
    tail = rng.choice(
        ["", "", f", {city}", f", {city}, {state} {zip_code}", f" {city} {state}", f" {zip_code}"]
    )
    return rng.choice([str, str.lower, str.upper])(f"{number} {' '.join(words)}{unit}{tail}")


def careless_examples(segments, town, count, seed):
    rng = random.Random(seed)
    ending = "HN" if "LFROMHN" in segments else "ADD"
    rows = segments.reset_index(drop=True)
    examples = []
    while len(examples) < count:
        row, side = rows.iloc[rng.randrange(len(rows))], rng.choice("LR")
        ends = [str(row[f"{side}{end}{ending}"]) for end in ("FROM", "TO")]
        if pd.notna(row["FULLNAME"]) and all(map(str.isdigit, ends)):
            low, high = sorted(map(int, ends))
            zip_code = row[f"ZIP{side}"] if pd.notna(row[f"ZIP{side}"]) else ""
            number = rng.randrange(low, high + 1, 2)
            text = type_carelessly(number, row["FULLNAME"], town, zip_code, rng)
            examples.append(Example(text, row.name, side == "L"))
    return examples


def judge(segments, examples, answers):
    """Whether each first candidate is nearer to the true segment than to any other, on its side."""
    projection = segments.estimate_utm_crs()
    lines = segments.geometry.to_crs(projection).to_numpy()
    addressed = shapely.STRtree(lines[segments.filter(like="FROM").notna().any(axis=1)])
    firsts = np.array([(found[0].lon, found[0].lat) if found else (0, 0) for found in answers])
    points = gpd.points_from_xy(*firsts.T, crs=4326).to_crs(projection)
    verdicts = []
    for example, found, point in zip(examples, answers, points, strict=True):
        line = lines[example.segment]
        if not found or line.distance(point) > 20:
            verdicts.append(False)
            continue
        nearest = addressed.geometries[addressed.nearest(point)].distance(point)
        along = line.project(point)
        ends = line.interpolate([max(along - 0.5, 0), along + 0.5])
        is_left = shapely.LinearRing([*ends, point]).is_ccw
        verdicts.append(line.distance(point) < nearest + 0.01 and is_left == example.left)
    return np.array(verdicts)
