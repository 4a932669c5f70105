"""`vicinage key` and `vicinage account`."""

from typing import Annotated

import typer

from vicinage.cli.terminal import connect, print_table

key_commands = typer.Typer(help="Make, list and revoke API keys.", no_args_is_help=True)
account_commands = typer.Typer(help="Manage researchers' accounts.", no_args_is_help=True)


@key_commands.command("create")
def create_key(name: str) -> None:
    """Print a new API key. It is stored only as a hash."""
    typer.echo(connect().create_key(name))


@key_commands.command("list")
def list_keys() -> None:
    """List API keys."""
    print_table(connect().list_keys(), "id", "name", "prefix", "owner", "created_at", "revoked_at")


@key_commands.command("revoke")
def revoke_key(key_id: Annotated[int, typer.Argument(metavar="ID")]) -> None:
    """Stop a key from working."""
    connect().revoke_key(key_id)


@account_commands.command("create")
def create_account(name: str, administrator: bool = False) -> None:
    """Make an account, and print its password."""
    typer.echo(connect().create_account(name, administrator=administrator))


@account_commands.command("reset")
def reset_password(name: str) -> None:
    """Give an account a new password, and print it."""
    typer.echo(connect().reset_password(name))


@account_commands.command("give")
def give(
    name: str,
    resource: Annotated[str, typer.Argument(help="study, file, job or geography")],
    target: Annotated[str, typer.Argument(help="Its name or id.")],
) -> None:
    """Let an account use a study, file or job, or change a geography."""
    connect().give(name, resource, target)
