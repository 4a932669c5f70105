"""For load balancers and monitoring."""

from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel
from sqlalchemy import select

from vicinage.api.dependencies import Database

router = APIRouter(tags=["service"])


class Health(BaseModel):
    status: Literal["ok"]


@router.get("/healthz")
def health(session: Database) -> Health:
    """200 when drawings can be stored and jobs accepted. Neither needs the broker."""
    session.execute(select(1))
    return Health(status="ok")
