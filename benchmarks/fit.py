"""Whole `baseline` fit jobs on New York, against lme4 (Debian's r-cran-lme4) on the same frame."""

import statistics
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import geopandas as gpd

from benchmarks import harness
from tests.support.cities import import_new_york
from vicinage import Client
from vicinage.client.jobs import Job


def lme4_seconds(client: Client, parameters: dict[str, object], repeat: int) -> float:
    """Only `glmer` itself is timed: not starting R, nor building or reading the frame."""
    with TemporaryDirectory() as folder:
        client.run("frame", **parameters).save(folder)
        script = Path(__file__).parent / "peers" / "lme4_fit.R"
        command = ["Rscript", str(script), f"{folder}/frame.csv", str(repeat)]
        return statistics.median(map(float, subprocess.check_output(command).split()))


def fit(client: Client, parameters: dict[str, object]) -> Job:
    job = client.run("fit", **parameters, seed=1)
    assert job.summary["engine"] == "fast"
    assert all(check["passed"] for check in job.record["diagnostics"])
    return job


def main() -> None:
    quick, data = harness.options(__doc__).quick, harness.real_data()
    with harness.running_stack() as stack, Client(stack.url, stack.key, progress=False) as client:
        import_new_york(client, data, "nyc")
        everyone = gpd.read_parquet(data / "geo" / "nyc" / "drawings.parquet")
        for study, source in (
            ("benchmark", data / "geo" / "nyc" / "benchmark.csv"),
            ("all", everyone.head(2000) if quick else everyone),
        ):
            client.create_study(study, "nyc")
            client.import_drawings(study, source)

        training = {"study": "benchmark", "model": "baseline", "where": {"split": "train"}}
        seconds = statistics.median(fit(client, training).record["seconds"] for _ in range(7))
        peer = lme4_seconds(client, training, 1 if quick else 3)
        with harness.peak_memory(stack.pids["worker"]) as peak:
            large = fit(client, {"study": "all", "model": "baseline"})

    size = f"{large.summary['respondents']:,} drawings, {large.summary['rows']:,} rows"
    took = large.record["seconds"]
    harness.report(
        "The neighborhood model",
        [
            ("lme4 glmer(nAGQ = 0), 500 drawings", f"{peer:.2f} s", "", None),
            ("fit job, 500 drawings", f"{seconds:.2f} s", f"{peer / 2:.2f} s", seconds <= peer / 2),
            (f"fit job, {size}", f"{took:.1f} s", "240 s", took < 240),
            ("its workers' memory", f"{peak.gigabytes:.2f} GB", "4 GB", peak.gigabytes < 4),
        ],
    )


if __name__ == "__main__":
    main()
