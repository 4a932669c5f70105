"""Consensus communities for one New York block and for all, from a `baseline` fit."""

import statistics

from benchmarks import harness
from tests.support.cities import import_new_york
from vicinage import Client


def main() -> None:
    quick, data = harness.options(__doc__).quick, harness.real_data()
    with harness.running_stack() as stack, Client(stack.url, stack.key, progress=False) as client:
        import_new_york(client, data, "nyc")
        client.create_study("nyc", "nyc")
        client.import_drawings("nyc", data / "geo" / "nyc" / "benchmark.csv")
        fit = client.run("fit", study="nyc", model="baseline", where={"split": "train"}, seed=1)

        size = {"residents": 2, "simulations": 2} if quick else {}
        with harness.peak_memory(stack.process.pid) as peak:
            city = client.run("consensus", fit=fit, blocks="all", seed=1, **size)
        homes = city.table("communities")["geoid"][::3000].tolist()
        one = max(
            client.run("consensus", fit=fit, blocks=[home]).record["seconds"] for home in homes
        )
        paths = [f"/jobs/{city.id}/consensus/{home}" for home in homes]
        opening = statistics.median(
            harness.timed(lambda path=path: client.request("GET", path)) for path in paths
        )
        stored = sum(output["size"] for output in city.record["outputs"]) / 1e6

    summary, seconds = city.summary, city.record["seconds"]
    work = f"{summary['homes']:,} blocks × {summary['residents']} × {summary['simulations']}"
    harness.report(
        "Consensus",
        [
            (work, f"{seconds:.0f} s", "300 s", seconds < 300),
            ("the whole stack's memory", f"{peak.gigabytes:.2f} GB", "4 GB", peak.gigabytes < 4),
            ("stored", f"{stored:.0f} MB", "", None),
            ("opening a stored block's map", f"{opening * 1000:.0f} ms", "", None),
            (f"a job for one block, slowest of {len(homes)}", f"{one:.2f} s", "1 s", one < 1),
        ],
    )


if __name__ == "__main__":
    main()
