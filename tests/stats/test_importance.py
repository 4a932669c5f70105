import numpy as np
import pytest
from scipy import stats

from vicinage.stats.importance import smooth_weights


@pytest.mark.parametrize("shape", [-0.3, 0.3, 0.9])
def test_the_tail_shape_is_recovered(shape):
    ratios = stats.genpareto(shape).rvs(200_000, random_state=0)
    assert smooth_weights(np.log(ratios)).pareto_k == pytest.approx(shape, abs=0.1)


def test_resampled_draws_follow_the_target():
    rng = np.random.default_rng(0)
    proposal, target = stats.t(5, scale=1.2), stats.gumbel_r(scale=0.5)
    draws = proposal.rvs(20_000, random_state=rng)
    weights = smooth_weights(target.logpdf(draws) - proposal.logpdf(draws))
    assert weights.pareto_k < 0.5
    assert stats.kstest(draws[weights.resample(2000, rng)], target.cdf).pvalue > 0.05


def test_equal_weights_repeat_no_draw():
    weights = smooth_weights(np.zeros(1000))
    assert weights.effective_draws == pytest.approx(1000)
    assert len(set(weights.resample(1000, np.random.default_rng(0)))) == 1000
