"""The Celery app that serves one queue."""

import os
import socket
from contextlib import suppress
from typing import Any

from celery import signals
from sqlalchemy.exc import DBAPIError

from vicinage.db.connection import engine
from vicinage.db.jobs import Queue
from vicinage.jobs import broker, recovery
from vicinage.jobs.execution import assist_job, run_job, run_job_unless_compiled

_LONG_NICENESS = 5
"""On top of the worker's own, so that short jobs come first."""


def serve(queue: Queue, slots: int, warm: bool) -> None:
    """Until it is `warm`, it takes no job that needs the compiled models."""
    worker = broker.Worker(f"{queue}-{os.getpid()}@{socket.gethostname()}", queue, slots)
    if queue == "long":
        os.nice(_LONG_NICENESS)
    app = broker.new_celery()
    app.conf.update(
        # With these two, a worker takes a message only when it has a free slot.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        broker_connection_max_retries=None,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_enable_remote_control=False,
        # In KiB. A process that a large job left swollen is replaced.
        worker_max_memory_per_child=1536 * 1024,
    )
    app.task(name=broker.RUN_TASK)(run_job if warm else run_job_unless_compiled)
    app.task(name=broker.ASSIST_TASK)(assist_job if warm else _decline)

    @signals.worker_ready.connect(weak=False)
    def announce(sender: Any, **_: object) -> None:
        if warm:
            broker.announce(worker)
            sender.timer.call_repeatedly(broker.ANNOUNCE_SECONDS, broker.announce, (worker,))
            with suppress(DBAPIError):
                recovery.resend_waiting(queue)
            # The processes that are forked later must not share a connection.
            engine().dispose()

    app.worker_main(
        [
            "--quiet",
            "worker",
            f"--queues={queue}",
            f"--concurrency={slots}",
            f"--hostname={worker.name}",
            "--loglevel=INFO",
            "--without-gossip",
            "--without-mingle",
            "--without-heartbeat",
        ]
    )


def _decline(*arguments: str | int) -> None:
    """A job's leader computes whatever parts nobody else takes."""
