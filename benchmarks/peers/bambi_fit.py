"""Fits Bambi with nutpie in its own environment: `python bambi_fit.py FOLDER DRAWS_A_CHAIN`.

FOLDER holds cells.csv and model.json, and receives draws.npz.
"""

import json
import sys
import time
from pathlib import Path

import bambi
import numpy as np
import nutpie
import pandas as pd

folder, draws = Path(sys.argv[1]), int(sys.argv[2])
cells, given = pd.read_csv(folder / "cells.csv"), json.loads((folder / "model.json").read_text())
priors = {
    "Intercept": bambi.Prior("Normal", mu=0, sigma=1),
    "group_specific": bambi.Prior("Normal", mu=0, sigma=bambi.Prior("HalfNormal", sigma=1)),
    "common": bambi.Prior("Normal", mu=0, sigma=5),
}
start = time.perf_counter()
model = bambi.Model(f"p(yeses, trials) ~ {given['formula']}", cells, "binomial", priors=priors)
model.build()
# As Bambi's own nutpie option does, but with compiling timed apart from sampling.
compiled = nutpie.compile_pymc_model(model.backend.model, var_names=None)
compiled_at, processor = time.perf_counter(), time.process_time()
trace = nutpie.sample(
    compiled, draws=draws, chains=4, seed=1, progress_bar=False, save_warmup=False, **given["nuts"]
)
sampling, processor = time.perf_counter() - compiled_at, time.process_time() - processor

names = [name for name in trace.posterior if name in model.backend.model.named_vars]
trace.posterior = trace.posterior[names]
if "p" not in trace.posterior:
    model.predict(trace)
averaging = pd.get_dummies(cells["share"]).to_numpy(float) * cells[["trials"]].to_numpy()
shares = trace.posterior["p"].to_numpy() @ (averaging / averaging.sum(axis=0))
times = {"compiling": compiled_at - start, "sampling": sampling, "processor": processor}
np.savez(folder / "draws.npz", shares=shares, **times)
