"""What the jobs that simulate from a fit share: their first parameters and checks."""

from collections.abc import Iterable

from pydantic import Field
from sqlalchemy.orm import Session

from vicinage.errors import InvalidInput
from vicinage.jobs.fits import StoredFit
from vicinage.jobs.kind import Parameters
from vicinage.jobs.lifecycle import get_job
from vicinage.jobs.references import FitId, seed_field
from vicinage.stats.neighborhoods.sample import Sample
from vicinage.studies.geographies import load_blockmap
from vicinage.studies.studies import get_study


class SimulationParameters(Parameters):
    fit: FitId
    """The fit to simulate from."""
    study: str | None = Field(default=None, max_length=200)
    """Which of the fit's studies, if it has several. It sets the geography."""
    seed: int = seed_field()


def chosen_study(studies: list[str], study: str | None) -> str:
    if study is None and len(studies) == 1:
        return studies[0]
    if study is None or study not in studies:
        raise InvalidInput(f"Set `study` to one of the fit's: {', '.join(sorted(studies))}.")
    return study


def chosen_sample(fit: StoredFit, study: str | None) -> Sample:
    studies = [sample.study for sample in fit.samples]
    return fit.samples[studies.index(chosen_study(studies, study))]


def check_blocks(parameters: SimulationParameters, session: Session, geoids: Iterable[str]) -> None:
    studies = list(get_job(session, parameters.fit).sources_of("study"))
    study = get_study(session, chosen_study(studies, parameters.study))
    load_blockmap(session, study.geography).require(geoids)
