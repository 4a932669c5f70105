"""Finding and ending the services that a killed supervisor left running."""

import json
import os
import signal
import time
from collections.abc import Iterable
from contextlib import suppress

import psutil

from vicinage.stack.home import Home

CLOCK_DRIFT_SECONDS = 5
"""Start times are worked out from the boot time, which moves when the clock is set."""


def record(home: Home, running: Iterable[tuple[str, int, signal.Signals]]) -> None:
    """Note each service's name, process id and stop signal."""
    entries = {
        name: {
            "pid": pid,
            "started": psutil.Process(pid).create_time(),
            "stop_signal": stop,
            "home": home.folder.stat().st_ino,
        }
        for name, pid, stop in running
    }
    draft = home.processes.with_suffix(".new")
    draft.write_text(json.dumps(entries))
    draft.replace(home.processes)


def _recorded(home: Home) -> dict[str, dict[str, int]]:
    try:
        entries = json.loads(home.processes.read_text())
    except (FileNotFoundError, ValueError):  # A power cut can leave the file empty.
        return {}
    # A copy of a running stack's home lists processes that are not its own.
    inode = home.folder.stat().st_ino
    return {name: entry for name, entry in entries.items() if entry["home"] == inode}


def find_running(home: Home, service: str) -> psutil.Process | None:
    """Never a stranger that has since been given the recorded id."""
    with suppress(KeyError, psutil.NoSuchProcess):
        entry = _recorded(home)[service]
        leader = psutil.Process(entry["pid"])
        if abs(leader.create_time() - entry["started"]) < CLOCK_DRIFT_SECONDS and is_alive(leader):
            return leader
    return None


def end_orphans(home: Home, patience: float = 2) -> None:
    if not (entries := _recorded(home)):
        return
    orphans = []
    for service, entry in entries.items():
        with suppress(psutil.NoSuchProcess):
            if leader := find_running(home, service):
                orphans += [leader, *leader.children(recursive=True)]
                leader.send_signal(entry["stop_signal"])
    groups = {entry["pid"] for entry in entries.values()}
    for process in psutil.process_iter():
        # A worker's children outlive it, and are known by their group and their home.
        with suppress(psutil.Error, OSError):
            if os.getpgid(process.pid) in groups and process.cwd() == str(home.folder):
                orphans.append(process)
                process.kill()
    _wait(orphans, patience)
    for process in orphans:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    _wait(orphans, patience)
    home.processes.unlink()


def is_alive(process: psutil.Process) -> bool:
    """In a container, nothing may ever collect an orphan that has ended."""
    try:
        # Its other threads may still hold a port when the first has ended.
        ended = process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
        return process.is_running() and not ended
    except psutil.NoSuchProcess:
        return False


def _wait(processes: list[psutil.Process], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while any(map(is_alive, processes)) and time.monotonic() < deadline:
        time.sleep(0.02)
