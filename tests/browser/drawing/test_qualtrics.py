"""The generated snippet, unchanged, in a stand-in for each Qualtrics layout."""

import pytest
from playwright.sync_api import expect

from tests.support.drawing_page import DrawingPage, SurveyPage, cell, row
from tests.support.stack import wait_until

BLOCK_STORAGE = """for (const name of ["sessionStorage", "localStorage"])
    Object.defineProperty(window, name, {get() { throw new DOMException("Blocked") }})"""


@pytest.mark.parametrize("touch", [False, True], ids=["mouse", "touch"])
@pytest.mark.parametrize("layout", ["classic", "new"])
def test_a_drawing_reaches_postgis_and_its_id_reaches_the_survey(
    new_page, new_survey, stored, client, study, layout, touch
):
    survey = new_survey(layout)
    shown = SurveyPage(new_page(touch), survey, touch=touch)
    tool = shown.tool.locate()
    tool.stroke(cell(0, 3), cell(0, 1), cell(0, -2), cell(2, -2))
    tool.expect_count(8)
    assert shown.page.evaluate("scrollY") == 0
    expect(shown.next).to_be_disabled()

    shown.page.reload()
    shown.tool.wait_for("paint").expect_count(8)
    shown.tool.finish()
    shown.go_on()

    assert stored.drawings() == [{(0, south) for south in range(-2, 4)} | row(0, 2, -2)]
    (visit,) = stored.visits()
    assert (visit.device, visit.preview) == ("phone" if touch else "desktop", False)
    assert (survey["vicinage_id"], survey["vicinage_status"]) == (visit.id, "submitted")
    assert survey["vicinage_blocks"] == "8"
    assert list(client.respondents(study)["id"]) == ["R_1"]
    assert shown.page.context.cookies() == []


def test_back_resumes_even_with_storage_blocked(new_page, new_survey, stored):
    page, survey = new_page(), new_survey("new")
    page.add_init_script(BLOCK_STORAGE)
    shown = SurveyPage(page, survey)
    shown.tool.locate().stroke(cell(0, 0), cell(2, 0))
    shown.tool.finish()
    shown.go_on()

    shown.go_back()
    shown.tool.expect_ending("Your drawing is saved")
    expect(shown.next).to_be_enabled()
    shown.tool.wait_for("ended").press("Change my drawing")
    shown.tool.wait_for("paint").press("Clear")
    expect(shown.next).to_be_disabled()
    shown.tool.skip("Another reason")
    shown.tool.expect_ending("sent earlier is kept")
    shown.go_on()
    assert (survey["vicinage_status"], survey["vicinage_blocks"]) == ("submitted", "3")
    assert len(stored.visits()) == 1


def test_the_idle_copy_in_a_preview_changes_nothing(new_page, new_survey, stored):
    page = new_page()
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(new_survey("classic").preview_url)
    idle, used = (
        DrawingPage(page, page.frame(name).frame_locator("iframe")) for name in ["wide", "narrow"]
    )
    expect(idle.wait_for("locate")["preview"]).to_be_visible()
    used.locate().stroke(cell(0, 0), cell(1, 0))
    used.finish()

    page.reload()
    for name in ["wide", "narrow"]:
        copy = DrawingPage(page, page.frame(name).frame_locator("iframe"))
        copy.expect_ending("Your drawing is saved")
    assert [submission.preview for submission in stored.submissions()] == [True]
    assert stored.drawings() == [row(0, 1)]


def test_skipping_keeps_the_reason_and_two_responses_with_no_id_stay_apart(
    new_page, new_survey, stored
):
    survey = new_survey("classic", response_id=None)
    shown = SurveyPage(new_page(), survey)
    shown.tool.wait_for("locate").skip("I cannot find my home")
    shown.go_on()
    assert (survey["vicinage_status"], survey["vicinage_reason"]) == ("skipped", "cannot_find_home")
    wait_until(lambda: stored.visits()[0].skip_reason == "cannot_find_home")
    shown.go_back()
    shown.tool.expect_ending("You skipped the map")
    shown.go_on()

    survey.recorded = dict.fromkeys(survey.recorded, "")  # The next person, in the same tab.
    shown.page.reload()
    shown.tool.wait_for("locate")
    assert len({visit.respondent_id for visit in stored.visits()}) == 2


