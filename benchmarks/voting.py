"""The national estimate from files to summaries, its population and calibration, and coverage."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks.harness import options, peak_memory, real_data, report, running_stack, timed
from tests.support import voting
from tests.support.voting_reference import beside_the_paper
from vicinage.demo.electorate import generate_electorate
from vicinage.jobs.kinds import mrp
from vicinage.stats.voting.calibrate import calibrate
from vicinage.stats.voting.population import build_population


def national(quick):
    short = {"draws": 40, "tune": 20, "thin": 1, "target_accept": 0.6, "model": "simple"}
    with running_stack() as stack, TemporaryDirectory() as name:
        folder = Path(name)
        parameters = folder / "national.json"
        parameters.write_text(
            json.dumps(voting.example("national-2016") | (short if quick else {}))
        )
        command = ["run", "mrp", str(parameters), "--out", name]
        with peak_memory(*stack.pids.values()) as peak:
            seconds = timed(lambda: stack.run(*command, cwd=real_data() / "mrp"))
        shares = pd.read_csv(folder / "shares.csv")
        paper = beside_the_paper(lambda table: pd.read_csv(folder / f"{table}.csv"))
        record = json.loads((folder / "result.json").read_text())
        divergences = record["summary"]["divergences"]
        beside = alabama(stack, folder, record["id"], quick)
    rhat, ess = shares["rhat"].max(), shares["ess"].min()
    return [
        ("national run, files to summaries", f"{seconds:.0f} s", "under 300 s", seconds < 300),
        ("peak memory, whole stack", f"{peak.gigabytes:.1f} GB", "4 GB", peak.gigabytes < 4),
        ("largest R-hat of a share", f"{rhat:.3f}", "1.02", rhat <= 1.02),
        ("least bulk ESS of a share", f"{ess:.0f}", "400", ess >= 400),
        ("divergences", str(divergences), "0", divergences == 0),
        *(
            (name, f"{ours:.3g}", f"{theirs} ± {allowed}", abs(ours - theirs) <= allowed)
            for name, ours, theirs, allowed in paper
        ),
        *beside,
    ]


def alabama(stack, folder, national_job, quick):
    short = {"draws": 40, "most_sweeps": 100} if quick else {}
    parameters = voting.example("ei-alabama-2016") | short | {"mrp": national_job}
    (folder / "ei.json").write_text(json.dumps(parameters))
    stack.run("run", "ei", folder / "ei.json", "--out", folder / "ei", cwd=real_data() / "mrp")
    record = json.loads((folder / "ei" / "result.json").read_text())
    scores = pd.read_csv(folder / "ei" / "scores.csv")
    return [
        ("ei on Alabama", f"{record['seconds']:.0f} s", "converges", record["diagnostics_passed"]),
        *(
            (f"ei less mrp, {row.group}", f"{row.mean_error:+.3f}, RMSE {row.rmse:.3f}", "", None)
            for row in scores.itertuples()
        ),
    ]


def population():
    parameters, built = voting.example("national-2016"), []

    def build():
        inputs = voting.inputs_in(real_data() / "mrp", parameters)
        built.append(
            build_population(inputs, parameters["synthesis"], parameters["turnout_formula"])
        )

    seconds = timed(build, 3)
    miss = built[0].constraints["miss"].max()
    return [
        ("population and turnout, from files", f"{seconds:.1f} s", "under 10 s", seconds < 10),
        ("largest miss of a constraint", f"{miss:.0e}", "1e-6", miss < 1e-6),
    ]


def calibration():
    random = np.random.default_rng(0)
    sizes = random.dirichlet([6, 1, 1, 0.6], 435)
    truth = random.normal([0.4, -2.5, -0.9, -0.5], 0.7, (435, 4))
    draws = expit(truth + random.normal([-0.3, 0.3, 0.3, 0], 0.4, (2000, 435, 4)))
    areas, groups = (np.average(expit(truth), axis, sizes) for axis in (1, 0))
    shares = calibrate(draws, sizes, areas, groups).shares
    seconds = timed(lambda: calibrate(draws, sizes, areas, groups), 3)
    miss = max(
        np.abs((shares * sizes).sum(axis + 1) / sizes.sum(axis) - targets).max()
        for axis, targets in ((1, areas), (0, groups))
    )
    return [
        ("two-way calibration, 2,000 × 435 × 4", f"{seconds:.2f} s", "under 2 s", seconds < 2),
        ("largest miss of a target", f"{miss:.0e}", "1e-6", miss < 1e-6),
    ]


def coverage(electorates, calibration):
    """Two-way calibration is given the true totals by race, which no real study has."""
    scored = []
    for seed in range(100, 100 + electorates):
        electorate = generate_electorate(seed)
        with TemporaryDirectory() as folder:
            electorate.write(Path(folder))
            parameters = electorate.mrp_parameters() | {"draws": 1000, "thin": 1, "tune": 200}
            parameters["calibration"] = calibration
            estimates = voting.run_in(Path(folder), mrp.KIND, parameters).outputs["estimates"]
        scored.append(voting.against_truth(estimates, electorate))
    rows = pd.concat(scored)
    covered = rows["share"].between(rows["lower"], rows["upper"]).mean()
    ours, raw = (voting.rmse(rows[column] - rows["share"]) for column in ("mean", "raw"))
    name = f"80% intervals, {electorates} generated electorates, {calibration}"
    return [
        (name, f"{covered:.1%}", "74% to 88%", 0.74 <= covered <= 0.88),
        ("RMSE there", f"{ours:.3f}", f"half the raw means' {raw:.3f}", ours < raw / 2),
    ]


if __name__ == "__main__":
    quick = options(__doc__).quick
    rows = national(quick) + population() + calibration()
    for way in ("two-way", "one-way"):
        rows += coverage(1 if quick else 20, way)
    report("Vote by group", rows)
