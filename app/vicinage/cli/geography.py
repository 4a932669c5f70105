"""`vicinage geography`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from vicinage.cli.terminal import connect, print_table
from vicinage.errors import InvalidInput

commands = typer.Typer(help="Make and inspect geographies.", no_args_is_help=True)

_LAYERS = "roads, rails, water, parks, schools, worship, precincts, addresses or table."
_BLOCK_FORMATS = {
    ".csv": "csv",
    ".parquet": "geoparquet",
    ".geojson": "geojson",
    ".gpkg": "gpkg",
    ".zip": "shapefile",
}
_GRAPH_FORMATS = {".json": "json", ".graphml": "graphml"}
_FIGURES = {
    "blocks": "blocks",
    "population": "people",
    "adjacent_pairs": "adjacent pairs",
    "graph_pairs": "edges in the graph, without unpaintable water and with links",
    "components": "components",
    "islands": "blocks with no neighbor",
    "water_blocks": "water blocks",
    "paintable_water_blocks": "water blocks that can be painted",
    "empty_blocks": "blocks with no residents",
    "repaired_shapes": "repaired shapes",
    "regions": "road-and-rail regions",
}

Name = Annotated[str, typer.Argument(metavar="NAME")]
File = Annotated[Path, typer.Argument(metavar="FILE")]
Layer = Annotated[str, typer.Argument(metavar="LAYER", help=_LAYERS)]
Year = Annotated[int | None, typer.Option(help="The census that the file's ids come from.")]
Columns = Annotated[
    list[str] | None,
    typer.Option("--column", metavar="OURS=THEIRS", help="Such as population=PERSONS. Repeatable."),
]
Crs = Annotated[str | None, typer.Option(help="Such as EPSG:2263, if the file does not say.")]
FileLayer = Annotated[str | None, typer.Option(help="Which of the file's layers to read.")]
Pairs = Annotated[list[str] | None, typer.Option(metavar="GEOID,GEOID", help="Repeatable.")]


@commands.command()
def fetch(
    name: Name,
    state: Annotated[str, typer.Option(help="Its name, postal code or FIPS code.")],
    counties: Annotated[
        list[str], typer.Option("--county", help="A name or FIPS code. Repeat it, or use commas.")
    ],
    tiger_year: Annotated[int, typer.Option(help="The edition of shapes and addresses.")] = 2020,
    acs: Annotated[bool, typer.Option(help="Add the ACS, if the server has a key.")] = True,
    acs_year: Annotated[int | None, typer.Option(help="The last of the ACS's five years.")] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Start it over.")] = False,
) -> None:
    """Make a geography from the Census Bureau's files for one or more counties."""
    job = connect().run(
        "geography_fetch",
        name=name,
        state=state,
        counties=[county for listed in counties for county in listed.split(",") if county.strip()],
        tiger_year=tiger_year,
        acs=acs,
        acs_year=acs_year,
        replace=replace,
    )
    print_health(job.summary)


@commands.command("import")
def import_blocks(
    name: Name,
    file: File,
    year: Year = None,
    columns: Columns = None,
    crs: Crs = None,
    file_layer: FileLayer = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Start it over, with no layers.")
    ] = False,
) -> None:
    """Make a geography from blocks in a shapefile, GeoPackage, GeoJSON or GeoParquet."""
    options = {"year": year, "columns": _mapping(columns), "crs": crs, "file_layer": file_layer}
    job = connect().run("geography_import", name=name, file=file, replace=replace, **options)
    print_health(job.summary)


@commands.command()
def add(
    name: Name,
    layer: Layer,
    file: File,
    year: Year = None,
    columns: Columns = None,
    crs: Crs = None,
    file_layer: FileLayer = None,
    replace: Annotated[bool, typer.Option("--replace", help="Drop others of its kind.")] = False,
) -> None:
    """Add a layer from a file."""
    options = {"year": year, "columns": _mapping(columns), "crs": crs, "file_layer": file_layer}
    added = (
        connect()
        .run(
            "geography_add",
            geography=name,
            layer=layer.lower(),
            file=file,
            replace=replace,
            **options,
        )
        .summary
    )
    typer.echo(f"Added {added['source']} to {name}: {_describe(added)}.")
    for ours, theirs in added.get("columns", {}).items():
        if ours in added.get("unused", []):
            typer.echo(f"  {theirs} is not used: {ours} is already counted by block")
        elif total := added.get("totals", {}).get(ours):
            typer.echo(f"  {ours} is {theirs}: {total['blocks']:,.0f} of {total['file']:,.0f} kept")
        elif ours != theirs:
            typer.echo(f"  {ours} is {theirs}")
    for source in added.get("replaced", []):
        typer.echo(f"  It replaces the earlier {source}.")


