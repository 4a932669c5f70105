from typing import Literal

from vicinage.jobs.kind import Parameters
from vicinage.jobs.references import FileId, StudyName
from vicinage.pickers import find_picked, replace_picked


class Margin(Parameters):
    file: FileId
    label: str


class Nested(Parameters):
    study: StudyName | list[StudyName]
    margins: list[Margin]
    plans: dict[str, FileId]
    homes: Literal["all"] | FileId | None = None
    title: str = ""


SCHEMA = Nested.model_json_schema()


def test_picked_values_are_found_at_any_depth():
    parameters = {
        "study": ["a", "b"],
        "margins": [{"file": "age.csv", "label": "not-a-file.csv"}],
        "plans": {"enacted": "plan.csv"},
        "homes": "homes.csv",
        "unknown": {"file": "other.csv"},
    }
    assert [(picker["x-picker"], value) for picker, value in find_picked(SCHEMA, parameters)] == [
        ("study", "a"),
        ("study", "b"),
        ("file", "age.csv"),
        ("file", "plan.csv"),
        ("file", "homes.csv"),
    ]


def test_only_picked_values_are_replaced():
    parameters = {"study": "a", "homes": "all", "title": "b", "margins": 5}
    replaced = replace_picked(SCHEMA, parameters, lambda picker, value: value.upper())
    assert replaced == parameters | {"study": "A"}
