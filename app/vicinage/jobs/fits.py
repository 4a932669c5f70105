"""Stores a fit among its job's outputs, and loads it for the jobs that build on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pydantic import BaseModel, JsonValue

from vicinage.geo.drawings import Drawings
from vicinage.jobs.context import JobContext
from vicinage.jobs.inputs import read_blockmap
from vicinage.jobs.kind import Output
from vicinage.jobs.lifecycle import get_job
from vicinage.jobs.outputs import load_file, load_table
from vicinage.stats.formula import Expression
from vicinage.stats.neighborhoods.model import Model
from vicinage.stats.neighborhoods.sample import Sample
from vicinage.stats.neighborhoods.terms import Terms
from vicinage.stats.neighborhoods.values import labels
from vicinage.studies.geographies import get_geography

STORED_OUTPUTS = (
    Output("model", "The terms, their draws and the geographies.", "file", ".json", internal=True),
    Output("drawings", "The fitted drawings and their traits.", personal=True, internal=True),
)
_TRAIT = "trait "
"""Keeps a trait called `home` apart from the home."""


@dataclass(frozen=True, eq=False)
class StoredFit:
    model: Model
    samples: list[Sample]
    """The fitted drawings of each study, less any deleted since, on the geography as it was."""
    parameters: Mapping[str, JsonValue]


class _Origin(BaseModel):
    study: str
    geography: str
    version: str


class _Record(BaseModel):
    terms: Terms
    coefficients: list[list[float]]
    respondent_sd: list[float]
    origins: list[_Origin]


def stored_outputs(
    context: JobContext, model: Model, samples: Sequence[Sample]
) -> dict[str, pd.DataFrame | bytes]:
    """Of a respondent's traits, only the arm and those that the model reads are kept."""
    versions = context.geography_versions
    record = _Record(
        terms=model.terms,
        coefficients=model.coefficients.tolist(),
        respondent_sd=model.respondent_sd.tolist(),
        origins=[
            _Origin(study=one.study, geography=one.city, version=versions[one.city])
            for one in samples
        ],
    )
    tables = []
    for sample in samples:
        drawings = sample.drawings
        traits = sample.traits.filter(items=list(dict.fromkeys(["arm", *model.terms.traits])))
        tables.append(
            traits.add_prefix(_TRAIT).assign(
                study=sample.study,
                id=drawings.respondents["id"],
                home=drawings.homes,
                blocks=[drawings[row].astype("<i4").tobytes() for row in range(len(drawings))],
            )
        )
    table = pd.concat(tables, ignore_index=True)
    # A trait can be numbers in one study and text in another.
    for column in table.columns[(table.dtypes == "object") & table.columns.str.startswith(_TRAIT)]:
        table[column] = labels(Expression("column", column), table)
    return {"model": record.model_dump_json().encode(), "drawings": table}


def load_fit(context: JobContext, fit_id: str) -> StoredFit:
    session = context.session
    record = _Record.model_validate_json(load_file(session, fit_id, "model"))
    model = Model(record.terms, np.array(record.coefficients), np.array(record.respondent_sd))
    table = load_table(session, fit_id, "drawings")
    context.record_input("fit", model.coefficients, model.respondent_sd, table[["study", "id"]])
    samples = []
    for origin in record.origins:
        blockmap = read_blockmap(context, get_geography(session, origin.geography), origin.version)
        rows = table[table["study"] == origin.study]
        traits = rows.filter(regex=f"^(id$|{_TRAIT})")
        drawings = Drawings.from_lists(
            traits.rename(columns=lambda name: name.removeprefix(_TRAIT)),
            rows["home"].to_numpy(copy=True),
            [np.frombuffer(packed, dtype="<i4") for packed in rows["blocks"]],
        )
        samples.append(Sample(blockmap, drawings, origin.study, origin.geography))
    return StoredFit(model, samples, get_job(session, fit_id).parameters)
