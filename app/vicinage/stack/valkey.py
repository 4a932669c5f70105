"""A private Valkey server, the broker of the job queue."""

import secrets

from vicinage.stack.service import LOOPBACK, Service, fetch, free_port, listens, server_account

PACKAGES = ("valkey-server=9",)


def valkey() -> tuple[Service, str]:
    """The server and its URL. It keeps nothing on disk: jobs are queued again from PostgreSQL."""
    binaries = fetch(PACKAGES)
    port, password = free_port(), secrets.token_hex(24)
    settings = {
        "bind": LOOPBACK,
        "port": port,
        "requirepass": password,
        "save": '""',
        "maxmemory-policy": "noeviction",
    }
    service = Service(
        "valkey",
        [binaries / "valkey-server", "-"],
        environment={"LC_ALL": "C"},
        folder=binaries,
        account=server_account(),
        standard_input="".join(f"{name} {value}\n" for name, value in settings.items()),
        is_ready=lambda: listens(port),
    )
    return service, f"redis://:{password}@{LOOPBACK}:{port}/0"
