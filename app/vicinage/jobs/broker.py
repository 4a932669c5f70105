"""The queue. It carries only job ids: PostgreSQL holds the truth, and the broker may be lost."""

import json
import logging
from dataclasses import asdict, dataclass
from functools import cache
from typing import cast, get_args

from celery import Celery
from kombu.exceptions import OperationalError
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from vicinage.db.jobs import Queue
from vicinage.settings import settings

RUN_TASK = "vicinage.run"
ASSIST_TASK = "vicinage.assist"
QUEUES: tuple[Queue, ...] = get_args(Queue)
ANNOUNCE_SECONDS = 2

_WORKER_KEY = "vicinage:worker:"
_TIMEOUT = 2

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Worker:
    name: str
    queue: Queue
    slots: int


def new_celery(**transport_options: float) -> Celery:
    app = Celery("vicinage", broker=settings().broker_url, set_as_current=False)
    app.conf.update(task_ignore_result=True, broker_transport_options=transport_options)
    return app


@cache
def _sender() -> Celery:
    return new_celery(max_retries=0, socket_connect_timeout=_TIMEOUT, socket_timeout=_TIMEOUT)


@cache
def valkey() -> Redis:
    return Redis.from_url(
        settings().broker_url,
        socket_connect_timeout=_TIMEOUT,
        socket_timeout=_TIMEOUT,
        retry=Retry(NoBackoff(), 1),
    )


def send(task: str, queue: Queue, *arguments: str | int) -> None:
    """Never raises: recovery sends a queued job again once the broker is back."""
    try:
        _sender().send_task(task, arguments, queue=queue, retry=False)
    except (OperationalError, RedisError):
        logger.warning("The broker is down; job %s waits in the database.", arguments[0])


def queue_lengths() -> dict[Queue, int] | None:
    """None while the broker is down."""
    try:
        return {queue: valkey().llen(queue) for queue in QUEUES}
    except RedisError:
        return None


def announce(worker: Worker) -> None:
    try:
        valkey().set(_WORKER_KEY + worker.name, json.dumps(asdict(worker)), ex=3 * ANNOUNCE_SECONDS)
    except RedisError:
        logger.warning("The broker is down.")


def live_workers() -> list[Worker]:
    try:
        keys = sorted(valkey().scan_iter(f"{_WORKER_KEY}*"))
        entries = cast(list[bytes | None], valkey().mget(keys)) if keys else []
    except RedisError:
        return []
    return [Worker(**json.loads(entry)) for entry in entries if entry]
