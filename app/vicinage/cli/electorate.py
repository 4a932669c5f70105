"""Writes the generated electorate to a folder."""

from pathlib import Path
from typing import Annotated

import typer

commands = typer.Typer()


@commands.command()
def electorate(
    folder: Annotated[Path, typer.Argument(help="Where the files go. It must be new or empty.")],
    seed: Annotated[int, typer.Option(min=0, help="Each seed gives another electorate.")] = 0,
) -> None:
    """Write a generated survey, census tables and results, to try `mrp` and `ei` on."""
    from vicinage.demo.electorate import generate_electorate
    from vicinage.errors import Conflict

    if folder.exists() and any(folder.iterdir()):
        raise Conflict(f"{folder} already holds files. Name a new folder.")
    generate_electorate(seed).write(folder)
    print(f"Wrote a generated electorate. In {folder}, try: vicinage run mrp mrp.json --out mrp")
