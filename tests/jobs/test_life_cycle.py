"""The life cycle of a job, on a real API and real workers that have a database to themselves."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from celery import Celery
from redis import Redis
from sqlalchemy import make_url, text
from sqlalchemy.orm import Session

from tests.support.stack import wait_until
from vicinage import Client
from vicinage.client.jobs import DiagnosticsWarning, JobFailed
from vicinage.db.connection import connect
from vicinage.db.migrate import upgrade
from vicinage.errors import Conflict, InvalidInput, NotFound, Unavailable
from vicinage.jobs.broker import RUN_TASK
from vicinage.stack.service import free_port
from vicinage.studies import accounts

TIME_LIMIT = 8


def count_workers(client):
    with suppress(Unavailable):
        return len(client.request("GET", "/workers")["workers"])


@pytest.fixture(scope="module")
def broker_url(stack):
    return make_url(stack.broker_url).set(database="5").render_as_string(hide_password=False)


@pytest.fixture(scope="module")
def service(stack, engine, broker_url, tmp_path_factory):
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.execute(text("CREATE DATABASE probe"))
    url = make_url(stack.database_url).set(database="probe").render_as_string(hide_password=False)
    upgrade(url)
    with Session(connect(url)) as session, session.begin():
        account = accounts.create_account(session, "admin", "administrator", "unused")
        _, key = accounts.create_key(session, account, "tests")
    port = free_port()
    environment = os.environ | {
        "VICINAGE_HOME": str(tmp_path_factory.mktemp("probe")),
        "VICINAGE_DATABASE_URL": url,
        "VICINAGE_BROKER_URL": broker_url,
        "VICINAGE_JOB_MEMORY": "600MiB",
        "VICINAGE_JOB_SECONDS": str(TIME_LIMIT),
    }
    processes = [
        subprocess.Popen(
            [sys.executable, "-m", "tests.jobs.probe", *arguments],
            env=environment,
            start_new_session=True,
        )
        for arguments in (["api", str(port)], ["short", "1"], ["long", "2"])
    ]
    try:
        client = Client(f"http://127.0.0.1:{port}", key, progress=False)
        wait_until(lambda: count_workers(client) == 2, seconds=120)
        yield client
    finally:
        for process in processes:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


@pytest.fixture
def submit(service, tmp_path):
    return lambda **parameters: service.submit("probe", trace=str(tmp_path), **parameters)


@pytest.fixture
def marks(tmp_path):
    """The pid of each process that left this mark."""
    return lambda name: [
        int(pid) for file in tmp_path.glob(name) for pid in file.read_text().split()
    ]


@pytest.fixture
def hold(tmp_path):
    """Jobs that poll or spread wait until this file goes."""
    (tmp_path / "hold").touch()
    yield tmp_path / "hold"
    (tmp_path / "hold").unlink(missing_ok=True)


def writes_kept(service, job):
    return sum(
        entry["target"] == job.id for entry in service.items("/audit") if entry["action"] == "probe"
    )


def test_a_result_keeps_its_seed_inputs_versions_and_log(service, submit, tmp_path):
    (tmp_path / "note.txt").write_text("hello")
    job = submit(file=tmp_path / "note.txt").wait()
    seed = job.record["parameters"]["seed"]
    assert job.table("values").to_dict("records") == [{"value": seed, "text": "hello"}]
    assert job.summary == {"count": 1}
    assert [digest[:8] for digest in job.record["input_hashes"].values()] == ["2cf24dba"]
    assert {"vicinage", "python", "numpy"} <= set(job.record["versions"])
    assert [line["message"] for line in job.record["log"]] == ["Halfway", "Storing the result"]
    assert writes_kept(service, job) == 1

    again = service.request("POST", f"/jobs/{submit(seed=7).wait().id}/rerun")
    assert service.job(again["id"]).wait().table("values")["value"].tolist() == [7]


def test_saved_tables_are_safe_in_a_spreadsheet(submit, tmp_path):
    folder = submit(seed=3).wait().save(tmp_path / "out")
    assert sorted(path.name for path in folder.iterdir()) == ["result.json", "values.csv"]
    assert (folder / "values.csv").read_text().splitlines()[1] == '3,"\'=1+1"'


def test_bad_parameters_fail_on_submission_and_leave_no_upload(service, submit, tmp_path):
    (tmp_path / "note.txt").write_text("hello")
    with pytest.raises(InvalidInput, match="sede: Extra inputs"):
        submit(sede=1, file=tmp_path / "note.txt")
    with pytest.raises(NotFound):
        submit(builds_on="0" * 16)
    assert list(service.items("/files")) == []


def test_a_failed_job_says_why_and_keeps_nothing(service, submit, tmp_path):
    (tmp_path / "note.txt").write_text("hello")
    refused = submit(act="refuse", file=tmp_path / "note.txt")
    with pytest.raises(JobFailed, match="Row 3 is wrong") as failure:
        refused.wait()
    assert failure.value.details["row"] == 3
    assert writes_kept(service, refused) == 0
    assert list(service.items("/files")) == []
    with pytest.raises(InvalidInput, match="has no result"):
        submit(builds_on=refused)


def test_an_unexpected_error_does_not_repeat_the_data(submit):
    with pytest.raises(JobFailed, match="unexpected KeyError") as failure:
        submit(act="break").wait()
    assert "secret" not in str(failure.value)


def test_failed_diagnostics_pass_to_whatever_builds_on_the_result(service, submit):
    with pytest.warns(DiagnosticsWarning, match="chains disagree"):
        doubtful = submit(sound=False).wait()
    with pytest.warns(DiagnosticsWarning, match=doubtful.id):
        later = submit(builds_on=doubtful).wait()
    assert later.record["diagnostics_passed"] is False
    with pytest.raises(Conflict, match=later.id):
        service.request("DELETE", f"/jobs/{doubtful.id}")


def test_one_idempotency_key_makes_one_job(submit, marks, tmp_path):
    (tmp_path / "note.txt").write_text("hello")
    with ThreadPoolExecutor(4) as pool:
        jobs = list(
            pool.map(lambda _: submit(idempotency_key="once", file=tmp_path / "note.txt"), range(4))
        )
    assert len({job.wait().id for job in jobs}) == len(marks("run")) == 1
    with pytest.raises(Conflict, match="different job"):
        submit(idempotency_key="once", seed=1)


def test_a_message_delivered_twice_runs_once(submit, marks, broker_url, hold):
    job = submit(act="poll")
    wait_until(lambda: job.refresh().record["step"] == "Halfway")
    assert job.record["progress"] == 0.5
    assert job.record["seconds_left"] > 0
    for queue in ("short", "long"):
        Celery(broker=broker_url, set_as_current=False).send_task(RUN_TASK, [job.id], queue=queue)
    wait_until(lambda: Redis.from_url(broker_url).llen("long") == 0)
    hold.unlink()
    job.wait()
    submit().wait()
    assert len(marks("run")) == 2


def test_a_lost_message_is_sent_again(submit, marks, broker_url, hold):
    submit(act="poll")
    wait_until(lambda: marks("run"))
    waiting = submit()
    assert Redis.from_url(broker_url).delete("short") == 1
    hold.unlink()
    assert waiting.wait().status == "succeeded"


@pytest.mark.parametrize("act", ["poll", "hang"])
def test_cancelling_frees_the_only_slot(service, submit, marks, hold, act):
    job = submit(act=act)
    wait_until(lambda: marks("run"))
    job.cancel()
    following = submit()
    # The hanging job would sleep for a minute.
    wait_until(lambda: following.refresh().status == "succeeded", seconds=30)
    with pytest.raises(JobFailed, match="cancelled"):
        job.refresh().wait()
    assert writes_kept(service, job) == 0


def test_a_job_that_kills_its_worker_is_not_retried_for_ever(submit, marks):
    with pytest.raises(JobFailed, match="died 3 times"):
        submit(act="die").wait()
    assert len(marks("run")) == 3


@pytest.mark.parametrize(("act", "cause"), [("swell", "of memory"), ("hang", "8 seconds")])
def test_a_job_past_a_limit_fails_once_and_visibly(submit, marks, act, cause):
    with pytest.raises(JobFailed, match=cause):
        submit(act=act).wait()
    assert len(marks("run")) == 1
    assert submit().wait().status == "succeeded"


def test_parts_spread_over_workers_and_outlive_a_lost_one(submit, marks, hold):
    job = submit(act="spread")
    wait_until(lambda: len(set(marks("part-[45]"))) == 2)
    assert submit().wait().status == "succeeded", "a long job must leave room for short ones"
    for pid in marks("part-[45]"):
        os.kill(pid, signal.SIGKILL)
    hold.unlink()
    assert job.wait().table("values")["value"].tolist() == list(range(8))
    assert len(marks("part-[0-3]")) == 4, "finished parts are not computed again"
