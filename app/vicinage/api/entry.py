"""What uvicorn calls in each of its processes."""

from typing import TYPE_CHECKING

from vicinage.loading import loading_libraries

if TYPE_CHECKING:
    from fastapi import FastAPI


def load_app() -> "FastAPI":
    with loading_libraries():
        from vicinage.api.app import create_app

        return create_app()
