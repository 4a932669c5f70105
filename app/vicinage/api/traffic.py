"""Counts requests. Each process adds its counts to totals in the broker, so all report the same.

A request is known by its route's name alone: never by its path, its sender or its content.
"""

import asyncio
import time
from bisect import bisect_left
from collections import defaultdict
from typing import cast

from redis import RedisError
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from vicinage.jobs.broker import valkey

BUCKETS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, float("inf"))
"""Upper bounds, in seconds."""

_KEY = "vicinage:traffic"
_SHARE_SECONDS = 1

Counts = defaultdict[str, float]
"""Keyed by `ROUTE status CODE`, `ROUTE bucket POSITION` and `ROUTE seconds sum`."""


class CountRequests:
    def __init__(self, app: ASGIApp, counts: Counts) -> None:
        self.app = app
        self.counts = counts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        began, status = time.perf_counter(), 0

        async def note_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self.app(scope, receive, note_status)
        except Exception:
            status = 500
            raise
        finally:
            # There is no status when the client left before it had sent its request.
            if status:
                seconds = time.perf_counter() - began
                route = getattr(scope.get("route"), "name", None) or "other"
                self.counts[f"{route} status {status}"] += 1
                self.counts[f"{route} bucket {bisect_left(BUCKETS, seconds)}"] += 1
                self.counts[f"{route} seconds sum"] += seconds


async def keep_sharing(counts: Counts) -> None:
    """While the broker is down, the counts wait here."""
    while True:
        await asyncio.sleep(_SHARE_SECONDS)
        taken = dict(counts)
        if not taken:
            continue
        if await asyncio.to_thread(_add, taken):
            for field, amount in taken.items():
                counts[field] -= amount
                if not counts[field]:
                    del counts[field]


def _add(counts: dict[str, float]) -> bool:
    additions = valkey().pipeline()
    for field, amount in counts.items():
        additions.hincrbyfloat(_KEY, field, amount)
    try:
        additions.execute()
    except RedisError:
        return False
    return True


def totals() -> dict[str, float]:
    """Of every process, since the broker started. Empty while it is down."""
    try:
        stored = cast(dict[bytes, bytes], valkey().hgetall(_KEY))
    except RedisError:
        return {}
    return {field.decode(): float(amount) for field, amount in stored.items()}
