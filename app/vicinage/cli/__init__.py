"""The command line. Commands import what they need when they run, so that help is instant."""

import sys
import warnings

import typer

from vicinage.cli import accounts, drawings, electorate, geography, jobs, stack, study
from vicinage.errors import VicinageError
from vicinage.loading import loading_libraries

app = typer.Typer(
    help="Collect drawn neighborhoods, model them, and estimate how groups vote in each district.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.add_typer(stack.commands)
app.add_typer(geography.commands, name="geography")
app.add_typer(study.commands, name="study")
app.add_typer(drawings.commands, name="drawings")
app.add_typer(electorate.commands)
app.add_typer(jobs.commands)
app.add_typer(jobs.job_commands, name="job")
app.add_typer(accounts.key_commands, name="key")
app.add_typer(accounts.account_commands, name="account")


def main() -> None:
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
    try:
        with loading_libraries():
            app()
    except (VicinageError, OSError) as error:
        sys.exit(f"Error: {error}")
