"""What holds for every request, whatever its route."""

import socket

import pytest

from vicinage.api.guard import MAX_BODY_BYTES

JSON = {"Content-Type": "application/json"}


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        (b"{", 422, "not valid JSON"),
        (b"[" * 100_000, 422, "recursion limit"),
        (b'{"name": NaN}', 422, "not valid JSON"),
        (b'{"name": "\\ud800"}', 422, "not valid JSON"),
        (b'{"name": "a\\u0000"}', 422, "NUL"),
        (b'{"name": 5}', 422, "name: Input should be a valid string"),
        (b" " * (MAX_BODY_BYTES + 1), 413, "4 MiB"),
    ],
    ids=["cut", "deep", "nan", "surrogate", "nul", "type", "large"],
)
def test_a_bad_body_is_refused_in_the_one_shape(stack, http, body, status, words):
    headers = JSON | {"Authorization": f"Bearer {stack.key}"}
    reply = http.post("/api/v1/keys", content=body, headers=headers)
    assert reply.status_code == status
    assert set(reply.json()["error"]) == {"code", "message", "details"}
    assert words in reply.json()["error"]["message"]


def test_a_body_of_undeclared_length_is_cut_off_at_the_limit(http):
    chunks = (b" " * 2**20 for _ in range(5))
    assert http.post("/api/v1/sign-in", content=chunks, headers=JSON).status_code == 413


def test_an_oversized_upload_is_refused_before_it_is_sent(stack, http):
    with socket.create_connection((http.base_url.host, http.base_url.port)) as connection:
        connection.sendall(
            f"POST /api/v1/files?name=big.zip HTTP/1.1\r\nHost: localhost\r\n"
            f"Authorization: Bearer {stack.key}\r\nContent-Length: {3 * 2**30}\r\n\r\n".encode()
        )
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_unknown_routes_and_methods_have_the_one_shape(http):
    assert http.get("/api/v1/nothing").json()["error"]["code"] == "not_found"
    wrong_method = http.delete("/healthz")
    assert (wrong_method.status_code, list(wrong_method.json())) == (405, ["error"])


@pytest.mark.parametrize("path", ["/admin", "/admin/jobs", "/docs", "/healthz"])
def test_researchers_pages_cannot_be_framed_or_cached(http, path):
    reply = http.get(path)
    assert reply.status_code == 200
    assert "frame-ancestors 'none'" in reply.headers["content-security-policy"]
    assert reply.headers["cache-control"] == "no-store"
