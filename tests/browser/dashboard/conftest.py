from uuid import uuid4

import pytest

from tests.support.browser import DESKTOP, chromium
from tests.support.dashboard import Dashboard


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser, stack):
    """Opens the dashboard in a browser of its own. No page may throw, nor the server break."""
    opened = []

    def open_dashboard(name=None, password=None):
        dashboard = Dashboard(browser.new_context(**DESKTOP), stack.url)
        opened.append(dashboard)
        if name:
            dashboard.open()
            dashboard.sign_in(name, password)
            dashboard.sees("Where would you like to start?")
        return dashboard

    yield open_dashboard
    for dashboard in opened:
        dashboard.page.context.close()
    assert [fault for dashboard in opened for fault in dashboard.faults] == []


@pytest.fixture
def name():
    return f"t{uuid4().hex[:8]}"


@pytest.fixture
def administrator(visit, stack):
    return visit("admin", stack.password)


@pytest.fixture
def researcher(visit, client, name):
    """A new account, which has no studies, files or jobs."""
    return visit(**client.request("POST", "/accounts", json={"name": name}))
