"""Forms, and the life of a job."""

import json
import zipfile
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.support.browser import accessibility_violations
from vicinage.jobs.registry import KINDS


def unfold_everything(dashboard):
    dashboard.sees("Run")
    dashboard.page.evaluate(
        "() => document.querySelectorAll('details').forEach(d => d.open = true)"
    )


def test_every_parameter_of_every_kind_has_a_field(administrator):
    dashboard = administrator
    dashboard.go("New analysis")
    dashboard.inspect()
    for kind in KINDS.values():
        dashboard.follow(kind.title)
        dashboard.sees("Run")
        fields = dashboard.main.locator("form > .card > .field, form > .card > .stack > .field")
        expect(fields).to_have_count(len(kind.schema["properties"]))
        dashboard.follow("New analysis")


@pytest.mark.parametrize("kind", ["mrp", "ei", "predict", "fit"])
def test_nested_fields_are_accessible(administrator, kind):
    dashboard = administrator
    dashboard.open(f"/run/{kind}")
    unfold_everything(dashboard)
    adders = dashboard.main.get_by_role("button", name="Add: ")
    for adder in adders.element_handles():
        adder.dispatch_event("click")
    dashboard.inspect()


def test_a_form_sends_what_its_address_and_fields_say(administrator, demo):
    dashboard = administrator
    given = {"study": "demo", "where": {"split": "train"}, "model": "no_such_term", "seed": 0}
    dashboard.open(f"/run/fit?with={quote(json.dumps(given))}")
    unfold_everything(dashboard)
    expect(dashboard.main.locator("datalist option[value=test]")).to_be_attached()
    dashboard.field("Is one of").fill("test")
    dashboard.press("Add: Terms")
    dashboard.field("Term").fill("log_distance")
    dashboard.field("Mean", dashboard.group("Terms")).press_sequentially("-0.05")
    with dashboard.page.expect_request("**/jobs/fit") as request:
        dashboard.press("Run")
    sent = request.value.post_data_json
    assert sent.pop("priors")["terms"] == {"log_distance": {"mean": -0.05}}
    assert sent == given | {"where": {"split": ["train", "test"]}}
    expect(dashboard.main.get_by_role("alert")).to_contain_text("no_such_term")


def test_a_county_is_asked_for_by_name(researcher):
    dashboard = researcher
    dashboard.go("Geographies")
    dashboard.inspect()
    dashboard.follow("Fetch by county name")
    dashboard.field("Name").fill("nowhere")
    dashboard.field("State").fill("Atlantis")
    dashboard.enter("Counties", "Kings, New York")
    with dashboard.page.expect_request("**/jobs/geography_fetch") as request:
        dashboard.press("Run")
    assert request.value.post_data_json["counties"] == ["Kings", "New York"]
    expect(dashboard.main.get_by_role("alert")).to_contain_text("Atlantis")


def test_a_failure_says_what_to_do(researcher, name, tmp_path):
    dashboard = researcher
    (tmp_path / "blocks.geojson").write_text("These are not shapes.")
    dashboard.open("/run/geography_import")
    dashboard.field("Name").fill(name)
    dashboard.upload("File", tmp_path / "blocks.geojson")
    dashboard.run(outcome="Failed")
    dashboard.sees("blocks.geojson")
    dashboard.sees("Correct the file or the setting named above")
    dashboard.inspect()
    dashboard.follow("Open its form")
    expect(dashboard.field("Name")).to_have_value(name)
    dashboard.sees("No longer stored: upload it again")


def test_a_job_is_watched_cancelled_rerun_and_bundled(administrator, demo, client):
    dashboard = administrator
    fit = client.run("fit", study="demo", model="distance", seed=1234567)
    endless = {"fit": fit.id, "blocks": "all", "residents": 1000, "simulations": 50}
    job = client.request("POST", "/jobs/consensus", json=endless)
    dashboard.open(f"/jobs/{job['id']}")
    expect(dashboard.main.get_by_role("progressbar")).to_be_visible()
    dashboard.confirm("Cancel job")
    dashboard.sees("This job was cancelled")

    dashboard.go("Jobs and results")
    dashboard.choose("Status", "Cancelled")
    dashboard.page.reload()
    expect(dashboard.row("Build consensus communities").first).to_contain_text("Cancelled")
    expect(dashboard.row("Succeeded")).to_have_count(0)
    dashboard.sees("1 worker")
    dashboard.inspect()

    dashboard.open(f"/jobs/{fit.id}/tables")
    dashboard.press("View: Coefficients")
    expect(dashboard.group("Coefficients")).to_contain_text("log_distance")
    dashboard.inspect()

    dashboard.follow("Details")
    dashboard.sees("Seed1234567")
    with dashboard.page.expect_download() as download:
        dashboard.follow("Download the bundle")
    assert any("coefficients" in name for name in zipfile.ZipFile(download.value.path()).namelist())
    dashboard.inspect()

    dashboard.press("Run again")
    dashboard.page.wait_for_url(lambda url: fit.id not in url)
    dashboard.sees("Succeeded")
    dashboard.press("Delete")
    assert accessibility_violations(dashboard.page) == []
    dashboard.press("Delete", dashboard.page.get_by_role("dialog"))
    dashboard.page.wait_for_url("**/admin/jobs")


def test_other_pages_are_accessible(administrator, demo):
    for path in ("/geographies/demo/attributes", "/geographies/demo/layers", "/studies", "/lost"):
        administrator.open(path)
        administrator.inspect()
