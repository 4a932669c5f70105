"""Commands that run the service: all of it on one machine, or its parts in a deployment."""

import os
import signal
from pathlib import Path
from typing import Annotated

import typer

from vicinage.errors import InvalidInput, Unavailable

commands = typer.Typer()

Port = Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on.")]


@commands.command()
def up(
    demo: Annotated[bool, typer.Option("--demo", help="Load a generated town and study.")] = False,
    port: Port = 8000,
) -> None:
    """Run the database, the broker, the API and the workers until Ctrl-C.

    Data and logs are kept under VICINAGE_HOME. To use servers of your own, set
    VICINAGE_DATABASE_URL or VICINAGE_BROKER_URL.
    """
    from vicinage.stack.up import up

    up(port, demo)


@commands.command()
def migrate() -> None:
    """Create or upgrade the tables of a deployment's database."""
    from vicinage.stack.servers import migrate

    migrate(_setting("database_url"))


@commands.command()
def admin(name: Annotated[str, typer.Argument()] = "admin") -> None:
    """Create an administrator, or reset one's password, and print the password."""
    from sqlalchemy.orm import Session

    from vicinage.stack import servers
    from vicinage.stack.administrator import reset_administrator
    from vicinage.stack.local_database import database

    with database() as url:
        servers.migrate(url)
        with servers.first_contact(url) as connection, Session(connection) as session:
            _, password = reset_administrator(session, name)
            session.flush()
    print(password)


@commands.command()
def backup(file: Path) -> None:
    """Save everything in one file: studies, drawings, results, accounts and keys.

    It reads the database at VICINAGE_DATABASE_URL, or else the one under VICINAGE_HOME, running
    or not. The file shows where respondents live, so keep it as safe as the server.
    """
    from vicinage.stack.backup import back_up

    _clean_up_if_terminated()
    back_up(file)
    print(f"Saved {_database_place()} as {file} ({file.stat().st_size / 1e6:,.1f} MB).")


@commands.command()
def restore(file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)]) -> None:
    """Load a backup into a new or unused database. It never overwrites data."""
    from vicinage.stack.backup import restore

    _clean_up_if_terminated()
    restore(file)
    print(
        f"Restored {file} into {_database_place()}. Passwords and keys are those of the backup;"
        " `vicinage admin` makes a new password."
    )


@commands.command()
def api(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Port = 8000,
    processes: Annotated[int, typer.Option(min=1, help="How many processes answer.")] = 1,
) -> None:
    """Run a deployment's API."""
    from vicinage.stack.application import api_command

    _require_servers()
    command = api_command(host, port, processes)
    os.execv(command[0], command)


@commands.command()
def worker(
    queue: Annotated[str | None, typer.Option(help="Serve only `short` or only `long`.")] = None,
    slots: Annotated[int | None, typer.Option(min=1, help="Jobs at once in each queue.")] = None,
) -> None:
    """Run a deployment's worker, with separate slots for short jobs and long ones."""
    from vicinage.stack.application import QUEUES, worker_command

    if queue and queue not in QUEUES:
        raise InvalidInput(f"There is no queue named {queue}. Choose {' or '.join(QUEUES)}.")
    _require_servers()
    command = worker_command(queue or "all", slots)
    os.execv(command[0], command)


def _clean_up_if_terminated() -> None:
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_DFL:  # Not under nohup.
            signal.signal(number, signal.default_int_handler)


def _database_place() -> str:
    from vicinage.settings import settings

    if settings().database_url:
        return "the database at VICINAGE_DATABASE_URL"
    return f"the database under {settings().home}"


def _require_servers() -> None:
    _setting("database_url")
    _setting("broker_url")


def _setting(name: str) -> str:
    from vicinage.settings import settings

    if value := getattr(settings(), name):
        return str(value)
    raise Unavailable(
        f"Set VICINAGE_{name.upper()}, or use `vicinage up`, which starts the servers itself."
    )
