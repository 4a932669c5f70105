"""What is typed, and who typed it, must leave no trace. These run on a stack of their own."""

import os
import signal

import httpx
import pytest
import redis
from sqlalchemy import text

from tests.support.bureau import Bureau
from tests.support.respondents import Visitor
from tests.support.stack import Stack
from vicinage import Client
from vicinage.db.connection import connect
from vicinage.demo.town import generate_town

CLIENT_ADDRESS = "198.51.100.173"


@pytest.fixture(scope="module")
def bureau():
    with Bureau() as running:
        yield running


@pytest.fixture(scope="module")
def town(bureau):
    generated = generate_town(radius=1500)
    with Stack(environment=bureau.environment) as stack, Client(stack.url, stack.key) as client:
        client.run("geography_import", name="town", file=generated.blocks)
        ranges = generated.layers["addresses"]
        client.run("geography_add", geography="town", layer="addresses", file=ranges)
        client.create_study("local", "town")
        client.create_study("census", "town", geocoder="census")
        street = ranges.dropna(subset="LFROMHN").iloc[0]
        stack.address = f"{street['LFROMHN']} {street['FULLNAME']}"
        yield stack


@pytest.fixture
def browser(town):
    headers = {"X-Forwarded-For": CLIENT_ADDRESS, "User-Agent": "TelltaleBrowser"}
    with httpx.Client(base_url=town.url, headers=headers, timeout=60) as http:
        yield http


def everything_kept(stack):
    """The database's files and write-ahead log, every log, and all that the broker holds."""
    engine = connect(stack.database_url)
    with engine.connect() as connection:
        connection.execute(text("CHECKPOINT"))
    engine.dispose()
    for path in stack.folder.rglob("*"):
        if path.is_file():
            yield str(path), path.read_bytes()
    with redis.Redis.from_url(stack.broker_url) as broker:
        # A dump is then the plain bytes of a key of any type.
        broker.config_set("rdbcompression", "no")
        for key in broker.scan_iter():
            yield "broker", key + (broker.dump(key) or b"")


def test_no_address_coordinate_or_token_is_kept_anywhere(town, browser, bureau):
    browser.get("/s/local", params={"id": "R_findable"})
    visitor = Visitor(browser, "local", "R_findable")
    place = visitor.call("POST", "address", text=f"{town.address} Apt 7Zq").json()["candidates"][0]
    home = visitor.call("POST", "locate", lon=place["lon"], lat=place["lat"]).json()["block"]
    visitor.save(1, [home])
    visitor.submit([home])
    assert visitor.call("POST", "address", text="9 Faraway Quay" + "x" * 200).status_code == 422
    assert visitor.call("POST", "address", text="9 Faraway Quay").json() == {"candidates": []}
    assert bureau.requests == []

    bureau.geocoder_matches = [("9 FARAWAY QUAY", place["lon"], place["lat"])]
    opted_in = Visitor(browser, "census")
    found = opted_in.call("POST", "address", text="9 Faraway Quay").json()["candidates"]
    assert [one["label"] for one in found] == ["9 FARAWAY QUAY"]
    bureau.faults["onelineaddress"] = [500] * 5
    opted_in.call("POST", "address", text="9 Faraway Quay")

    secrets = [town.address, "Apt 7Zq", "Faraway", CLIENT_ADDRESS, "Telltale", visitor.token]
    secrets += [str(place["lon"])[:10], str(place["lat"])[:9]]
    searched = set()
    for where, content in everything_kept(town):
        content = content.lower()
        assert not [secret for secret in secrets if secret.lower().encode() in content], where
        if b"r_findable" in content:
            searched.add(where)
    # The search does see into the database, and the id is in no log.
    assert searched
    assert not [where for where in searched if where.endswith((".log", "output"))]


def test_drawings_are_taken_while_the_broker_is_down(town, browser):
    os.kill(town.pids["valkey"], signal.SIGSTOP)
    try:
        visitor = Visitor(browser, "local")
        ranges = visitor.call("POST", "address", text=town.address).json()["candidates"]
        home = visitor.call("POST", "locate", lon=ranges[0]["lon"], lat=ranges[0]["lat"]).json()
        assert visitor.try_submit([home["block"]]).json()["status"] == "submitted"
    finally:
        os.kill(town.pids["valkey"], signal.SIGCONT)
