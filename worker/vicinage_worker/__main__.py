"""`python -m vicinage_worker QUEUE [SLOTS]` serves one queue."""

import os
import socket
import sys
from typing import Any

from celery import signals

from vicinage.jobs import broker
from vicinage.jobs.execution import clean_scratch
from vicinage.jobs.registry import KINDS
from vicinage_worker.app import app

# Respondents' requests come first when the cores are busy.
_NICENESS = {"short": 5, "long": 10}


def main(queue_name: str, slots: str = "") -> None:
    [queue] = [queue for queue in broker.QUEUES if queue == queue_name]
    default_slots = max(len(os.sched_getaffinity(0)), 2) if queue == "long" else 2
    worker = broker.Worker(
        f"{queue}-{os.getpid()}@{socket.gethostname()}", queue, int(slots or default_slots)
    )
    os.nice(_NICENESS[queue])
    clean_scratch()
    for warm_up in dict.fromkeys(kind.warm_up for kind in KINDS.values() if kind.warm_up):
        warm_up()

    @signals.worker_ready.connect(weak=False)
    def announce(sender: Any, **_: object) -> None:
        broker.announce(worker)
        sender.timer.call_repeatedly(broker.ANNOUNCE_SECONDS, broker.announce, (worker,))

    app.worker_main(
        [
            "--quiet",
            "worker",
            f"--queues={queue}",
            f"--concurrency={worker.slots}",
            f"--hostname={worker.name}",
            "--loglevel=INFO",
            "--without-gossip",
            "--without-mingle",
            "--without-heartbeat",
        ]
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
