"""Vicinage: drawn neighborhoods, consensus communities and vote by group."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vicinage.client import Client

__all__ = ["Client"]


def __getattr__(name: str) -> "type[Client]":
    # Loaded on first use, so that `vicinage --help` does not pay for an HTTP library.
    if name != "Client":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from vicinage.client import Client

    return Client
