import secrets

import pytest
from sqlalchemy import text

from tests.support.accounts import SAME_ORIGIN, new_researcher, sign_in
from vicinage import Client
from vicinage.errors import Conflict, Forbidden, NotFound, Unauthenticated


def test_a_key_is_printed_alone_stored_hashed_and_revocable(stack, client, database):
    key = stack.run("key", "create", "laptop").stdout.removesuffix("\n")
    assert Client(stack.url, key).request("GET", "/me")["role"] == "administrator"
    assert key not in database.scalar(text("SELECT string_agg(k::text, '') FROM api_keys k"))

    [listed] = [entry for entry in client.list_keys() if key.startswith(entry["prefix"])]
    stack.run("key", "revoke", str(listed["id"]))
    with pytest.raises(Unauthenticated, match="revoked"):
        Client(stack.url, key).list_keys()


def test_a_cookie_alone_cannot_change_anything(client, http):
    name = f"user-{secrets.token_hex(4)}"
    reply = sign_in(http, name.upper(), client.create_account(name))
    assert {"httponly", "samesite=strict"} <= set(reply.headers["set-cookie"].lower().split("; "))
    assert http.get("/api/v1/me").json()["name"] == name
    assert http.post("/api/v1/keys", json={"name": "x"}).status_code == 403
    assert http.post("/api/v1/keys", json={"name": "x"}, headers=SAME_ORIGIN).status_code == 201

    stolen = dict(http.cookies)
    assert http.post("/api/v1/sign-out", headers=SAME_ORIGIN).status_code == 204
    http.cookies.update(stolen)
    assert http.get("/api/v1/me").status_code == 401


def test_a_new_password_ends_the_old_one_and_its_sign_ins(client, http):
    name = f"user-{secrets.token_hex(4)}"
    first = client.create_account(name)
    sign_in(http, name, first)
    change = {"current": first, "new": "a long enough password"}
    assert http.put("/api/v1/me/password", json=change, headers=SAME_ORIGIN).status_code == 204
    assert http.get("/api/v1/me").status_code == 200
    assert sign_in(http, name, first).status_code == 401
    client.reset_password(name)
    assert http.get("/api/v1/me").status_code == 401
    with pytest.raises(Conflict):
        client.create_account(name.upper())


def test_guessing_is_throttled_without_locking_the_owner_out(client, http):
    name = f"user-{secrets.token_hex(4)}"
    password = client.create_account(name)
    guesses = [sign_in(http, name, "guess", address="192.0.2.1") for _ in range(11)]
    assert [reply.status_code for reply in guesses] == [401] * 10 + [429]
    assert int(guesses[-1].headers["retry-after"]) > 0
    assert sign_in(http, name, password, address="192.0.2.1").status_code == 429
    assert sign_in(http, name, password, address="192.0.2.2").status_code == 200


def test_a_researcher_sees_only_the_files_they_made_or_were_given(client, tmp_path):
    (tmp_path / "table.csv").write_text("a\n1\n")
    name, researcher = new_researcher(client)
    own, other = researcher.upload(tmp_path / "table.csv"), client.upload(tmp_path / "table.csv")
    assert [file["id"] for file in researcher.items("/files")] == [own]
    with pytest.raises(NotFound):
        researcher.delete_file(other)
    with pytest.raises(Forbidden):
        researcher.give(name, "file", other)

    client.give(name, "file", other)
    researcher.delete_file(other)
    entry = next(entry for entry in client.items("/audit") if entry["account"] == name)
    assert (entry["action"], entry["target"]) == ("delete file", other)

    client.request("DELETE", f"/accounts/{name}")
    with pytest.raises(Unauthenticated):
        researcher.list_keys()
