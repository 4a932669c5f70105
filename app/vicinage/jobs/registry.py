"""Every kind of job, in the order in which users meet them."""

from typing import Any

from vicinage.jobs.kind import JobKind
from vicinage.jobs.kinds import (
    geography_add,
    geography_fetch,
    geography_graph,
    geography_import,
    geography_report,
)

_ALL: list[JobKind[Any]] = [
    geography_fetch.KIND,
    geography_import.KIND,
    geography_add.KIND,
    geography_add.REMOVE_KIND,
    geography_graph.KIND,
    geography_report.KIND,
]

KINDS = {kind.name: kind for kind in _ALL}
