"""Submitting jobs, waiting for them and reading their results."""

import io
import json
import re
import time
import warnings
from contextlib import ExitStack, nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from vicinage.client.connection import Connection, Json
from vicinage.client.files import FileMethods
from vicinage.client.progress import progress_bar
from vicinage.errors import InvalidInput, Unavailable, VicinageError
from vicinage.pickers import Schema, replace_picked
from vicinage.progress import silent

if TYPE_CHECKING:
    import geopandas as gpd
    import pandas as pd
    from matplotlib.figure import Figure

_ID = re.compile(r"[0-9a-f]{16}")
_OUTAGE_SECONDS = 60


class JobFailed(VicinageError):
    code = "job_failed"


class DiagnosticsWarning(UserWarning):
    """A result failed its checks, and should not be relied on."""


class Job:
    """A job as last seen. `record` is the API's whole reply."""

    def __init__(self, connection: Connection, record: Json) -> None:
        self.connection = connection
        self.record = record
        self.id: str = record["id"]
        self.kind: str = record["kind"]
        self._path = f"/jobs/{self.id}"

    def __repr__(self) -> str:
        doubt = ", FAILED ITS DIAGNOSTICS" if self.record["diagnostics_passed"] is False else ""
        return f"<{self.kind} job {self.id}: {self.status}{doubt}>"

    @property
    def status(self) -> str:
        return str(self.record["status"])

    @property
    def summary(self) -> Json:
        return dict(self.record["summary"])

    @property
    def outputs(self) -> dict[str, Json]:
        return {item["name"]: item for item in self.record["outputs"] if not item["internal"]}

    def refresh(self) -> Self:
        self.record = self.connection.request("GET", self._path)
        return self

    def cancel(self) -> None:
        self.record = self.connection.request("POST", f"{self._path}/cancel")

    def wait(self) -> Self:
        """Raises if the job fails or is cancelled, and warns if it fails its diagnostics."""
        shown = progress_bar(self.kind) if self.connection.shows_progress else nullcontext(silent)
        started = answered = time.monotonic()
        with shown as report:
            while self.status in ("queued", "running"):
                report(self.record["progress"], self.record["step"] or self.status.capitalize())
                time.sleep(min(0.02 + (time.monotonic() - started) / 20, 1))
                try:
                    self.refresh()
                    answered = time.monotonic()
                except Unavailable:
                    # The job outlives a restart of the server, so the wait should too.
                    if time.monotonic() - answered > _OUTAGE_SECONDS:
                        raise
        if self.status == "cancelled":
            raise JobFailed(f"The {self.kind} job {self.id} was cancelled.", job=self.id)
        if error := self.record["error"]:
            raise JobFailed(error["message"], **{**error["details"], "job": self.id})
        for check in self.record["diagnostics"]:
            if not check["passed"]:
                message = f"The {self.kind} job failed a check. {check['message']}"
                warnings.warn(message, DiagnosticsWarning, stacklevel=2)
        return self

    def table(self, name: str, **equal_to: str) -> "pd.DataFrame":
        """An output table, or its rows with these values: `table("agreement", home=geoid)`."""
        import pandas as pd

        return pd.read_parquet(self._fetch(name, "parquet", equal_to))

    def map(self, name: str, **equal_to: str) -> "gpd.GeoDataFrame":
        """An output map, or a table with a `geoid` column on its blocks' shapes."""
        import geopandas as gpd

        content = self._fetch(name, "geoparquet", equal_to)
        return gpd.read_parquet(content)  # type: ignore[arg-type]  # Its stub knows only paths.

    def _fetch(self, name: str, file_format: str, equal_to: dict[str, str]) -> io.BytesIO:
        where = [f"{column}={value}" for column, value in equal_to.items()]
        path = f"{self._path}/outputs/{name}"
        return io.BytesIO(self.connection.content(path, format=file_format, where=where))

    @property
    def figures(self) -> list[str]:
        from vicinage.client.figures import FIGURES

        return list(FIGURES.get(self.kind, {}))

    def plot(self, figure: str | None = None, **options: object) -> "Figure":
        """One of `figures`; the first by default."""
        from vicinage.client.figures import draw

        return draw(self, figure, **options)

    def export(self, name: str, target: str | Path) -> Path:
        """Save one table or map, in the format of the extension. A .zip is a shapefile."""
        mapped = self.outputs.get(name, {}).get("form") == "map"
        file_format = _format_of(target, "geoparquet" if mapped else "parquet")
        return self.connection.download(f"{self._path}/outputs/{name}", target, format=file_format)

    def export_communities(
        self, homes: list[str], target: str | Path, threshold: float | None = None
    ) -> Path:
        """Save some communities of a consensus result: as shapes or, in a .csv, as blocks."""
        options = {
            "home": homes,
            "threshold": threshold,
            "format": _format_of(target, "geoparquet"),
        }
        return self.connection.download(f"{self._path}/communities", target, **options)

    def bundle(self, target: str | Path, *, respondent_data: bool = False) -> Path:
        """Save a zip that `Client.rerun` reproduces the result from."""
        return self.connection.download(
            f"{self._path}/bundle", target, respondent_data=respondent_data
        )

    def save(self, folder: str | Path) -> Path:
        """Write a CSV for each table, a GeoJSON for each map, each file, and result.json."""
        folder = Path(folder)
        folder.mkdir(parents=True, exist_ok=True)
        for name, output in self.outputs.items():
            path = f"{self._path}/outputs/{name}"
            formats = {"table": ["csv"], "map": ["csv", "geojson"], "file": []}[output["form"]]
            for file_format in formats:
                self.connection.download(path, folder / f"{name}.{file_format}", format=file_format)
            if not formats:
                self.connection.download(path, folder / f"{name}{output['suffix']}")
        (folder / "result.json").write_text(json.dumps(self.record, indent=2) + "\n")
        return folder


