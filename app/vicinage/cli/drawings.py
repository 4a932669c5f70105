"""`vicinage drawings`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vicinage.cli.study import Yes
from vicinage.cli.terminal import connect, print_table

if TYPE_CHECKING:
    from vicinage.client import Job

commands = typer.Typer(help="Import, export, exclude and delete drawings.", no_args_is_help=True)

Study = Annotated[str, typer.Argument(metavar="STUDY")]
File = Annotated[Path, typer.Argument(metavar="FILE")]
Ids = Annotated[list[str], typer.Argument(metavar="ID...", help="Respondents' ids.")]
IdColumn = Annotated[str | None, typer.Option(help="If it is neither ResponseId nor id.")]
Keep = Annotated[
    list[str] | None, typer.Option(help="A column to keep although it looks identifying. Repeat.")
]
Report = Annotated[
    Path | None, typer.Option(dir_okay=False, help="Save the rows concerned as CSV.")
]


def _explain(job: "Job", groups: list[str], output: str, report: Path | None) -> None:
    summary = job.summary
    for group in groups:
        for reason, count in summary[group].items():
            typer.echo(f"  {group} {count:,} ({reason}): {summary['meanings'][reason]}")
    if dropped := summary["dropped_columns"]:
        named = ", ".join(f"{column} ({kind})" for column, kind in dropped.items())
        typer.echo(f"Dropped as identifying: {named}.")
    if report:
        job.connection.download(f"/jobs/{job.id}/outputs/{output}", report, format="csv")
    elif summary["meanings"]:
        typer.echo(f"For the rows concerned: vicinage job wait {job.id} --out {output}")


@commands.command("import")
def import_drawings(
    study: Study,
    file: File,
    id_column: IdColumn = None,
    blocks_column: Annotated[str | None, typer.Option(help="If it is not neighborhood.")] = None,
    home_column: Annotated[str | None, typer.Option(help="If it is not home.")] = None,
    use_shapes: Annotated[
        bool, typer.Option("--use-shapes", help="Take the polygons, not the listed GEOIDs.")
    ] = False,
    crs: Annotated[str | None, typer.Option(help="The polygons' coordinate system.")] = None,
    file_layer: Annotated[str | None, typer.Option(help="One of a file's several layers.")] = None,
    keep: Keep = None,
    report: Report = None,
) -> None:
    """Import lists of GEOIDs, or polygons with a home. Other columns become traits."""
    job = connect().import_drawings(
        study,
        file,
        id_column=id_column,
        blocks_column=blocks_column,
        home_column=home_column,
        use_shapes=use_shapes,
        crs=crs,
        file_layer=file_layer,
        keep_columns=keep or [],
    )
    summary = job.summary
    known = f" ({summary['already_there']:,} were already there)" * bool(summary["already_there"])
    typer.echo(f"Imported {summary['imported']:,} of {summary['rows']:,} drawings{known}.")
    if "id" not in summary["used_columns"]:
        typer.echo("The file has no id column, so each id is the file's name and the row's number.")
    _explain(job, ["changed", "refused"], "report", report)


@commands.command()
def join(
    study: Study, file: File, id_column: IdColumn = None, keep: Keep = None, report: Report = None
) -> None:
    """Join a Qualtrics export, or any table with ids, to the respondents."""
    job = connect().import_survey(study, file, id_column=id_column, keep_columns=keep or [])
    summary = job.summary
    typer.echo(
        f"Matched {summary['matched']:,} of {summary['rows']:,} rows,"
        f" {summary['with_drawing']:,} of them with a drawing."
    )
    if changed := summary["picks_changed"]:
        typer.echo(f"{changed:,} of them name another visit than the one that counted until now.")
    _explain(job, ["unmatched"], "unmatched", report)


@commands.command()
def export(
    study: Study,
    file: File,
    previews: Annotated[bool, typer.Option("--previews", help="Include previews.")] = False,
    excluded: Annotated[bool, typer.Option("--excluded", help="Include the excluded.")] = False,
) -> None:
    """Save the drawings as .csv, .parquet, .geojson, .gpkg or .geoparquet, with a codebook."""
    summary = connect().export_drawings(study, file, previews=previews, excluded=excluded)
    typer.echo(f"Saved {summary['drawings']:,} drawings in {file}, and {summary['codebook']}.")
    for reason, count in summary["left_out"].items():
        typer.echo(f"  left out {count:,} ({reason})")


@commands.command()
def show(study: Study, respondent: Annotated[str, typer.Argument(metavar="ID")]) -> None:
    """Show a respondent's submissions, and which one counts."""
    found = connect().respondent(study, respondent)
    typer.echo(
        f"{respondent}: {found['status']} {found['exclusion'] or found['skip_reason'] or ''}"
    )
    print_table(
        (
            one | {"picked by": found["picked_by"] if one["id"] == found["submission"] else None}
            for one in found["submissions"]
        ),
        *("id", "visit", "created_at", "home", "blocks", "picked by"),
    )


@commands.command()
def pick(
    study: Study,
    respondent: Annotated[str, typer.Argument(metavar="ID")],
    submission: Annotated[int | None, typer.Argument(help="Leave out for the usual rule.")] = None,
) -> None:
    """Choose which of a respondent's submissions counts."""
    connect().pick(study, respondent, submission)


@commands.command()
def exclude(
    study: Study, ids: Ids, reason: Annotated[str, typer.Option(help="Kept with the drawing.")]
) -> None:
    """Leave drawings out of later analyses and exports."""
    connect().exclude(study, ids, reason)


@commands.command()
def include(study: Study, ids: Ids) -> None:
    """Let excluded drawings count again."""
    connect().exclude(study, ids, None)


@commands.command()
def delete(study: Study, ids: Ids, yes: Yes = False) -> None:
    """Delete respondents for good, also from stored results."""
    if not yes:
        typer.confirm(f"Delete {', '.join(ids)} from {study} for good?", abort=True)
    done = connect().delete_respondents(study, ids)
    typer.echo(
        f"Deleted {done['deleted']:,}. Results changed and marked: {len(done['marked_jobs'])}."
    )
