"""Runs npm in frontend/, having first got Node and the locked packages where they are missing."""

import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FRONTEND = ROOT / "frontend"


def has_recent_node() -> bool:
    """Whether Vite and ESLint both support the Node on PATH."""
    if not (shutil.which("node") and shutil.which("npm")):
        return False
    printed = subprocess.check_output(["node", "--version"], text=True)
    major, minor = map(int, printed.lstrip("v").split(".")[:2])
    return major >= 24 or (major == 22 and minor >= 13) or (major == 20 and minor >= 19)


def has_locked_packages() -> bool:
    installed, locked = FRONTEND / "node_modules/.package-lock.json", FRONTEND / "package-lock.json"
    return installed.exists() and installed.stat().st_mtime >= locked.stat().st_mtime


def npm(*arguments: str) -> None:
    if status := subprocess.call(["npm", *arguments], cwd=FRONTEND):
        sys.exit(status)


if __name__ == "__main__":
    if not has_recent_node():
        # By path, because the package is not installed while it is being built.
        programs = runpy.run_path(str(ROOT / "app/vicinage/stack/conda.py"))["programs"]
        os.environ["PATH"] = f"{programs(['nodejs=24'])}{os.pathsep}{os.environ['PATH']}"
    if not has_locked_packages():
        npm("ci", "--include=dev", "--no-audit", "--no-fund", "--no-update-notifier")
    npm(*sys.argv[1:])
