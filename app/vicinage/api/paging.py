"""Every list is paged in the same way."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

from fastapi import Depends, Query
from pydantic import BaseModel
from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

Item = TypeVar("Item")


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    total: int
    limit: int
    offset: int


@dataclass
class Window:
    limit: Annotated[int, Query(ge=1, le=1000)] = 50
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0

    def page(
        self, session: Session, query: Select[Any], describe: Callable[[Any], Item]
    ) -> Page[Item]:
        """One page of an ordered query for ORM objects, each turned into its schema."""
        total = session.scalars(select(func.count()).select_from(query.order_by(None).subquery()))
        rows = session.scalars(query.limit(self.limit).offset(self.offset))
        items = [describe(row) for row in rows]
        return Page(items=items, total=total.one(), limit=self.limit, offset=self.offset)


Paging = Annotated[Window, Depends()]
