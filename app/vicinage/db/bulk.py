"""Fast loading of many rows."""

from collections.abc import Iterable, Mapping
from typing import cast

import psycopg
from psycopg import sql
from sqlalchemy.orm import Session

from vicinage.db.base import Base


def copy_rows(session: Session, model: type[Base], columns: Mapping[str, Iterable[object]]) -> None:
    """COPY these columns into a model's table. Shapes go as hexadecimal EWKB."""
    table = sql.Identifier(model.__tablename__)
    names = sql.SQL(", ").join(map(sql.Identifier, columns))
    connection = cast(psycopg.Connection, session.connection().connection.driver_connection)
    with connection.cursor() as cursor:
        with cursor.copy(sql.SQL("COPY {} ({}) FROM STDIN").format(table, names)) as copy:
            for row in zip(*columns.values(), strict=True):
                copy.write_row(row)
        # Until it has statistics, the planner passes over the spatial index.
        cursor.execute(sql.SQL("ANALYZE (SKIP_LOCKED) {}").format(table))
