"""Each service is killed in the middle of submissions, two imports and a job in parts."""

import os
import signal
from contextlib import contextmanager, suppress

import psutil
import pytest

from tests.faults.scene import Crowd, assert_same_tables, jobs_held, query
from tests.support.small_study import SIDE, small_blocks, small_drawings
from tests.support.stack import wait_until
from vicinage.db.studies import unpack_blocks
from vicinage.stack.orphans import is_alive

DRAWINGS = """
    SELECT visit_id, blocks FROM submissions
    JOIN respondents ON respondents.id = respondent_id JOIN studies ON studies.id = study_id
    WHERE studies.name = %s
"""
BLOCKS = """
    SELECT count(*) FROM blocks JOIN geographies ON geographies.id = geography_id WHERE name = %s
"""


@contextmanager
def down(stack, service):
    """SIGKILL for all its processes. The supervisor is paused, so it stays down for the block."""
    leader = psutil.Process(stack.pids[service])
    family = [leader, *leader.children(recursive=True)]
    os.kill(stack.process.pid, signal.SIGSTOP)
    try:
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        wait_until(lambda: not any(map(is_alive, family)))
        yield
    finally:
        os.kill(stack.process.pid, signal.SIGCONT)
    wait_until(lambda: stack.pids.get(service, leader.pid) != leader.pid and stack.is_healthy())


@pytest.mark.parametrize("service", ["worker", "api", "valkey", "postgres"])
def test_nothing_is_lost_doubled_or_half_done(stack, client, undisturbed, service):
    fit, city = undisturbed
    drawn, imported, geography = (f"{service}-{part}" for part in ("drawn", "imported", "blocks"))
    for study in (drawn, imported):
        client.create_study(study, "small")
    blocks, drawings = client.upload(small_blocks()), client.upload(small_drawings())

    with Crowd(stack.url, drawn) as crowd:
        with jobs_held(stack) as count_held:
            jobs = [
                client.submit("geography_import", name=geography, file=blocks),
                client.submit("drawings_import", study=imported, file=drawings),
                client.submit("consensus", **city.record["parameters"]),
            ]
            wait_until(lambda: count_held() == len(jobs), 120)
            # Both short slots are taken, so this one is only a message when the fault strikes.
            jobs.append(client.submit("fit", **fit.record["parameters"]))
            crowd.wait_for_more()
            with down(stack, service):
                if service in ("worker", "valkey"):
                    crowd.wait_for_more()
                    jobs.append(client.submit("fit", **fit.record["parameters"]))
                if service == "postgres":
                    assert stack.http.get("/healthz").status_code == 503
                else:
                    assert query(stack, BLOCKS, geography) == [(0,)]
                    assert query(stack, DRAWINGS, imported) == []
        crowd.wait_for_more()

    stored = [
        (visit, unpack_blocks(held).tolist()) for visit, held in query(stack, DRAWINGS, drawn)
    ]
    assert sorted(stored) == sorted(crowd.acknowledged.items())

    active = "SELECT id FROM jobs WHERE status IN ('queued', 'running')"
    wait_until(lambda: not query(stack, active), 180)
    assert [job.refresh().record["error"] for job in jobs] == [None] * len(jobs)
    assert query(stack, BLOCKS, geography) == [(SIDE**2,)]
    assert len(query(stack, DRAWINGS, imported)) == len(small_drawings())
    assert_same_tables(jobs[2], city)
    for refit in jobs[3:]:
        assert_same_tables(refit, fit)
    # A job that was cut off began again once, and the others never did.
    restarts = int(service in ("worker", "postgres"))
    attempts = "SELECT lost_attempts FROM jobs WHERE id = ANY(%s)"
    assert query(stack, attempts, [job.id for job in jobs[:3]]) == [(restarts,)] * 3
    assert query(stack, "SELECT 1 FROM uploads UNION SELECT 1 FROM job_parts") == []
    wait_until(stack.has_workers, 120)
