"""How the API and the workers are run, in a local stack and in a deployment alike."""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from vicinage.settings import settings
from vicinage.stack.service import LOOPBACK, Service, listens

QUEUES = ("short", "long")
"""Each has a worker of its own, so that a long job never holds up a short one."""

# With -P, a file in the current folder cannot stand in for a module.
_RUN_MODULE = (sys.executable, "-P", "-m")


def api_command(host: str, port: int, processes: int = 1) -> list[str]:
    return [
        *_RUN_MODULE,
        "uvicorn",
        "vicinage.api.app:create_app",
        "--factory",
        f"--host={host}",
        f"--port={port}",
        f"--workers={processes}",
        f"--forwarded-allow-ips={settings().trusted_proxies}",
        # A client's address beside the tiles it asked for would show where a person lives.
        "--no-access-log",
        "--no-server-header",
        # Longer than proxies keep an idle connection, or they would reuse a closing one.
        "--timeout-keep-alive=130",
        "--timeout-graceful-shutdown=3",
    ]


def worker_command(queue: str, slots: int | None = None) -> list[str]:
    return [*_RUN_MODULE, "vicinage_worker", queue, *([str(slots)] if slots else [])]


def api(folder: Path, port: int) -> Service:
    command = api_command(LOOPBACK, port)
    return Service("api", command, dict(os.environ), folder, is_ready=lambda: listens(port))


def workers(folder: Path) -> list[Service]:
    # Nobody should wait for a fit after Ctrl-C: the next start takes the job up again.
    return [
        Service(f"worker-{queue}", worker_command(queue), dict(os.environ), folder, stop_seconds=2)
        for queue in QUEUES
    ]


def run_together(commands: Sequence[Sequence[str]]) -> int:
    """Run until one ends, then end the rest, and leave restarting to Docker or systemd."""
    children = [subprocess.Popen(command, process_group=0) for command in commands]

    def stop(*_: object) -> None:
        for child in children:
            child.terminate()

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, stop)
    first, status = os.wait()
    others = [child for child in children if child.pid != first]
    stop()
    for child in others:
        child.wait()
    return int(status != 0)
