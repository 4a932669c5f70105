"""Address search, shading, privacy and accessibility, on the generated town."""

import json
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from tests.support.browser import accessibility_violations
from tests.support.drawing_page import SurveyPage
from vicinage.demo.town import generate_town

ARMS = [{"name": "control"}, {"name": "race", "overlay": {"kind": "race"}}]


@pytest.fixture(scope="module")
def town(client):
    name, generated = f"town-{uuid4().hex[:8]}", generate_town(radius=1500)
    client.run("geography_import", name=name, file=generated.blocks)
    for layer in ["roads", "addresses"]:
        client.run("geography_add", geography=name, layer=layer, file=generated.layers[layer])
    return name


@pytest.fixture
def study(client, town):
    name = f"drawn-{uuid4().hex[:8]}"
    client.create_study(name, town, allowed_origins=["http://localhost:*"], arms=ARMS)
    return name


@pytest.fixture
def address():
    ranges = generate_town(radius=1500).layers["addresses"].dropna(subset="LFROMHN")
    center = ranges.union_all().centroid
    nearest = ranges.iloc[ranges.sindex.nearest(center)[1][0]]
    return f"{nearest['LFROMHN']} {nearest['FULLNAME']}"


def test_a_control_respondent_gets_no_shading_and_the_address_goes_only_to_the_search(
    new_page, new_survey, stack, stored, address
):
    page, survey, requests = new_page(), new_survey("classic"), []
    survey.recorded["vicinage_arm"] = "control"
    page.context.on("request", lambda request: requests.append(request))
    shown = SurveyPage(page, survey)
    tool = shown.tool
    tool.search(address)
    tool["matches"].get_by_role("button").first.click()
    tool.confirm_home().stroke((0, 0), (60, 0))
    expect(tool["legend"]).to_be_hidden()
    tool.finish()
    kept = page.evaluate("JSON.stringify(sessionStorage)")
    shown.go_on()

    assert len(stored.drawings()) == 1
    assert all(request.url.startswith((stack.url, survey.origin)) for request in requests)
    assert not any("overlay" in request.url for request in requests)
    (search,) = [request for request in requests if address in (request.post_data or "")]
    assert search.url.endswith("/address")
    (position,) = [request.post_data_json for request in requests if "/locate" in request.url]
    for secret in [address, str(position["lon"])]:
        assert secret not in kept + json.dumps(survey.recorded)


@pytest.mark.parametrize(("touch", "language"), [(True, "es"), (False, "en")])
def test_no_screen_has_an_accessibility_violation(open_link, address, touch, language):
    tool = open_link(f"arm=race&lang={language}&preview=1", touch=touch)
    if touch:
        tool.page.set_viewport_size({"width": 320, "height": 568})

    def check(shown):
        expect(tool[shown]).to_be_visible()
        assert accessibility_violations(tool.page) == []
        assert tool.page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    tool.search("99999 Nowhere Plaza")
    check("notice")
    tool.search(address)
    check("matches")
    tool["matches"].get_by_role("button").first.click()
    tool.confirm_home()["done"].click()
    check("one-block")
    tool.page.keyboard.press("Escape")
    expect(tool["legend"]).to_contain_text({"en": "Over 80% White", "es": "80% blancos"}[language])
    check("legend")
    tool["legend-title"].click()
    tool.stroke((-140, -60), (-140, 60))
    check("notice-action")
    tool["skip"].click()
    check("skip-reasons")
    tool.page.locator("[value=privacy]").check()
    tool.page.locator("[value=skip]").click()
    check("ending")


def test_the_language_menu_rewords_the_page(open_link):
    tool = open_link().wait_for("locate")
    tool["language"].select_option("es")
    expect(tool["locate-heading"]).to_have_text("¿Dónde vive?")
    tool.page.reload()
    expect(tool.page.locator("html")).to_have_attribute("lang", "es")
