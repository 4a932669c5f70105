"""Posterior draws of each group's share in each area: all that calibration and summaries need."""

import io
import json
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Breakdown:
    """Each area's groups, split further by other variables."""

    name: str
    values: list[str]
    voters: Array
    """Areas × groups × values."""
    draws: NDArray[np.float32]


@dataclass(frozen=True)
class Shares:
    """Before calibration. The first group is the reference."""

    areas: pd.DataFrame
    """Each area's code, then the larger areas that hold it."""
    groups: list[str]
    voters: Array
    """Areas × groups."""
    results: Array
    """Each area's known share, or NaN."""
    tallies: Array
    """From the survey, by area and group: respondents, yeses, weight, and weight of yeses."""
    draws: NDArray[np.float32]
    """Draws × areas × groups, one chain after another."""
    chains: int
    breakdowns: list[Breakdown]

    def to_bytes(self) -> bytes:
        """A NumPy .npz file, whose `labels` are JSON."""
        labels = {
            "areas": self.areas.to_dict("list"),
            "groups": self.groups,
            "chains": self.chains,
            "breakdowns": {part.name: part.values for part in self.breakdowns},
        }
        arrays = {name: getattr(self, name) for name in ("voters", "results", "tallies", "draws")}
        for at, part in enumerate(self.breakdowns):
            arrays |= {f"voters{at}": part.voters, f"draws{at}": part.draws}
        buffer = io.BytesIO()
        np.savez(buffer, allow_pickle=False, labels=json.dumps(labels), **arrays)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Shares":
        with np.load(io.BytesIO(content)) as arrays:
            labels = json.loads(arrays["labels"].item())
            return cls(
                areas=pd.DataFrame(labels["areas"]),
                groups=labels["groups"],
                voters=arrays["voters"],
                results=arrays["results"],
                tallies=arrays["tallies"],
                draws=arrays["draws"],
                chains=labels["chains"],
                breakdowns=[
                    Breakdown(name, values, arrays[f"voters{at}"], arrays[f"draws{at}"])
                    for at, (name, values) in enumerate(labels["breakdowns"].items())
                ],
            )
