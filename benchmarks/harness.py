"""What the benchmarks share: a real stack, real data, clocks, peers and the report."""

import argparse
import os
import platform
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from rich.console import Console
from rich.table import Table

from tests.support.stack import Stack

_CHECKOUT = Path(__file__).parents[1]


def options(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--quick", action="store_true", help="a small run, to see that it works")
    return parser.parse_args()


def real_data() -> Path:
    if folder := os.environ.get("VICINAGE_TEST_DATA"):
        return Path(folder).resolve()
    sys.exit("Set VICINAGE_TEST_DATA to the folder of real data (see docs/performance.md).")


@contextmanager
def running_stack() -> Iterator[Stack]:
    with TemporaryDirectory() as home, Stack(Path(home)) as stack:
        yield stack


def timed(work: Callable[[], object], repeat: int = 1) -> float:
    """The median of `repeat` runs, in seconds of wall-clock time."""
    times = []
    for _ in range(repeat):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


@dataclass
class Peak:
    gigabytes: float = 0.0


@contextmanager
def peak_memory(*pids: int) -> Iterator[Peak]:
    """The most that these processes and their children hold together, shared pages counted once."""
    peak, finished = Peak(), threading.Event()
    roots = [psutil.Process(pid) for pid in pids or [os.getpid()]]

    def watch() -> None:
        while not finished.wait(0.5):
            with suppress(psutil.NoSuchProcess):
                family = [member for root in roots for member in [root, *root.children(True)]]
                held = sum(member.memory_full_info().pss for member in family)
                peak.gigabytes = max(peak.gigabytes, held / 1e9)

    thread = threading.Thread(target=watch)
    thread.start()
    try:
        yield peak
    finally:
        finished.set()
        thread.join()


def peer_python(name: str, *packages: str) -> Path:
    """The interpreter of a separate environment that holds a peer, made on first use."""
    folder = _CHECKOUT / ".tools" / "peers" / name
    if not (folder / "installed").exists():
        subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
        subprocess.run([folder / "bin" / "pip", "install", "--quiet", *packages], check=True)
        (folder / "installed").touch()
    return folder / "bin" / "python"


def report(title: str, rows: list[tuple[str, str, str, bool | None]]) -> None:
    """Each row is what was measured, the figure, the target, and whether it was met."""
    machine = f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}"
    table = Table("measure", "figure", "target", "", title=title, caption=machine)
    for *cells, met in rows:
        table.add_row(*cells, "" if met is None else "met" if met else "MISSED")
    Console(markup=False, width=140).print(table)
