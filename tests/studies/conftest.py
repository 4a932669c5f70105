import secrets

import numpy as np
import pytest

from tests.support.blocks import grid_blocks
from tests.support.respondents import Visitor
from vicinage.studies.drawings import get_study, load_drawings


@pytest.fixture(scope="session")
def grid():
    """Blocks by index; 35 is water.

    30 31 32 33 34 ~~
    24 25 26 27 28 29
    18 19 20 21 22 23
    12 13 14 15 16 17
     6  7  8  9 10 11
     0  1  2  3  4  5
    """
    index = np.arange(36)
    return grid_blocks(
        6,
        6,
        state="06",
        water=index == 35,
        population=np.where(index == 1, 0, 100),
        white=np.where(index == 1, 0, 90 - 2 * index),
        black=np.where(index == 1, 0, 2 * index),
        democratic=index,
        republican=35 - index,
    )


@pytest.fixture(scope="session")
def geoids(grid):
    return grid["GEOID"].tolist()


@pytest.fixture(scope="session")
def grid_name(client, grid):
    client.run("geography_import", name="studies-grid", file=grid)
    return "studies-grid"


@pytest.fixture
def make_study(client, grid_name):
    return lambda **settings: client.create_study(
        f"study-{secrets.token_hex(4)}", grid_name, **settings
    )["name"]


@pytest.fixture
def study(make_study):
    return make_study()


@pytest.fixture
def visit(http, study):
    return lambda respondent=None, **link: Visitor(http, study, respondent, **link)


@pytest.fixture
def load(database):
    def load(study, where=None):
        database.expire_all()
        try:
            return load_drawings(database, get_study(database, study), where)
        finally:
            database.rollback()

    return load


@pytest.fixture
def counted(load, study):
    """The blocks that analyses would see, by respondent."""

    def counted(name=study):
        drawings, _ = load(name)
        return {one: drawings[row].tolist() for row, one in enumerate(drawings.respondents["id"])}

    return counted
