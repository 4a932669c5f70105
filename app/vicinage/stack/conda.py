"""Programs fetched from conda-forge once, into a cache that every home shares.

The package build loads this file on its own, so it imports nothing else from Vicinage.
"""

import asyncio
import fcntl
import hashlib
import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path


def cache_folder() -> Path:
    if chosen := os.environ.get("VICINAGE_CACHE"):
        return Path(chosen).expanduser().resolve()
    if os.geteuid() == 0:
        # Root runs the servers as `nobody`, who cannot enter root's home folder.
        return Path("/var/cache/vicinage")
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "vicinage"


def programs(specs: Sequence[str]) -> Path:
    """The `bin` folder of an environment holding these packages, fetched if it is not there."""
    prefix = cache_folder() / hashlib.sha256(" ".join(specs).encode()).hexdigest()[:12]
    complete = prefix / "complete"
    if not complete.exists():
        umask = os.umask(0o022)
        try:
            prefix.mkdir(parents=True, exist_ok=True)
            with prefix.with_suffix(".lock").open("w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                if not complete.exists():
                    asyncio.run(_install(specs, prefix))
                    complete.touch()
        finally:
            os.umask(umask)
    return prefix / "bin"


async def _install(specs: Sequence[str], prefix: Path) -> None:
    from rattler import Gateway, VirtualPackage, install, solve

    print(f"Fetching {', '.join(specs)} from conda-forge (once)...", file=sys.stderr)
    with tempfile.TemporaryDirectory(dir=prefix.parent) as downloads:
        records = await solve(
            [os.environ.get("VICINAGE_CONDA_CHANNEL", "conda-forge")],
            specs,
            gateway=Gateway(cache_dir=Path(downloads, "index")),
            virtual_packages=VirtualPackage.detect(),
        )
        await install(
            records,
            prefix,
            cache_dir=Path(downloads, "packages"),
            # An interrupted fetch may have left any of them half there.
            installed_packages=[],
            execute_link_scripts=False,
            show_progress=sys.stderr.isatty(),
        )
