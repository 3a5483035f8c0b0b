import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import psybayes as pb

PRIOR, POSTERIOR = stats.beta(4, 6), stats.beta(18, 92)


@given(st.integers(0, 40), st.integers(0, 40), st.floats(0.1, 0.9))
def test_savage_dickey_is_the_ratio_of_marginal_likelihoods(successes, failures, at):
    trials = successes + failures
    free = stats.betabinom.pmf(successes, trials, 4, 6)
    fixed = stats.binom.pmf(successes, trials, at)
    posterior = pb.beta_binomial(PRIOR, successes, trials)
    assert pb.savage_dickey(PRIOR, posterior, at) == pytest.approx(free / fixed)


@given(st.floats(0.05, 0.15), st.floats(0.16, 0.3))
def test_an_interval_factor_is_the_ratio_of_odds(lower, upper):
    before, after = (d.cdf(upper) - d.cdf(lower) for d in (PRIOR, POSTERIOR))
    expected = after / (1 - after) / (before / (1 - before))
    found = pb.interval_bayes_factor(PRIOR, POSTERIOR, lower, upper)
    assert found == pytest.approx(expected)


def test_far_tails_keep_their_digits():
    prior, posterior = stats.norm(0, 1), stats.norm(1, 0.1)
    assert pb.savage_dickey(prior, posterior, at=0) == pytest.approx(math.exp(50) / 10)
    above = pb.interval_bayes_factor(prior, posterior, lower=0)
    assert above == pytest.approx(2 / math.erfc(10 / math.sqrt(2)))
    with pytest.raises(OverflowError, match=r"10\^2169"):
        pb.savage_dickey(prior, stats.norm(1, 0.01), at=0)


@pytest.mark.parametrize(
    ("variable", "frozen"),
    [
        (lambda m, s: stats.Normal(mu=m, sigma=s), stats.norm),
        (lambda m, s: m - s * stats.Normal(), stats.norm),
        (
            lambda m, s: stats.truncate(stats.Normal(mu=m, sigma=s), lb=-1),
            lambda m, s: stats.truncnorm((-1 - m) / s, np.inf, m, s),
        ),
        (
            lambda m, s: stats.make_distribution(stats.t)(df=9) * s + m,
            lambda m, s: stats.t(9, m, s),
        ),
    ],
)
@pytest.mark.parametrize("sd", [0.5, 0.1])
def test_random_variables_agree_with_frozen_distributions(variable, frozen, sd):
    new, old = ((make(0, 1), make(1, sd)) for make in (variable, frozen))
    assert pb.savage_dickey(*new, at=0) == pytest.approx(pb.savage_dickey(*old, at=0))
    for ends in ({"lower": 0}, {"upper": 2}, {"lower": -0.1, "upper": 0.1}):
        expected = pytest.approx(
            pb.interval_bayes_factor(*old, **ends), rel=1e-9, abs=0
        )
        assert pb.interval_bayes_factor(*new, **ends) == expected


def test_the_error_from_draws_is_the_spread_between_runs():
    runs = POSTERIOR.rvs((200, 4, 500), random_state=1)
    factors = [pb.interval_bayes_factor(PRIOR, draws, upper=0.2) for draws in runs]
    values, errors = np.array([(f.value, f.mcse) for f in factors]).T
    assert values.mean() == pytest.approx(60.02, abs=1)
    assert errors.mean() == pytest.approx(values.std(), rel=0.2)


@pytest.mark.parametrize(("upper", "cause"), [(0.9, "all of"), (0.001, "none of")])
def test_draws_all_on_one_side_give_no_factor(upper, cause):
    draws = POSTERIOR.rvs(1000, random_state=1)
    with pytest.raises(ValueError, match=cause):
        pb.interval_bayes_factor(PRIOR, draws, upper=upper)


@pytest.mark.parametrize(
    ("ends", "cause"),
    [
        ({}, "no ends"),
        ({"lower": 0.5, "upper": 0.2}, "must be below"),
        ({"upper": 20}, "no probability outside"),
        ({"upper": -1}, "no probability inside"),
    ],
)
def test_intervals_without_odds_are_refused(ends, cause):
    with pytest.raises(ValueError, match=cause):
        pb.interval_bayes_factor(PRIOR, POSTERIOR, **ends)


def test_savage_dickey_refuses_draws_and_impossible_points():
    with pytest.raises(TypeError, match="SciPy distribution"):
        pb.savage_dickey(PRIOR, POSTERIOR.rvs(100, random_state=1), at=0.5)
    with pytest.raises(ValueError, match="prior density at 2 is 0"):
        pb.savage_dickey(PRIOR, POSTERIOR, at=2)


def test_draws_of_something_else_are_refused():
    draws = POSTERIOR.rvs(1000, random_state=1)
    with pytest.raises(ValueError, match="true or false"):
        pb.interval_bayes_factor(PRIOR, draws < 0.2, upper=0.2)
    with pytest.raises(ValueError, match="outside the prior's range"):
        pb.interval_bayes_factor(PRIOR, draws - 0.1, upper=0.2)
