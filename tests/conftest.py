import gc
import os
from pathlib import Path

import httpx
import pytest
from hypothesis import settings
from sqlalchemy.orm import Session

from tests.support.stack import Stack
from vicinage import Client
from vicinage.db.connection import connect
from vicinage.studies.accounts import get_account

# With so many libraries loaded, collections would take much of the run.
gc.set_threshold(50_000)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--api-examples", type=int, default=6, help="valid and invalid requests to each route"
    )


@pytest.fixture(scope="session")
def real_data():
    if not (folder := os.environ.get("VICINAGE_TEST_DATA")):
        pytest.skip(
            "VICINAGE_TEST_DATA does not name a folder of real blocks, drawings and surveys"
        )
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def stack():
    """PostGIS, Valkey, the API and the workers, shared by all tests: use unique names on it."""
    with Stack() as running:
        yield running


@pytest.fixture(scope="session")
def client(stack):
    with Client(stack.url, stack.key, progress=False) as administrator:
        yield administrator


@pytest.fixture
def http(stack):
    with httpx.Client(base_url=stack.url, timeout=60) as anonymous:
        yield anonymous


@pytest.fixture(scope="session")
def engine(stack):
    engine = connect(stack.database_url)
    yield engine
    engine.dispose()


@pytest.fixture
def database(engine):
    with Session(engine, expire_on_commit=False) as session:
        yield session


@pytest.fixture(scope="session")
def demo(engine):
    """The name of the generated town and study, loaded on the shared stack."""
    from vicinage.demo.load import load_demo

    with Session(engine) as session, session.begin():
        load_demo(session, get_account(session, "admin"))
    return "demo"
