"""Writes the dashboard's types from the API's OpenAPI document. Run it after changing a route."""

import json
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from vicinage.api.app import create_app

FRONTEND = Path(__file__).parents[1] / "frontend"
TYPES = FRONTEND / "src/api/schema.d.ts"


def api_types() -> str:
    with TemporaryDirectory() as folder:
        document = Path(folder, "openapi.json")
        document.write_text(json.dumps(create_app().openapi()))
        generator = FRONTEND / "node_modules/.bin/openapi-typescript"
        command = [generator, document, "--default-non-nullable=false"]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


if __name__ == "__main__":
    TYPES.write_text(api_types())
