"""Every kind of job, in the order in which users meet them."""

from typing import Any

from vicinage.jobs.kind import JobKind

_ALL: list[JobKind[Any]] = []

KINDS = {kind.name: kind for kind in _ALL}
