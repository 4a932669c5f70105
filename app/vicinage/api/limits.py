"""Rate limits. They are counted in each API process's memory, so they outlast the broker."""

import math
import time
from ipaddress import ip_network

from fastapi import Request
from limits import parse
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from vicinage.errors import RateLimited


def client_address(request: Request) -> str:
    """Behind a trusted proxy, the server has already put the forwarded address here."""
    host = request.client.host if request.client else ""
    # One IPv6 customer holds a whole /64.
    if ":" in host and "." not in host:
        return str(ip_network((host, 64), strict=False))
    return host


class RateLimit:
    """As a dependency it counts by client address; `hit` counts by any other key."""

    def __init__(self, rate: str, what: str) -> None:
        self._rate = parse(rate)
        self._what = what
        self._limiter = FixedWindowRateLimiter(MemoryStorage())

    async def __call__(self, request: Request) -> None:
        self.hit(client_address(request))

    def hit(self, key: str) -> None:
        if not self._limiter.hit(self._rate, key):
            reset = self._limiter.get_window_stats(self._rate, key).reset_time
            seconds = max(math.ceil(reset - time.time()), 1)
            raise RateLimited(
                f"Too many {self._what} (the limit is {self._rate}). Wait {seconds} seconds.",
                retry_after=seconds,
            )

    def clear(self, key: str) -> None:
        self._limiter.clear(self._rate, key)
