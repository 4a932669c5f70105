"""Chromium for tests and benchmarks, and the accessibility check."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Frame, Page, sync_playwright

AXE = Path(__file__).parents[2] / "frontend/node_modules/axe-core/axe.min.js"
WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]

PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}

_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu-compositing",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@contextmanager
def chromium(*flags: str) -> Iterator[Browser]:
    """The browser named by VICINAGE_CHROMIUM, else the one on PATH, else Playwright's own.

    Playwright allows one of these at a time in a thread, so hold it no longer than a module.
    """
    path = (
        os.environ.get("VICINAGE_CHROMIUM")
        or shutil.which("chromium-headless-shell")
        or shutil.which("chromium")
        or shutil.which("chromium-browser")
    )
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=[*_FLAGS, *flags]) as browser,
    ):
        yield browser


def accessibility_violations(page: Page | Frame) -> list[str]:
    """What axe-core finds against WCAG 2.2 AA in this document, one line for each element."""
    # Evaluated rather than added as a script element, which the page's policy would refuse.
    page.evaluate(f"() => {{ {AXE.read_text()} }}")
    violations = page.evaluate(
        "async tags => (await axe.run({runOnly: tags, iframes: false})).violations", WCAG_22_AA
    )
    return [
        f"{violation['id']} at {node['target']}: {node['failureSummary']}"
        for violation in violations
        for node in violation["nodes"]
    ]
