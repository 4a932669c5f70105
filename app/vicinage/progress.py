"""How long computations report to whoever runs them."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Takes the share done (0 to 1) and the current step. It may raise, to cancel the work."""


def silent(share: float, step: str) -> None:
    """The `Progress` for callers that do not watch."""


def within(progress: Progress, start: float, end: float) -> Progress:
    """Report one stage's 0 to 1 as `start` to `end` of the whole."""
    return lambda share, step: progress(start + (end - start) * share, step)
