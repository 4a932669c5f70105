"""Saving the database to a file, and bringing it back. It holds all that Vicinage keeps."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from tempfile import TemporaryFile
from typing import IO, Any

from sqlalchemy import make_url, text
from sqlalchemy.orm import Session

from vicinage.db.migrate import known_revisions
from vicinage.db.schema import metadata
from vicinage.errors import Conflict, InvalidInput, Unavailable
from vicinage.home import LocalStack
from vicinage.settings import settings
from vicinage.stack import administrator, backup_file, postgres, servers
from vicinage.stack.local_database import database
from vicinage.stack.service import fetch

# PostGIS brings its own tables with it.
_TABLES = text("""
    SELECT relname FROM pg_class
    WHERE relkind = 'r' AND relnamespace = quote_ident(current_schema())::regnamespace
      AND oid NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e')
""")
_VERSION_TABLE = "alembic_version"
_ROWS_WHEN_UNUSED = {"geographies": 0, "uploads": 0, "jobs": 0, "accounts": 1}
"""A service that has only been started has its first administrator, and nothing more."""
_IN_USE = "Vicinage is in use"


def back_up(path: Path) -> None:
    """One consistent moment, taken while respondents go on drawing."""
    with database() as url:
        with servers.first_contact(url) as connection:
            tables = connection.scalars(_TABLES).all()
            if _VERSION_TABLE not in tables:
                raise Unavailable("That database is not Vicinage's. Check VICINAGE_DATABASE_URL.")
            revision = connection.execute(text(f"TABLE {_VERSION_TABLE}")).scalar_one()
        options = ["--format=custom", "--compress=zstd", *(f'--table="{t}"' for t in tables)]
        with backup_file.writing(path, revision) as archive:
            dump = subprocess.run(**_client("pg_dump", url, *options), stdout=archive, stderr=PIPE)
            if dump.returncode != 0:
                raise Unavailable(f"No backup was made. {dump.stderr.decode(errors='replace')}")


def restore(path: Path) -> None:
    """Into a new or unused database. A backup from an earlier version is upgraded."""
    if backup_file.verified_revision(path) not in known_revisions():
        raise InvalidInput(f"{path} was made by a later version of Vicinage. Upgrade this one.")
    with database(create=True) as url:
        with servers.first_contact(url) as connection:
            tables = set(connection.scalars(_TABLES)) & {_VERSION_TABLE, *metadata.tables}
        with _one_transaction(url) as script:
            script.write(_make_room(tables).encode())
            _write_as_sql(path, script)
        servers.migrate(url)
        if not settings().database_url:
            _renew_local_key(url)


def _make_room(tables: set[str]) -> str:
    """The check holds its locks, so nothing can arrive between it and the dropping."""
    steps = ["CREATE EXTENSION IF NOT EXISTS postgis"]
    if names := ", ".join(sorted(tables)):
        used = [
            f"(SELECT count(*) FROM {table}) > {rows}"
            for table, rows in _ROWS_WHEN_UNUSED.items()
            if table in tables
        ]
        # Without a version, these are some other program's tables of the same names.
        in_use = " OR ".join([*used, str(_VERSION_TABLE not in tables)])
        check = f"DO $$ BEGIN IF {in_use} THEN RAISE '{_IN_USE}'; END IF; END $$"
        # Looking first as well means that a refusal never makes a respondent wait.
        steps += [check, f"LOCK TABLE {names}", check, f"DROP TABLE {names}"]
    return "".join(f"{step};\n" for step in steps)


def _write_as_sql(path: Path, script: IO[bytes]) -> None:
    program = fetch(postgres.PACKAGES) / "pg_restore"
    options = ["--no-owner", "--no-privileges", "--no-tablespaces", "--file=-"]
    with Popen([program, *options, str(path.resolve())], stdout=PIPE) as reader:
        assert reader.stdout
        # Servers before PostgreSQL 17 do not know this setting.
        script.write(reader.stdout.read(2048).replace(b"SET transaction_timeout = 0;\n", b"", 1))
        shutil.copyfileobj(reader.stdout, script)
    if reader.returncode != 0:
        raise InvalidInput(f"{path} could not be read, and nothing was restored.")


@contextmanager
def _one_transaction(url: str) -> Iterator[IO[bytes]]:
    """Takes SQL. If the block does not reach its end, there is no COMMIT."""
    options = ["--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", "--set=VERBOSITY=terse"]
    with TemporaryFile() as errors:
        with (
            suppress(BrokenPipeError),
            Popen(
                **_client("psql", url, *options), stdin=PIPE, stdout=DEVNULL, stderr=errors
            ) as psql,
        ):
            assert psql.stdin
            psql.stdin.write(b"BEGIN;\nSET client_min_messages = error;\n")
            yield psql.stdin
            psql.stdin.write(b"\nCOMMIT;\n")
        errors.seek(0)
        message = errors.read().decode(errors="replace")
    if _IN_USE in message:
        raise Conflict(
            "This database already holds data, and restoring never overwrites any. Set"
            " VICINAGE_HOME to a new folder, or VICINAGE_DATABASE_URL to an empty database."
        )
    if psql.returncode != 0:
        raise Unavailable(f"Nothing was restored. {message}")


def _client(program: str, url: str, *options: str) -> dict[str, Any]:
    """The password goes in the environment: any user of the machine can read a command line."""
    parts = make_url(url)
    address = parts._replace(drivername="postgresql", password=None).render_as_string()
    command = [fetch(postgres.PACKAGES) / program, "--no-password", f"--dbname={address}", *options]
    password = {"PGPASSWORD": parts.password} if parts.password else {}
    return {"args": command, "env": {**os.environ, **password}}


def _renew_local_key(url: str) -> None:
    """The key that commands use here went with the unused database."""
    home = settings().home
    with suppress(Unavailable):
        address = LocalStack.load(home).url
        with servers.first_contact(url) as connection, Session(connection) as session:
            account, _ = administrator.local_sign_in(session, home)
            key = administrator.local_key(session, account, home)
            session.flush()
        LocalStack(address, key).save(home)
