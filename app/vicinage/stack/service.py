"""One program of the stack: how it is started, and how it is asked to stop."""

import os
import pwd
import signal
import socket
import subprocess
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from vicinage.errors import Unavailable
from vicinage.stack.conda import cache_folder, programs

LOOPBACK = "127.0.0.1"


@dataclass(frozen=True)
class Service:
    name: str
    command: Sequence[str | Path]
    environment: Mapping[str, str] = field(repr=False)
    folder: Path
    account: pwd.struct_passwd | None = None
    """Who runs it, when that is not the current user."""
    standard_input: str = field(default="", repr=False)
    """For secrets: any user of the machine can read a command line."""
    stop_signal: signal.Signals = signal.SIGTERM
    stop_seconds: float = 5
    """After this long it is killed."""
    before_start: Callable[[], None] = lambda: None
    is_ready: Callable[[], bool] = lambda: True

    def start(self, log: Path) -> "subprocess.Popen[bytes]":
        """Start it in a session of its own, so that only the supervisor hears Ctrl-C."""
        self.before_start()
        reading, writing = os.pipe()
        with os.fdopen(writing, "w") as pipe:
            pipe.write(self.standard_input)
        with os.fdopen(reading) as standard_input, log.open("ab") as output:
            return subprocess.Popen(
                self.command,
                cwd=self.folder,
                env=self.environment,
                stdin=standard_input,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
                user=self.account and self.account.pw_uid,
                group=self.account and self.account.pw_gid,
                extra_groups=[] if self.account else None,
            )


def fetch(packages: Sequence[str]) -> Path:
    try:
        return programs(packages)
    except Exception as error:  # rattler's errors have no base class of their own.
        raise Unavailable(
            f"Could not fetch {packages[0]} from conda-forge into {cache_folder()}: {error}\n"
            "Check the network and that folder (VICINAGE_CACHE names another), or use your own"
            " servers by setting VICINAGE_DATABASE_URL and VICINAGE_BROKER_URL."
        ) from error


def server_account() -> pwd.struct_passwd | None:
    """PostgreSQL refuses to run as root, and Valkey has no need to."""
    return pwd.getpwnam("nobody") if os.geteuid() == 0 else None


def free_port(wanted: int = 0) -> int:
    """`wanted`, or any port for 0. Raises `OSError` if it cannot be listened on."""
    with socket.create_server((LOOPBACK, wanted)) as listener:
        return int(listener.getsockname()[1])


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0
