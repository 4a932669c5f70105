"""Researchers for tests."""

import secrets

import httpx

from vicinage import Client

SAME_ORIGIN = {"X-Requested-With": "tests"}


def sign_in(http, name, password, address=None):
    """Each sign-in claims its own address (a header only), so tests do not throttle one another."""
    forwarded = {"X-Forwarded-For": address or f"2001:db8:{secrets.token_hex(2)}::1"}
    credentials = {"name": name, "password": password}
    return http.post("/api/v1/sign-in", json=credentials, headers=forwarded)


def new_researcher(administrator):
    """The name of a new account that has been given nothing, and a client for it."""
    name = f"researcher-{secrets.token_hex(4)}"
    with httpx.Client(base_url=administrator.url, timeout=60) as http:
        sign_in(http, name, administrator.create_account(name)).raise_for_status()
        key = http.post("/api/v1/keys", json={"name": "tests"}, headers=SAME_ORIGIN).json()["key"]
    return name, Client(administrator.url, key, progress=False)
