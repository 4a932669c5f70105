"""Brings a database to the current schema."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, func, select

from vicinage.db.connection import connect

_PACKAGE = Path(__file__).parents[1]
_MIGRATION_LOCK = 1


def _folder() -> Path:
    # A wheel holds the migrations inside the package; a checkout has them at its top.
    packaged = _PACKAGE / "migrations"
    return packaged if packaged.is_dir() else _PACKAGE.parents[1] / "migrations"


def known_revisions() -> set[str]:
    return {script.revision for script in ScriptDirectory(_folder()).walk_revisions()}


def configure(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_folder()).replace("%", "%%"))
    return config


def upgrade(url: str) -> None:
    """Apply every missing migration in one transaction. Safe to run from several machines."""
    engine = connect(url)
    with engine.begin() as connection:
        connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        command.upgrade(configure(connection), "head")
    engine.dispose()
