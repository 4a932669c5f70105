"""How long the service takes to start and to stop, with the servers already fetched."""

import statistics
import time

from benchmarks.harness import options, report, timed
from tests.support.stack import Stack, wait_until


def start(stack: Stack) -> tuple[float, float]:
    """Seconds until the API answers, and until both workers take jobs."""
    began = time.perf_counter()
    stack.start(wait_for_workers=False)
    answering = time.perf_counter() - began
    wait_until(stack.has_workers, 300)
    return answering, time.perf_counter() - began


def main() -> None:
    repeat = 1 if options(__doc__).quick else 5
    stack = Stack(demo=True)
    try:
        first, _ = start(stack)
        runs = [(timed(stack.stop), *start(stack)) for _ in range(repeat)]
        stop, restart, workers = map(statistics.median, zip(*runs, strict=True))
        stack.kill()
        recovery, _ = start(stack)
        stack.stop()
        help_text = timed(lambda: stack.run("--help"), repeat)
    finally:
        stack.close()
    report(
        "Starting and stopping",
        [
            ("first start, generating the demo", f"{first:.1f} s", "", None),
            ("restart, until /healthz answers", f"{restart:.1f} s", "under 5 s", restart < 5),
            ("restart, until both workers take jobs", f"{workers:.1f} s", "", None),
            ("start after SIGKILL", f"{recovery:.1f} s", "", None),
            ("stop", f"{stop:.1f} s", "", None),
            ("vicinage --help", f"{help_text:.2f} s", "under 0.3 s", help_text < 0.3),
        ],
    )


if __name__ == "__main__":
    main()
