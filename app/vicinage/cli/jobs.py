"""`vicinage run`, `vicinage kinds` and `vicinage job`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from vicinage.cli.json_files import read_json_object
from vicinage.cli.terminal import connect, print_table
from vicinage.errors import InvalidInput

if TYPE_CHECKING:
    from vicinage.client import Job

commands = typer.Typer()
job_commands = typer.Typer(help="List, fetch and cancel jobs.", no_args_is_help=True)

JobId = Annotated[str, typer.Argument(metavar="ID")]
Folder = Annotated[
    Path | None,
    typer.Option(file_okay=False, help="Save result.json and a CSV for each table here."),
]


@commands.command()
def run(
    kind: Annotated[str, typer.Argument(help="`vicinage kinds` lists them.")],
    parameters: Annotated[
        typer.FileBinaryRead,
        typer.Argument(metavar="PARAMS.json", help="Or - for standard input."),
    ],
    out: Folder = None,
) -> None:
    """Run a job and wait for it. Files that the parameters name are uploaded."""
    given = read_json_object(parameters)
    if out:
        out.mkdir(parents=True, exist_ok=True)
    _finish(connect().run(kind, **given), out)


@commands.command()
def kinds(name: Annotated[str | None, typer.Argument()] = None) -> None:
    """List the kinds of job, or show one's parameters and outputs."""
    if name is None:
        print_table(connect().kinds(), "name", "title")
        return
    kind = connect().kind(name)
    schema = kind["parameters"]
    typer.echo(f"{kind['title']}\n\n{kind['description']}\n")
    print_table(
        (
            {
                "parameter": parameter,
                "default": "(required)"
                if parameter in schema.get("required", [])
                else _default(field),
                "meaning": field.get("description"),
            }
            for parameter, field in schema["properties"].items()
        ),
        *("parameter", "default", "meaning"),
    )
    typer.echo()
    outputs = (output for output in kind["outputs"] if not output["internal"])
    print_table(outputs, "name", "form", "description")
    typer.echo(f"\nFor example:\n{json.dumps(kind['example'], indent=2)}")


def _default(field: dict[str, Any]) -> str:
    return json.dumps(field["default"]) if field.get("default") is not None else ""


@job_commands.command("list")
def list_jobs(limit: int = 20) -> None:
    """List the latest jobs."""
    jobs = connect().request("GET", "/jobs", params={"limit": limit})["items"]
    print_table(jobs, "id", "kind", "status", "diagnostics_passed", "step", "created_at")


@job_commands.command("wait")
def wait(job_id: JobId, out: Folder = None) -> None:
    """Wait for a job that was submitted earlier."""
    _finish(connect().job(job_id).wait(), out)


@job_commands.command("export")
def export(
    job_id: JobId,
    output: Annotated[str, typer.Argument(help="A table's or map's name.")],
    file: Annotated[
        Path, typer.Argument(help=".csv, .parquet, .geojson, .gpkg, or .zip for a shapefile.")
    ],
) -> None:
    """Save one of a job's outputs."""
    connect().job(job_id).export(output, file)


@job_commands.command("bundle")
def bundle(
    job_id: JobId,
    file: Annotated[Path, typer.Argument(dir_okay=False, help="The zip to write.")],
    respondent_data: Annotated[
        bool, typer.Option(help="Include drawings, uploads and respondents' rows.")
    ] = False,
) -> None:
    """Save a result with its parameters, seed, input hashes, versions and methods."""
    connect().job(job_id).bundle(file, respondent_data=respondent_data)


@commands.command()
def rerun(
    file: Annotated[Path, typer.Argument(metavar="BUNDLE", exists=True, dir_okay=False)],
    inputs: Annotated[
        Path | None,
        typer.Option(exists=True, file_okay=False, help="A folder with input files it lacks."),
    ] = None,
) -> None:
    """Run a bundle's jobs again and compare. Exits non-zero if anything differs."""
    comparison = connect().rerun(file, inputs)
    print_table(map(vars, comparison.findings), "subject", "same", "detail")
    if not comparison.reproduced:
        raise InvalidInput(f"Job {comparison.job.id} does not reproduce the bundle.")
    typer.echo(f"Job {comparison.job.id} reproduces the bundle.")


@job_commands.command("cancel")
def cancel(job_id: JobId) -> None:
    """Cancel a job."""
    connect().job(job_id).cancel()


def _finish(job: "Job", out: Path | None) -> None:
    saved = f" Saved in {job.save(out)}." if out else ""
    outcome = "succeeded" if job.record["diagnostics_passed"] else "FAILED ITS DIAGNOSTICS"
    typer.echo(
        f"The {job.kind} job {outcome} after {job.record['seconds']:.1f} s.{saved}", err=True
    )
    typer.echo(job.id)
