"""Adds the built front end and the migrations to a wheel. A checkout reads both in place."""

import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

STATIC = "app/vicinage/api/static"


class PackageDataHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        build = [sys.executable, str(root / "scripts/npm.py"), "run", "build"]
        if version != "editable":
            subprocess.run(build, check=True)
            build_data["artifacts"].append(f"/{STATIC}")
            build_data["force_include"][str(root / "migrations")] = "vicinage/migrations"
        # In a checkout, `make` keeps the pages current, and a broken one must not block Python.
        elif not (root / STATIC).exists() and subprocess.call(build) != 0:
            self.app.display_warning("The front end was not built. Run `make install` to see why.")
