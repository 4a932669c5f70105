import pytest

from vicinage.demo.electorate import generate_electorate


@pytest.fixture(scope="session")
def electorate():
    return generate_electorate(states=4, districts_per_state=3)


@pytest.fixture
def folder(electorate, tmp_path):
    electorate.write(tmp_path)
    return tmp_path
