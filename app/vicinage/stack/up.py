"""The whole service on one machine, in the foreground."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from sqlalchemy import text

from vicinage.db.connection import engine, transaction
from vicinage.demo import NAME as DEMO
from vicinage.errors import Conflict
from vicinage.home import LocalStack
from vicinage.settings import settings
from vicinage.stack import administrator, application, servers
from vicinage.stack.home import Home
from vicinage.stack.postgres import postgres
from vicinage.stack.service import LOOPBACK, free_port
from vicinage.stack.supervisor import Supervisor
from vicinage.stack.valkey import valkey
from vicinage.studies.accounts import get_account


def up(port: int, demo: bool) -> None:
    home = Home(settings().home)
    with _until_interrupted(), home.claimed(), Supervisor(home) as supervisor:
        port = _require_port(port)
        url = f"http://{LOOPBACK}:{port}"
        _start_servers(home, supervisor)
        servers.migrate(settings().database_url)
        with transaction() as session:
            account, password = administrator.local_sign_in(session, home.folder)
            key = administrator.local_key(session, account, home.folder)
        LocalStack(url, key).save(home.folder)
        # Before the API starts, so that an answer from /healthz means that the demo is there.
        if demo:
            _load_demo()
        engine().dispose()
        supervisor.start(application.api(home.folder, port), application.worker(home.folder))
        print(_welcome(url, password, home, demo), flush=True)
        supervisor.watch()


def _require_port(port: int) -> int:
    try:
        return free_port(port)
    except OSError as error:
        raise Conflict(
            f"Port {port} cannot be used: {os.strerror(error.errno or 0)}."
            " Choose another with --port."
        ) from None


def _start_servers(home: Home, supervisor: Supervisor) -> None:
    """Start those that were not given, and name them to this process and its children."""
    own = []
    if not settings().database_url:
        server, os.environ["VICINAGE_DATABASE_URL"] = postgres(home)
        own.append(server)
    if settings().broker_url:
        servers.check_broker(settings().broker_url)
    else:
        server, os.environ["VICINAGE_BROKER_URL"] = valkey()
        own.append(server)
    os.environ["VICINAGE_HOME"] = str(home.folder)
    settings.cache_clear()
    supervisor.start(*own)


def _load_demo() -> None:
    with transaction() as session:
        if not session.scalar(text("SELECT 1 FROM studies WHERE name = :name"), {"name": DEMO}):
            print("Generating the demo (once)...", flush=True)
            # A restart should wait neither for this import nor for the study's own model.
            from vicinage.demo.load import load_demo

            load_demo(session, get_account(session, administrator.NAME))


@contextmanager
def _until_interrupted() -> Iterator[None]:
    """The first signal unwinds the block. Later ones must not cut its cleaning up short."""
    numbers = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As under nohup.
        numbers.append(signal.SIGHUP)

    def interrupt(*_: object) -> None:
        for number in numbers:
            signal.signal(number, signal.SIG_IGN)
        raise KeyboardInterrupt

    for number in numbers:
        signal.signal(number, interrupt)
    with suppress(KeyboardInterrupt):
        yield


def _welcome(url: str, password: str | None, home: Home, demo: bool) -> str:
    lines = {
        "Draw": f"{url}/s/demo  (a generated town, with generated drawings)" if demo else None,
        "Dashboard": f"{url}/admin",
        "Name": administrator.NAME,
        "Password": password or "(the one that was set)",
        "API": f"{url}/docs",
        "Data and logs": home.folder,
    }
    rows = "\n".join(f"  {label:<15}{value}" for label, value in lines.items() if value)
    return f"\nVicinage is running.\n\n{rows}\n\nPress Ctrl-C to stop."
