import arviz
import numpy as np
import pytest
from nutpie.compiled_pyfunc import from_pyfunc
from scipy.signal import lfilter

from vicinage.stats.convergence import ess_bulk, ess_tail, rhat, sampler_diagnostics
from vicinage.stats.netcdf import posterior_netcdf
from vicinage.stats.sampling import sample


def normal_around(means):
    return from_pyfunc(
        means.size,
        lambda: lambda x: (-0.5 * np.sum((x - means.ravel()) ** 2), means.ravel() - x),
        lambda *seeds: lambda x: {"x": x.copy().reshape(means.shape)},
        [np.dtype("float64")],
        [means.shape],
        ["x"],
    )


def test_draws_keep_their_shape_and_repeat_for_a_seed():
    means = np.arange(6.0).reshape(2, 3)
    first, second = (
        sample(normal_around(means), draws=300, tune=100, chains=2, seed=1) for _ in range(2)
    )
    assert first.draws["x"].shape == (2, 300, 2, 3)
    assert first.draws["x"].mean(axis=(0, 1)) == pytest.approx(means, abs=0.2)
    assert first.divergences == 0
    assert np.array_equal(first.draws["x"], second.draws["x"])


def test_sampling_reports_progress_and_stops_when_that_raises():
    def cancel_once_under_way(share, step):
        if share > 0:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        sample(
            normal_around(np.zeros(2)),
            draws=10**7,
            tune=100,
            chains=1,
            seed=1,
            progress=cancel_once_under_way,
        )


def chains_with(correlation, shift=0.0):
    noise = np.random.default_rng(0).normal(size=(4, 1000, 1))
    return lfilter([1], [1, -correlation], noise, axis=1) + shift * np.arange(4)[:, None, None]


@pytest.mark.parametrize("draws", [chains_with(0), chains_with(0.8), chains_with(0.5, shift=0.1)])
def test_measures_agree_with_arviz(draws):
    data = arviz.convert_to_dataset({"x": draws})
    assert rhat(draws) == pytest.approx(arviz.rhat(data)["x"].values, abs=1e-6)
    assert ess_bulk(draws) == pytest.approx(arviz.ess(data)["x"].values, rel=0.03)
    tail = arviz.ess(data, method="tail", prob=(0.05, 0.95))
    assert ess_tail(draws) == pytest.approx(tail["x"].values, rel=0.03)


def test_bad_chains_fail_their_diagnostics():
    assert all(check.passed for check in sampler_diagnostics(chains_with(0), 0))
    assert not any(check.passed for check in sampler_diagnostics(chains_with(0, shift=2), 3))


def test_arviz_reads_the_file(tmp_path):
    draws = {"slope": np.arange(12.0).reshape(1, 6, 2), "sd": np.ones((1, 6))}
    path = tmp_path / "posterior.nc"
    path.write_bytes(posterior_netcdf(draws, {"slope": ["term"]}, {"term": ["año", "b"]}))
    posterior = arviz.from_netcdf(path).posterior
    assert posterior["slope"].sel(term="año").values.tolist() == [[0, 2, 4, 6, 8, 10]]
    assert posterior["sd"].dims == ("chain", "draw")
