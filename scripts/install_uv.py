"""Puts the uv named in uv.lock at the given path. A bare Python may have neither pip nor venv."""

import hashlib
import io
import platform
import re
import sys
import tomllib
import zipfile
from pathlib import Path
from urllib.request import urlopen


def locked_wheel() -> dict[str, str]:
    lock = tomllib.loads((Path(__file__).parents[1] / "uv.lock").read_text())
    [uv] = [package for package in lock["package"] if package["name"] == "uv"]
    # The musl build is static, so it runs on every Linux.
    system = "macosx" if sys.platform == "darwin" else "musllinux"
    for wheel in uv["wheels"]:
        if re.search(rf"{system}_\d+_\d+_{platform.machine()}", wheel["url"]):
            return wheel
    sys.exit(f"uv has no build for {sys.platform} on {platform.machine()}.")


def install(target: Path) -> None:
    wheel = locked_wheel()
    with urlopen(wheel["url"], timeout=120) as response:
        content = response.read()
    if f"sha256:{hashlib.sha256(content).hexdigest()}" != wheel["hash"]:
        sys.exit("The download of uv does not match uv.lock. Try again.")
    archive = zipfile.ZipFile(io.BytesIO(content))
    [program] = [name for name in archive.namelist() if name.endswith("/scripts/uv")]
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(archive.read(program))
    target.chmod(0o755)


if __name__ == "__main__":
    install(Path(sys.argv[1]))
