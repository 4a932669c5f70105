"""Every feature through the client, REST, the command line and the browser, and cold starts."""

import argparse
import os
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from rich.console import Console
from rich.table import Table
from sqlalchemy.orm import Session

from benchmarks import harness, places, startup
from benchmarks.interfaces import Interfaces, Parameters
from tests.support.browser import DESKTOP, chromium
from tests.support.cities import blockmap_of
from tests.support.dashboard import Dashboard
from tests.support.drawing_page import DrawingPage
from tests.support.respondents import Visitor, qualtrics_export
from tests.support.stack import Stack
from vicinage import Client
from vicinage.db.connection import connect
from vicinage.demo.electorate import generate_electorate
from vicinage.jobs.kinds.consensus import MAX_HOMES

LONG_SECONDS = 20
"""A job that takes longer is run once: what an interface adds to it is known from the others."""


class Timings:
    def __init__(self, stack: Stack, client: Client, dashboard: Dashboard, title: str) -> None:
        self.client, self.interfaces = client, Interfaces(stack, client, dashboard)
        self.table = Table("seconds", "on the worker", *Interfaces.NAMES, title=title)

    def job(self, label: str, kind: str, given: Parameters, own: str | None = None) -> str:
        """`own` is a parameter that takes the interface's name, so that each starts afresh."""
        seconds, ids = [], []
        for interface in Interfaces.NAMES:
            renamed = {own: f"{given[own]}-{interface}"} if own and ids else {}
            began = time.perf_counter()
            ids.append(getattr(self.interfaces, interface)(kind, given | renamed))
            seconds.append(time.perf_counter() - began)
            if seconds[0] > LONG_SECONDS:
                break
        worker = self.client.job(ids[0]).record["seconds"]
        self.table.add_row(label, *(f"{one:.2f}" for one in (worker, *seconds)))
        return ids[0]

    def request(self, label: str, interface: str, work: partial[object]) -> None:
        cells = dict.fromkeys(Interfaces.NAMES, "") | {interface: f"{harness.timed(work):.2f}"}
        self.table.add_row(label, "", *cells.values())


def set_up(timings: Timings, stack: Stack, place: places.Place, scratch: Path) -> pd.DataFrame:
    name = place.name
    timings.job("import blocks", "geography_import", {"name": name, "file": place.blocks}, "name")
    precincts = {"geography": name, "layer": "precincts", "file": place.precincts}
    timings.job("add precincts", "geography_add", precincts)
    timings.job("health report", "geography_report", {"geography": name})

    with Session(connect(stack.database_url)) as session:
        blockmap = blockmap_of(session, name)
    file = place.drawings or places.generate_drawings(blockmap, scratch / "drawings.csv")
    for study in (name, *(f"{name}-{interface}" for interface in Interfaces.NAMES[1:])):
        timings.client.create_study(study, name)
    timings.job("import drawings", "drawings_import", {"study": name, "file": file}, "study")

    ids = pd.read_csv(file, dtype=str)["id"]
    answers = [{"ResponseId": respondent, "Q1": row % 7} for row, respondent in enumerate(ids)]
    export = qualtrics_export(scratch / "answers.csv", answers)
    timings.job("join survey answers", "survey_import", {"study": name, "file": export})
    timings.job("export drawings", "drawings_export", {"study": name})
    timings.table.title = f"{name}: {len(blockmap):,} blocks, {len(ids):,} drawings"
    return blockmap.attributes.assign(geoid=blockmap.geoids)


def field(timings: Timings, stack: Stack, dashboard: Dashboard, name: str) -> None:
    """Each is the first of its kind since the import, so nothing is cached."""
    study = f"{name}-live"
    timings.client.create_study(study, name)

    def open_page() -> None:
        dashboard.page.goto(f"{stack.url}/s/{study}")
        DrawingPage(dashboard.page).wait_for("locate")
        dashboard.page.goto("about:blank")

    timings.request("open the drawing page", "browser", partial(open_page))
    timings.request("submit a drawing", "rest", partial(Visitor(stack.http, study).submit, [0]))


def analyze(timings: Timings, name: str, blocks: pd.DataFrame, scratch: Path) -> None:
    study, test = {"study": name}, {"split": "test"}
    training = study | {"model": "baseline", "where": {"split": "train"}}
    timings.job("describe", "describe", study)
    timings.job("frame", "frame", training)
    fit = {"fit": timings.job("fit baseline", "fit", training)}
    timings.job("fit local", "fit", training | {"model": "local"})

    inhabited = blocks.query("population > 0")["geoid"]
    homes = inhabited.sample(1000, random_state=0)
    pd.DataFrame({"id": range(1000), "home": homes}).to_csv(scratch / "homes.csv", index=False)
    timings.job("predict 1,000 homes", "predict", fit | {"homes": scratch / "homes.csv"})
    timings.job("evaluate", "evaluate", fit | {"where": test})
    timings.job("consensus, one block", "consensus", fit | {"blocks": homes[:1].tolist()})
    if len(inhabited) <= MAX_HOMES:
        timings.job("consensus, all blocks", "consensus", fit | {"blocks": "all"})
    timings.job("drawn maps", "drawn", study)

    plan = blocks[["geoid"]].assign(district=1 + pd.qcut(range(len(blocks)), 12, labels=False))
    plan.to_csv(scratch / "plan.csv", index=False)
    timings.job("score a plan", "plan", study | {"plans": [scratch / "plan.csv"]})
    bundle = partial(timings.client.job(fit["fit"]).bundle, scratch / "fit.zip")
    timings.request("download a bundle", "client", bundle)


def vote(timings: Timings, scratch: Path) -> None:
    electorate = generate_electorate()
    electorate.write(scratch)
    given = electorate.mrp_parameters()
    given |= {name: scratch / given[name] for name in ("survey", "areas")}
    given["tables"] = [scratch / name for name in given["tables"]]
    known = timings.client.kind("population")["parameters"]["properties"]
    timings.job("check the files", "mrp_check", given)
    timings.job("population", "population", {key: given[key] for key in given if key in known})
    mrp = timings.job("mrp", "mrp", given)
    timings.job("calibrate", "calibrate", {"mrp": mrp, "calibration": "one-way"})
    timings.job("ei", "ei", electorate.ei_parameters() | {"precincts": scratch / "precincts.csv"})


def main() -> None:
    parts = (*places.NAMES, "electorate", "starts")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    chosen = parser.parse_args().only
    for part in (part for part in chosen if part != "starts"):
        with (
            harness.running_stack() as stack,
            Client(stack.url, stack.key, progress=False) as client,
            chromium() as browser,
            TemporaryDirectory() as folder,
        ):
            context, scratch = browser.new_context(**DESKTOP), Path(folder)
            sign_in = {"name": "admin", "password": stack.password}
            context.request.post(f"{stack.url}/api/v1/sign-in", data=sign_in)
            dashboard = Dashboard(context, stack.url)
            timings = Timings(stack, client, dashboard, "the generated electorate")
            try:
                if part == "electorate":
                    vote(timings, scratch)
                else:
                    place = places.place_named(part, harness.real_data(), scratch)
                    blocks = set_up(timings, stack, place, scratch)
                    field(timings, stack, dashboard, part)
                    analyze(timings, part, blocks, scratch)
            finally:
                timings.table.caption = f"{os.cpu_count()} cores"
                Console(width=140).print(timings.table)
    if "starts" in chosen:
        startup.measure(repeat=3)


if __name__ == "__main__":
    main()
