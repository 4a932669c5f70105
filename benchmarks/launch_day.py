"""500 respondents at once on New York, while a fit and a city-wide consensus run."""

import itertools
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import geopandas as gpd
import numpy as np
import psutil
import shapely
import uvloop
from sqlalchemy.orm import Session

from benchmarks import harness
from benchmarks.respondent_load import Person, Site, Tally, crowd
from tests.support.cities import import_new_york
from tests.support.stack import Stack
from vicinage import Client
from vicinage.api.pages import STATIC
from vicinage.client.jobs import Job
from vicinage.db.connection import connect
from vicinage.studies.drawings import get_study, load_drawings
from vicinage.studies.geographies import load_points

ARRIVING_SECONDS = 40
"""Shorter than anyone's stay, so that all are there together."""
STREET_BLOCKS = 10


def generated_addresses(points: np.ndarray) -> gpd.GeoDataFrame:
    """A range of house numbers for each block: the real data has none for New York."""
    street, place = np.divmod(np.arange(len(points)), STREET_BLOCKS)
    ends = {"LFROMHN": 101, "LTOHN": 199, "RFROMHN": 100, "RTOHN": 198}
    return gpd.GeoDataFrame(
        {"FULLNAME": [f"Number {number} St" for number in street]}
        | {column: (100 * place + first).astype(str) for column, first in ends.items()},
        geometry=shapely.linestrings(np.stack([points, points + 1e-4], axis=1)),
        crs=4326,
    )


def prepare_people(client: Client, session: Session, count: int) -> list[Person]:
    """Each paints one of the real drawings, outward from its home."""
    study = get_study(session, "benchmark")
    points, (drawings, _) = load_points(session, study.geography), load_drawings(session, study)
    client.run(
        "geography_add", geography="nyc", layer="addresses", file=generated_addresses(points)
    )
    people = []
    for number in range(count):
        home, blocks = int(drawings.homes[number]), drawings[number]
        outward = blocks[np.argsort(np.hypot(*(points[blocks] - points[home]).T))]
        street, place = divmod(home, STREET_BLOCKS)
        address = f"{100 * place + 120} Number {street} St"
        people.append(Person(address, *points[home].tolist(), outward.tolist()))
    return people


def site_of(stack: Stack) -> Site:
    version = stack.http.get("/api/v1/draw/launch").json()["geography"]["version"]
    assets, unread = [], ["index.html"]
    while unread:
        named = re.findall(
            r"assets/[\w-]+\.(?:js|css)", (STATIC / "draw" / unread.pop()).read_text()
        )
        unread += (new := sorted(set(named) - set(assets)))
        assets += new
    return Site(stack.port, "launch", "nyc", version, [f"/static/draw/{name}" for name in assets])


def keep_working(client: Client, fit: Job, finished: threading.Event) -> list[float]:
    """Keep a large fit and a consensus running, and time a short job every ten seconds."""
    long_jobs = {
        "fit": {"study": "all", "model": "baseline"},
        "consensus": {"fit": fit, "blocks": "all"},
    }
    running = {kind: client.submit(kind, **given) for kind, given in long_jobs.items()}
    short_seconds = []
    for second in itertools.count(1):
        if finished.wait(1):
            break
        for kind, job in running.items():
            if job.refresh().status not in ("queued", "running"):
                job.wait()
                running[kind] = client.submit(kind, **long_jobs[kind])
        if second % 10 == 0:
            short_seconds.append(harness.timed(lambda: client.run("describe", study="benchmark")))
    return short_seconds


def count_stored(session: Session, tally: Tally) -> int:
    """The acknowledged drawings that are stored as they were sent."""
    drawings, _ = load_drawings(session, get_study(session, "launch"))
    stored = {
        respondent: drawings[number].tolist()
        for number, respondent in enumerate(drawings.respondents["id"])
    }
    return sum(stored.get(who) == sorted(blocks) for who, blocks in tally.acknowledged.items())


def main() -> None:
    quick, data = harness.options(__doc__).quick, harness.real_data()
    count, folder = 20 if quick else 500, data / "geo" / "nyc"
    with (
        harness.running_stack() as stack,
        Client(stack.url, stack.key, progress=False) as client,
        Session(connect(stack.database_url)) as session,
        ThreadPoolExecutor() as pool,
    ):
        import_new_york(client, data, "nyc")
        for study in ("benchmark", "all"):
            client.create_study(study, "nyc")
        client.create_study("launch", "nyc", arms=[{"name": "control"}, {"name": "treated"}])
        client.import_drawings("benchmark", folder / "benchmark.csv")
        client.import_drawings("all", folder / ("benchmark.csv" if quick else "drawings.parquet"))
        people = prepare_people(client, session, count)
        session.commit()
        fit = client.run("fit", study="benchmark", model="baseline", seed=1)

        api, finished = psutil.Process(stack.pids["api"]), threading.Event()
        working = pool.submit(keep_working, client, fit, finished)
        began, api_before = time.perf_counter(), sum(api.cpu_times()[:2])
        try:
            tally = uvloop.run(crowd(site_of(stack), people, 2 if quick else ARRIVING_SECONDS))
        finally:
            finished.set()
        seconds, api_seconds = time.perf_counter() - began, sum(api.cpu_times()[:2]) - api_before
        short_seconds, stored = working.result(), count_stored(session, tally)

    requests = sum(map(len, tally.seconds.values()))
    rows = [
        ("respondents at once", str(tally.most_present), str(count), tally.most_present == count),
        ("requests", f"{requests:,} in {seconds:.0f} s", "", None),
        ("errors", str(len(tally.errors)), "0", not tally.errors),
        ("drawings acknowledged and stored", str(stored), str(count), stored == count),
    ]
    for step, times in tally.seconds.items():
        median, slow = 1000 * np.percentile(times, [50, 99])
        target = ("under 250 ms", bool(slow < 250)) if step == "submission" else ("", None)
        rows.append((f"{step}: median, 99th percentile", f"{median:.0f}, {slow:.0f} ms", *target))
    rows += [
        (f"slowest of {len(short_seconds)} short jobs", f"{max(short_seconds):.1f} s", "", None),
        ("the API's processor time", f"{api_seconds:.1f} s", "", None),
    ]
    harness.report("Launch day", rows)
    print(*tally.errors[:10], sep="\n")


if __name__ == "__main__":
    main()
