"""Metrics for Prometheus. They come from the database and the broker, so any process may answer."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import generate_latest
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from vicinage.api import traffic
from vicinage.api.dependencies import Administrator, Database
from vicinage.db.jobs import Job
from vicinage.db.studies import Respondent, Study
from vicinage.jobs import broker

router = APIRouter(tags=["service"])


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
def get_metrics(session: Database, _: Administrator) -> PlainTextResponse:
    """Counts of requests, respondents, jobs and workers, in Prometheus's text format."""
    text = generate_latest(_Service(session))
    return PlainTextResponse(text, media_type="text/plain; version=0.0.4")


@dataclass
class _Service(Collector):
    session: Session

    def collect(self) -> Iterator[Metric]:
        yield from _requests()
        yield from _stored(self.session)
        yield from _queues(self.session)


def _gauge(name: str, meaning: str, labels: list[str], rows: Iterable[Sequence[object]]) -> Metric:
    """Each row is the labels' values, and then the figure."""
    gauge = GaugeMetricFamily(f"vicinage_{name}", meaning, labels=labels)
    for *values, figure in rows:
        gauge.add_metric([str(value) for value in values], float(str(figure)))
    return gauge


def _requests() -> Iterator[Metric]:
    totals = traffic.totals()
    answered = CounterMetricFamily(
        "vicinage_requests", "Requests answered.", labels=["route", "status"]
    )
    took = HistogramMetricFamily("vicinage_request_seconds", "Time to answer.", labels=["route"])
    bounds = [floatToGoString(bound) for bound in traffic.BUCKETS]  # type: ignore[no-untyped-call]
    for field, amount in sorted(totals.items()):
        route, measure, detail = field.split()
        if measure == "status":
            answered.add_metric([route, detail], amount)
        elif measure == "seconds":
            counts = (totals.get(f"{route} bucket {place}", 0) for place in range(len(bounds)))
            took.add_metric([route], list(zip(bounds, accumulate(counts), strict=True)), amount)
    yield from (answered, took)


def _stored(session: Session) -> Iterator[Metric]:
    funnel = (
        select(Study.name, Respondent.stage, func.count())
        .join_from(Respondent, Study)
        .where(Respondent.stage.is_not(None), ~Respondent.preview)
        .group_by(Study.name, Respondent.stage)
    )
    meaning = "People who came to the drawing page, by how far they got."
    yield _gauge("respondents", meaning, ["study", "stage"], session.execute(funnel))
    jobs = select(Job.kind, Job.status, func.count()).group_by(Job.kind, Job.status)
    yield _gauge("jobs", "Stored jobs.", ["kind", "status"], session.execute(jobs))
    size = select(func.pg_database_size(func.current_database()))
    yield _gauge("database_bytes", "The database's size on disk.", [], session.execute(size))


def _queues(session: Session) -> Iterator[Metric]:
    longest = func.coalesce(func.extract("epoch", func.now() - func.min(Job.created_at)), 0)
    waiting = select(longest).where(Job.status == "queued")
    waits = [(queue, session.scalar(waiting.where(Job.queue == queue))) for queue in broker.QUEUES]
    yield _gauge("queue_wait_seconds", "The age of the oldest queued job.", ["queue"], waits)
    live = broker.live_workers()
    slots = [
        (queue, sum(worker.slots for worker in live if worker.queue == queue))
        for queue in broker.QUEUES
    ]
    yield _gauge("worker_slots", "Jobs that the live workers can run at once.", ["queue"], slots)
    is_up = int(broker.queue_lengths() is not None)
    yield _gauge("broker_up", "1 if the broker answers.", [], [(is_up,)])
