"""Each tool, by mouse, by touch and by keyboard."""

import pytest
from playwright.sync_api import expect

from tests.support.drawing_page import DrawingPage, cell, row


@pytest.mark.parametrize("touch", [False, True], ids=["mouse", "touch"])
def test_each_tool(open_link, stored, touch):
    tool = open_link(touch=touch).locate()
    tool.expect_count(1)

    tool.stroke(cell(-3, 0), cell(3, 0))  # Two events, and nothing between them is missed.
    tool.expect_count(7)
    tool.press("Erase")
    tool.stroke(cell(-3, 0), cell(0, 0))  # The home stays.
    tool.expect_count(4)
    tool.press("Undo")
    tool.expect_count(7)
    tool.press("Redo")
    tool.expect_count(4)
    tool.press("Clear")
    tool.expect_count(1)
    tool.press("Undo")

    tool.press("Paint")
    tool.stroke(cell(-1, 1))  # It meets the home at a corner only.
    expect(tool["notice"]).to_contain_text("cut off from your home")
    tool.press("Done")
    tool.press("Remove")
    tool.expect_count(4)
    assert stored.drawings() == []

    tool.press("Size: medium brush")
    tool.stroke(cell(0, -1))  # The large brush reaches past each side of the block.
    tool.finish()
    (drawing,) = stored.drawings()
    assert row(0, 3) | row(-1, 1, -1) | {(0, -2)} <= drawing
    assert drawing <= row(-1, 3) | row(-1, 1, -1) | row(-1, 1, -2)


def test_two_fingers_move_and_zoom_without_painting(open_link):
    tool = open_link(touch=True).locate()
    before = tool["pin"].bounding_box()

    def pin_offset():
        tool.wait_for("paint")
        after = tool["pin"].bounding_box()
        return after["x"] - before["x"], after["y"] - before["y"]

    def two_fingers(*moments):
        first, *rest = [tool.on_screen(points) for points in moments]
        tool.fingers("touchStart", first[0])
        tool.fingers("touchStart", *first)
        for points in rest:
            tool.fingers("touchMove", *points)
        tool.page.wait_for_timeout(250)  # Fingers that rest leave the map with no momentum.
        tool.fingers("touchEnd")

    two_fingers(*[[(-60, south), (60, south)] for south in range(0, 101, 20)])
    assert pin_offset() == pytest.approx((0, 100), abs=25)
    two_fingers(*[[(-spread, 0), (spread, 0)] for spread in range(40, 81, 8)])
    assert pin_offset()[1] > 140
    tool.expect_count(1)

    tool.stroke((-100, 0), (100, 0))
    expect(tool["count"]).not_to_have_text("1 block")


def test_the_map_moves_by_dragging_or_by_one_tap(open_link, stored):
    tool = open_link().locate()
    tool.press("Move")
    tool.stroke(cell(2, 0))
    tool.wait_for("paint").press("Paint")
    tool.stroke(cell(0, 0), cell(-2, 0))
    tool.expect_count(3)

    start, end = tool.on_screen([cell(0, 0), cell(2, 2)])
    tool.page.mouse.move(*start)
    tool.page.mouse.down(button="right")
    tool.page.mouse.move(*end, steps=3)
    tool.page.mouse.up(button="right")
    tool.wait_for("paint").stroke(cell(0, 0), cell(0, 2))
    tool.finish()
    assert stored.drawings() == [row(0, 2) | {(0, -1), (0, -2)}]


def test_it_can_be_finished_by_keyboard_alone(open_link, stored):
    tool = open_link().wait_for("locate")
    keyboard = tool.page.keyboard

    def tab_to(target):
        for _ in range(30):
            if target.evaluate("element => element === document.activeElement"):
                return
            keyboard.press("Tab")
        pytest.fail(f"Tab never reached {target}")

    tab_to(tool.page.locator("canvas"))
    expect(tool["keys"]).to_be_visible()
    keyboard.press("Enter")
    expect(tool["confirm-home"]).to_be_enabled()
    tab_to(tool["confirm-home"])
    keyboard.press("Enter")

    tab_to(tool.wait_for("paint").page.locator("canvas"))
    for key in ["Shift+ArrowRight"] * 3 + ["ArrowDown", "ArrowDown", "Space"]:
        keyboard.press(key)
    tool.expect_count(4)
    keyboard.press("Control+z")
    tool.expect_count(3)
    keyboard.press("Control+Shift+z")
    tab_to(tool["done"])
    keyboard.press("Enter")

    tool.expect_ending("Your drawing is saved")
    expect(tool["ended-heading"]).to_be_focused()
    assert stored.drawings() == [row(0, 2) | {(2, 1)}]


def test_one_block_is_confirmed_and_a_change_is_a_second_submission(open_link, stored):
    tool = open_link().locate()
    tool.press("Done")
    tool.press("Keep painting")
    assert stored.drawings() == []
    tool.press("Done")
    tool.press("Yes, just this block")
    tool.expect_ending("Your drawing is saved")

    tool.press("Change my drawing")
    tool.wait_for("paint").stroke(cell(1, 0))
    tool.finish()
    assert stored.drawings() == [{(0, 0)}, row(0, 1)]


def test_the_pin_can_be_moved_but_not_out_of_the_study_area(open_link, stored):
    tool = open_link().wait_for("locate")
    tool.stroke((-380, 0))
    expect(tool["notice"]).to_contain_text("outside the study area")
    expect(tool["confirm-home"]).to_be_disabled()

    tool.locate().press("Move home")
    with tool.page.expect_response("**/locate"):
        tool.wait_for("locate").stroke((0, -20), (20, -20), (78, -20))
    tool.confirm_home().expect_count(1)
    tool.stroke(cell(1, 0))
    tool.finish()
    (submission,) = stored.submissions()
    assert stored.cells([submission.home]) == {(2, 0)}
    assert stored.drawings() == [row(2, 3)]


def test_the_server_names_the_strays_when_the_browser_has_no_graph(open_link, stored):
    tool = open_link().wait_for("locate")
    tool.page.route(
        "**/graph/**", lambda route: route.fulfill(json={"blocks": [], "neighbors": []})
    )
    tool.page.reload()
    tool.locate().stroke(cell(1, 0))
    tool.stroke(cell(3, 2))
    tool.expect_count(3)
    expect(tool["notice"]).to_be_hidden()

    tool.press("Done")
    tool.press("Remove")
    tool.finish()
    assert stored.drawings() == [row(0, 1)]


def test_painting_works_over_an_outside_map_style(new_page, stack, client, study):
    address = "http://localhost/style.json"
    style = {"version": 8, "sources": {}, "layers": [{"id": "ground", "type": "background"}]}
    client.change_study(study, map_style=address)
    page = new_page()
    page.route(address, lambda route: route.fulfill(json=style))
    with page.expect_response(address):
        page.goto(f"{stack.url}/s/{study}")
    tool = DrawingPage(page).locate()
    tool.stroke(cell(0, 0), cell(2, 0))
    tool.expect_count(3)
