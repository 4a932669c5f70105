"""Results of each kind of analysis on generated data, and their views in the dashboard."""

from functools import cached_property
from urllib.parse import urlencode
from xml.etree import ElementTree

import pandas as pd
from playwright.sync_api import expect

from tests.support.dashboard import Dashboard
from vicinage.demo.electorate import generate_electorate

MARKUP = "<b>Halves</b> & co"


class Results:
    """Each is run when it is first asked for."""

    def __init__(self, client, study, folder):
        self.client, self.study, self.folder = client, study, folder

    def _fit(self, model):
        return self.client.run("fit", study=self.study, model=model, where={"split": "train"})

    @cached_property
    def describe(self):
        return self.client.run("describe", study=self.study)

    @cached_property
    def frame(self):
        return self.client.run("frame", study=self.study, model="baseline", where={"split": "test"})

    @cached_property
    def fit(self):
        return self._fit("full")

    @cached_property
    def baseline(self):
        return self._fit("baseline")

    @cached_property
    def predict(self):
        return self.client.run("predict", fit=self.fit, against=self.baseline, seed=1)

    @cached_property
    def evaluate(self):
        return self.client.run("evaluate", fit=self.fit, simulations=20, seed=1)

    @cached_property
    def consensus(self):
        few = {"residents": 10, "simulations": 2}
        return self.client.run("consensus", fit=self.fit, blocks="all", seed=1, **few)

    @cached_property
    def drawn(self):
        return self.client.run("drawn", study=self.study)

    @cached_property
    def plan(self):
        blocks = self.client.blocks(self.study)
        east = blocks.bounds["minx"]
        plans = {
            name: pd.DataFrame(
                {"geoid": blocks["geoid"], "district": 1 + pd.qcut(east, parts, labels=False)}
            )
            for name, parts in ((MARKUP, 2), ("Strips", 6))
        }
        return self.client.run("plan", study=self.study, plans=plans)

    @cached_property
    def electorate(self):
        electorate = generate_electorate()
        electorate.write(self.folder)
        return electorate

    @cached_property
    def mrp_parameters(self):
        given = self.electorate.mrp_parameters()
        files = {name: self.folder / given[name] for name in ("survey", "areas")}
        return given | files | {"tables": [self.folder / name for name in given["tables"]]}

    @cached_property
    def mrp(self):
        return self.client.run("mrp", **self.mrp_parameters)

    @cached_property
    def calibrate(self):
        return self.client.run("calibrate", mrp=self.mrp, calibration="none")

    @cached_property
    def mrp_check(self):
        table = self.electorate.tables()["survey.csv"].replace({"Hispanic": "Latino"})
        return self.client.run("mrp_check", **self.mrp_parameters | {"survey": table})

    @cached_property
    def population(self):
        known = self.client.kind("population")["parameters"]["properties"]
        shared = {name: value for name, value in self.mrp_parameters.items() if name in known}
        return self.client.run("population", **shared)

    @cached_property
    def ei(self):
        """Stopped far too soon, so that it fails its diagnostics."""
        given = self.electorate.ei_parameters() | {"precincts": self.folder / "precincts.csv"}
        return self.client.run("ei", **given, mrp=self.mrp, draws=40, most_sweeps=100)


class ResultView(Dashboard):
    def show(self, job, **choices):
        self.open(f"/jobs/{job.id}?{urlencode(choices)}")

    def card(self, title):
        heading = self.page.get_by_role("heading", name=title, exact=True)
        return self.main.locator(".card").filter(has=heading)

    def chart(self, title):
        return self.card(title).locator(".drawing").first

    def tells(self, title, text):
        """The chart's text alternative has these words."""
        expect(self.card(title).get_by_role("img", name=text)).to_be_visible()

    def download(self, title, file_format):
        self.settle()
        expect(self.card(title).locator(".map-canvas:not([data-drawn])")).to_have_count(0)
        role = "link" if file_format == "CSV" else "button"
        with self.page.expect_download() as started:
            self.card(title).get_by_role(role, name=f"{file_format}: ").click()
        return started.value.path()

    def svg(self, title):
        return ElementTree.parse(self.download(title, "SVG")).getroot()


def words_of(svg):
    return " ".join(svg.itertext())
