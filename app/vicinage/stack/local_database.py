"""Reaching the database without the API, whether it is given by URL, running or stopped."""

from collections.abc import Iterator
from contextlib import contextmanager

from vicinage.errors import Unavailable
from vicinage.settings import settings
from vicinage.stack.home import Home
from vicinage.stack.postgres import has_database, postgres, running_url
from vicinage.stack.supervisor import Supervisor


@contextmanager
def database(*, create: bool = False) -> Iterator[str]:
    """Its URL. The server of a stopped stack runs for the length of the block."""
    home = Home(settings().home)
    if url := settings().database_url or running_url(home):
        yield url
        return
    if not (create or has_database(home)):
        raise Unavailable(
            f"There is no database under {home.folder}. Set VICINAGE_HOME to the stack's folder,"
            " or VICINAGE_DATABASE_URL to your own server."
        )
    with home.claimed(), Supervisor(home) as supervisor:
        server, url = postgres(home)
        supervisor.start(server)
        yield url
