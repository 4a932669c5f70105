"""The Compose file, without a Docker engine: Compose validates it, and its commands are run."""

import json
import os
import re
import secrets
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
import psutil
import pytest
import redis

from tests.support.stack import VICINAGE, postgres_server, wait_until
from vicinage.settings import Settings
from vicinage.stack import valkey
from vicinage.stack.conda import programs
from vicinage.stack.orphans import is_alive
from vicinage.stack.service import free_port, listens

ROOT = Path(__file__).parents[2]
PASSWORDS = {"POSTGRES_PASSWORD": secrets.token_hex(8), "VALKEY_PASSWORD": secrets.token_hex(8)}


def compose_config(environment):
    compose = programs(["docker-compose"]) / "docker-compose"
    command = [compose, "--env-file", os.devnull, "config", "--format", "json"]
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)


@pytest.fixture(scope="module")
def services():
    result = compose_config(PASSWORDS)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)["services"]


@contextmanager
def running(command, environment, **options):
    with subprocess.Popen(command, env=environment, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def test_four_services_of_which_only_the_api_is_published_and_on_loopback(services):
    published = {
        name: [port["host_ip"] for port in service.get("ports", [])]
        for name, service in services.items()
    }
    assert published == {"postgres": [], "valkey": [], "api": ["127.0.0.1"], "worker": []}


def test_there_is_no_default_password():
    result = compose_config({})
    assert result.returncode != 0
    assert "set it in .env" in result.stderr


def test_every_variable_is_a_setting(services):
    known = {f"VICINAGE_{name.upper()}" for name in Settings.model_fields}
    assert services["api"]["environment"].keys() <= known


def test_the_manual_lists_every_setting():
    manual = (ROOT / "docs" / "deployment.md").read_text()
    listed = re.findall(r"^\| `VICINAGE_(\w+)`", manual, re.MULTILINE)
    assert {name.lower() for name in listed} == Settings.model_fields.keys()


def test_the_image_is_given_every_file_that_the_build_reads():
    admitted = {line[1:] for line in (ROOT / ".dockerignore").read_text().split() if line[0] == "!"}
    copied = {
        source
        for line in (ROOT / "Dockerfile").read_text().splitlines()
        if line.startswith("COPY") and "--from" not in line
        for source in line.split()[1:-1]
    }
    assert copied - {"."} <= admitted
    assert all((ROOT / name).exists() for name in admitted)


def test_the_services_commands_make_a_working_deployment(services, tmp_path):
    broker_port, port = free_port(), free_port()
    broker_url = f"redis://:{PASSWORDS['VALKEY_PASSWORD']}@127.0.0.1:{broker_port}/0"
    folders = [programs(valkey.PACKAGES), Path(VICINAGE[0]).parent, os.environ["PATH"]]
    # Only the addresses differ from those in the containers.
    *shell, broker = services["valkey"]["command"]
    broker = broker.replace("$$", "$").replace("save", f"bind 127.0.0.1\nport {broker_port}\nsave")
    api = services["api"]["command"][-1].replace("--host 0.0.0.0", f"--port {port} --processes 2")

    with ExitStack() as stack, httpx.Client(base_url=f"http://127.0.0.1:{port}") as http:
        environment = {
            **services["valkey"]["environment"],
            **services["api"]["environment"],
            "PATH": os.pathsep.join(map(str, folders)),
            "HOME": str(tmp_path),
            "VICINAGE_DATABASE_URL": stack.enter_context(postgres_server()),
            "VICINAGE_BROKER_URL": broker_url,
        }
        stack.enter_context(running([*shell, broker], environment, cwd=tmp_path))
        server = stack.enter_context(running([*shell, api], environment))
        wait_until(lambda: server.poll() is not None or listens(port), 120)
        assert server.poll() is None
        worker = stack.enter_context(running(services["worker"]["command"], environment))

        with pytest.raises(redis.AuthenticationError):
            redis.Redis("127.0.0.1", broker_port, retry=None).ping()
        password = subprocess.check_output([*VICINAGE, "admin"], env=environment, text=True).strip()
        http.timeout = 60
        http.post(
            "/api/v1/sign-in", json={"name": "admin", "password": password}
        ).raise_for_status()

        def queues():
            return {worker["queue"] for worker in http.get("/api/v1/workers").json()["workers"]}

        wait_until(lambda: queues() == {"short", "long"}, 300)
        processes = psutil.Process(worker.pid).children(recursive=True)
        worker.terminate()
        assert worker.wait(60) == 0
        assert not any(map(is_alive, processes))
