"""While a worker loads the models, which after an install takes long, other jobs are run."""

import psutil

from tests.faults.scene import assert_same_tables, jobs_held, query
from tests.support.small_study import small_blocks
from tests.support.stack import wait_until
from vicinage.jobs.broker import QUEUES


def test_only_the_jobs_that_need_the_models_wait_for_them(stack, client, undisturbed):
    fit, _ = undisturbed
    killed = stack.pids["worker"]
    stack.kill("worker")
    wait_until(lambda: stack.pids.get("worker", killed) != killed)
    loader = psutil.Process(stack.pids["worker"])
    wait_until(lambda: len(loader.children()) == len(QUEUES), 120)
    loader.suspend()
    try:
        refit = client.submit("fit", **fit.record["parameters"])
        client.run("geography_import", name="early", file=small_blocks())
        wait_until(lambda: "Waiting for the models" in refit.refresh().record["step"])
        assert refit.status == "queued"

        blocks = client.upload(small_blocks())
        with jobs_held(stack) as count_held:
            straddling = client.submit("geography_import", name="straddling", file=blocks)
            wait_until(count_held)
            loader.resume()
            wait_until(stack.has_workers, 120)
    finally:
        loader.resume()
    assert_same_tables(refit.wait(), fit)
    assert query(stack, "SELECT lost_attempts FROM jobs WHERE id = %s", straddling.wait().id) == [
        (0,)
    ]
    wait_until(lambda: len(loader.children()) == len(QUEUES))
