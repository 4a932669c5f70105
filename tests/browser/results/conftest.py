import pytest

from tests.support.browser import DESKTOP, chromium
from tests.support.results import Results, ResultView


@pytest.fixture(scope="session")
def results(client, demo, tmp_path_factory):
    return Results(client, demo, tmp_path_factory.mktemp("electorate"))


@pytest.fixture(scope="module")
def signed_in(stack):
    with chromium() as browser:
        view = ResultView(browser.new_context(**DESKTOP), stack.url)
        view.open()
        view.sign_in("admin", stack.password)
        view.sees("Where would you like to start?")
        yield view


@pytest.fixture
def view(signed_in):
    signed_in.faults.clear()
    yield signed_in
    assert signed_in.faults == []
