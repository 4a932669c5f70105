"""Starts services, starts them again when they die, and stops them in order."""

import logging
import os
import signal
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import NoReturn, Self

from vicinage.errors import Unavailable
from vicinage.stack import orphans
from vicinage.stack.home import Home
from vicinage.stack.service import Service

logger = logging.getLogger(__name__)

START_SECONDS = 600
"""Long enough for PostgreSQL to replay its log after a crash."""
LONGEST_PAUSE_SECONDS = 30


@dataclass
class _Child:
    service: Service
    process: "subprocess.Popen[bytes]"
    started: float
    pause: float = 0
    """The least time from one start to the next. It grows while the service keeps dying."""

    def kill_group(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


class Supervisor:
    """Use in a `with` block, holding the home's lock: leaving it stops every service."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._children: dict[str, _Child] = {}
        self._stages: list[list[str]] = []

    def __enter__(self) -> Self:
        orphans.end_orphans(self._home)
        return self

    def __exit__(self, *exception: object) -> None:
        for stage in reversed(self._stages):
            self._stop([self._children[name] for name in stage if name in self._children])
        self._home.processes.unlink(missing_ok=True)

    def start(self, *services: Service) -> None:
        """Start these together and wait until they are ready. Later ones are stopped earlier."""
        self._stages.append([service.name for service in services])
        for service in services:
            self._launch(service)
        deadline = time.monotonic() + START_SECONDS
        for service in services:
            while not service.is_ready():
                if self._children[service.name].process.poll() is not None or (
                    time.monotonic() > deadline
                ):
                    raise Unavailable(
                        f"{service.name} did not start. {self._home.log_excerpt(service.name)}"
                    )
                time.sleep(0.02)

    def watch(self) -> NoReturn:
        """Keep the services running until interrupted."""
        while True:
            for child in list(self._children.values()):
                self._revive(child)
            time.sleep(0.1)

    def _revive(self, child: _Child) -> None:
        name, age = child.service.name, time.monotonic() - child.started
        if child.process.returncode is None and child.process.poll() is not None:
            child.kill_group()
            logger.warning("%s stopped, and is being restarted. See %s", name, self._home.log(name))
            crashing = age < LONGEST_PAUSE_SECONDS
            child.pause = min(2 * child.pause + 0.25, LONGEST_PAUSE_SECONDS) if crashing else 0
        if child.process.returncode is not None and age >= child.pause:
            self._launch(child.service, child.pause)

    def _launch(self, service: Service, pause: float = 0) -> None:
        process = service.start(self._home.log(service.name))
        self._children[service.name] = _Child(service, process, time.monotonic(), pause)
        orphans.record(
            self._home,
            [
                (name, child.process.pid, child.service.stop_signal)
                for name, child in self._children.items()
                if child.process.returncode is None
            ],
        )

    @staticmethod
    def _stop(children: list[_Child]) -> None:
        for child in children:
            child.process.send_signal(child.service.stop_signal)
        asked = time.monotonic()
        for child in children:
            with suppress(subprocess.TimeoutExpired):
                child.process.wait(asked + child.service.stop_seconds - time.monotonic())
            child.kill_group()