def _format_of(target: str | Path, parquet: str) -> str:
    formats = {".csv": "csv", ".parquet": parquet, ".zip": "shapefile"}
    formats |= {".geojson": "geojson", ".gpkg": "gpkg"}
    if (suffix := Path(target).suffix.lower()) not in formats:
        raise InvalidInput(f"End the name {target} with {', '.join(formats)}.")
    return formats[suffix]


class JobMethods(FileMethods):
    def kinds(self) -> list[Json]:
        return list(self.request("GET", "/kinds"))

    def kind(self, name: str) -> Json:
        return dict(self.request("GET", f"/kinds/{name}"))

    def job(self, job_id: str) -> Job:
        return Job(self, self.request("GET", f"/jobs/{job_id}"))

    def jobs(self, *, kind: str | None = None, status: str | None = None) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.items("/jobs", kind=kind, status=status))

    def submit(self, kind: str, /, *, idempotency_key: str | None = None, **parameters: Any) -> Job:
        """Start a job. Give a file as a path or a DataFrame, and a result as its `Job`."""
        schema = self.kind(kind)["parameters"]
        with ExitStack() as if_refused:
            uploaded: dict[str, str] = {}

            def upload(source: "str | pd.DataFrame") -> str:
                file_id = self.upload(source)
                if_refused.callback(self._discard, file_id)
                return file_id

            def plain(value: Any) -> Any:
                if isinstance(value, Job | Path):
                    return value.id if isinstance(value, Job) else str(value)
                if hasattr(value, "columns"):
                    return upload(value)
                return value.tolist() if hasattr(value, "tolist") else list(value)

            def resolve(picker: Schema, value: str) -> str:
                if picker["x-picker"] != "file" or _ID.fullmatch(value):
                    return value
                if value not in uploaded:
                    uploaded[value] = upload(value)
                return uploaded[value]

            body = replace_picked(
                schema, json.loads(json.dumps(parameters, default=plain)), resolve
            )
            headers = {"Idempotency-Key": idempotency_key} if idempotency_key else {}
            record = self.request("POST", f"/jobs/{kind}", json=body, headers=headers)
            if_refused.pop_all()
        return Job(self, record)

    def _discard(self, file_id: str) -> None:
        with suppress(VicinageError):
            self.delete_file(file_id)

    def run(self, kind: str, /, **parameters: Any) -> Job:
        """Submit a job and wait for it. An interrupt cancels it."""
        job = self.submit(kind, **parameters)
        try:
            return job.wait()
        except KeyboardInterrupt:
            with suppress(VicinageError):
                job.cancel()
            raise
