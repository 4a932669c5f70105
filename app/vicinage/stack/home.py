"""The folder that holds one stack's data and logs."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from vicinage.errors import Conflict

LARGEST_LOG = 20_000_000


@dataclass(frozen=True)
class Home:
    folder: Path

    @property
    def processes(self) -> Path:
        """Lists the running services, for the start that follows a crash."""
        return self.folder / "processes.json"

    def log(self, service: str) -> Path:
        return self.folder / "logs" / f"{service}.log"

    def log_excerpt(self, service: str) -> str:
        lines = self.log(service).read_text(errors="replace").splitlines()
        return "\n".join([f"The end of {self.log(service)}:", *lines[-15:]])

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Keep other stacks out. The system lifts the lock however this process ends."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with (self.folder / "lock").open("w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise Conflict(
                    f"Vicinage is already running from {self.folder}. Stop it first, or set"
                    " VICINAGE_HOME to another folder to run a second one."
                ) from None
            self._prepare_logs()
            yield

    def _prepare_logs(self) -> None:
        logs = self.folder / "logs"
        logs.mkdir(mode=0o700, exist_ok=True)
        for log in logs.glob("*.log"):
            if log.stat().st_size > LARGEST_LOG:
                log.replace(log.with_suffix(".old"))
