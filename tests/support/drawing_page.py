"""Works the drawing page as a respondent does: with a mouse, or with real touch events."""

from playwright.sync_api import expect

expect.set_options(timeout=30_000)


class DrawingPage:
    """Points are pixels east and south of the map's center."""

    def __init__(self, page, frame=None, *, touch=False):
        self.page, self.frame, self.touch = page, frame or page, touch
        self.devtools = page.context.new_cdp_session(page)

    def __getitem__(self, element):
        return self.frame.locator(f"#{element}")

    def press(self, name):
        button = self.frame.get_by_role("button", name=name, exact=True)
        button.tap() if self.touch else button.click()

    def wait_for(self, step):
        """Until the step shows, with its map drawn."""
        expect(self.frame.locator("body")).to_have_attribute("data-step", step)
        expect(self["map"]).to_have_attribute("aria-busy", "false")
        return self

    def on_screen(self, points):
        box = self["map"].bounding_box()
        center = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        return [(center[0] + east, center[1] + south) for east, south in points]

    def fingers(self, event, *points):
        touches = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(points)]
        self.devtools.send("Input.dispatchTouchEvent", {"type": event, "touchPoints": touches})

    def stroke(self, *points):
        """One event for each point, however far apart they are."""
        first, *rest = self.on_screen(points)
        if self.touch:
            self.fingers("touchStart", first)
            for point in rest:
                self.fingers("touchMove", point)
            self.fingers("touchEnd")
        else:
            self.page.mouse.move(*first)
            self.page.mouse.down()
            for point in rest:
                self.page.mouse.move(*point)
            self.page.mouse.up()

    def locate(self, point=(0, 0)):
        self.wait_for("locate").stroke(point)
        return self.confirm_home()

    def search(self, address):
        self.wait_for("locate")["address"].fill(address)
        self["address"].press("Enter")

    def confirm_home(self):
        self["confirm-home"].tap() if self.touch else self["confirm-home"].click()
        return self.wait_for("paint")

    def expect_count(self, count):
        expect(self["count"]).to_have_text("1 block" if count == 1 else f"{count:,} blocks")

    def finish(self):
        self.press("Done")
        self.expect_ending("Your drawing is saved")

    def skip(self, reason):
        self.press("Skip")
        self.frame.get_by_label(reason).check()
        self.press("Skip the map")

    def expect_ending(self, words):
        expect(self["ended-heading"]).to_contain_text(words)
        expect(self["ending"]).to_be_visible()


class SurveyPage:
    """The stand-in survey, with the drawing page in its frame."""

    def __init__(self, page, survey, *, touch=False):
        self.page, self.touch = page, touch
        self.next = page.locator("#next")
        page.goto(survey.url)

    @property
    def tool(self):
        return DrawingPage(self.page, self.page.frame_locator("iframe"), touch=self.touch)

    def go_on(self):
        self.next.click()
        expect(self.page.get_by_text("Second page")).to_be_visible()

    def go_back(self):
        self.page.locator("#back").click()


def cell(east, south):
    """The middle of a 100 m block in New York, at the zoom at which painting starts."""
    return east * 39.1, south * 39.1


def row(first, last, south=0):
    return {(east, south) for east in range(first, last + 1)}
