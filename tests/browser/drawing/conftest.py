"""A grid of 100 m blocks, 21 by 21, whose middle block lies at the center of the first view."""

from contextlib import ExitStack
from uuid import uuid4

import pytest
from sqlalchemy import select

from tests.support.blocks import grid_blocks
from tests.support.browser import DESKTOP, PHONE, chromium
from tests.support.drawing_page import DrawingPage
from tests.support.qualtrics_survey import Survey
from vicinage.db.studies import Respondent, Study, Submission, Visit

SIDE = 21
# Chromium's emulated screen does not reach frames from another site.
PHONE_SCREEN = "Object.defineProperty(screen, 'width', {value: 390})"


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="session")
def grid(client):
    name = f"grid-{uuid4().hex[:8]}"
    client.run("geography_import", name=name, file=grid_blocks(SIDE, SIDE))
    return name


@pytest.fixture
def study(client, grid):
    name = f"drawn-{uuid4().hex[:8]}"
    client.create_study(name, grid, allowed_origins=["http://localhost:*"])
    return name


class Stored:
    """What PostGIS holds for a study, with blocks as (east, south) of the middle one."""

    def __init__(self, database, study):
        self.database, self.study = database, study

    def rows(self, table):
        self.database.rollback()
        query = select(table).join(Respondent, table.respondent_id == Respondent.id).join(Study)
        return self.database.scalars(query.where(Study.name == self.study).order_by(table.id)).all()

    def visits(self):
        return self.rows(Visit)

    def submissions(self):
        return self.rows(Submission)

    def drawings(self):
        return [self.cells(submission.blocks) for submission in self.submissions()]

    def drafts(self):
        return [self.cells(visit.blocks) for visit in self.visits()]

    @staticmethod
    def cells(blocks):
        return {(int(block) % SIDE - SIDE // 2, SIDE // 2 - int(block) // SIDE) for block in blocks}


@pytest.fixture
def stored(database, study):
    return Stored(database, study)


@pytest.fixture
def new_page(browser):
    """Opens a browser of its own. A script error anywhere in it fails the test."""
    errors = []
    with ExitStack() as contexts:

        def open_page(touch=False):
            desktop = {**DESKTOP, "viewport": {"width": 820, "height": 700}}
            context = contexts.enter_context(browser.new_context(**(PHONE if touch else desktop)))
            context.on("weberror", lambda problem: errors.append(problem.error.message))
            if touch:
                context.add_init_script(PHONE_SCREEN)
            return context.new_page()

        yield open_page
    assert errors == []


@pytest.fixture
def open_link(new_page, stack, study):
    def open_link(query="", *, touch=False, name=study):
        page = new_page(touch)
        page.goto(f"{stack.url}/s/{name}?{query}")
        return DrawingPage(page, touch=touch)

    return open_link


@pytest.fixture
def new_survey(client, study):
    """A survey that holds the study's snippet, with the fields that it says to declare."""
    with ExitStack() as surveys:

        def new_survey(layout, response_id="R_1", **options):
            snippet = client.snippet(study)
            question = {"javascript": snippet["javascript"], "fields": snippet[f"fields_{layout}"]}
            return surveys.enter_context(Survey(layout, response_id, **(question | options)))

        yield new_survey
