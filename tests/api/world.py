"""One of everything that a route can name, so that requests get past "not found"."""

import secrets

import pandas as pd

from tests.support.blocks import grid_blocks
from tests.support.respondents import Visitor


def build_world(client, http):
    """The value of each path or query parameter, given the route's path."""
    name = f"world-{secrets.token_hex(3)}"
    blocks = grid_blocks(6, 6, population=10)
    geoids = blocks["GEOID"].tolist()
    client.run("geography_import", name=name, file=blocks)
    client.create_study(name, name)
    drawn = [",".join(geoids[: 3 + number % 17]) for number in range(30)]
    client.import_drawings(name, pd.DataFrame({"id": map(str, range(30)), "neighborhood": drawn}))
    visitor = Visitor(http, name, "visitor").submit([0, 1])
    fit = client.run("fit", study=name, model="distance", engine="fast", seed=1)
    consensus = client.run("consensus", fit=fit, blocks=geoids[:1], seed=1)
    client.create_account(name)
    shared = {
        "geography": name,
        "study": name,
        "name": name,
        "attribute": "population",
        "respondent": "visitor",
        "submission": client.respondent(name, "visitor")["submissions"][0]["id"],
        "resource": "study",
        "target": name,
        "key_id": client.request("POST", "/keys", json={"name": name})["id"],
        "file_id": client.upload(pd.DataFrame({"id": ["a"], "home": geoids[:1]})),
        "job_id": consensus.id,
        "geoid": geoids[0],
        "home": geoids[0],
        "column": "home",
        "z": 14,
        "x": 4825,
        "y": 6158,
        "fit": fit.id,
        "token": visitor.token,
    }

    def values(path):
        if "/outputs/" in path:
            return shared | {"name": "agreement"}
        return shared | {"name": "fit"} if "/kinds/" in path else shared

    return values
