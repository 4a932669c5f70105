"""Rate limits. They are counted in each API process's memory, so they outlast the broker."""

import math
import time
from dataclasses import dataclass
from ipaddress import ip_network
from threading import Lock

from cachetools import TTLCache
from fastapi import Request

from vicinage.errors import RateLimited


def client_address(request: Request) -> str:
    """Behind a trusted proxy, the server has already put the forwarded address here."""
    host = request.client.host if request.client else ""
    # One IPv6 customer holds a whole /64.
    if ":" in host and "." not in host:
        return str(ip_network((host, 64), strict=False))
    return host


@dataclass
class _Window:
    ends: float
    hits: int = 0


class RateLimit:
    """As a dependency it counts by client address; `hit` counts by any other key."""

    def __init__(self, most: int, what: str, *, minutes: int = 1) -> None:
        self._most, self._seconds = most, 60 * minutes
        period = "a minute" if minutes == 1 else f"in {minutes} minutes"
        self._refusal = f"Too many {what} (the limit is {most:,} {period})."
        # With a size limit, a flood of new keys could push out the count of wrong passwords.
        self._windows: TTLCache[str, _Window] = TTLCache(math.inf, self._seconds)
        self._lock = Lock()

    async def __call__(self, request: Request) -> None:
        self.hit(client_address(request))

    def hit(self, key: str) -> None:
        now = time.monotonic()
        with self._lock:
            window = self._windows.setdefault(key, _Window(now + self._seconds))
            window.hits += 1
            if window.hits > self._most:
                seconds = max(math.ceil(window.ends - now), 1)
                raise RateLimited(f"{self._refusal} Wait {seconds} seconds.", retry_after=seconds)

    def clear(self, key: str) -> None:
        with self._lock:
            self._windows.pop(key, None)
