"""How the API and the workers are run, in a local stack and in a deployment alike."""

import os
import sys
from pathlib import Path

from vicinage.settings import settings
from vicinage.stack.service import LOOPBACK, Service, listens

QUEUES = ("short", "long")
"""Each has slots of its own, so that a long job never holds up a short one."""

# With -P, a file in the current folder cannot stand in for a module.
_RUN_MODULE = (sys.executable, "-P", "-m")


def api_command(host: str, port: int, processes: int = 1) -> list[str]:
    return [
        *_RUN_MODULE,
        "uvicorn",
        "vicinage.api.entry:load_app",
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


def worker_command(queue: str = "all", slots: int | None = None) -> list[str]:
    return [*_RUN_MODULE, "vicinage_worker", queue, *([str(slots)] if slots else [])]


def api(folder: Path, port: int) -> Service:
    command = api_command(LOOPBACK, port)
    return Service("api", command, dict(os.environ), folder, is_ready=lambda: listens(port))


def worker(folder: Path) -> Service:
    # Nobody should wait for a fit after Ctrl-C: the next start takes the job up again.
    return Service("worker", worker_command(), dict(os.environ), folder, stop_seconds=2)
