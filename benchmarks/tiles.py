"""New York's block tiles at zooms 13 to 15, beside tipg serving the same shapes from PostGIS."""

import asyncio
import os
import random
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import httpx
import numpy as np
import psycopg

from benchmarks.harness import options, peer_python, real_data, report, running_stack
from tests.support.stack import wait_until
from vicinage import Client
from vicinage.stack.service import free_port

CONNECTIONS = 16

# tipg gets its best case: shapes already in the tiles' projection, indexed, with one property.
PEER_TABLE = """
    CREATE SCHEMA peer;
    CREATE TABLE peer.blocks AS
        SELECT geoid, mercator::geometry(Geometry, 3857) AS geom FROM blocks;
    CREATE INDEX ON peer.blocks USING gist (geom);
    ANALYZE peer.blocks;
"""


def tiles_with_blocks(client: Client) -> list[str]:
    points = client.blocks("nyc").representative_point().to_crs(3857).get_coordinates().to_numpy()
    across = points * [1, -1] / 40_075_016.686 + 0.5
    tiles = [
        f"{z}/{x}/{y}"
        for z in (13, 14, 15)
        for x, y in np.unique((across * 2**z).astype(int), axis=0)
    ]
    return random.Random(0).sample(tiles, len(tiles))


def rate(port: int, paths: list[str]) -> float:
    """Requests a second. The client is bare sockets, since it shares the cores with the server."""
    waiting = iter(paths)

    async def fetch() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for path in waiting:
            writer.write(
                f"GET {path} HTTP/1.1\r\nHost: x\r\nAccept-Encoding: gzip\r\n\r\n".encode()
            )
            head = await reader.readuntil(b"\r\n\r\n")
            length = int(re.findall(rb"content-length: (\d+)", head)[0])
            assert head.startswith(b"HTTP/1.1 200"), head
            assert len(await reader.readexactly(length)) > 20, f"{path} is empty"
        writer.close()

    async def fetch_all() -> None:
        await asyncio.gather(*(fetch() for _ in range(CONNECTIONS)))

    start = time.perf_counter()
    asyncio.run(fetch_all())
    return len(paths) / (time.perf_counter() - start)


@contextmanager
def tipg(database_url: str) -> Iterator[int]:
    with psycopg.connect(database_url) as connection:
        connection.execute(PEER_TABLE)
    python, port = peer_python("tipg", "tipg", "uvicorn[standard]"), free_port()
    environment = {
        "DATABASE_URL": database_url,
        "TIPG_DB_SCHEMAS": '["peer"]',
        "TIPG_MAX_FEATURES_PER_TILE": "100000",
    }
    command = [python, "-m", "uvicorn", "tipg.main:app", f"--port={port}", "--log-level=warning"]

    def is_up() -> bool:
        with suppress(httpx.TransportError):
            return httpx.get(f"http://127.0.0.1:{port}/healthz", trust_env=False).is_success
        return False

    with subprocess.Popen(command, env=os.environ | environment) as server:
        try:
            wait_until(is_up)
            yield port
        finally:
            server.terminate()


def main() -> None:
    quick = options(__doc__).quick
    blocks = real_data() / "geo" / "nyc" / "blocks_2010.parquet"
    with running_stack() as stack, Client(stack.url, stack.key, progress=False) as client:
        version = client.run("geography_import", name="nyc", file=blocks).summary["version"]
        tiles = tiles_with_blocks(client)[: 200 if quick else None]

        with tipg(stack.database_url) as port:
            theirs = [f"/collections/peer.blocks/tiles/WebMercatorQuad/{tile}" for tile in tiles]
            rate(port, theirs[:100])
            peer = rate(port, theirs)

        ours = [f"/tiles/nyc/{tile}.mvt?v={version}" for tile in tiles]
        # Other tiles open the connections, as the first hundred did for tipg.
        rate(stack.port, [f"/tiles/nyc/16/{19298 + n % 4}/{24645 + n // 4}.mvt" for n in range(32)])
        uncached = rate(stack.port, ours)
        cached = rate(stack.port, ours * 20)

    report(
        f"{len(tiles):,} tiles over {CONNECTIONS} connections, one server process each",
        [
            ("tipg", f"{peer:,.0f} a second", "", None),
            (
                "uncached",
                f"{uncached:,.0f} a second ({uncached / peer:.1f}×)",
                "1×",
                uncached >= peer,
            ),
            (
                "cached",
                f"{cached:,.0f} a second ({cached / peer:.1f}×)",
                "10×",
                cached >= 10 * peer,
            ),
        ],
    )


if __name__ == "__main__":
    main()
