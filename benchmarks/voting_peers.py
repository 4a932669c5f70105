"""Effective draws a second beside Bambi with nutpie, and beside PyEI, on the same data.

The measure is the least bulk ESS among the shares that a user would report.
"""

import json
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.harness import options, peer_python, real_data, report
from tests.support import voting
from vicinage.stats.convergence import ess_bulk
from vicinage.stats.voting import ecological
from vicinage.stats.voting.design import build_design
from vicinage.stats.voting.fit import Sampling, fit_vote_model
from vicinage.stats.voting.mrp import model_cells, tally_survey
from vicinage.stats.voting.population import build_population
from vicinage.stats.voting.poststratify import averaging, poststratify
from vicinage.stats.voting.terms import read_formula

PEERS = Path(__file__).parent / "peers"

# Bambi has no correlated varying terms.
FORMULA = "race + educ + female + age + result + (1 + race || st) + (1 + race || cd)"


def rate_row(name, ess, seconds, peer_rate=None):
    figure = f"{ess / seconds:.1f} a second (ESS {ess:.0f} in {seconds:.1f} s)"
    if peer_rate is None:
        return name, figure, "", None
    ratio = ess / seconds / peer_rate
    return name, f"{figure}, {ratio:.1f} times", "2 times", ratio >= 2


def beside_bambi(folder, draws, tune):
    """Both sample binomial cells, with the same NUTS settings. Compiling is not counted."""
    inputs = voting.inputs_in(real_data() / "mrp", voting.example("national-2016"))
    population = build_population(inputs)
    grid, cells = population.grid, model_cells(inputs, population)
    tallies = tally_survey(inputs, grid)
    trials, yeses = (tally.T.ravel() for tally in tallies[:2])
    design = build_design(read_formula(FORMULA), cells, trials)
    fit_vote_model(design, trials, yeses, Sampling(4, 2, 2, 1, 0.9))
    start = time.perf_counter()
    posterior = fit_vote_model(design, trials, yeses, Sampling(4 * draws, 4, tune, 1, 0.9))
    seconds = time.perf_counter() - start
    race = grid.classes(grid.cells, ["race"])
    [shares] = poststratify(design, posterior.draws, [averaging(tallies[0], race, 4)])
    share = cells["cd"].cat.codes.astype(int) * 4 + cells["race"].cat.codes
    ours = shares[:, np.unique(share[trials > 0])].reshape(4, draws, -1).astype(float)

    table = cells.assign(trials=trials.astype(int), yeses=yeses.astype(int), share=share)
    # Bambi's baseline is the first level in alphabetical order.
    table["race"] = table["race"].cat.rename_categories({"White": "A"})
    table[trials > 0].to_csv(folder / "cells.csv", index=False)
    model = {"formula": FORMULA.replace("||", "|"), "nuts": {"tune": tune, "target_accept": 0.9}}
    (folder / "model.json").write_text(json.dumps(model))
    # Its plotting library fails to import with a later matplotlib.
    python = peer_python("bambi", "bambi", "nutpie", "matplotlib<3.11")
    subprocess.run([python, PEERS / "bambi_fit.py", folder, str(draws)], check=True)
    peer = np.load(folder / "draws.npz")
    peer_ess = ess_bulk(peer["shares"]).min()
    apart = np.abs(ours.mean(axis=(0, 1)) - peer["shares"].mean(axis=(0, 1))).mean()
    return [
        rate_row("Bambi with nutpie", peer_ess, peer["sampling"]),
        ("Bambi's compiling, not counted", f"{peer['compiling']:.0f} s", "", None),
        rate_row("vote model", ess_bulk(ours).min(), seconds, peer_ess / peer["sampling"]),
        ("mean difference in the shares", f"{apart:.4f}", "", None),
    ]


def beside_pyei(folder, draws, most_sweeps):
    table = pd.read_csv(real_data() / "mrp" / "precincts" / "nc2001_party_by_race_truth.csv")
    people, votes = (
        table[["white", "black", "natam"]].to_numpy(),
        table[["dem", "rep", "non"]].to_numpy(),
    )
    cells = table.loc[:, "whdem":].sum().to_numpy().reshape(3, 3)
    truth = (cells / cells.sum(axis=1, keepdims=True)).ravel()

    def sample(*settings):
        sampling, random = ecological.EcologicalSampling(*settings), np.random.default_rng(1)
        totals = ecological.sample_totals(people, votes, [0, 1, 2], sampling, random)
        return ecological.shares_among(totals, [0, 1, 2]).reshape(ecological.CHAINS, -1, 9)

    sample(40, 10)
    start = time.perf_counter()
    ours = sample(2000, most_sweeps)
    seconds = time.perf_counter() - start

    np.savez(folder / "counts.npz", people=people, votes=votes)
    files = folder / "counts.npz", folder / "pyei.npz"
    subprocess.run(
        [peer_python("pyei", "pyei"), PEERS / "pyei_fit.py", *files, str(draws)], check=True
    )
    peer = np.load(files[1])
    theirs = peer["shares"].reshape(2, -1, 9)
    peer_ess = ess_bulk(theirs).min()
    (error, noise), (peer_error, peer_noise) = accuracy(ours, truth), accuracy(theirs, truth)
    margin = 2 * np.hypot(noise, peer_noise)
    target = f"PyEI's {peer_error:.4f}, within sampling error of {margin:.4f}"
    return [
        rate_row("PyEI", peer_ess, peer["seconds"]),
        rate_row("ecological inference", ess_bulk(ours).min(), seconds, peer_ess / peer["seconds"]),
        ("RMSE on North Carolina's truth", f"{error:.4f}", target, error <= peer_error + margin),
    ]


def accuracy(draws, truth):
    """The RMSE of the posterior means, and its Monte Carlo standard error."""
    errors = draws.mean(axis=(0, 1)) - truth
    rmse = voting.rmse(errors)
    linearized = (draws @ errors / (len(errors) * rmse))[:, :, None]
    return rmse, linearized.std() / np.sqrt(ess_bulk(linearized)[0])


if __name__ == "__main__":
    quick = options(__doc__).quick
    with TemporaryDirectory() as name:
        rows = beside_bambi(Path(name), *((20, 20) if quick else (500, 300)))
        rows += beside_pyei(Path(name), *((50, 700) if quick else (2000, 100_000)))
    report("Vote by group, beside its peers", rows)
