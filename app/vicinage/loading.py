"""Quicker starts."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def loading_libraries() -> Iterator[None]:
    """Imports leave next to no garbage, yet looking for it takes a quarter of their time."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        # Later collections would walk all this while requests wait, and copy pages in a fork.
        gc.freeze()
        gc.set_threshold(*usual)
