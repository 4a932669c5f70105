"""Walks every route in the OpenAPI document. A new route is closed until it is listed here."""

import httpx
import pytest

from tests.api.world import build_world
from tests.support.accounts import new_researcher
from vicinage.jobs.registry import KINDS
from vicinage.pickers import find_picked, replace_picked

pytestmark = pytest.mark.filterwarnings("ignore::vicinage.client.jobs.DiagnosticsWarning")

FOR_ANYONE = {
    "GET /healthz",
    "GET /s/{study}",
    "GET /tiles/{geography}/{z}/{x}/{y}.mvt",
    "GET /tiles/{geography}/basemap/{z}/{x}/{y}.mvt",
    "GET /tiles/{geography}/graph/{z}/{x}/{y}.json",
    "GET /api/v1/geographies/{name}/map",
    "POST /api/v1/geographies/{name}/contiguity",
    "GET /api/v1/draw/{study}",
    "POST /api/v1/draw/{study}/visits",
    "POST /api/v1/sign-in",
}
LISTS = {"/api/v1/studies", "/api/v1/files", "/api/v1/jobs", "/api/v1/keys"}
FOR_ANY_RESEARCHER = {
    *(f"GET {path}" for path in LISTS),
    *(f"POST /api/v1/{path}" for path in ("studies", "files", "keys", "sign-out")),
    *(f"GET /api/v1/{path}" for path in ("me", "kinds", "kinds/{name}", "workers", "forms/study")),
    "PUT /api/v1/me/password",
    "POST /api/v1/geographies/{name}/outline",
}
BODIES = {
    "links": {"ids": ["visitor"]},
    "exclusions": {"ids": ["visitor"], "reason": "none"},
    "picks": {"id": "visitor", "submission": None},
    "deletions": {"ids": ["visitor"]},
    "address": {"text": "1 Main St"},
    "locate": {"lon": -74, "lat": 40.7},
    "draft": {"revision": 1, "home": 0, "blocks": [0]},
    "submissions": {"key": "0123456789abcdef", "home": 0, "blocks": [0]},
    "skip": {"reason": "too_hard"},
}


@pytest.fixture(scope="module")
def values(client):
    with httpx.Client(base_url=client.url) as http:
        return build_world(client, http)


@pytest.fixture(scope="module")
def routes(stack):
    paths = httpx.get(f"{stack.url}/openapi.json", timeout=60).json()["paths"]
    return {
        f"{method.upper()} {path}": paths[path][method] for path in paths for method in paths[path]
    }


@pytest.fixture
def call(http, routes, values):
    def call(route, key=None, body=None):
        method, path = route.split()
        known, operation = values(path), routes[route]
        required = [p for p in operation.get("parameters", []) if p["required"]]
        if "requestBody" in operation and body is None:
            body = BODIES.get(path.rpartition("/")[2], {})
        return http.request(
            method,
            path.format(**known),
            params={p["name"]: known[p["name"]] for p in required if p["in"] == "query"},
            json=body,
            headers={"Authorization": f"Bearer {key}"} if key else {},
        )

    return call


def test_the_document_says_which_routes_are_open(routes):
    assert {route for route in routes if "security" not in routes[route]} == FOR_ANYONE
    assert [route for route in routes if not routes[route].get("description")] == []


@pytest.mark.parametrize("who", ["anonymous", "revoked key", "respondent"])
def test_closed_routes_refuse(client, routes, call, values, who):
    closed, key = set(routes) - FOR_ANYONE, None
    if who == "revoked key":
        made = client.request("POST", "/keys", json={"name": "revoked"})
        client.revoke_key(made["id"])
        key = made["key"]
    elif who == "respondent":
        closed, key = {route for route in closed if "/draw/" not in route}, values("")["token"]
    assert len(closed) > 70
    statuses = {route: call(route, key).status_code for route in closed}
    assert {route: status for route, status in statuses.items() if status != 401} == {}


def test_another_studys_researcher_reaches_nothing(client, stack, routes, call, values):
    _, researcher = new_researcher(client)
    known = values("")
    researcher.create_study(f"other-{known['study']}", known["geography"])
    key, reached = researcher.create_key("walk"), {}
    for route in set(routes) - FOR_ANYONE - FOR_ANY_RESEARCHER:
        kind = KINDS.get(route.removeprefix("POST /api/v1/jobs/"))
        if kind or route.startswith("GET /api/v1/geographies"):
            continue
        if (status := call(route, key).status_code) not in (401, 403, 404):
            reached[route] = status
        # The refusal must be for who asks, and not because the thing is missing.
        if route.startswith("GET") and "/draw/" not in route:
            assert call(route, stack.key).status_code not in (401, 403, 404), route
    assert reached == {}

    for path in LISTS:
        listed = call(f"GET {path}", key).text.replace(f"other-{known['study']}", "")
        assert not any(f'"{known[name]}"' in listed for name in ("job_id", "file_id")), path
        assert f'"name":"{known["study"]}"' not in listed, path


def test_another_studys_researcher_cannot_name_its_data_in_a_job(client, call, values):
    known, key = values(""), new_researcher(client)[1].create_key("walk")
    theirs = known | {"file": known["file_id"], "job": known["fit"]}
    refused = set()
    for kind in KINDS.values():
        if find_picked(kind.schema, dict(kind.example)):
            body = replace_picked(
                kind.schema,
                dict(kind.example),
                lambda picker, value: (
                    value if picker["x-picker"] == "column" else theirs[picker["x-picker"]]
                ),
            )
            if call(f"POST /api/v1/jobs/{kind.name}", key, body).status_code in (403, 404):
                refused.add(kind.name)
    # One reads the Census Bureau, and the other a geography, which every account may read.
    assert set(KINDS) - refused == {"geography_fetch", "geography_report"}
