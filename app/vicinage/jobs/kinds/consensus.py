"""The `consensus` job: the communities that each block's simulated residents agree on."""

import io
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple, Self

import geopandas as gpd
import numpy as np
import pandas as pd
from pydantic import Field, field_validator, model_validator
from sqlalchemy.orm import Session

from vicinage.db.accounts import Account
from vicinage.errors import InvalidInput, TooLarge
from vicinage.files.tables import parquet_bytes
from vicinage.geo.blockmap import BlockMap
from vicinage.geo.graph import Indices
from vicinage.jobs.context import JobContext, Parts
from vicinage.jobs.fits import load_fit
from vicinage.jobs.fitted import SimulationParameters, check_blocks, chosen_sample
from vicinage.jobs.kind import JobKind, Output, Result
from vicinage.jobs.stored_consensus import STORED_OUTPUTS, stored_outputs
from vicinage.progress import within
from vicinage.stats.neighborhoods import community_profiles as profiles
from vicinage.stats.neighborhoods.agreement import Agreement
from vicinage.stats.neighborhoods.sample import Sample
from vicinage.studies.geographies import dissolve, get_geography, load_shapes

if TYPE_CHECKING:
    from vicinage.stats.neighborhoods.consensus import Consensus

MAX_LISTED = 1000
MAX_HOMES = 150_000
"""Beyond this, the maps would not fit in one stored output."""
MAX_SIMULATIONS = 50_000
"""For each home."""
_SOURCE = "simulated"
_SIMULATIONS_A_PART = 400_000
_CURVE_STEPS = {"listed": 100, "all": 20}


class ConsensusParameters(SimulationParameters):
    blocks: Literal["all"] | Annotated[list[str], Field(min_length=1, max_length=MAX_LISTED)]
    """The GEOIDs of the home blocks, or "all" for every inhabited block."""
    together: bool = False
    """Treat the listed blocks as one area, with one community."""
    threshold: float = Field(default=0.5, gt=0, le=1)
    """The share of residents who must agree on a block for it to be in the community."""
    residents: int = Field(default=100, ge=2, le=2000)
    """Synthetic residents of each block."""
    simulations: int = Field(default=20, ge=1, le=500)
    """For each resident."""

    @field_validator("blocks", mode="before")
    @classmethod
    def _from_text(cls, blocks: object) -> object:
        if not isinstance(blocks, str):
            return blocks
        return "all" if blocks.strip().lower() == "all" else blocks.replace(",", " ").split()

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        if self.together and self.blocks == "all":
            raise ValueError("together needs a list of blocks")
        if self.residents * self.simulations > MAX_SIMULATIONS:
            raise ValueError(f"residents × simulations may be at most {MAX_SIMULATIONS:,}")
        return self


class _Work(NamedTuple):
    parameters: ConsensusParameters
    sample: Sample
    consensus: "Consensus"
    chunks: list[Indices]

    def compute(self, part: int) -> bytes:
        """A row for each home: its community, its curve's columns as lists, and its map."""
        blockmap, homes = self.sample.blockmap, self.chunks[part]
        if self.parameters.together:
            agreements = [self.consensus.together(homes)]
        else:
            agreements = list(self.consensus.each(homes))
        steps = _CURVE_STEPS["all" if self.parameters.blocks == "all" else "listed"]
        curves = profiles.curve_table(blockmap, agreements, steps).drop(columns="home")
        table = profiles.community_table(blockmap, agreements, self.parameters.threshold)
        for column, values in curves.items():
            table[f"curve {column}"] = pd.Series(list(values.to_numpy().reshape(-1, steps)))
        table["map"] = [agreement.encode(len(blockmap)) for agreement in agreements]
        return parquet_bytes(table)

    @property
    def parts(self) -> Parts:
        return Parts(len(self.chunks), self.compute)


