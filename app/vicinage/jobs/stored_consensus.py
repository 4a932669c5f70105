"""Stores a consensus job's agreement maps, so that any one can be read without the rest."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sqlalchemy.orm import Session

from vicinage.db.geographies import Geography
from vicinage.errors import NotFound
from vicinage.geo.blockmap import BlockMap
from vicinage.geo.graph import Indices
from vicinage.jobs.kind import Output
from vicinage.jobs.lifecycle import get_job
from vicinage.jobs.outputs import load_file, load_slice, load_table
from vicinage.stats.neighborhoods.agreement import Agreement
from vicinage.studies.geographies import get_geography, load_blockmap

STORED_OUTPUTS = (
    Output("maps", "Each home's compressed agreement map, end to end.", "file", internal=True),
    Output("index", "Each home's span of bytes in `maps`.", internal=True),
)


def stored_outputs(homes: Indices, records: list[bytes]) -> dict[str, pd.DataFrame | bytes]:
    ends = np.cumsum([0, *map(len, records)])
    index = pd.DataFrame({"home": homes, "start": ends[:-1], "stop": ends[1:]})
    return {"maps": b"".join(records), "index": index}


@dataclass(frozen=True, eq=False)
class StoredConsensus:
    session: Session
    job_id: str
    geography: Geography
    blockmap: BlockMap
    """As it was when the model was fitted."""
    residents: int
    threshold: float
    index: pd.DataFrame

    @classmethod
    def load(cls, session: Session, job_id: str) -> "StoredConsensus":
        job = get_job(session, job_id)
        if job.kind != "consensus" or job.status != "succeeded":
            raise NotFound(f"Job {job_id} is not a consensus that has succeeded.")
        geography = get_geography(session, job.summary["geography"])
        return cls(
            session,
            job_id,
            geography,
            load_blockmap(session, geography, job.summary["geography_version"]),
            job.summary["residents"],
            job.summary["threshold"],
            load_table(session, job_id, "index"),
        )

    @property
    def homes(self) -> Indices:
        return self.index["home"].to_numpy(dtype=np.int32)

    def agreement(self, home: int) -> Agreement:
        for _, start, stop in self.index[self.homes == home].to_numpy().tolist():
            return self._decode(home, load_slice(self.session, self.job_id, "maps", start, stop))
        raise NotFound(
            f"This consensus has no residents in block {self.blockmap.geoids[home]}. It is"
            " uninhabited, or was not among the blocks asked for."
        )

    def agreements(self) -> Iterator[Agreement]:
        maps = load_file(self.session, self.job_id, "maps")
        for home, start, stop in self.index.to_numpy().tolist():
            yield self._decode(home, maps[start:stop])

    def _decode(self, home: int, record: bytes) -> Agreement:
        return Agreement.decode(record, home, self.residents, len(self.blockmap))
