"""Commands that run the service: all of it on one machine, or its parts in a deployment."""

import os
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
    """Create a deployment's administrator, or reset one's password, and print the password."""
    from vicinage.db.connection import transaction
    from vicinage.stack.administrator import reset_administrator

    migrate()
    with transaction() as session:
        _, password = reset_administrator(session, name)
    print(password)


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
    """Run a deployment's workers: one for short jobs and one for long ones."""
    from vicinage.stack.application import QUEUES, run_together, worker_command

    if queue and queue not in QUEUES:
        raise InvalidInput(f"There is no queue named {queue}. Choose {' or '.join(QUEUES)}.")
    _require_servers()
    queues = [queue] if queue else QUEUES
    raise typer.Exit(run_together([worker_command(name, slots) for name in queues]))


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
