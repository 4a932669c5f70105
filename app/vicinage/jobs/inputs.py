"""What analyses read from the database. Each reader records a hash of what it read."""

from collections import Counter
from collections.abc import Sequence

from vicinage.db.geographies import Geography
from vicinage.db.studies import Study
from vicinage.geo.blockmap import BlockMap
from vicinage.geo.drawings import Drawings
from vicinage.jobs.context import JobContext
from vicinage.stats.neighborhoods.sample import Sample
from vicinage.studies.drawings import load_drawings
from vicinage.studies.geographies import load_blockmap
from vicinage.studies.studies import get_study
from vicinage.studies.traits import Conditions


def read_blockmap(
    context: JobContext, geography: Geography, version: str | None = None
) -> BlockMap:
    """The current version of a geography, or the earlier one that a result was made on."""
    context.geography_versions[geography.name] = version = version or geography.version
    blockmap = load_blockmap(context.session, geography, version)
    context.input_hashes[f"geography {geography.name}"] = blockmap.digest
    return blockmap


def read_drawings(
    context: JobContext, study: Study, where: Conditions | None = None
) -> tuple[Drawings, dict[str, int]]:
    """The drawings that count, and how many were left out for each reason."""
    drawings, left_out = load_drawings(context.session, study, where)
    contents = (drawings.respondents, drawings.homes, drawings.indptr, drawings.blocks)
    context.record_input(f"drawings {study.name}", *contents)
    return drawings, left_out


def read_samples(
    context: JobContext, studies: Sequence[str], where: Conditions | None = None
) -> tuple[list[Sample], Counter[str]]:
    samples, left_out = [], Counter[str]()
    for name in studies:
        study = get_study(context.session, name)
        drawings, counts = read_drawings(context, study, where)
        blockmap = read_blockmap(context, study.geography)
        samples.append(Sample(blockmap, drawings, study.name, study.geography.name))
        left_out.update(counts)
    return samples, left_out
