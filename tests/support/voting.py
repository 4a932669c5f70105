"""Runs the voting jobs' runners on files, with no server."""

import json
from pathlib import Path
from types import SimpleNamespace

from vicinage.files.tables import write_table
from vicinage.jobs.voting.parameters import MrpParameters
from vicinage.jobs.voting.reading import read_inputs
from vicinage.progress import silent

EXAMPLES = Path(__file__).parents[2] / "examples"

QUICK = {"model": "simple", "draws": 200, "chains": 2, "tune": 100, "thin": 1, "target_accept": 0.8}
"""Too few draws to pass the diagnostics, but enough for means."""


def example(name):
    return json.loads((EXAMPLES / f"{name}.json").read_text())


def write_tables(folder, tables):
    for name, table in tables.items():
        write_table(table, folder / name)


def run_in(folder, kind, parameters):
    context = SimpleNamespace(upload=folder.joinpath, progress=silent, log=lambda line: None)
    return kind.run(kind.parameters.model_validate(parameters), context)


def inputs_in(folder, parameters):
    return read_inputs(MrpParameters.model_validate(parameters), folder.joinpath)


def against_truth(estimates, electorate):
    truth = electorate.truth.rename(columns={"district": "area", "race": "group"})
    return estimates.merge(truth[["area", "group", "share"]], validate="one_to_one")


def rmse(errors):
    return float((errors**2).mean() ** 0.5)
