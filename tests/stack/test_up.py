"""`vicinage up`, as real processes."""

import signal
import socket
import stat
from contextlib import suppress
from urllib.parse import urlsplit

import psutil
import psycopg
import pytest
import redis

from tests.support.stack import Stack, wait_until
from vicinage.stack.orphans import is_alive


@pytest.fixture(scope="module")
def own():
    """A stack that these tests may break, in a folder that only its owner can enter."""
    with Stack() as stack:
        stack.run("key", "create", "kept")
        yield stack


def descendants(stack):
    return psutil.Process(stack.process.pid).children(recursive=True)


def test_prints_addresses_and_a_sign_in_that_works(own):
    assert f"{own.url}/admin" in own.output
    assert own.password in own.output
    reply = own.http.post("/api/v1/sign-in", json={"name": "admin", "password": own.password})
    own.http.cookies.clear()
    assert reply.is_success


def test_servers_want_a_password_and_listen_only_on_loopback(own):
    database, broker = urlsplit(own.database_url), urlsplit(own.broker_url)
    with pytest.raises(psycopg.OperationalError, match="password authentication failed"):
        psycopg.connect(own.database_url, password="wrong")
    with pytest.raises(redis.AuthenticationError):
        redis.Redis(broker.hostname, broker.port, retry=None).ping()
    ports = {own.port, database.port, broker.port}
    listening = {
        tuple(connection.laddr)
        for connection in psutil.net_connections("tcp")
        if connection.status == "LISTEN" and connection.laddr.port in ports
    }
    assert listening == {("127.0.0.1", port) for port in ports}


def test_secrets_are_in_private_files_and_nowhere_else(own):
    servers = [urlsplit(url).password for url in (own.database_url, own.broker_url)]
    visible = []
    for process in descendants(own):
        with suppress(psutil.NoSuchProcess):  # The worker's stand-ins leave about now.
            visible.append(" ".join(process.cmdline()))
    assert len(visible) >= len(own.pids)
    visible += [log.read_text() for log in own.logs.values()]
    for secret in [*servers, own.key, own.password]:
        assert not any(secret in text for text in visible)
    modes = {"stack.json": 0o600, "admin-password": 0o600, "postgres-password": 0o600}
    modes |= {"postgres": 0o700, "logs": 0o700, ".": 0o700, "..": 0o700}
    assert {name: stat.S_IMODE((own.home / name).stat().st_mode) for name in modes} == modes


def test_logs_hold_no_requests_and_no_values(own):
    own.http.get("/tiles/somewhere/15/9650/12315.mvt")
    with psycopg.connect(own.database_url, autocommit=True) as connection:
        connection.execute("CREATE TEMPORARY TABLE homes (address text PRIMARY KEY)")
        with pytest.raises(psycopg.errors.UniqueViolation):
            connection.execute("INSERT INTO homes VALUES ('12 Elm St'), ('12 Elm St')")
    assert "12315.mvt" not in own.logs["api"].read_text()
    assert "duplicate key" in own.logs["postgres"].read_text()
    assert "Elm St" not in own.logs["postgres"].read_text()


def test_a_second_stack_in_the_same_home_is_refused(own):
    before = own.pids
    result = own.run("up", "--port", "0", check=False)
    assert result.returncode == 1
    assert f"already running from {own.home}" in result.stderr
    assert own.pids == before
    assert own.is_healthy()


def test_every_service_comes_back_when_killed(own):
    before = own.pids
    for service in before:
        own.kill(service)
    wait_until(lambda: own.pids.keys() == before.keys() and not own.pids.items() & before.items())
    wait_until(own.is_healthy)
    wait_until(own.has_workers, 300)
    assert "kept" in own.run("key", "list").stdout
    assert "postgres stopped, and is being restarted" in own.output


def test_recovers_from_being_killed_and_ends_the_orphans(own):
    orphans = descendants(own)
    own.kill()
    # This leaves a worker's children with no parent to be found by.
    psutil.Process(own.pids["worker"]).kill()
    assert any(map(is_alive, orphans))
    own.start(wait_for_workers=False)
    assert not any(map(is_alive, orphans))
    assert "kept" in own.run("key", "list").stdout


@pytest.mark.parametrize("stop_signal", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_everything_and_a_restart_keeps_the_data(own, stop_signal):
    processes, key, password = descendants(own), own.key, own.password
    assert own.stop(stop_signal) == 0
    wait_until(lambda: not any(map(is_alive, processes)), 5)
    assert "Traceback" not in own.output
    assert own.logs["postgres"].read_text().endswith("database system is shut down\n")
    own.start(wait_for_workers=False)
    assert own.key == key
    assert password in own.output
    assert "kept" in own.run("key", "list").stdout


@pytest.fixture
def unstarted():
    stack = Stack()
    yield stack
    stack.close()


def test_a_busy_port_is_named(unstarted):
    with socket.create_server(("127.0.0.1", unstarted.port)):
        result = unstarted.run("up", "--port", unstarted.port, check=False)
    assert result.returncode == 1
    assert f"Port {unstarted.port} cannot be used: Address already in use" in result.stderr


@pytest.mark.parametrize(
    ("variable", "url"),
    [
        ("VICINAGE_DATABASE_URL", "postgresql://me:hunter2@127.0.0.1:{port}/db"),
        ("VICINAGE_DATABASE_URL", "hunter2"),
        ("VICINAGE_BROKER_URL", "redis://:hunter2@127.0.0.1:{port}/0"),
    ],
)
def test_a_wrong_server_url_is_named_without_its_password(unstarted, variable, url):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        unstarted.environment[variable] = url.format(port=deaf.getsockname()[1])
        result = unstarted.run("up", "--port", unstarted.port, check=False)
    assert result.returncode == 1
    assert variable in result.stderr
    assert "hunter2" not in result.stderr
    assert "Traceback" not in result.stderr


def test_a_failed_fetch_says_what_to_do(unstarted):
    unstarted.environment["VICINAGE_CACHE"] = str(unstarted.folder / "cache")
    unstarted.environment["VICINAGE_CONDA_CHANNEL"] = (unstarted.folder / "empty").as_uri()
    result = unstarted.run("up", "--port", unstarted.port, check=False)
    assert result.returncode == 1
    assert "Could not fetch postgresql" in result.stderr
    assert "VICINAGE_DATABASE_URL" in result.stderr


def test_uses_the_servers_it_is_given(own):
    servers = {"VICINAGE_DATABASE_URL": own.database_url, "VICINAGE_BROKER_URL": own.broker_url}
    with Stack(environment=servers) as guest:
        assert guest.pids.keys() == {"api", "worker"}
        assert "kept" in guest.run("key", "list").stdout
        assert own.password not in guest.output
    assert own.is_healthy()
