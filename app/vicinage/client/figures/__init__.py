"""The main figures of each kind of result, drawn with Matplotlib."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from matplotlib import pyplot
from matplotlib.figure import Figure

from vicinage.client.figures import maps, neighborhoods, voting
from vicinage.errors import InvalidInput

if TYPE_CHECKING:
    from vicinage.client.jobs import Job

_VOTING = {"shares": voting.shares, "gaps": voting.gaps, "calibration": voting.calibration}
FIGURES: dict[str, dict[str, Callable[..., None]]] = {
    "describe": {"distributions": neighborhoods.distributions},
    "fit": {"effects": neighborhoods.effects, "kernel": neighborhoods.kernel},
    "evaluate": {"scores": neighborhoods.scores},
    "predict": {"inclusion": maps.inclusion, "difference": maps.difference},
    "consensus": {"agreement": maps.agreement, "curve": neighborhoods.curve},
    "drawn": {"edges": maps.edges, "heat": maps.heat, "clusters": maps.clusters},
    "plan": {"comparison": neighborhoods.plans},
    "mrp": _VOTING,
    "calibrate": _VOTING,
    "ei": {"shares": voting.ecological_shares},
}

_STYLE = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    # A dollar sign in a user's label is not mathematics.
    "text.parse_math": False,
}


def draw(job: "Job", name: str | None, **options: object) -> Figure:
    offered = FIGURES.get(job.kind, {})
    name = name or next(iter(offered), "")
    if name not in offered:
        raise InvalidInput(f"A {job.kind} job has these figures: {', '.join(offered) or 'none'}.")
    with pyplot.style.context(["tableau-colorblind10", _STYLE]):
        figure = pyplot.figure(figsize=(7, 4.5), layout="constrained")
        # Closed, it shows once in a notebook, as the cell's value.
        pyplot.close(figure)
        offered[name](figure, job, **options)
        if job.record["diagnostics_passed"] is False:
            figure.suptitle("This result failed its diagnostics.", color="firebrick", weight="bold")
    return figure