def test_the_survey_sets_the_arm_and_the_language(new_page, new_survey, client, study):
    arms = [{"name": "plain"}, {"name": "walk", "weight": 0, "prompt": "¿Por dónde camina?"}]
    client.change_study(study, arms=arms)
    survey = new_survey("new", language="ES")
    survey.recorded["__js_vicinage_arm"] = "walk"
    tool = SurveyPage(new_page(), survey).tool.locate()
    expect(tool["paint-heading"]).to_have_text("¿Por dónde camina?")
    expect(tool["done"]).to_have_text("Listo")


def test_messages_from_any_other_window_are_ignored(new_page, new_survey, stack):
    survey = new_survey("new")
    shown = SurveyPage(new_page(), survey)
    shown.tool.wait_for("locate")
    # Each forgery gets one of origin and source right.
    shown.page.evaluate(
        """origin => {
            const data = {type: "vicinage:report", report: {status: "submitted", id: "forged"}};
            const frame = document.querySelector("iframe").contentWindow;
            dispatchEvent(new MessageEvent("message", {data, origin, source: window}));
            dispatchEvent(new MessageEvent("message", {data, origin: "null", source: frame}));
        }""",
        stack.url,
    )
    expect(shown.next).to_be_disabled()

    # The frame starts only on a call from the origin that its address names.
    frame = shown.page.frames[1]
    frame.goto(frame.url.replace("parent=http", "parent=https"))
    frame.evaluate(
        """() => dispatchEvent(new MessageEvent("message", {
            data: {type: "vicinage:call"}, source: window,
            origin: new URLSearchParams(location.search).get("parent")}))"""
    )
    shown.page.wait_for_timeout(1200)
    expect(frame.locator("body")).to_have_attribute("data-step", "loading")


def test_hostile_wording_stays_text(new_page, new_survey, client, study):
    text = '</script><img src=x onerror="throw 1">${e://Field/ResponseID}"\\ SETTINGS'
    client.change_study(study, prompt=text, strings={"en": {"title": text}})
    shown = SurveyPage(new_page(), new_survey("classic"))
    expect(shown.tool.locate()["paint-heading"]).to_have_text(text)
    expect(shown.page.locator("iframe")).to_have_attribute("title", text)
    expect(shown.tool.frame.locator("img")).to_have_count(0)


def test_full_screen_with_and_without_the_browsers_help(new_page, new_survey):
    survey = new_survey("new")
    shown = SurveyPage(new_page(touch=True), survey, touch=True)
    shown.tool.wait_for("locate").press("Full screen")
    shown.page.wait_for_function("document.fullscreenElement?.tagName === 'IFRAME'")
    expect(shown.tool["full-screen"]).to_have_attribute("aria-pressed", "true")
    shown.tool.skip("Another reason")
    shown.page.wait_for_function("document.fullscreenElement === null")

    iphone = new_page(touch=True)
    iphone.add_init_script("Object.defineProperty(document, 'fullscreenEnabled', {value: false})")
    shown = SurveyPage(iphone, survey, touch=True)
    shown.tool.wait_for("locate").press("Full screen")
    expect(iphone.locator("iframe")).to_have_css("height", "780px")
    shown.tool.skip("Another reason")
    expect(iphone.locator("iframe")).to_have_css("position", "static")


def test_a_bare_frame_with_no_storage_starts_anew_and_still_submits(
    new_page, new_survey, client, study, stored
):
    page = new_page()
    page.add_init_script(BLOCK_STORAGE)
    shown = SurveyPage(page, new_survey("new", javascript="", html=client.snippet(study)["iframe"]))
    shown.tool.locate()
    page.reload()
    shown.tool.locate().stroke(cell(0, 0), cell(-1, 0))
    shown.tool.finish()
    assert stored.drawings() == [row(-1, 0)]
    assert len(stored.visits()) == 2
    assert list(client.respondents(study)["id"]) == ["R_1"]
