"""Whatever breaks, work is not lost and Next does not stay locked."""

import pytest
from playwright.sync_api import expect

from tests.support.drawing_page import SurveyPage, cell, row
from tests.support.stack import wait_until

NO_WEBGL = """const getContext = HTMLCanvasElement.prototype.getContext;
    HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
        return kind.startsWith("webgl") ? null : getContext.call(this, kind, ...rest);
    }"""


def test_work_done_offline_is_sent_when_the_connection_returns(new_page, new_survey, stored):
    shown = SurveyPage(new_page(), new_survey("new"))
    tool = shown.tool.locate()
    shown.page.context.set_offline(True)
    tool.stroke(cell(0, 0), cell(3, 0))
    expect(tool["saving"]).to_contain_text("No connection")
    tool.press("Done")
    tool.expect_ending("has not reached us yet")
    expect(shown.next).to_be_enabled()
    assert stored.drawings() == []

    shown.page.context.set_offline(False)
    tool.expect_ending("Your drawing is saved")
    assert stored.drawings() == [row(0, 3)]


def test_unsent_work_survives_a_reload_and_a_lost_reply_makes_no_second_submission(
    open_link, stored
):
    tool = open_link().locate()
    tool.page.route("**/draft", lambda route: route.abort())
    tool.stroke(cell(0, 0), cell(2, 0))
    expect(tool["saving"]).to_contain_text("No connection")
    tool.page.reload()
    tool.wait_for("paint").expect_count(3)
    tool.page.unroute("**/draft")
    expect(tool["saving"]).to_have_text("Saved")
    assert stored.drafts() == [row(0, 2)]

    tool.page.route("**/submissions", lambda route: (route.fetch(), route.abort()), times=1)
    tool.finish()
    assert stored.drawings() == [row(0, 2)]


def test_a_stroke_that_outruns_the_tiles_is_completed(open_link):
    tool, held = open_link().wait_for("locate"), []
    tool.page.route("**/graph/**", lambda route: held.append(route))
    tool.page.reload()
    expect(tool["locate-heading"]).to_be_visible()
    tool.stroke((0, 0))
    tool["confirm-home"].click()
    expect(tool["paint-heading"]).to_be_visible()
    tool.stroke(cell(0, 0), cell(3, 0))
    tool.expect_count(1)

    for route in held:
        route.continue_()
    tool.expect_count(4)


def test_without_webgl(new_page, new_survey, stored):
    page, survey = new_page(), new_survey("classic")
    page.add_init_script(NO_WEBGL)
    shown = SurveyPage(page, survey)
    shown.tool.expect_ending("cannot show the map")
    wait_until(lambda: stored.visits()[0].skip_reason == "no_webgl")
    shown.go_on()
    assert (survey["vicinage_status"], survey["vicinage_reason"]) == ("skipped", "no_webgl")


@pytest.mark.parametrize("broken", ["/api/**", "/static/draw/assets/tool-*.js"])
def test_when_part_of_the_page_fails_it_can_be_tried_again(new_page, new_survey, stack, broken):
    page = new_page()
    page.route(stack.url + broken, lambda route: route.fulfill(status=502))
    shown = SurveyPage(page, new_survey("new"))
    shown.tool.expect_ending("could not be loaded")
    expect(shown.next).to_be_enabled()

    page.unroute(stack.url + broken)
    shown.tool.press("Try again")
    shown.tool.wait_for("locate")
    expect(shown.next).to_be_disabled()


@pytest.mark.parametrize("cause", ["server down", "origin not allowed"])
def test_when_the_page_never_loads(new_page, new_survey, stack, client, study, cause):
    page, survey = new_page(), new_survey("new")
    if cause == "server down":
        page.route(f"{stack.url}/**", lambda route: route.abort("connectionrefused"))
    else:
        client.change_study(study, allowed_origins=["https://*.qualtrics.com"])
    page.clock.install()
    shown = SurveyPage(page, survey)
    expect(shown.next).to_be_disabled()
    page.clock.run_for(10_000)
    expect(page.get_by_role("alert")).to_contain_text("could not be loaded")
    shown.go_on()
    assert (survey["vicinage_status"], survey["vicinage_reason"]) == ("skipped", "unavailable")


def test_when_the_study_closes(new_page, new_survey, client, study):
    survey = new_survey("classic")
    shown = SurveyPage(new_page(), survey)
    tool = shown.tool.locate()
    tool.stroke(cell(1, 0))
    expect(tool["saving"]).to_have_text("Saved")
    client.change_study(study, state="closed")
    tool.press("Done")
    tool.expect_ending("This study is closed")
    expect(shown.next).to_be_enabled()

    shown.page.reload()
    shown.tool.expect_ending("This study is closed")
    shown.go_on()
    assert survey["vicinage_reason"] == "closed"


def test_a_skip_made_while_the_page_is_still_loading_stands(new_page, new_survey, stored):
    page, held = new_page(), []
    page.route("**/visits", lambda route: held.append(route))
    with page.expect_request("**/visits"):
        shown = SurveyPage(page, new_survey("new"))
    shown.tool.skip("The map is too hard to use")
    expect(shown.next).to_be_enabled()

    with page.expect_response("**/skip"):
        held[0].continue_()
    shown.tool.wait_for("ended")
    expect(shown.next).to_be_enabled()
    assert stored.visits()[0].skip_reason == "too_hard"
