"""Finding geographies and their layers."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from vicinage.db.geographies import Geography, Layer
from vicinage.errors import NotFound

NAME_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,62}$"


def find_geography(session: Session, name: str) -> Geography | None:
    if "\0" in name:
        return None
    return session.scalar(select(Geography).where(Geography.name == name))


def get_geography(session: Session, name: str) -> Geography:
    if geography := find_geography(session, name):
        return geography
    raise NotFound(f"There is no geography {name}. Fetch or import it first.")


def list_layers(session: Session, geography: Geography) -> Sequence[Layer]:
    """In the order they were added, so the blocks' own file is first."""
    own = select(Layer).where(Layer.geography_id == geography.id)
    return session.scalars(own.order_by(Layer.id)).all()
