"""Generated respondents who make the drawing page's requests, with human pauses between them.

They share the machine with the service, so each is one socket and a few lines of HTTP.
"""

import asyncio
import json
import math
import random
import time
from collections import defaultdict
from dataclasses import dataclass, field

DETAIL_ZOOM, CITY_ZOOM = 14, 10
SAVES = 12
PAUSES = {"reading": (3, 10), "typing": (4, 10), "looking": (2, 6), "stroke": (2, 8)}
"""The least and the most seconds. The page saves after each stroke."""


@dataclass(frozen=True)
class Person:
    address: str
    lon: float
    lat: float
    blocks: list[int]
    """In the order of painting, the home first."""


@dataclass(frozen=True)
class Site:
    port: int
    study: str
    geography: str
    version: str
    assets: list[str]


@dataclass
class Tally:
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    errors: list[str] = field(default_factory=list)
    acknowledged: dict[str, list[int]] = field(default_factory=dict)
    present: int = 0
    most_present: int = 0


class Browser:
    def __init__(self, site: Site, tally: Tally, number: int) -> None:
        self.site, self.tally, self.id = site, tally, f"R_{number}"
        self.random = random.Random(number)
        # As a proxy would report it. The first 200 people share one address.
        place = max(number, 199)
        self.headers = f"X-Forwarded-For: 198.18.{place // 256}.{place % 256}\r\n"

    async def take_part(self, person: Person, arrival: float) -> None:
        await asyncio.sleep(arrival)
        self.tally.present += 1
        self.tally.most_present = max(self.tally.most_present, self.tally.present)
        try:
            self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self.site.port)
            async with asyncio.timeout(300):
                await self._draw(person)
            self.writer.close()
        except (OSError, EOFError, ValueError) as error:
            self.tally.errors.append(repr(error))
        self.tally.present -= 1

    async def _draw(self, person: Person) -> None:
        api, home = f"/api/v1/draw/{self.site.study}", person.blocks[0]
        await self._ask("page", "GET", f"/s/{self.site.study}?id={self.id}")
        for asset in self.site.assets:
            await self._ask("page", "GET", asset)
        await self._ask("page", "GET", api)
        visit = json.loads(await self._ask("visit", "POST", f"{api}/visits", {"id": self.id}))
        self.headers += f"Authorization: Bearer {visit['token']}\r\n"
        await self._tiles(person, CITY_ZOOM, ["{}.mvt", "basemap/{}.mvt"])
        await self._pause("reading")

        await self._pause("typing")
        found = await self._ask("address", "POST", f"{api}/address", {"text": person.address})
        if not json.loads(found)["candidates"]:
            raise ValueError(f"{person.address} was not found.")
        await self._ask("address", "POST", f"{api}/locate", {"lon": person.lon, "lat": person.lat})
        await self._tiles(person, DETAIL_ZOOM, ["{}.mvt", "basemap/{}.mvt", "graph/{}.json"])
        await self._pause("looking")

        for revision in range(1, SAVES + 1):
            painted = person.blocks[: math.ceil(len(person.blocks) * revision / SAVES)]
            draft = {"revision": revision, "home": home, "blocks": painted, "seconds": 5 * revision}
            await self._ask("autosave", "PUT", f"{api}/draft", draft)
            await self._pause("stroke")
        drawing = {"key": f"key-{self.id:>08}", "home": home, "blocks": person.blocks}
        await self._ask("submission", "POST", f"{api}/submissions", drawing)
        self.tally.acknowledged[self.id] = person.blocks

    async def _pause(self, doing: str) -> None:
        await asyncio.sleep(self.random.uniform(*PAUSES[doing]))

    async def _tiles(self, person: Person, zoom: int, sets: list[str]) -> None:
        """The four around the home."""
        west = int((person.lon / 360 + 0.5) * 2**zoom - 0.5)
        height = math.asinh(math.tan(math.radians(person.lat))) / math.tau
        north = int((0.5 - height) * 2**zoom - 0.5)
        for tile in (f"{zoom}/{x}/{y}" for x in (west, west + 1) for y in (north, north + 1)):
            for path in sets:
                url = f"/tiles/{self.site.geography}/{path.format(tile)}?v={self.site.version}"
                await self._ask("tile", "GET", url)

    async def _ask(self, step: str, method: str, path: str, body: object = None) -> bytes:
        content = b"" if body is None else json.dumps(body).encode()
        began = time.perf_counter()
        self.writer.write(
            f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nAccept-Encoding: gzip\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(content)}\r\n"
            f"{self.headers}\r\n".encode()
            + content
        )
        head = await self.reader.readuntil(b"\r\n\r\n")
        length = head.partition(b"content-length: ")[2].partition(b"\r")[0]
        reply = await self.reader.readexactly(int(length))
        self.tally.seconds[step].append(time.perf_counter() - began)
        if not head.startswith(b"HTTP/1.1 200"):
            raise ValueError(f"{step}: {head[9:12].decode()} {reply[:200]!r}")
        return reply


async def crowd(site: Site, people: list[Person], arriving_seconds: float) -> Tally:
    tally = Tally()
    await asyncio.gather(
        *(
            Browser(site, tally, number).take_part(person, arriving_seconds * number / len(people))
            for number, person in enumerate(people)
        )
    )
    return tally
