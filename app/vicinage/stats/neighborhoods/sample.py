"""One study's drawings, with the geography that they were drawn on."""

from dataclasses import dataclass, replace

import pandas as pd
from numpy.typing import ArrayLike

from vicinage.geo.blockmap import BlockMap
from vicinage.geo.drawings import Drawings


@dataclass(frozen=True, eq=False)
class Sample:
    blockmap: BlockMap
    drawings: Drawings
    study: str = "study"
    city: str = "city"
    """The geography's name."""

    def with_origin(self, respondents: pd.DataFrame) -> pd.DataFrame:
        """Add the traits `study` and `city`, unless the respondents have their own."""
        origin = {"study": self.study, "city": self.city}
        return respondents.assign(**{k: v for k, v in origin.items() if k not in respondents})

    @property
    def traits(self) -> pd.DataFrame:
        return self.with_origin(self.drawings.respondents)

    def select(self, rows: ArrayLike) -> "Sample":
        return replace(self, drawings=self.drawings.select(rows))
