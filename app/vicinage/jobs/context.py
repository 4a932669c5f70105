"""What a runner is given: the database, its uploads, and ways to report."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from sqlalchemy.orm import Session

from vicinage.db.accounts import Account
from vicinage.db.jobs import Job
from vicinage.errors import Forbidden
from vicinage.fingerprints import Content, fingerprint
from vicinage.progress import Progress
from vicinage.studies.uploads import get_upload, save_upload


@dataclass(frozen=True)
class Parts:
    """Chunks of work that any worker may do, in any order, each on one thread."""

    count: int
    compute: Callable[[int], bytes]


@dataclass
class JobContext:
    job: Job
    session: Session
    """Committed together with the job's success, or not at all. A runner never commits."""
    progress: Progress
    """Cheap to call often, from any thread. It raises once the job is cancelled."""
    log: Callable[[str], None]
    """A line for the job's log, with nothing about any one respondent."""
    folder: Path
    """Scratch space, removed when the job ends."""
    spread: Callable[[Parts, str, Progress], list[bytes]]
    input_hashes: dict[str, str] = field(default_factory=dict)
    geography_versions: dict[str, str] = field(default_factory=dict)
    """The version that was read of each geography, for later jobs to read again."""

    @property
    def account(self) -> Account:
        if self.job.account is None:
            raise Forbidden("The account that submitted this job has been deleted.")
        return self.job.account

    def upload(self, upload_id: str) -> Path:
        """The uploaded file, on disk under its own name."""
        upload = get_upload(self.session, upload_id)
        self.input_hashes[f"file {upload.id}"] = upload.sha256
        return save_upload(self.session, upload, self.folder)

    def record_input(self, name: str, *contents: Content) -> None:
        self.input_hashes[name] = fingerprint(*contents)

    @property
    def inputs_digest(self) -> str:
        return hashlib.sha256(repr(sorted(self.input_hashes.items())).encode()).hexdigest()

    def fan_out(self, parts: Parts, progress: Progress) -> list[bytes]:
        """Compute the parts here and on every idle worker, and return them in order.

        Call it straight after the kind's `split`. A part is used only if it was computed from
        the same recorded inputs, so a resumed job never mixes old data with new.
        """
        return self.spread(parts, self.inputs_digest, progress)
