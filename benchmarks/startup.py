"""How long the service takes to start and to stop, with the servers already fetched."""

import statistics
import time
from tempfile import TemporaryDirectory

from benchmarks.harness import options, report, timed
from tests.support.stack import Stack, wait_until
from vicinage import Client


def start(stack: Stack) -> tuple[float, float]:
    """Seconds until the API answers, and until a fit that was then submitted has finished."""
    began = time.perf_counter()
    stack.start(wait_for_workers=False)
    answering = time.perf_counter() - began
    with Client(stack.url, stack.key, progress=False) as client:
        client.run("fit", study="demo", model="baseline")
    fitted = time.perf_counter() - began
    wait_until(stack.has_workers, 300)
    return answering, fitted


def measure(repeat: int) -> None:
    with TemporaryDirectory() as nothing_compiled:
        stack = Stack(demo=True, environment={"NUMBA_CACHE_DIR": nothing_compiled})
        try:
            first, first_fit = start(stack)
            runs = [(timed(stack.stop), *start(stack)) for _ in range(repeat)]
            stop, restart, fit = map(statistics.median, zip(*runs, strict=True))
            stack.kill()
            recovery, _ = start(stack)
            stack.stop()
            help_text = timed(lambda: stack.run("--help"), 5)
        finally:
            stack.close()
    report(
        "Starting and stopping",
        [
            ("first start after an install, generating the demo", f"{first:.1f} s", "", None),
            ("  until its first fit has finished", f"{first_fit:.1f} s", "", None),
            ("restart, until /healthz answers", f"{restart:.1f} s", "under 5 s", restart < 5),
            ("  until its first fit has finished", f"{fit:.1f} s", "", None),
            ("start after SIGKILL", f"{recovery:.1f} s", "", None),
            ("stop", f"{stop:.1f} s", "", None),
            ("vicinage --help", f"{help_text:.2f} s", "under 0.3 s", help_text < 0.3),
        ],
    )


if __name__ == "__main__":
    measure(1 if options(__doc__).quick else 5)