def _prepare(parameters: ConsensusParameters, context: JobContext) -> _Work:
    from vicinage.stats.neighborhoods.consensus import Consensus

    fit = load_fit(context, parameters.fit)
    sample = chosen_sample(fit, parameters.study)
    consensus = Consensus(
        fit.model,
        sample,
        seed=parameters.seed,
        residents=parameters.residents,
        simulations=parameters.simulations,
    )
    homes = _homes(parameters, sample.blockmap)
    size = min(_SIMULATIONS_A_PART // (parameters.residents * parameters.simulations), 500)
    chunks = [homes] if parameters.together else np.split(homes, range(size, len(homes), size))
    return _Work(parameters, sample, consensus, chunks)


def _homes(parameters: ConsensusParameters, blockmap: BlockMap) -> Indices:
    if parameters.blocks != "all":
        return blockmap.require(dict.fromkeys(parameters.blocks))
    attributes = blockmap.attributes
    inhabited = attributes["paintable"] & (attributes.get("population", 1) > 0)
    if not inhabited.any():
        raise InvalidInput("No block has any population. Add it to the geography, and fit again.")
    if inhabited.sum() > MAX_HOMES:
        raise TooLarge(
            f"The geography has {inhabited.sum():,} inhabited blocks, and the limit is"
            f" {MAX_HOMES:,}. List blocks, or use a smaller geography."
        )
    return np.flatnonzero(inhabited).astype(np.int32)


def run(parameters: ConsensusParameters, context: JobContext) -> Result:
    context.progress(0, "Reading the fit")
    work = _prepare(parameters, context)
    if len(work.chunks) == 1:
        parts = [work.compute(0)]
    else:
        parts = context.fan_out(work.parts, within(context.progress, 0.01, 0.95))
    context.progress(0.95, "Gathering the communities")
    table = pd.concat([pd.read_parquet(io.BytesIO(part)) for part in parts], ignore_index=True)
    del parts
    blockmap, records = work.sample.blockmap, table.pop("map").tolist()
    homes, curve = blockmap.require(table["geoid"]), _pop_curves(table)
    table["source"] = _SOURCE
    outputs = {"communities": table, "curve": curve, **stored_outputs(homes, records)}

    geography = get_geography(context.session, work.sample.city)
    if parameters.blocks == "all":
        shapes = load_shapes(context.session, geography, homes).to_numpy()
        outputs["city"] = gpd.GeoDataFrame(table, geometry=shapes, crs=4326)
        outputs["diversity"] = profiles.diversity_table(table)
    else:
        agreements = [
            Agreement.decode(record, home, parameters.residents, len(blockmap))
            for home, record in zip(homes.tolist(), records, strict=True)
        ]
        shares = profiles.agreement_table(blockmap, agreements, parameters.threshold)
        outputs["agreement"] = shares.assign(source=_SOURCE)
        communities = [agreement.community(parameters.threshold) for agreement in agreements]
        outlines = dissolve(context.session, geography, communities)
        outputs["outlines"] = gpd.GeoDataFrame(table, geometry=outlines, crs=4326)
    summary = {
        "source": _SOURCE,
        "geography": geography.name,
        "geography_version": context.geography_versions[geography.name],
        "homes": len(homes),
        "residents": parameters.residents,
        "simulations": parameters.simulations,
        "threshold": parameters.threshold,
        "traits_from": work.consensus.residents.sources,
        "median_blocks": float(table["blocks"].median()),
        "median_overlap": float(table["overlap"].median()),
        "correlation_with_diversity": profiles.diversity_correlations(table),
    }
    return Result(outputs, summary)


def _pop_curves(table: pd.DataFrame) -> pd.DataFrame:
    steps = len(table["curve agreement"].iloc[0])
    columns = {
        column.removeprefix("curve "): np.concatenate(table.pop(column).tolist())
        for column in table.filter(like="curve ").columns
    }
    return pd.DataFrame({"home": table["geoid"].repeat(steps).array, **columns})


def _check(parameters: ConsensusParameters, session: Session, account: Account) -> None:
    check_blocks(parameters, session, [] if parameters.blocks == "all" else parameters.blocks)


def _is_long(parameters: ConsensusParameters, session: Session) -> bool:
    simulations = parameters.residents * parameters.simulations
    return parameters.blocks == "all" or len(parameters.blocks) * simulations > _SIMULATIONS_A_PART


KIND = JobKind(
    name="consensus",
    title="Build consensus communities",
    description="Simulates the residents of blocks, and finds what they agree is their community.",
    parameters=ConsensusParameters,
    example={"fit": "0123456789abcdef", "blocks": "all"},
    outputs=[
        Output("communities", "Each home's simulated community: size, people and agreement."),
        Output("curve", "The community's blocks, people and area at each level of agreement."),
        Output("agreement", "For listed homes, the share of residents who include each block."),
        Output("outlines", "For listed homes, the outline of each simulated community.", "map"),
        Output("city", "For all homes, how far each block's simulated residents agree.", "map"),
        Output("diversity", "For all homes, agreement and size by the home's racial diversity."),
        *STORED_OUTPUTS,
    ],
    run=run,
    check=_check,
    is_long=_is_long,
    split=lambda parameters, context: _prepare(parameters, context).parts,
    methods="We built consensus communities as in McCartan, Brown and Imai (2024). Each home block"
    " was given synthetic residents, with race, party, tenure and education drawn from its"
    " demographics, other traits drawn from the study's respondents, and a new respondent effect"
    " each. A resident counted for the blocks in at least half of their simulated neighborhoods."
    " The community is the connected piece around the home on which the stated share of residents"
    " agree. These communities are simulated, and nobody drew them.",
)
