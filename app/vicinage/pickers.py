"""Finds the parameters that name something else: a study, a file, another job's result.

A kind's JSON schema marks them with `x-picker`. The server checks access to them, the client
uploads the files among them, and the dashboard shows a picker for each.
"""

from collections.abc import Callable, Iterator
from typing import Any

Schema = dict[str, Any]
Visit = Callable[[Schema, str], str]


def replace_picked(schema: Schema, parameters: dict[str, Any], visit: Visit) -> dict[str, Any]:
    """A copy of the parameters, with each picked value replaced by `visit(its schema, value)`."""

    def branches(node: Schema) -> Iterator[Schema]:
        yield node
        if reference := node.get("$ref"):
            yield from branches(schema["$defs"][reference.rpartition("/")[2]])
        for branch in node.get("anyOf", []) + node.get("oneOf", []):
            yield from branches(branch)

    def walk(nodes: list[Schema], value: Any) -> Any:
        options = [option for node in nodes if isinstance(node, dict) for option in branches(node)]
        if not options:
            return value
        if isinstance(value, list):
            items = [option.get("items", False) for option in options]
            return [walk(items, item) for item in value]
        if isinstance(value, dict):
            return {key: walk(members(options, key), item) for key, item in value.items()}
        literal = any(value in option.get("enum", [option.get("const")]) for option in options)
        picker = next((option for option in options if "x-picker" in option), None)
        return visit(picker, value) if picker and isinstance(value, str) and not literal else value

    def members(options: list[Schema], key: str) -> list[Any]:
        return [
            option.get("properties", {}).get(key, option.get("additionalProperties"))
            for option in options
        ]

    return dict(walk([schema], parameters))


def find_picked(schema: Schema, parameters: dict[str, Any]) -> list[tuple[Schema, str]]:
    found = []

    def note(picker: Schema, value: str) -> str:
        found.append((picker, value))
        return value

    replace_picked(schema, parameters, note)
    return found
