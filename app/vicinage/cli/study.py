"""`vicinage study`."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from vicinage.cli.json_files import read_json_object
from vicinage.cli.terminal import connect, print_table

commands = typer.Typer(
    help="Create studies, field them and map their answers.", no_args_is_help=True
)

Name = Annotated[str, typer.Argument(metavar="NAME", help="The study.")]
Yes = Annotated[bool, typer.Option("--yes", help="Do not ask for confirmation.")]
SettingsFile = Annotated[
    typer.FileBinaryRead | None,
    typer.Option("--settings", metavar="FILE.json", help="Any settings, such as arms and strings."),
]
Prompt = Annotated[str | None, typer.Option(help="What respondents are asked to draw.")]
State = Annotated[
    Literal["draft", "open", "closed"] | None, typer.Option(help="A draft takes previews only.")
]
Language = Annotated[str | None, typer.Option(help="en, es, or one that the settings define.")]
Origins = Annotated[
    list[str] | None,
    typer.Option("--origin", help="A site that may embed the page, in place of Qualtrics. Repeat."),
]


def _settings(file: typer.FileBinaryRead | None, **options: object) -> dict[str, Any]:
    given = {name: value for name, value in options.items() if value is not None}
    return (read_json_object(file) if file else {}) | given


@commands.command()
def create(
    name: Name,
    geography: Annotated[str, typer.Option(help="The blocks that respondents draw on.")],
    prompt: Prompt = None,
    state: State = None,
    language: Language = None,
    origins: Origins = None,
    file: SettingsFile = None,
) -> None:
    """Create a study and print its link. It is open, and Qualtrics may embed it."""
    settings = _settings(
        file, prompt=prompt, state=state, language=language, allowed_origins=origins
    )
    settings |= {"name": name, "geography": geography}
    typer.echo(connect().create_study(**settings)["link"])


@commands.command("set")
def change(
    name: Name,
    prompt: Prompt = None,
    state: State = None,
    language: Language = None,
    origins: Origins = None,
    file: SettingsFile = None,
) -> None:
    """Change some of a study's settings, such as closing it."""
    settings = _settings(
        file, prompt=prompt, state=state, language=language, allowed_origins=origins
    )
    typer.echo(f"{name} is {connect().change_study(name, **settings)['state']}.")


@commands.command("list")
def list_studies() -> None:
    """List your studies."""
    rows = (
        study | {"drawings": study["respondents"]["submitted"]} for study in connect().studies()
    )
    print_table(rows, "name", "geography", "state", "drawings", "link")


@commands.command()
def show(name: Name) -> None:
    """Print a study's settings and counts as JSON."""
    typer.echo(json.dumps(connect().study(name), indent=2, ensure_ascii=False))


@commands.command()
def snippet(
    name: Name,
    iframe: Annotated[bool, typer.Option("--iframe", help="Print the bare iframe.")] = False,
) -> None:
    """Print the JavaScript to paste into a Qualtrics question."""
    made = connect().snippet(name)
    typer.echo(made["iframe" if iframe else "javascript"])
    if not iframe:
        typer.echo(
            "Declare these as embedded data at the top of the Survey Flow.\n"
            f"  New layout:     {', '.join(made['fields_new'])}\n"
            f"  Classic layout: {', '.join(made['fields_classic'])}",
            err=True,
        )


@commands.command()
def links(
    name: Name,
    people: Annotated[Path, typer.Argument(help="A table with an id column. It is not uploaded.")],
    out: Annotated[Path, typer.Argument(help="The same table, with a link column added.")],
    id_column: str = "id",
) -> None:
    """Make a signed personal link for each row of a table."""
    from vicinage.files import tables

    table = tables.read_table(people)
    column = tables.require_column(table, id_column)
    tables.require_filled(table, column)
    tables.require_unique(table, column)
    tables.write_table(table.assign(link=connect().links(name, table[column])), out)
    typer.echo(f"Saved {len(table):,} links in {out}.")


@commands.command()
def funnel(name: Name) -> None:
    """Show how far respondents got, by arm and device."""
    found = connect().funnel(name)
    rows = [*found["by_arm_and_device"], found["total"] | {"arm": "all", "device": "all"}]
    print_table(
        (row | {"median seconds": row["seconds"] and round(row["seconds"][1])} for row in rows),
        *("arm", "device", "opened", "located", "drew", "finished", "skipped", "median seconds"),
    )
    for reason, count in found["skip_reasons"].items():
        typer.echo(f"Skipped for {reason}: {count:,}")


@commands.command()
def traits(
    name: Name,
    rules: Annotated[
        typer.FileBinaryRead | None,
        typer.Argument(metavar="[RULES.json]", help="Replace the rules with these."),
    ] = None,
) -> None:
    """Show respondents' traits, or set the rules that map answers to them."""
    client = connect()
    found = client.map_traits(name, read_json_object(rules)) if rules else client.traits(name)
    print_table(
        (
            trait | {"most common": ", ".join(value[:30] for value in list(trait["values"])[:6])}
            for trait in found["traits"]
        ),
        *("name", "answered", "distinct", "most common"),
    )
    for trait in found["traits"]:
        if uncovered := [*trait["unmapped"], *trait["unrecognized"]]:
            typer.echo(f"Warning: {trait['name']} needs a rule for {uncovered[:10]}", err=True)


@commands.command()
def delete(name: Name, yes: Yes = False) -> None:
    """Delete a study for good, with its respondents and every result made from it."""
    if not yes:
        typer.confirm(f"Delete {name}, its drawings and its results for good?", abort=True)
    connect().delete_study(name)
