"""How soon each page of the dashboard is usable, with 41,000 drawings and 10,000 jobs."""

import statistics
from datetime import UTC, datetime

import geopandas as gpd
from playwright.sync_api import Browser, StorageState
from sqlalchemy import insert
from sqlalchemy.orm import Session

from benchmarks.harness import options, real_data, report, running_stack
from tests.support.browser import DESKTOP, chromium
from vicinage import Client
from vicinage.db.connection import connect
from vicinage.db.jobs import Job, JobSource
from vicinage.studies.tokens import new_id

TARGET_SECONDS = 1.0

# Runs in the page, so the figure holds none of the test driver's own delay.
_WATCH = """
new MutationObserver(() => {
  const waiting = document.querySelector(".loading:not(.map-frame *)");
  if (!waiting && document.querySelector(%r)) window.usableAt ??= performance.now();
  if (document.querySelector("[data-drawn]")) window.drawnAt ??= performance.now();
}).observe(document, { childList: true, subtree: true, attributes: true });
"""


def pages(fit: str, respondent: str) -> dict[str, tuple[str, str]]:
    """Each page's address, and an element that is there only once its data is."""
    study = "/studies/all"
    return {
        "home": ("", "tbody tr"),
        "jobs": ("/jobs", "tbody tr"),
        "jobs, far down the list": ("/jobs?offset=9000", "tbody tr"),
        "a fit": (f"/jobs/{fit}", ".card svg"),
        "a job's details": (f"/jobs/{fit}/details", ".facts a"),
        "the consensus form": ("/run/consensus", "option:nth-child(3)"),
        "the mrp form": ("/run/mrp", "form select"),
        "geographies": ("/geographies", "tbody tr"),
        "a geography's health": ("/geographies/nyc", ".swatches li"),
        "a geography's attributes": ("/geographies/nyc/attributes", ".swatches li"),
        "studies": ("/studies", "tbody tr"),
        "a study": (study, ".swatches li"),
        "its respondents": (f"{study}/respondents", "tbody tr"),
        "its largest drawings": (f"{study}/respondents?order=largest", "tbody tr"),
        "one respondent": (f"{study}/respondents/one?id={respondent}", ".swatches li"),
        "its traits": (f"{study}/traits", "tbody tr"),
        "its jobs": (f"{study}/analyses", "tbody tr"),
        "its settings": (f"{study}/settings", "form select"),
        "files": ("/files", "main .card"),
        "the audit log": ("/audit", "main .card"),
    }


def copy_job(session: Session, job_id: str, copies: int) -> None:
    """Records only, with no outputs: the lists read nothing else."""
    job = session.get_one(Job, job_id)
    record = {column.name: getattr(job, column.name) for column in Job.__table__.columns}
    del record["number"]
    record["idempotency_key"] = None
    ids, now = [new_id() for _ in range(copies)], datetime.now(UTC)
    session.execute(insert(Job), [record | {"id": one, "created_at": now} for one in ids])
    sources = [{"resource": source.resource, "target": source.target} for source in job.sources]
    session.execute(insert(JobSource), [{"job_id": one, **row} for one in ids for row in sources])
    session.commit()


def visit(browser: Browser, cookies: StorageState, url: str, ready: str) -> tuple[float, float]:
    """Seconds until the page is usable and until its map is drawn, from an empty cache."""
    with browser.new_context(storage_state=cookies, **DESKTOP) as context:
        page = context.new_page()
        page.add_init_script(_WATCH % ready)
        page.goto(url, wait_until="commit")
        usable = page.wait_for_function("() => window.usableAt").json_value()
        has_map = page.locator(".map-frame").count()
        drawn = page.wait_for_function("() => window.drawnAt").json_value() if has_map else 0
    return usable / 1000, drawn / 1000


def main() -> None:
    quick = options(__doc__).quick
    folder = real_data() / "geo" / "nyc"
    polygons = gpd.read_parquet(folder / "drawings.parquet").head(2000 if quick else None)
    jobs, rows = 10_000, list[tuple[str, str, str, bool | None]]()

    with running_stack() as stack, Client(stack.url, stack.key, progress=False) as client:
        client.run("geography_import", name="nyc", file=folder / "blocks_2010.parquet")
        for name in ("all", "sample"):
            client.create_study(name, "nyc")
        imported = client.import_drawings("all", polygons)
        client.import_drawings("sample", folder / "benchmark.csv")
        fit = client.run("fit", study="sample", model="distance", where={"split": "train"})
        with Session(connect(stack.database_url)) as session:
            for job in (imported, fit):
                copy_job(session, job.id, jobs // 2)
        study = client.request("GET", "/studies/all/respondents")

        with chromium() as browser:
            with browser.new_context() as context:
                sign_in = {"name": "admin", "password": stack.password}
                context.request.post(f"{stack.url}/api/v1/sign-in", data=sign_in)
                cookies = context.storage_state()
            for name, (path, ready) in pages(fit.id, study["items"][0]["id"]).items():
                url = f"{stack.url}/admin{path}"
                visits = [visit(browser, cookies, url, ready) for _ in range(1 if quick else 3)]
                usable, drawn = map(statistics.median, zip(*visits, strict=True))
                rows.append((name, f"{usable:.2f} s", "under 1 s", usable < TARGET_SECONDS))
                if drawn:
                    rows.append(
                        ("  its whole map, drawn without a GPU", f"{drawn:.2f} s", "", None)
                    )
    report(f"The dashboard, with {study['total']:,} drawings and {jobs:,} jobs", rows)


if __name__ == "__main__":
    main()
