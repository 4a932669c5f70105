"""Reads the JSON files that commands take."""

import json
from typing import Any

import typer

from vicinage.errors import InvalidInput


def read_json_object(file: typer.FileBinaryRead) -> dict[str, Any]:
    try:
        given = json.load(file)
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"{file.name} is not valid JSON: {error}.") from None
    if not isinstance(given, dict):
        raise InvalidInput(f"{file.name} must hold one JSON object.")
    return given
