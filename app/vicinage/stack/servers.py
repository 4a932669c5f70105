"""First contact with the database and the broker, where a wrong URL shows."""

from redis import Redis, RedisError
from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from vicinage.db.migrate import upgrade
from vicinage.errors import Unavailable


def migrate(database_url: str) -> None:
    try:
        make_url(database_url)
    except (ArgumentError, ValueError):
        raise Unavailable(
            "Set VICINAGE_DATABASE_URL to a URL like postgresql://USER:PASSWORD@HOST:5432/DATABASE."
        ) from None
    try:
        upgrade(database_url)
    except DBAPIError as error:
        raise Unavailable(
            f"The database could not be prepared: {error.orig}\nCheck VICINAGE_DATABASE_URL, and"
            " that PostGIS is installed in that database or that this user may install it."
        ) from None


def check_broker(broker_url: str) -> None:
    try:
        with Redis.from_url(broker_url, socket_connect_timeout=5, socket_timeout=5) as broker:
            broker.ping()
    except (RedisError, ValueError) as error:
        raise Unavailable(
            f"The broker could not be reached: {error}\nCheck VICINAGE_BROKER_URL, which looks"
            " like redis://:PASSWORD@HOST:6379/0."
        ) from None
