"""The drawing page on New York, in Chromium: bytes to start, script for each move, submission."""

import math
import re
import select
import socket
import statistics
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from socketserver import BaseRequestHandler, ThreadingTCPServer
from uuid import uuid4

import httpx
from playwright.sync_api import expect

from benchmarks.harness import options, real_data, report, running_stack, timed
from tests.support.browser import DESKTOP, PHONE, chromium
from tests.support.drawing_page import DrawingPage
from vicinage import Client

HOMES = {
    "Jackson Heights": (-73.8830, 40.7520),
    "Greenwich Village": (-74.0020, 40.7330),
    "Bedford-Stuyvesant": (-73.9410, 40.6870),
}
LAYERS = {"roads": "roads_primary_secondary_2022.parquet", "parks": "parks.parquet"}
PAINTED = 2_000


class Meter(ThreadingTCPServer):
    """A relay that counts what the server sends, headers included, so no cache can flatter it."""

    daemon_threads = True
    sent = 0

    def __init__(self, port: int) -> None:
        meter = self

        class Relay(BaseRequestHandler):
            def handle(self) -> None:
                with socket.create_connection(("127.0.0.1", port)) as server, suppress(OSError):
                    other = {self.request: server, server: self.request}
                    while data := (ready := select.select(other, [], [])[0][0]).recv(65536):
                        meter.sent += len(data) if ready is server else 0
                        other[ready].sendall(data)

        super().__init__(("127.0.0.1", 0), Relay)
        threading.Thread(target=self.serve_forever, daemon=True).start()


def mercator(lon: float, lat: float) -> tuple[float, float]:
    return math.radians(lon), -math.asinh(math.tan(math.radians(lat)))


def find_home(tool: DrawingPage, bounds: list[float], home: tuple[float, float]) -> None:
    """Tap it on the first view, which fits the city with a margin of 16 pixels."""
    box = tool.wait_for("locate")["map"].bounding_box()
    (left, bottom), (right, top) = mercator(*bounds[:2]), mercator(*bounds[2:])
    scale = min((box["width"] - 32) / (right - left), (box["height"] - 32) / (bottom - top))
    x, y = mercator(*home)
    tool.stroke(((x - (left + right) / 2) * scale, (y - (top + bottom) / 2) * scale))
    expect(tool["confirm-home"]).to_be_enabled()
    tool.wait_for("locate").confirm_home()


def painted(tool: DrawingPage) -> int:
    return int(re.sub(r"\D", "", tool["count"].inner_text()))


def paint_widely(tool: DrawingPage) -> None:
    for _ in range(2):
        tool.press("Zoom out")
        tool.wait_for("paint")
    tool.press("Size: medium brush")
    for south in range(250, -300, -50):
        tool.stroke((0, 0), (0, south), (-160, south), (540, south))
        if painted(tool) >= PAINTED:
            return
    raise RuntimeError(f"Only {painted(tool)} blocks were painted")


def script_time(tool: DrawingPage, action: Callable[[], object]) -> float:
    """Milliseconds of script on the main thread, with the frame that shows the action."""

    def spent() -> float:
        metrics = tool.devtools.send("Performance.getMetrics")["metrics"]
        return 1000 * next(m["value"] for m in metrics if m["name"] == "ScriptDuration")

    before = spent()
    action()
    tool.page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    return spent() - before


def time_stroke(tool: DrawingPage, moves: int) -> tuple[list[float], float]:
    """A stroke of the large brush over new ground: each move, and the checks when it ends."""
    tool.wait_for("paint").devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
    mouse = tool.page.mouse
    start, *path = tool.on_screen(
        [(-160, 0)] + [(-200, 240 * step / moves) for step in range(moves)]
    )
    mouse.move(*start)
    mouse.down()
    times = [script_time(tool, partial(mouse.move, *point)) for point in path]
    return times, script_time(tool, mouse.up)


def time_submissions(tool: DrawingPage, count: int) -> tuple[list[float], list[float]]:
    """By pressing Done, and as new submissions of the same drawing with the map at rest.

    With no GPU, redrawing the map after Done takes the very cores that the server needs.
    """
    if tool["notice-action"].is_visible():
        tool.press("Remove")
    expect(tool["saving"]).to_have_text("Saved")
    pressed = []
    for _ in range(count):
        with tool.page.expect_request_finished(lambda sent: "/submissions" in sent.url) as finished:
            tool.wait_for("paint").finish()
        pressed.append(finished.value.timing["responseEnd"])
        tool.press("Change my drawing")

    tool.wait_for("paint")
    request = finished.value
    with httpx.Client(headers={"Authorization": request.headers["authorization"]}) as http:

        def submit() -> None:
            drawing = request.post_data_json | {"key": uuid4().hex}
            http.post(request.url, json=drawing).raise_for_status()

        return pressed, [1000 * timed(submit) for _ in range(21)]


def main() -> None:
    quick = options(__doc__).quick
    folder, rows = real_data() / "geo" / "nyc", []
    with (
        running_stack() as stack,
        Client(stack.url, stack.key, progress=False) as client,
        chromium() as browser,
    ):
        client.run("geography_import", name="nyc", file=folder / "blocks_2010.parquet")
        for layer, file in LAYERS.items():
            client.run("geography_add", geography="nyc", layer=layer, file=folder / file)
        client.create_study("nyc", "nyc")
        bounds = client.request("GET", "/geographies/nyc/map")["bounds"]

        for device, screen in {"phone": PHONE, "desktop": DESKTOP}.items():
            for place, home in list(HOMES.items())[: 1 if quick else None]:
                with Meter(stack.port) as meter, browser.new_context(**screen) as context:
                    page = context.new_page()
                    page.goto(f"http://127.0.0.1:{meter.server_address[1]}/s/nyc")
                    find_home(DrawingPage(page, touch=device == "phone"), bounds, home)
                    size = meter.sent / 1000
                    meter.shutdown()
                measure = f"before the first stroke: {place}, {device}"
                rows.append((measure, f"{size:.0f} KB", "under 700 KB", size < 700))

        tool = DrawingPage(browser.new_page(**DESKTOP))
        tool.page.goto(f"{stack.url}/s/nyc")
        find_home(tool, bounds, HOMES["Jackson Heights"])
        paint_widely(tool)
        blocks = painted(tool)
        moves, ending = time_stroke(tool, 10 if quick else 60)
        assert painted(tool) > blocks, "The timed stroke painted nothing."
        pressed, at_rest = time_submissions(tool, 3 if quick else 11)
        submitted = painted(tool)

    for measure, figure, limit in [
        (f"script for a pointer move, {blocks:,} blocks: median", statistics.median(moves), 16),
        ("slowest move", max(moves), 16),
        ("end of the stroke, with the contiguity check", ending, None),
        (f"submission of {submitted:,} blocks by Done: median", statistics.median(pressed), 50),
        ("the same with the map at rest: median", statistics.median(at_rest), 50),
    ]:
        target, met = (f"under {limit} ms", figure < limit) if limit else ("", None)
        rows.append((measure, f"{figure:.1f} ms", target, met))
    report("The drawing page on New York", rows)


if __name__ == "__main__":
    main()
