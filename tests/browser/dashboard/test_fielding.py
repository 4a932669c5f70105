"""Setting up a study, watching it, and looking after its respondents."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.support.blocks import grid_blocks
from tests.support.respondents import Visitor


@pytest.fixture
def study(client, name):
    client.run("geography_import", name=name, file=grid_blocks(5, 5))
    client.create_study(name, name)
    return name


def test_settings_arms_and_wording_reach_the_preview(administrator, client, study):
    dashboard = administrator

    def save():
        with dashboard.page.expect_response(lambda reply: reply.request.method != "GET"):
            dashboard.press("Save")
        expect(dashboard.main.get_by_role("status").filter(has_text="Saved")).to_be_visible()
        return client.request("GET", f"/studies/{study}")

    dashboard.open(f"/studies/{study}/settings")
    dashboard.field("Zoom").fill("15.5")
    dashboard.enter("Sites that may embed it", "not an origin")
    dashboard.press("Save")
    expect(dashboard.main.get_by_role("alert")).to_contain_text("Sites that may embed it 2: ")
    dashboard.inspect()
    dashboard.press("Remove not an origin")
    dashboard.field("Signed links only").check()
    assert save()["zoom"] == 15.5
    dashboard.field("Zoom").clear()
    assert save()["zoom"] is None

    dashboard.follow("Arms")
    for place, arm in enumerate(["control", "dropped", "asked"], 1):
        dashboard.press("Add: Arms")
        dashboard.field("Name", dashboard.group(f"Arms {place}")).fill(arm)
    dashboard.field("Prompt", dashboard.group("Arms 3")).fill("Paint <b>yours</b>.")
    dashboard.press("Remove: Arms 2")
    assert [arm["name"] for arm in save()["arms"]] == ["control", "asked"]
    dashboard.inspect()

    dashboard.follow("Wording")
    dashboard.field("Locate title").fill("Where is home?")
    assert save()["strings"] == {"en": {"locate_title": "Where is home?"}}
    dashboard.inspect()

    dashboard.follow("Preview")
    dashboard.choose("Arm", "asked")
    expect(dashboard.page.frame_locator("iframe").get_by_text("Where is home?")).to_be_visible()
    dashboard.inspect()

    dashboard.follow("Launch")
    dashboard.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    dashboard.press("Copy the snippet")
    dashboard.sees("Copied")
    snippet = client.request("GET", f"/studies/{study}/snippet")["javascript"]
    assert dashboard.page.evaluate("() => navigator.clipboard.readText()") == snippet
    dashboard.field("Respondents' ids").fill("voter-1\n\nvoter-2\n")
    dashboard.press("Make links")
    dashboard.sees("id=voter-2")
    dashboard.inspect()


def test_drawings_arrive_and_can_be_excluded_exported_and_deleted(administrator, http, study):
    dashboard = administrator
    dashboard.open(f"/studies/{study}")
    dashboard.sees("No drawings yet")
    for respondent, blocks in {"a/1": [12, 13], "b": [12, 11], "c": [0, 1]}.items():
        Visitor(http, study, respondent).submit(blocks)
    Visitor(http, study, "d").skip("privacy")
    expect(dashboard.stat("Drawings")).to_have_text("3")
    dashboard.sees("Finished3 (75%)")
    dashboard.inspect()

    dashboard.click_map()
    expect(dashboard.main.get_by_role("checkbox")).to_have_count(2)
    dashboard.field("Select b").check()
    dashboard.inspect()
    dashboard.confirm("Exclude", Reason="Drew a letter")
    expect(dashboard.row("Excluded")).to_have_count(1)

    dashboard.follow("Export")
    export = dashboard.run()
    with dashboard.page.expect_download() as download:
        dashboard.follow("CSV: Drawings")
    assert set(pd.read_csv(download.value.path())["id"]) == {"a/1", "c"}
    dashboard.inspect()

    dashboard.open(f"/studies/{study}/respondents")
    dashboard.field("Id contains").press_sequentially("a/")
    expect(dashboard.main.get_by_role("checkbox")).to_have_count(1)
    dashboard.follow("a/1")
    dashboard.sees("2 blocks (in use)")
    dashboard.inspect()
    dashboard.confirm("Delete")
    expect(dashboard.main.get_by_role("checkbox")).to_have_count(3)
    dashboard.open(f"/jobs/{export}")
    dashboard.sees("Respondents were deleted after this was computed")

    dashboard.open(f"/studies/{study}/settings")
    dashboard.confirm("Delete study", **{"Type the study's name": study})
    dashboard.sees("Your studies")
    dashboard.open(f"/studies/{study}")
    expect(dashboard.main.get_by_role("alert")).to_contain_text(study)
