"""Puts generated data of every sort in a service, and later checks that all of it still works.

`python -m tests.stack.holdings` stores a backup of them under this version's number. Keep the
stored backup of every release: each later version must open them all.
"""

import hashlib
import json
from importlib.metadata import version
from pathlib import Path

import pandas as pd

from tests.support.respondents import Visitor
from tests.support.small_study import create_small_study, small_blocks
from tests.support.stack import Stack
from vicinage import Client

STORED = Path(__file__).with_name("stored")
STUDY = "kept"


def fill(stack):
    """What `check` needs, as JSON. Its secrets open only this generated data."""
    with Client(stack.url, stack.key, progress=False) as client:
        create_small_study(client, STUDY)
        client.import_survey(STUDY, pd.DataFrame({"id": ["generated-0"], "age": [40]}))
        Visitor(stack.http, STUDY, "finished").submit([0, 1, 10])
        unfinished = Visitor(stack.http, STUDY, "unfinished")
        unfinished.save(1, [5, 6]).raise_for_status()
        fit = client.run("fit", study=STUDY, model="distance", draws=400, seed=1)
        home = small_blocks()["GEOID"][44]
        consensus = client.run("consensus", fit=fit, blocks=[home], seed=1)
        return {
            "key": stack.key,
            "password": stack.password,
            "token": unfinished.token,
            "link": client.links(STUDY, ["invited"])[0].partition("?")[2],
            "file": client.upload(pd.DataFrame({"id": ["newcomer"], "home": [home]})),
            "home": home,
            "community": _community(client, consensus.id, home),
            "drawings": _digests(client.drawings(STUDY)),
            "jobs": {job.kind: job.id for job in (fit, consensus)},
            "tables": {job.id: _tables(job) for job in (fit, consensus)},
        }


def check(stack, kept):
    sign_in = {"name": "admin", "password": kept["password"]}
    stack.http.post("/api/v1/sign-in", json=sign_in).raise_for_status()
    stack.http.cookies.clear()
    with Client(stack.url, kept["key"], progress=False) as client:
        # A later version may add columns, and must keep the values of the old ones.
        assert _digests(client.drawings(STUDY)).items() >= kept["drawings"].items()
        for job_id, tables in kept["tables"].items():
            assert _tables(client.job(job_id)) == tables
        assert _community(client, kept["jobs"]["consensus"], kept["home"]) == kept["community"]
        assert client.links(STUDY, ["invited"])[0].endswith(f"?{kept['link']}")
        assert stack.http.get(f"/tiles/{STUDY}/12/1206/1539.mvt").raise_for_status().content

        # New work builds on the stored geography, fit, upload and draft.
        predicted = client.run("predict", fit=kept["jobs"]["fit"], homes=kept["file"], seed=1)
        assert predicted.table("inclusion").set_index("geoid")["probability"][kept["home"]] == 1
        resumed = Visitor(stack.http, STUDY, "unfinished", token=kept["token"])
        assert (resumed.token, resumed.visit["blocks"]) == (kept["token"], [5, 6])
        resumed.submit([5, 6, 7])
        assert "unfinished" in client.drawings(STUDY)["id"].tolist()


def _community(client, job_id, home):
    return client.request("GET", f"/jobs/{job_id}/consensus/{home}")["community"]


def _tables(job):
    names = [name for name, output in job.outputs.items() if output["form"] == "table"]
    return {name: _digest(job.table(name)) for name in names}


def _digests(table):
    return {column: _digest(table[[column]]) for column in table}


def _digest(table):
    return hashlib.sha256(table.to_csv(index=False).encode()).hexdigest()[:16]


if __name__ == "__main__":
    name = version("vicinage")
    with Stack() as running:
        (STORED / f"{name}.json").write_text(json.dumps(fill(running), indent=2) + "\n")
        print(running.run("backup", STORED / f"{name}.backup").stdout, end="")
