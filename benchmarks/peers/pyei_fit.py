"""Fits PyEI in its own environment: `python pyei_fit.py COUNTS.npz DRAWS.npz DRAWS_A_CHAIN`."""

import sys
import time

import numpy as np
import numpyro
from pyei.r_by_c import RowByColumnEI

numpyro.set_host_device_count(2)  # So that its two chains run at once.
counts, draws = np.load(sys.argv[1]), int(sys.argv[3])
totals = counts["people"].sum(axis=1)


def fit(tune, draws):
    start = time.perf_counter()
    model = RowByColumnEI("multinomial-dirichlet")
    model.fit(
        counts["people"].T / totals,
        counts["votes"].T / totals,
        totals,
        # Its defaults, a target of 0.99 and 1,500 steps of tuning, are slower.
        target_accept=0.9,
        tune=tune,
        draws=draws,
        chains=2,
        random_seed=1,
        progressbar=False,
        compute_convergence_checks=False,
    )
    return model, time.perf_counter() - start


# It compiles on every fit, which a fit of two draws measures.
_, compiling = fit(2, 2)
model, seconds = fit(min(draws, 500), draws)
chances = model.sim_trace["posterior"]["b"].to_numpy()
shares = np.einsum("cdpgk,pg->cdgk", chances, counts["people"] / counts["people"].sum(axis=0))
np.savez(sys.argv[2], shares=shares, seconds=max(seconds - compiling, seconds / 10))
