"""Connections to PostgreSQL."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from pydantic_core import to_json
from sqlalchemy import Engine, create_engine, make_url
from sqlalchemy.orm import Session

from vicinage.errors import Unavailable
from vicinage.settings import settings

POOL_SIZE = 16

# The server drops a silent client within a minute, which frees the locks of a lost machine.
_KEEPALIVE = "-c tcp_keepalives_idle=20 -c tcp_keepalives_interval=10 -c tcp_keepalives_count=3"


def connect(url: str) -> Engine:
    return create_engine(
        make_url(url).set(drivername="postgresql+psycopg"),
        pool_size=POOL_SIZE,
        pool_pre_ping=True,
        # Parameters are respondents' data: they stay out of error messages and logs.
        hide_parameters=True,
        json_serializer=lambda value: to_json(value, inf_nan_mode="null"),
        connect_args={"connect_timeout": 5, "options": f"{_KEEPALIVE} -c jit=off"},
    )


@cache
def engine() -> Engine:
    if not settings().database_url:
        raise Unavailable("No database is set. Use `vicinage up`, or set VICINAGE_DATABASE_URL.")
    return connect(settings().database_url)


def new_session() -> Session:
    return Session(engine(), expire_on_commit=False)


@contextmanager
def transaction() -> Iterator[Session]:
    """A session that commits when the block ends, and rolls back if it raises."""
    with new_session() as session:
        yield session
        session.commit()
