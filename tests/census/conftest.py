import pytest

from tests.support.bureau import Bureau


@pytest.fixture
def bureau():
    with Bureau() as running:
        yield running
