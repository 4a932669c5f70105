"""The real API or worker, with one more kind of job whose behavior a test can dictate."""

import os
import signal
import sys
import time
from pathlib import Path
from typing import Annotated, Literal

import pandas as pd
import uvicorn

from vicinage.diagnostics import Diagnostic
from vicinage.errors import InvalidInput
from vicinage.jobs.context import Parts
from vicinage.jobs.kind import JobKind, Output, Parameters, Result
from vicinage.jobs.references import FileId, result_of, seed_field
from vicinage.jobs.registry import KINDS
from vicinage.studies import audit


class Probe(Parameters):
    act: Literal["finish", "refuse", "break", "die", "swell", "hang", "poll", "spread"] = "finish"
    trace: str
    """A folder where each run, and each part, leaves a mark."""
    file: FileId | None = None
    builds_on: Annotated[str, result_of("probe")] | None = None
    sound: bool = True
    seed: int = seed_field()


def mark(parameters, name):
    with Path(parameters.trace, name).open("a") as file:
        file.write(f"{os.getpid()}\n")


def split(parameters, context):
    def compute(position):
        mark(parameters, f"part-{position}")
        while position >= 4 and Path(parameters.trace, "hold").exists():
            time.sleep(0.02)
        time.sleep(0.1)
        return bytes([position])

    return Parts(8, compute)


def run(parameters, context):
    mark(parameters, "run")
    audit.record(context.session, context.account, "probe", context.job.id)
    context.session.flush()
    context.progress(0.5, "Halfway")
    values = [parameters.seed]
    match parameters.act:
        case "refuse":
            raise InvalidInput("Row 3 is wrong.", row=3)
        case "break":
            raise KeyError("a respondent's secret")
        case "die":
            os.kill(os.getpid(), signal.SIGKILL)
        case "swell":
            values = [b"x" * 600 * 2**20]
            time.sleep(60)
        case "hang":
            time.sleep(60)
        case "poll":
            while Path(parameters.trace, "hold").exists():
                context.progress(0.5, "Halfway")
                time.sleep(0.02)
        case "spread":
            values = list(b"".join(context.fan_out(split(parameters, context), context.progress)))
    text = context.upload(parameters.file).read_text() if parameters.file else "=1+1"
    return Result(
        {"values": pd.DataFrame({"value": values, "text": text})},
        {"count": len(values)},
        [Diagnostic(name="sound", passed=parameters.sound, message="The chains disagree.")],
    )


KINDS["probe"] = JobKind(
    name="probe",
    title="Probe",
    description="Does as it is told.",
    parameters=Probe,
    example={"trace": "."},
    outputs=[Output("values", "What it computed.")],
    run=run,
    is_long=lambda parameters, session: parameters.act == "spread",
    split=split,
    consumes_uploads=True,
)

if __name__ == "__main__":
    for name in set(KINDS) - {"probe"}:
        del KINDS[name]
    if sys.argv[1] == "api":
        uvicorn.run("vicinage.api.app:create_app", factory=True, port=int(sys.argv[2]))
    else:
        from vicinage_worker.processes import main

        main(*sys.argv[1:])
