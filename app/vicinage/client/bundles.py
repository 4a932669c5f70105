"""Runs a bundle's jobs again, and compares the new result with the bundle's."""

import hashlib
import io
import json
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from vicinage.client.connection import Json
from vicinage.client.jobs import Job
from vicinage.client.studies import StudyMethods
from vicinage.errors import InvalidInput
from vicinage.pickers import Schema, replace_picked

_TOLERANCE = 1e-6
"""Sums round differently on other processors."""


@dataclass(frozen=True)
class Finding:
    subject: str
    same: bool
    detail: str = ""


@dataclass(frozen=True)
class Comparison:
    job: Job
    findings: list[Finding]

    @property
    def reproduced(self) -> bool:
        """Whether the inputs and every table agree. Software versions may differ."""
        return all(finding.same for finding in self.findings if finding.subject != "software")


class BundleMethods(StudyMethods):
    def rerun(self, bundle: str | Path, inputs: str | Path | None = None) -> Comparison:
        """Input files are found by their hashes: in the bundle, the folder `inputs` or the server.

        The geography must be on the server. A study that is not is made from the bundle's
        drawings, if it has them.
        """
        with TemporaryDirectory() as name:
            folder = Path(name)
            manifest = _unpack(Path(bundle), folder)
            self._restore_studies(manifest, folder)
            files = _by_hash(folder / "inputs", *([Path(inputs)] if inputs else []))
            new_ids: dict[str, str] = {}
            findings = []
            for old in manifest["jobs"]:
                schema = self._analysis(old["kind"])["parameters"]
                resolve = partial(self._resolve, old, new_ids, files)
                job = self.run(old["kind"], **replace_picked(schema, old["parameters"], resolve))
                new_ids[old["id"]] = job.id
                findings.append(_compare_inputs(old, job.record))
            findings.append(_compare_versions(old["versions"], job.record["versions"]))
            findings += [
                self._compare_table(job, output, _member(folder, path))
                for output, path in manifest["outputs"].items()
                if path.endswith(".csv")
            ]
        return Comparison(job, findings)

    def _analysis(self, name: str) -> Json:
        kind = self.kind(name)
        if not kind["methods"]:
            raise InvalidInput(f"The bundle holds a {name} job. Only analyses can be rerun.")
        return kind

    def _restore_studies(self, manifest: Json, folder: Path) -> None:
        present = {study["name"] for study in self.studies()}
        for name, study in manifest["studies"].items():
            if name not in present:
                self.create_study(name, study["geography"], state="closed")
                self.import_drawings(name, _member(folder, study["drawings"]))

    def _resolve(
        self, old: Json, new_ids: dict[str, str], files: dict[str, Path], picker: Schema, value: str
    ) -> str:
        if picker["x-picker"] == "job":
            return new_ids[value]
        if picker["x-picker"] != "file":
            return value
        sha256 = old["input_hashes"].get(f"file {value}", "unread")
        if sha256 in files:
            return str(files[sha256])
        if stored := next(self.items("/files", sha256=sha256), None):
            return str(stored["id"])
        raise InvalidInput(
            f"The {old['kind']} job read a file (SHA-256 {sha256}) that is neither in the bundle"
            " nor on the server. Name a folder that holds it with --inputs."
        )

    def _compare_table(self, job: Job, name: str, saved: Path) -> Finding:
        import numpy as np
        import pandas as pd

        if name not in job.outputs:
            return Finding(name, False, "The new result lacks this table.")
        new_csv = self.content(f"/jobs/{job.id}/outputs/{name}", format="csv")
        if new_csv == saved.read_bytes():
            return Finding(name, True, "Identical.")
        old, new = pd.read_csv(saved), pd.read_csv(io.BytesIO(new_csv))
        if len(old) != len(new) or not old.columns.equals(new.columns):
            return Finding(name, False, f"Rows and columns were {old.shape}, and are {new.shape}.")
        measured = old.select_dtypes("float").columns.intersection(
            new.select_dtypes("number").columns
        )
        before, after = old[measured].to_numpy(float), new[measured].to_numpy(float)
        if not old.drop(columns=measured).equals(new.drop(columns=measured)):
            return Finding(name, False, "Labels or counts differ.")
        same = np.allclose(before, after, rtol=_TOLERANCE, atol=_TOLERANCE, equal_nan=True)
        gap = np.nanmax(np.abs(before - after), initial=0)
        return Finding(name, bool(same), f"Numbers differ by up to {gap:.2g}.")


def _unpack(bundle: Path, folder: Path) -> Json:
    from vicinage.files.archives import open_zip

    with open_zip(bundle, bundle.name) as archive:
        archive.extractall(folder)
    try:
        return dict(json.loads((folder / "bundle.json").read_bytes()))
    except (OSError, ValueError):
        raise InvalidInput(f"{bundle.name} is not a bundle: it has no sound bundle.json.") from None


def _member(folder: Path, path: str) -> Path:
    """A bundle may come from anyone, and must not name this machine's own files."""
    member = (folder / path).resolve()
    if not member.is_relative_to(folder.resolve()):
        raise InvalidInput(f"The bundle names {path}, which is outside it.")
    return member


def _by_hash(*folders: Path) -> dict[str, Path]:
    found = {}
    for path in (path for folder in folders for path in folder.rglob("*") if path.is_file()):
        with path.open("rb") as file:
            found[hashlib.file_digest(file, "sha256").hexdigest()] = path
    return found


def _compare_inputs(old: Json, new: Json) -> Finding:
    present = set(new["input_hashes"].values())
    changed = [name for name, sha256 in old["input_hashes"].items() if sha256 not in present]
    detail = f"Changed since: {', '.join(changed)}." if changed else "Identical."
    return Finding(f"inputs of {old['kind']}", not changed, detail)


def _compare_versions(old: dict[str, str], new: dict[str, str]) -> Finding:
    changed = [
        f"{name} {old[name]} is now {new.get(name)}" for name in old if old[name] != new.get(name)
    ]
    return Finding("software", not changed, "; ".join(changed) or "Identical.")
