import json
import shutil
import signal
import subprocess

import pytest

from vicinage.stack.home import Home
from vicinage.stack.orphans import end_orphans, record


@pytest.fixture
def sleeper():
    with subprocess.Popen(["sleep", "60"], start_new_session=True) as process:
        yield process
        process.kill()


def test_an_orphan_that_ignores_its_stop_signal_is_killed(tmp_path, sleeper):
    home = Home(tmp_path)
    record(home, [("api", sleeper.pid, signal.SIGCONT)])
    end_orphans(home, patience=0.1)
    assert sleeper.wait(5) == -signal.SIGKILL


def test_a_stranger_with_a_recorded_id_is_spared(tmp_path, sleeper):
    home = Home(tmp_path)
    record(home, [("api", sleeper.pid, signal.SIGTERM)])
    entries = json.loads(home.processes.read_text())
    entries["api"]["started"] -= 3600
    home.processes.write_text(json.dumps(entries))
    end_orphans(home)
    with pytest.raises(subprocess.TimeoutExpired):
        sleeper.wait(0.2)


def test_a_copy_of_a_home_spares_the_originals_services(tmp_path, sleeper):
    original = Home(tmp_path / "original")
    original.folder.mkdir()
    record(original, [("api", sleeper.pid, signal.SIGTERM)])
    end_orphans(Home(shutil.copytree(original.folder, tmp_path / "copy")))
    with pytest.raises(subprocess.TimeoutExpired):
        sleeper.wait(0.2)
