import numpy as np
import pytest
from arviz_stats.base import array_stats
from scipy import signal

from psybayes.draws import mixing


@pytest.mark.parametrize("length", [20, 23, 500, 501])
@pytest.mark.parametrize("form", [np.exp, np.round], ids=["skewed", "tied"])
def test_the_results_are_those_of_arviz(length, form):
    noise = np.random.default_rng(1).normal(size=(3, 4, length))
    noise[0, 0] += 0.5
    correlations = (-0.8, 0, 0.6, 0.99)
    chains = form(np.stack([signal.lfilter([1], [1, -r], noise) for r in correlations]))
    bulk = array_stats.ess(chains, method="bulk")
    tail = array_stats.ess(chains, method="tail", prob=(0.05, 0.95))
    r_hat, ess = mixing.r_hat_and_ess(chains)
    assert r_hat == pytest.approx(array_stats.rhat(chains))
    assert ess == pytest.approx(np.minimum(bulk, tail))
    assert mixing.ess(mixing.normal_scores(mixing.split(chains))) == pytest.approx(bulk)
