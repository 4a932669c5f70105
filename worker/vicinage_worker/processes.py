"""The processes of one worker.

Loading the models takes seconds, and compiling them after an install much longer. This process
does it once and then forks a server for each queue. Until then, stand-ins run the other jobs.
"""

import multiprocessing
import os
import signal
import sys
import time
from contextlib import suppress
from multiprocessing.process import BaseProcess
from pathlib import Path

from vicinage.db.jobs import Queue
from vicinage.jobs.broker import QUEUES
from vicinage.jobs.execution import clean_scratch
from vicinage.jobs.registry import KINDS
from vicinage.loading import loading_libraries
from vicinage_worker.app import serve

_NICENESS = 5
"""Respondents' requests come first when the cores are busy."""


def main(queue_name: str = "all", slots: str = "") -> None:
    queues = [queue for queue in QUEUES if queue_name in (queue, "all")]
    warm_ups = dict.fromkeys(kind.warm_up for kind in KINDS.values() if kind.warm_up)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: sys.exit())
    _give_way()
    clean_scratch()
    try:
        stand_ins = [_fork(queue, slots, warm=False) for queue in queues if warm_ups]
        with loading_libraries():
            for warm_up in warm_ups:
                warm_up()
        # Each finishes the jobs that it has begun.
        for stand_in in stand_ins:
            stand_in.terminate()
        servers = {_fork(queue, slots, warm=True) for queue in queues}
        while servers <= set(multiprocessing.active_children()):
            time.sleep(0.2)
        sys.exit("A queue's server has stopped.")
    finally:
        for child in multiprocessing.active_children():
            child.terminate()


def _give_way() -> None:
    os.nice(_NICENESS)
    # Where Linux shares the cores among sessions, niceness counts only within each.
    if os.getsid(0) == os.getpid():
        with suppress(OSError):
            Path("/proc/self/autogroup").write_text(str(2 * _NICENESS))


def _fork(queue: Queue, slots: str, *, warm: bool) -> BaseProcess:
    default_slots = max(len(os.sched_getaffinity(0)), 2) if queue == "long" else 2
    process = multiprocessing.get_context("fork").Process(
        target=serve, args=(queue, int(slots or default_slots), warm)
    )
    process.start()
    return process
