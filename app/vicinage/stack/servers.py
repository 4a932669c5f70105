"""First contact with the database and the broker, where a wrong URL shows."""

from collections.abc import Iterator
from contextlib import contextmanager

from alembic.runtime.migration import MigrationContext
from redis import Redis, RedisError
from sqlalchemy import Connection, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from vicinage.db.connection import connect
from vicinage.db.migrate import known_revisions, upgrade
from vicinage.errors import Conflict, Unavailable


@contextmanager
def first_contact(database_url: str) -> Iterator[Connection]:
    """A transaction in which a failure is explained as a fault in the setting."""
    try:
        make_url(database_url)
    except (ArgumentError, ValueError):
        raise Unavailable(
            "Set VICINAGE_DATABASE_URL to a URL like postgresql://USER:PASSWORD@HOST:5432/DATABASE."
        ) from None
    engine = connect(database_url)
    try:
        with engine.begin() as connection:
            yield connection
    except DBAPIError as error:
        raise Unavailable(
            f"The database could not be used: {error.orig}\nCheck VICINAGE_DATABASE_URL, and"
            " that PostGIS is installed in that database or that this user may install it."
        ) from None
    finally:
        engine.dispose()


def migrate(database_url: str) -> None:
    with first_contact(database_url) as connection:
        if set(MigrationContext.configure(connection).get_current_heads()) - known_revisions():
            raise Conflict("A later version of Vicinage has used this database. Upgrade this one.")
        connection.commit()
        upgrade(database_url)


def check_broker(broker_url: str) -> None:
    try:
        with Redis.from_url(broker_url, socket_connect_timeout=5, socket_timeout=5) as broker:
            broker.ping()
    except (RedisError, ValueError) as error:
        raise Unavailable(
            f"The broker could not be reached: {error}\nCheck VICINAGE_BROKER_URL, which looks"
            " like redis://:PASSWORD@HOST:6379/0."
        ) from None
