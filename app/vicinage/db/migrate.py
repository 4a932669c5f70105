"""Brings a database to the current schema."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection, func, select

from vicinage.db.connection import connect

_PACKAGE = Path(__file__).parents[1]
_MIGRATION_LOCK = 1


def configure(connection: Connection) -> Config:
    # A wheel holds the migrations inside the package; a checkout has them at its top.
    packaged = _PACKAGE / "migrations"
    folder = packaged if packaged.is_dir() else _PACKAGE.parents[1] / "migrations"
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(folder).replace("%", "%%"))
    return config


def upgrade(url: str) -> None:
    """Apply every missing migration in one transaction. Safe to run from several machines."""
    engine = connect(url)
    with engine.begin() as connection:
        connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        command.upgrade(configure(connection), "head")
    engine.dispose()
