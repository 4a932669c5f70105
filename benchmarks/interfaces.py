"""One job, from its files to its result in hand, through each way that users have to run it."""

import json
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlencode

import httpx

from tests.support.dashboard import Dashboard
from tests.support.stack import Stack
from vicinage import Client

Parameters = dict[str, Any]


class Interfaces:
    """Each method takes files as paths, and gives the job's id."""

    NAMES = ("client", "rest", "command", "browser")

    def __init__(self, stack: Stack, client: Client, dashboard: Dashboard) -> None:
        self._stack, self._client, self._dashboard = stack, client, dashboard
        self._http = httpx.Client(
            base_url=f"{stack.url}/api/v1",
            headers={"Authorization": f"Bearer {stack.key}"},
            timeout=600,
            event_hooks={"response": [httpx.Response.raise_for_status]},
        )

    def client(self, kind: str, parameters: Parameters) -> str:
        """Ends with the first table as a DataFrame."""
        job = self._client.run(kind, **parameters)
        for name in _tables(job.record)[:1]:
            job.table(name)
        return job.id

    def rest(self, kind: str, parameters: Parameters) -> str:
        """Ends with the first page of the first table."""
        job = self._http.post(f"/jobs/{kind}", json=self._uploaded(parameters)).json()
        while job["status"] in ("queued", "running"):
            time.sleep(0.05)
            job = self._http.get(f"/jobs/{job['id']}").json()
        assert job["status"] == "succeeded", job["error"]
        for name in _tables(job)[:1]:
            self._http.get(f"/jobs/{job['id']}/outputs/{name}")
        return job["id"]

    def command(self, kind: str, parameters: Parameters) -> str:
        """Ends with every output saved."""
        with TemporaryDirectory() as folder:
            given = json.dumps(parameters, default=str)
            return self._stack.run("run", kind, "-", "--out", folder, input=given).stdout.strip()

    def browser(self, kind: str, parameters: Parameters) -> str:
        """From opening the filled form until nothing on the result's page is loading."""
        query = urlencode({"with": json.dumps(self._uploaded(parameters))})
        self._dashboard.open(f"/run/{kind}?{query}")
        job_id = self._dashboard.run()
        self._dashboard.settle()
        # An open map would go on drawing during the next measurement.
        self._dashboard.page.goto("about:blank")
        return job_id

    def _uploaded(self, parameters: Parameters) -> Parameters:
        def upload(path: Path) -> str:
            reply = self._http.post("/files", params={"name": path.name}, content=path.read_bytes())
            return reply.json()["id"]

        return json.loads(json.dumps(parameters, default=upload))


def _tables(record: dict[str, Any]) -> list[str]:
    outputs = record["outputs"]
    return [one["name"] for one in outputs if one["form"] == "table" and not one["internal"]]
