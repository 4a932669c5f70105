import pytest

from tests.support.small_study import create_small_study
from tests.support.stack import Stack
from vicinage import Client


@pytest.fixture(scope="package")
def stack():
    """One that these tests may break, with the study `small`."""
    with Stack(environment={"VICINAGE_MAX_UPLOAD": "32MiB"}) as own:
        with Client(own.url, own.key, progress=False) as client:
            create_small_study(client, "small")
        yield own


@pytest.fixture(scope="package")
def client(stack):
    with Client(stack.url, stack.key, progress=False) as administrator:
        yield administrator


@pytest.fixture(scope="package")
def undisturbed(client):
    """A fit and a whole-city consensus, as one worker computes them with nothing going wrong."""
    fit = client.run("fit", study="small", model="distance", seed=1)
    return fit, client.run("consensus", fit=fit, blocks="all", simulations=100, seed=1)
