"""One study's drawings, with the geography that they were drawn on."""

from dataclasses import dataclass, replace

import pandas as pd
from numpy.typing import ArrayLike

from vicinage.geo.blockmap import BlockMap
from vicinage.geo.drawings import Drawings

FEWEST_RESPONDENTS = 5
"""What is meant for publication rests on no fewer, or it would be nearly someone's own."""


@dataclass(frozen=True, eq=False)
class Sample:
    blockmap: BlockMap
    drawings: Drawings
    study: str = "study"
    city: str = "city"
    """The geography's name."""

    def with_origin(self, respondents: pd.DataFrame) -> pd.DataFrame:
        """Set the traits `study` and `city`, unless this sample's people have their own."""
        own = self.drawings.respondents
        origin = {
            trait: name
            for trait, name in (("study", self.study), ("city", self.city))
            if trait not in respondents or trait not in own or (own[trait] == name).all()
        }
        return respondents.assign(**origin)

    @property
    def traits(self) -> pd.DataFrame:
        return self.with_origin(self.drawings.respondents)

    def select(self, rows: ArrayLike) -> "Sample":
        return replace(self, drawings=self.drawings.select(rows))
