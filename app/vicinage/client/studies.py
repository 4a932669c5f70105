"""Studies, their respondents and their drawings."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from vicinage.client.connection import Json
from vicinage.client.jobs import Job, JobMethods
from vicinage.errors import InvalidInput

if TYPE_CHECKING:
    import pandas as pd

_EXPORT_FORMATS = {
    ".csv": "csv",
    ".parquet": "parquet",
    ".geojson": "geojson",
    ".gpkg": "gpkg",
    ".geoparquet": "geoparquet",
}
_LINKS_AT_ONCE = 15_000


def _path(study: str, rest: str = "") -> str:
    return f"/studies/{quote(study, safe='')}{rest}"


def _texts(ids: str | Iterable[object]) -> list[str]:
    return [ids] if isinstance(ids, str) else [str(one) for one in ids]


class StudyMethods(JobMethods):
    def create_study(self, name: str, geography: str, **settings: Any) -> Json:
        body = {**settings, "name": name, "geography": geography}
        return dict(self.request("POST", "/studies", json=body))

    def study(self, name: str) -> Json:
        return dict(self.request("GET", _path(name)))

    def studies(self) -> list[Json]:
        return list(self.items("/studies"))

    def change_study(self, name: str, /, **settings: Any) -> Json:
        """Replace these settings, and keep the rest."""
        return dict(self.request("PATCH", _path(name), json=settings))

    def delete_study(self, name: str) -> None:
        """For good, with its respondents and every job that read it."""
        self.request("DELETE", _path(name))

    def snippet(self, study: str) -> Json:
        return dict(self.request("GET", _path(study, "/snippet")))

    def links(self, study: str, ids: Iterable[object]) -> list[str]:
        """A signed personal link for each id."""
        wanted = _texts(ids)
        return [
            made["link"]
            for start in range(0, len(wanted), _LINKS_AT_ONCE)
            for made in self.request(
                "POST", _path(study, "/links"), json={"ids": wanted[start : start + _LINKS_AT_ONCE]}
            )
        ]

    def funnel(self, study: str) -> Json:
        return dict(self.request("GET", _path(study, "/funnel")))

    def respondents(self, study: str, **filters: str | bool) -> "pd.DataFrame":
        """Everyone, oldest first, or such as `status="skipped"` and `contested=True`."""
        import pandas as pd

        query = {"order": "oldest", **filters}
        return pd.DataFrame(self.items(_path(study, "/respondents"), **query))

    def respondent(self, study: str, respondent: str) -> Json:
        """Their answers, visits and submissions."""
        return dict(self.request("GET", _path(study, f"/respondents/{quote(respondent, safe='')}")))

    def exclude(self, study: str, ids: str | Iterable[object], reason: str | None) -> None:
        """With no reason, their drawings count again."""
        self.request(
            "POST", _path(study, "/exclusions"), json={"ids": _texts(ids), "reason": reason}
        )

    def pick(self, study: str, respondent: str, submission: int | None) -> None:
        """Choose the submission that counts or, with none, return to the pick rule."""
        choice = {"id": respondent, "submission": submission}
        self.request("POST", _path(study, "/picks"), json=choice)

    def delete_respondents(self, study: str, ids: str | Iterable[object]) -> Json:
        """For good, also from stored results."""
        return dict(self.request("POST", _path(study, "/deletions"), json={"ids": _texts(ids)}))

    def traits(self, study: str) -> Json:
        return dict(self.request("GET", _path(study, "/traits")))

    def map_traits(self, study: str, rules: Mapping[str, Any]) -> Json:
        """Replace the study's rules, such as `{"age": {"column": "Q2"}}`."""
        return dict(self.request("PUT", _path(study, "/traits"), json=rules))

    def import_survey(self, study: str, source: "str | Path | pd.DataFrame", **options: Any) -> Job:
        return self.run("survey_import", study=study, file=source, **options)

    def import_drawings(
        self, study: str, source: "str | Path | pd.DataFrame", **options: Any
    ) -> Job:
        return self.run("drawings_import", study=study, file=source, **options)

    def drawings(self, study: str, *, shapes: bool = False, **options: Any) -> "pd.DataFrame":
        """The drawings with their traits; with `shapes`, as a GeoDataFrame."""
        job = self.run("drawings_export", study=study, shapes=shapes, **options)
        try:
            return job.map("shapes") if shapes else job.table("drawings")
        finally:
            self.request("DELETE", f"/jobs/{job.id}")

    def export_drawings(self, study: str, target: str | Path, **options: Any) -> Json:
        """Save in the format of the extension, with NAME.codebook.csv beside it."""
        target = Path(target)
        file_format = _EXPORT_FORMATS.get(target.suffix.lower())
        if file_format is None:
            raise InvalidInput(
                f"Drawings cannot be saved as {target.name}."
                f" End the name with {', '.join(_EXPORT_FORMATS)}."
            )
        target.parent.mkdir(parents=True, exist_ok=True)
        shapes = file_format not in ("csv", "parquet")
        job = self.run("drawings_export", study=study, shapes=shapes, **options)
        outputs, codebook = f"/jobs/{job.id}/outputs", target.with_suffix(".codebook.csv")
        try:
            table = "shapes" if shapes else "drawings"
            self.download(f"{outputs}/{table}", target, format=file_format)
            self.download(f"{outputs}/codebook", codebook, format="csv")
        finally:
            # The server has no use for a second copy of every drawing.
            self.request("DELETE", f"/jobs/{job.id}")
        return job.summary | {"codebook": str(codebook)}
