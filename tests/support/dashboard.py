"""The dashboard, worked as a researcher works it: by the words on the screen."""

import re

from playwright.sync_api import expect

from tests.support.browser import DESKTOP, PHONE, accessibility_violations

PATIENCE = 30_000
JOB_PATIENCE = 300_000


class Dashboard:
    def __init__(self, context, url):
        self.page, self.url, self.faults = context.new_page(), url, []
        self.page.set_default_timeout(PATIENCE)
        expect.set_options(timeout=PATIENCE)
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("response", self._note_server_error)
        self.main = self.page.get_by_role("main")

    def _note_server_error(self, response):
        if response.status >= 500:
            self.faults.append(f"{response.status} from {response.url}")

    def open(self, path=""):
        self.page.goto(f"{self.url}/admin{path}")

    def sign_in(self, name, password):
        self.field("Name").fill(name)
        self.field("Password").fill(password)
        self.press("Sign in")

    def field(self, label, within=None):
        return (within or self.main).get_by_label(label, exact=True)

    def group(self, name):
        return self.main.get_by_role("group", name=name, exact=True)

    def row(self, text):
        return self.main.get_by_role("row").filter(has_text=text)

    def press(self, name, within=None):
        (within or self.main).get_by_role("button", name=name, exact=True).click()

    def follow(self, name):
        self.main.get_by_role("link", name=name, exact=True).click()

    def go(self, section):
        self.page.get_by_role("navigation", name="Main").get_by_role("link", name=section).click()

    def unfold(self, title):
        self.main.locator("summary", has_text=title).click()

    def choose(self, label, *options, within=None):
        for option in options:
            self.field(label, within).select_option(label=option)

    def enter(self, label, entry, within=None):
        self.field(label, within).fill(entry)
        self.field(label, within).press("Enter")

    def upload(self, label, path):
        picker = self.main.locator(".file-picker").filter(has=self.field(label, self.page))
        picker.get_by_label("Upload").set_input_files(path)
        expect(self.field(label)).to_have_value(re.compile("."))

    def confirm(self, action, within=None, **answers):
        self.press(action, within)
        dialog = self.page.get_by_role("dialog")
        for label, answer in answers.items():
            self.field(label, dialog).fill(answer)
        self.press(action, dialog)
        expect(dialog).to_have_count(0)

    def sees(self, text):
        expect(self.main).to_contain_text(text)

    def stat(self, name):
        term = self.page.get_by_text(name, exact=True)
        return self.main.locator(".stats > div").filter(has=term).locator("dd")

    def run(self, button="Run", outcome="Succeeded"):
        """Submits the job, waits for its end, and gives its id."""
        self.press(button)
        status = self.main.locator(".page-header .badge").first
        refusal = self.main.locator("form .notice.bad")
        expect(status.or_(refusal)).to_be_visible()
        assert not refusal.count(), refusal.inner_text()
        expect(status).to_have_text(re.compile("Succeeded|Failed"), timeout=JOB_PATIENCE)
        assert status.inner_text() == outcome, self.main.inner_text()
        return self.page.url.rpartition("/")[2]

    def click_map(self, across=0.5, down=0.5):
        canvas = self.main.locator("[data-drawn] canvas").first
        box = canvas.bounding_box()
        canvas.click(position={"x": across * box["width"], "y": down * box["height"]})

    def settle(self):
        expect(self.page.get_by_role("heading", level=1)).to_be_visible()
        expect(self.page.locator(".loading, [data-navigating=true]")).to_have_count(0)

    def inspect(self):
        """Once it has loaded, the page passes axe and fits a phone."""
        self.settle()
        assert accessibility_violations(self.page) == [], self.page.url
        self.page.set_viewport_size(PHONE["viewport"])
        # Figures are redrawn to the new width.
        fits = "() => document.documentElement.scrollWidth <= innerWidth"
        self.page.wait_for_function(fits, timeout=10_000)
        self.page.set_viewport_size(DESKTOP["viewport"])
