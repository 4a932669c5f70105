"""The fast fit against NUTS on New York, and its intervals against known parameters."""

import pandas as pd

from benchmarks import harness
from tests.support.cities import import_new_york
from tests.support.modeling import coverage, disagreement
from vicinage import Client

Row = tuple[str, str, str, bool | None]


def agreement(client: Client, label: str, where: dict[str, object]) -> list[Row]:
    fast, nuts = (
        client.run("fit", study="nyc", model="baseline", where=where, engine=engine, seed=1)
        for engine in ("fast", "nuts")
    )
    tables = fast.table("coefficients"), nuts.table("coefficients")
    means, sds = disagreement(*tables)
    bounded = tables[0]["clustered_sd"].notna() | (tables[0]["term"] == "respondent_sd")
    others = "{:.3f} SD, {:.1%}".format(*disagreement(*(table[bounded] for table in tables)))
    passed = all(check["passed"] for job in (fast, nuts) for check in job.record["diagnostics"])
    return [
        (f"{label}: largest gap in means", f"{means:.3f} SD", "0.15 SD", means < 0.15),
        (f"{label}: largest gap in SDs", f"{sds:.1%}", "15%", sds < 0.15),
        (f"{label}: both, without {(~bounded).sum()} separating terms", others, "", None),
        (f"{label}: NUTS, and both engines' checks", f"{nuts.record['seconds']:.0f} s", "", passed),
    ]


def covered(data_sets: int, respondents: int) -> list[Row]:
    shares = coverage(data_sets, respondents)
    label = f"90% intervals, {data_sets} data sets of {respondents}"
    spread = f"{shares.min():.1%} to {shares.max():.1%}"
    return [
        (f"{label}: all", f"{shares.mean():.1%}", "87% to 93%", 0.87 <= shares.mean() <= 0.93),
        (f"{label}: each", spread, "83% to 97%", bool(shares.between(0.83, 0.97).all())),
    ]


def main() -> None:
    quick, data = harness.options(__doc__).quick, harness.real_data()
    rows = [row for size in (30, 300) for row in covered(10 if quick else 200, size)]
    file = data / "geo" / "nyc" / "benchmark.csv"
    training = pd.read_csv(file, dtype=str).query("split == 'train'")
    with harness.running_stack() as stack, Client(stack.url, stack.key, progress=False) as client:
        import_new_york(client, data, "nyc")
        client.create_study("nyc", "nyc")
        client.import_drawings("nyc", training)
        thirty = training["id"].sample(30, random_state=0).tolist()
        rows += agreement(client, "30 respondents", {"id": thirty})
        rows += [] if quick else agreement(client, "500 respondents", {})
    harness.report("The neighborhood model's accuracy", rows)


if __name__ == "__main__":
    main()
