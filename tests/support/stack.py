"""Real stacks for tests and benchmarks: all of `vicinage up`, or PostgreSQL alone."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil

from vicinage.home import LocalStack
from vicinage.stack.application import QUEUES
from vicinage.stack.home import Home
from vicinage.stack.orphans import end_orphans
from vicinage.stack.postgres import postgres, running_url
from vicinage.stack.service import free_port
from vicinage.stack.supervisor import Supervisor

VICINAGE = (str(Path(sys.executable).with_name("vicinage")),)


def wait_until(condition, seconds=60):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Still waiting after {seconds} s."
        time.sleep(0.1)
    return value


@contextmanager
def postgres_server():
    """The URL of an empty database in a server of its own."""
    with tempfile.TemporaryDirectory(prefix="vicinage-") as folder:
        home = Home(Path(folder))
        with home.claimed(), Supervisor(home) as supervisor:
            server, url = postgres(home)
            supervisor.start(server)
            yield url


class Stack:
    """`vicinage up` in a temporary home. A `with` block starts it, and removes it at the end.

    The port stays the same when it is started again; the servers' URLs change.
    """

    def __init__(self, parent=None, *, demo=False, environment=None, command=VICINAGE):
        self.folder = Path(tempfile.mkdtemp(prefix="vicinage-", dir=parent)).resolve()
        self.home = self.folder / "home"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.demo = demo
        self.command = list(command)
        # The developer's own stack or servers must never be reached from a test.
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("VICINAGE_")
            or name in ("VICINAGE_CACHE", "VICINAGE_CONDA_CHANNEL")
        }
        # Nor must the Census Bureau: nothing listens here, unless a test gives its stand-in.
        nowhere = f"http://127.0.0.1:{free_port()}"
        census = {f"VICINAGE_CENSUS_{name}": nowhere for name in ("URL", "API_URL", "GEOCODER_URL")}
        self.environment = {
            **inherited,
            **census,
            "VICINAGE_HOME": str(self.home),
            **(environment or {}),
        }
        self.process = None
        self.http = httpx.Client(base_url=self.url, trust_env=False, timeout=60)

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.close()
            raise

    def __exit__(self, *exception):
        self.close()

    def launch(self):
        """Begin to start, without waiting."""
        arguments = ["up", "--port", str(self.port), *["--demo"] * self.demo]
        with (self.folder / "output").open("w") as output:
            self.process = subprocess.Popen(
                [*self.command, *arguments],
                cwd=self.folder,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
            )

    def start(self, wait_for_workers=True):
        self.launch()
        wait_until(lambda: "is running" in self.output or self.process.poll() is not None, 500)
        assert self.process.poll() is None, self.output
        wait_until(self.is_healthy)
        if wait_for_workers:
            try:
                wait_until(self.has_workers, 300)
            except AssertionError as error:
                error.add_note(Home(self.home).log_excerpt("worker"))
                raise
        return self

    def stop(self, stop_signal=signal.SIGTERM):
        """The exit status."""
        self.process.send_signal(stop_signal)
        return self.process.wait(90)

    def kill(self, service=None):
        """SIGKILL one service, which is then restarted, or the supervisor, which leaves orphans."""
        if service:
            os.killpg(self.pids[service], signal.SIGKILL)
        else:
            self.stop(signal.SIGKILL)

    def close(self):
        if self.process:
            self.stop()
        self.http.close()
        end_orphans(Home(self.home))
        shutil.rmtree(self.folder)

    def is_healthy(self):
        try:
            return self.http.get("/healthz").status_code == 200
        except httpx.TransportError:
            return False

    def has_workers(self):
        """Whether the current worker has loaded the models, and serves both queues."""
        reply = self.http.get("/api/v1/workers", headers={"Authorization": f"Bearer {self.key}"})
        announced = {worker["name"].split("@")[0] for worker in reply.json().get("workers", [])}
        with suppress(psutil.NoSuchProcess):
            servers = psutil.Process(self.pids["worker"]).children()
            return all(
                any(f"{queue}-{one.pid}" in announced for one in servers) for queue in QUEUES
            )
        return False

    def run(self, *arguments, check=True, cwd=None, **options):
        """Run a `vicinage` command against this stack. Its output is captured as text."""
        result = subprocess.run(
            [*self.command, *map(str, arguments)],
            cwd=cwd or self.folder,
            env=self.environment,
            capture_output=True,
            text=True,
            **options,
        )
        assert not check or result.returncode == 0, result.stdout + result.stderr
        return result

    @property
    def output(self):
        """What `vicinage up` has printed since it was last started."""
        return (self.folder / "output").read_text()

    @property
    def key(self):
        return LocalStack.load(self.home).key

    @property
    def password(self):
        """Of the account `admin`."""
        return (self.home / "admin-password").read_text()

    @property
    def pids(self):
        """By service: postgres, valkey, api and worker."""
        entries = json.loads(Home(self.home).processes.read_text())
        return {name: entry["pid"] for name, entry in entries.items()}

    @property
    def logs(self):
        """Each service's log file."""
        return {log.stem: log for log in (self.home / "logs").glob("*.log")}

    @property
    def database_url(self):
        return self.environment.get("VICINAGE_DATABASE_URL") or running_url(Home(self.home))

    @property
    def broker_url(self):
        return psutil.Process(self.pids["api"]).environ()["VICINAGE_BROKER_URL"]
