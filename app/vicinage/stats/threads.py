"""Runs compiled work on every core."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from vicinage.progress import Progress

T = TypeVar("T")


def map_on_threads(
    task: Callable[[int], T], count: int, progress: Progress, step: str
) -> Iterator[T]:
    """`task(0)`, `task(1)` and so on, in order. An error or a cancellation drops the rest."""
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        for done, result in enumerate(pool.map(task, range(count)), start=1):
            progress(done / count, step)
            yield result
    finally:
        pool.shutdown(cancel_futures=True)
