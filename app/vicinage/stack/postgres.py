"""A private PostgreSQL server with PostGIS."""

import os
import secrets
import shutil
import signal
import tempfile
from dataclasses import replace
from pathlib import Path

import psycopg

from vicinage.errors import Unavailable
from vicinage.stack.home import Home
from vicinage.stack.orphans import find_running
from vicinage.stack.service import LOOPBACK, Service, fetch, free_port, server_account

# An old SQLite satisfies the solver, but not PROJ.
PACKAGES = ("postgresql=18", "postgis=3.6", "sqlite>=3.45")
_DATA, _PASSWORD = "postgres", "postgres-password"

SETTINGS = {
    "listen_addresses": LOOPBACK,
    "unix_socket_directories": "",
    "max_connections": "200",
    "shared_buffers": "256MB",
    "work_mem": "32MB",
    "maintenance_work_mem": "256MB",
    "max_wal_size": "2GB",
    "random_page_cost": "1.1",
    # PostGIS declares such high costs that a 5 ms tile query would be compiled first.
    "jit": "off",
    # Statements and error details would put respondents' homes in the log.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
    "log_parameter_max_length": "0",
}


def has_database(home: Home) -> bool:
    return (home.folder / _DATA).exists()


def running_url(home: Home) -> str | None:
    """The URL of this home's server, if it is running."""
    if server := find_running(home, "postgres"):
        # The port is the last of its arguments.
        return _url(home, int(server.cmdline()[-1].removeprefix("--port=")))
    return None


def _url(home: Home, port: int) -> str:
    password = (home.folder / _PASSWORD).read_text()
    return f"postgresql://vicinage:{password}@{LOOPBACK}:{port}/vicinage"


def postgres(home: Home) -> tuple[Service, str]:
    """The server and its URL. The database is created on first use."""
    binaries = fetch(PACKAGES)
    data, password_file = home.folder / _DATA, home.folder / _PASSWORD
    if not has_database(home):
        password_file.touch(mode=0o600)
        password_file.write_text(secrets.token_hex(24))
        _create(binaries, data, password_file.read_text(), home)
    port = free_port()
    url = _url(home, port)
    settings = [f"--{name}={value}" for name, value in {**SETTINGS, "port": port}.items()]
    service = replace(
        _in_folder(data, binaries / "postgres", *settings),
        # SIGTERM would wait for every client to leave.
        stop_signal=signal.SIGINT,
        stop_seconds=60,
        # The home's lock already rules out a second server, and this file's process id may
        # belong to a stranger by now.
        before_start=lambda: (data / "postmaster.pid").unlink(missing_ok=True),
        is_ready=lambda: _accepts_connections(url),
    )
    return service, url


def _in_folder(data: Path, *command: str | Path) -> Service:
    account = server_account()
    # The folder is entered before root's rights are given up. Going by this link, `nobody`
    # then needs no rights on the folders above it.
    path = "/proc/self/cwd" if account else str(data)
    environment = {"PGDATA": path, "LC_ALL": "C", "PROJ_NETWORK": "OFF"}
    return Service("postgres", command, environment, data, account)


def _create(binaries: Path, data: Path, password: str, home: Home) -> None:
    """Build the database beside its place, so that an interruption leaves none at all."""
    for abandoned in home.folder.glob("postgres.new-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    draft = Path(tempfile.mkdtemp(prefix="postgres.new-", dir=home.folder))
    if account := server_account():
        os.chown(draft, account.pw_uid, account.pw_gid)
    initialize = _in_folder(
        draft,
        binaries / "initdb",
        "--username=vicinage",
        "--auth=reject",
        "--encoding=UTF8",
        "--locale-provider=builtin",
        "--builtin-locale=C.UTF-8",
        "--no-instructions",
    )
    configure = replace(
        _in_folder(draft, binaries / "postgres", "--single", "--exit_on_error=on", "postgres"),
        standard_input=f"ALTER ROLE vicinage PASSWORD '{password}'\nCREATE DATABASE vicinage\n",
    )
    for step in (initialize, configure):
        if step.start(home.log("postgres")).wait() != 0:
            raise Unavailable(f"The database could not be created. {home.log_excerpt('postgres')}")
    (draft / "pg_hba.conf").write_text(f"host all all {LOOPBACK}/32 scram-sha-256\n")
    draft.rename(data)


def _accepts_connections(url: str) -> bool:
    return psycopg.pq.PGconn.ping(url.encode()) == psycopg.pq.Ping.OK
