import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import psybayes as pb

EXPONENTIAL = stats.make_distribution(stats.expon)()


@given(st.floats(2, 500), st.floats(2, 500), st.floats(0.5, 0.99))
def test_an_hdi_has_its_probability_and_equal_density_at_both_ends(a, b, prob):
    beta = stats.beta(a, b)
    lower, upper = pb.hdi(beta, prob)
    assert beta.cdf(upper) - beta.cdf(lower) == pytest.approx(prob)
    assert beta.pdf(lower) == pytest.approx(beta.pdf(upper), rel=1e-6)


@pytest.mark.parametrize(
    ("distribution", "expected"),
    [
        (stats.beta(1, 10), (0, 1 - 0.05**0.1)),
        (stats.beta(10, 1), (0.05**0.1, 1)),
        (stats.beta(0.5, 3), (0, stats.beta(0.5, 3).ppf(0.95))),
        (stats.expon(), (0, stats.expon.ppf(0.95))),
        (stats.norm(5, 2), stats.norm(5, 2).interval(0.95)),
        (stats.Normal(), stats.norm.interval(0.95)),
        (5 - 2 * stats.Normal(), stats.norm(5, 2).interval(0.95)),
        (stats.truncate(stats.Normal(), lb=0), (0, stats.halfnorm.ppf(0.95))),
        (stats.make_distribution(stats.beta)(a=10, b=1), (0.05**0.1, 1)),
        (stats.exp(stats.Normal()), pb.hdi(stats.lognorm(1), 0.95)),
        (stats.Mixture([EXPONENTIAL] * 2), (0, stats.expon.ppf(0.95))),
        (stats.cauchy(), stats.cauchy.interval(0.95)),
    ],
)
def test_boundaries_and_symmetric_densities(distribution, expected):
    assert pb.hdi(distribution, 0.95) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("distribution", "prob", "cause"),
    [
        (stats.beta(0.5, 0.5), 0.95, "U-shaped"),
        (stats.beta(0.5, 0.9), 0.95, "U-shaped"),
        (stats.dgamma(5), 0.5, "several peaks"),
        (stats.beta(1, 1), 0.95, "flat"),
        (stats.beta(2, 2), 95, "for 95% write 0.95"),
        (stats.binom(10, 0.5), 0.95, "continuous"),
        (stats.Binomial(n=10, p=0.5), 0.95, "is discrete"),
        (stats.Mixture([stats.Normal(), stats.Normal() + 9]), 0.95, "several peaks"),
        (stats.Uniform(a=0, b=1), 0.95, "flat"),
        (stats.Normal(sigma=-1), 0.95, "invalid parameters"),
        (stats.Normal(mu=[1, 2]), 0.95, "one at a time"),
        (stats.Normal, 0.95, "has not been called"),
        (stats.norm, 0.95, "has not been called"),
        (stats.dirichlet([2, 2]), 0.95, "of one quantity"),
        (stats.beta([2, 3], 2), 0.95, "one at a time"),
    ],
)
def test_no_interval_is_made_up(distribution, prob, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        pb.hdi(distribution, prob)
