"""The speed of `predict` on New York, and how well each preset predicts the test drawings."""

import statistics

import pandas as pd

from benchmarks import harness
from tests.support.cities import import_new_york
from vicinage import Client

TARGETS = {"best_map_f1": 0.65, "one_draw_f1": 0.55, "gain_on_matched_circle": 0.12}


def main() -> None:
    quick, data = harness.options(__doc__).quick, harness.real_data()
    source = data / "geo" / "nyc" / "benchmark.csv"
    test = pd.read_csv(source, dtype=str).query("split == 'test'").head(50 if quick else None)
    homes = pd.DataFrame({"id": test["id"], "home": test["neighborhood"].str.partition(",")[0]})
    rows: list[tuple[str, str, str, bool | None]] = []
    with harness.running_stack() as stack, Client(stack.url, stack.key, progress=False) as client:
        import_new_york(client, data, "nyc")
        client.create_study("nyc", "nyc")
        client.import_drawings("nyc", source)
        for preset in ("baseline", "local"):
            fit = client.run("fit", study="nyc", model=preset, where={"split": "train"}, seed=1)
            jobs = [client.run("predict", fit=fit, homes=homes, seed=seed) for seed in range(3)]
            seconds = statistics.median(job.record["seconds"] for job in jobs)
            target = ("2 s", seconds < 2) if preset == "baseline" else ("", None)
            rows.append((f"{preset}: predict {len(homes):,} homes", f"{seconds:.2f} s", *target))

            scored = client.run("evaluate", fit=fit, where={"id": test["id"].tolist()}, seed=1)
            for name, least in TARGETS.items():
                score = scored.summary["out_sample"][name]
                target = (str(least), score >= least) if preset == "local" else ("", None)
                rows.append((f"{preset}: {name}", f"{score:.3f}", *target))
        others = scored.table("comparison").set_index("method")["f1"]
        rows += [(f"{name}: F1", f"{others[name]:.3f}", "", None) for name in others.index[3:]]
    harness.report("Prediction, 100 simulations a home", rows)


if __name__ == "__main__":
    main()
