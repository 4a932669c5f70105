"""What is going on when a fault strikes: people submitting, and jobs that are about to commit."""

import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress

import httpx
import pandas as pd
import psycopg

from tests.support.stack import wait_until


def query(stack, statement, *values):
    with psycopg.connect(stack.database_url) as connection:
        return connection.execute(statement, values).fetchall()


@contextmanager
def jobs_held(stack):
    """Jobs stop with their work written and not committed. Yields a count of those that have."""
    with closing(psycopg.connect(stack.database_url)) as obstacle:
        obstacle.execute("LOCK TABLE job_outputs, uploads IN SHARE MODE")
        waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted AND locktype = 'relation'"
        yield lambda: obstacle.execute(waiting).fetchone()[0]


def assert_same_tables(job, expected):
    assert job.outputs.keys() == expected.outputs.keys()
    for name, output in expected.outputs.items():
        if output["form"] == "table":
            pd.testing.assert_frame_equal(job.table(name), expected.table(name), check_exact=True)


class Crowd:
    """Respondents who keep coming and, like the page, resend whatever gets no answer."""

    def __init__(self, url, study):
        self.acknowledged = {}
        """The blocks of each drawing that got a receipt, by its id."""
        self._http = httpx.Client(base_url=f"{url}/api/v1/draw/{study}", timeout=30)
        self._numbers, self._leaving = itertools.count(), threading.Event()
        self._pool = ThreadPoolExecutor(4)

    def __enter__(self):
        self._people = [self._pool.submit(self._keep_submitting) for _ in range(4)]
        return self

    def __exit__(self, *exception):
        self._leaving.set()
        with closing(self._http), self._pool:
            for person in self._people:
                person.result()

    def wait_for_more(self):
        enough = len(self.acknowledged) + 8
        wait_until(lambda: len(self.acknowledged) >= enough or any(p.done() for p in self._people))

    def _keep_submitting(self):
        while not self._leaving.wait(0.1):
            number = next(self._numbers)
            # Each comes from an address of their own, as far as the rate limits can tell.
            headers = {"X-Forwarded-For": f"198.51.100.{number % 250}"}
            visit = self._send("/visits", {"id": f"R_{number}"}, headers)
            headers["Authorization"] = f"Bearer {visit['token']}"
            blocks = list(range(number % 50 + 1))
            drawing = {"key": f"key-{number:08}", "home": 0, "blocks": blocks}
            receipt = self._send("/submissions", drawing, headers)
            self.acknowledged[receipt["drawing_id"]] = blocks
            # As if that receipt had been lost on its way.
            assert self._send("/submissions", drawing, headers) == receipt

    def _send(self, path, body, headers):
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline:
            with suppress(httpx.TransportError):
                reply = self._http.post(path, json=body, headers=headers)
                if reply.status_code != 503:
                    return reply.raise_for_status().json()
            time.sleep(0.1)
        raise TimeoutError(f"{path} never answered.")