@commands.command()
def remove(
    name: Name,
    layer: Layer,
    source: Annotated[
        str | None, typer.Argument(help="Its file's name; else all of the kind.")
    ] = None,
) -> None:
    """Remove a layer."""
    job = connect().run("geography_remove", geography=name, layer=layer.lower(), source=source)
    typer.echo(f"Removed {', '.join(job.summary['removed'])}.")


@commands.command("connect")
def connect_blocks(
    name: Name,
    paint_water: Annotated[
        str | None, typer.Option(help="Water that can be painted: none, all, or GEOID,GEOID,...")
    ] = None,
    link: Pairs = None,
    unlink: Pairs = None,
    islands_within: Annotated[
        float | None, typer.Option(metavar="METERS", help="Link each island to the nearest block.")
    ] = None,
    reason: Annotated[str, typer.Option(help="Recorded with each new link.")] = "",
) -> None:
    """Link islands, and say which water can be painted."""
    job = connect().run(
        "geography_graph",
        geography=name,
        paint_water=paint_water if paint_water in (None, "none", "all") else _split(paint_water),
        link=[_split(pair) for pair in link or []],
        unlink=[_split(pair) for pair in unlink or []],
        link_islands_within=islands_within,
        reason=reason,
    )
    print_health(job.summary)


@commands.command()
def report(
    name: Name,
    out: Annotated[Path | None, typer.Option(help="Save map.png and the tables here.")] = None,
) -> None:
    """Print the health report, and save its map."""
    client = connect()
    health = client.geography_health(name)
    print_health(health)
    layers = [layer | {"join": _describe(layer["report"])} for layer in health["layers"]]
    links = [link | {"link": ",".join(link["blocks"])} for link in health["links"]]
    for rows, columns in (
        (layers, ("kind", "source", "join")),
        ([row for row in health["attributes"] if row["gaps"]], ("name", "gaps")),
        (links, ("link", "meters", "by", "at", "reason")),
    ):
        if rows:
            typer.echo()
            print_table(rows, *columns)
    if out:
        typer.echo(f"\nSaved in {client.run('geography_report', geography=name).save(out)}.")


@commands.command("list")
def list_geographies() -> None:
    """List the geographies."""
    print_table(connect().geographies(), "name", "blocks", "census_year", "created_at")


@commands.command()
def export(name: Name, file: File) -> None:
    """Save the blocks with their attributes, as .csv, .parquet, .geojson, .gpkg or .zip."""
    connect().download(f"/geographies/{name}/blocks", file, format=_format(file, _BLOCK_FORMATS))


@commands.command()
def graph(name: Name, file: File) -> None:
    """Save the graph for networkx, as .json or .graphml."""
    connect().download(f"/geographies/{name}/graph", file, format=_format(file, _GRAPH_FORMATS))


@commands.command()
def delete(name: Name) -> None:
    """Delete a geography that no study uses."""
    connect().delete_geography(name)


def print_health(health: Mapping[str, Any]) -> None:
    year = f", census of {health['census_year']}" if health["census_year"] else ""
    typer.echo(f"Geography {health['name']}{year}")
    for figure, label in _FIGURES.items():
        if health[figure] is not None:
            typer.echo(f"{health[figure]:>12,.0f}  {label}")
    for note in health["notes"]:
        typer.echo(f"Note: {note}")


def _describe(report: Mapping[str, Any]) -> str:
    phrases = {
        "rows": "{:,} rows",
        "ranges": "{:,} address ranges",
        "rows_matched": "{:.1%} matched",
        "blocks_matched": "covering {:.1%} of the blocks",
        "blocks_holding": "in {:,} blocks",
    }
    return ", ".join(phrase.format(report[key]) for key, phrase in phrases.items() if key in report)


def _mapping(columns: list[str] | None) -> dict[str, str]:
    pairs = [column.partition("=") for column in columns or []]
    if unpaired := [ours for ours, _, theirs in pairs if not theirs]:
        raise InvalidInput(
            f"Write --column {unpaired[0]} as OURS=THEIRS, such as population=PERSONS."
        )
    return {ours.strip().lower(): theirs.strip() for ours, _, theirs in pairs}


def _split(geoids: str | None) -> list[str]:
    return (geoids or "").replace(",", " ").split()


def _format(file: Path, formats: Mapping[str, str]) -> str:
    if file.suffix.lower() not in formats:
        raise InvalidInput(f"End the file's name with one of {', '.join(formats)}.")
    return formats[file.suffix.lower()]
