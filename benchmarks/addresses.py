"""Address matching: accuracy on real ranges, and speed on a generated county of Cook's size."""

import time
from io import BytesIO

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from benchmarks.harness import options, real_data, report, timed
from tests.support.addresses import REAL_FILES, TYPES, careless_examples, index_of, judge
from vicinage.files.census.address_ranges import address_ranges
from vicinage.files.geodata import read_geodata
from vicinage.files.tables import parquet_bytes
from vicinage.geo.addresses import AddressIndex


def generated_county(names: list[str], count: int) -> gpd.GeoDataFrame:
    """Streets named by recombining real words, so that many names are nearly alike."""
    rng = np.random.default_rng(0)
    words = sorted({word for name in names for word in name.split()[:-1] if len(word) > 3})
    drawn = zip(
        rng.choice(["", "", "N ", "S ", "E ", "W "], count),
        rng.choice(words, count),
        np.where(rng.random(count) < 0.8, rng.choice(words, count), ""),
        rng.choice(TYPES, count),
        strict=True,
    )
    streets = pd.unique(pd.Series([" ".join(" ".join(parts).split()) for parts in drawn]))
    lengths = np.minimum(rng.geometric(0.1, len(streets)) ** 1.1, 400).astype(int)
    street = np.repeat(np.arange(len(streets)), lengths)
    hundred = 100 * (1 + np.concatenate([np.arange(length) for length in lengths]))
    row, column = np.divmod(np.arange(len(street)), 600)
    start = np.column_stack([-88 + column / 1000, 41.5 + row / 1000])
    zips = (60000 + street % 200).astype(str)
    ends = {"LFROMHN": 1, "LTOHN": 99, "RFROMHN": 0, "RTOHN": 98}
    return gpd.GeoDataFrame(
        {"FULLNAME": streets[street], "ZIPL": zips, "ZIPR": zips}
        | {column: (hundred + offset).astype(str) for column, offset in ends.items()},
        geometry=shapely.linestrings(np.stack([start, start + np.array([0.001, 0])], axis=1)),
        crs=4326,
    )


def measure(name, segments, town, count):
    index, examples = index_of(segments), careless_examples(segments, town, count, seed=2027)
    answers, milliseconds = [], []
    for example in examples:
        start = time.perf_counter()
        answers.append(index.search(example.text))
        milliseconds.append(1000 * (time.perf_counter() - start))
    right = judge(segments, examples, answers).mean()
    median, slow = np.percentile(milliseconds, [50, 99])
    return [
        (f"{name}: right segment and side first", f"{right:.1%}", "95%", right >= 0.95),
        (f"{name}: median, 99th percentile", f"{median:.1f}, {slow:.1f} ms", "30 ms", slow < 30),
    ]


def main() -> None:
    quick = options(__doc__).quick
    rows, names = [], []
    for file, town in REAL_FILES.items():
        segments = read_geodata(real_data() / "geo" / "census" / file)
        names += segments["FULLNAME"].dropna().tolist()
        rows += measure(file.split("/")[0], segments, town, 200 if quick else 3000)
    county = generated_county(names, 2_000 if quick else 30_000)
    packed = parquet_bytes(address_ranges(county, "generated", {}))
    label = f"generated, {2 * len(county):,} ranges on {county['FULLNAME'].nunique():,} streets"
    rows += measure(label, county, ("Chicago", "IL"), 100 if quick else 1000)
    seconds = timed(lambda: AddressIndex(pd.read_parquet(BytesIO(packed))))
    rows.append(
        ("generated: building the index, once in each process", f"{seconds:.2f} s", "", None)
    )
    report("Address matching", rows)


if __name__ == "__main__":
    main()
