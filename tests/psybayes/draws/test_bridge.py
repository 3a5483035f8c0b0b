import math

import numpy as np
import pytest
from scipy import signal, special

import psybayes as pb


def assert_near(estimate, exact, largest_error):
    assert 0 < estimate.mcse < largest_error
    assert estimate.value == pytest.approx(exact, abs=5 * estimate.mcse)


def standard_normal(point):
    return -0.5 * np.sum(point**2 + math.log(2 * math.pi))


def normal_draws(*shape):
    return np.random.default_rng(1).normal(size=shape)


def test_bounded_draws_need_no_transformation():
    def log_density(point):
        (theta,) = point
        return math.log(10 * theta**9 * (1 - theta)) if 0 < theta < 1 else -np.inf

    draws = np.random.default_rng(1).beta(10, 2, size=(4, 1000, 1))
    assert_near(pb.bridge_sampling(log_density, draws, seed=2), -math.log(11), 0.02)


@pytest.mark.parametrize(("constant", "scale"), [(-1e5, 1), (1e5, 1), (0, 1e-9)])
def test_extreme_constants_and_units_keep_their_digits(constant, scale):
    def log_density(point):
        return standard_normal(point / [scale, 1]) - math.log(scale) + constant

    draws = normal_draws(1, 2000, 2) * [scale, 1]
    assert_near(pb.bridge_sampling(log_density, draws, seed=1), constant, 0.01)


@pytest.mark.parametrize(("parameters", "correlation"), [(1, 0), (3, 0.8), (40, 0.3)])
def test_the_error_is_the_spread_between_runs(parameters, correlation):
    """Skewed draws, the logs of Gamma(2) variables, from autocorrelated chains."""
    grid = np.linspace(-7, 7, 2001)
    quantiles = np.log(special.gammaincinv(2, special.ndtr(grid)))
    values, errors = [], []
    for seed in range(100):
        noise = np.random.default_rng(seed).normal(size=(4, 650, parameters))
        weights = [math.sqrt(1 - correlation**2)], [1, -correlation]
        chains = signal.lfilter(*weights, noise, axis=1)[:, 50:]
        found = pb.bridge_sampling(
            lambda x: (2 * x - np.exp(x)).sum(),
            np.interp(chains, grid, quantiles),
            seed=seed,
        )
        values.append(found.value)
        errors.append(found.mcse)
    assert np.std(values) == pytest.approx(np.mean(errors), rel=0.25)
    assert abs(np.mean(values)) < 0.4 * np.std(values)


def test_a_seed_repeats_the_estimate():
    draws = normal_draws(2, 200, 2)
    one, same, other = (
        pb.bridge_sampling(standard_normal, draws, seed=seed) for seed in (1, 1, 2)
    )
    assert one == same != other


@pytest.mark.parametrize(
    ("log_density", "draws", "message"),
    [
        (standard_normal, normal_draws(4, 200), r"\(chains, draws, parameters\)"),
        (standard_normal, normal_draws(4, 20, 1), "at least 100"),
        (standard_normal, normal_draws(2, 100, 60), "at least 120"),
        (standard_normal, normal_draws(2, 200, 2) * [1, 0], "never moves"),
        (standard_normal, normal_draws(2, 200, 1) * [1, -1], "determined by"),
        (standard_normal, normal_draws(2, 200, 1) + np.c_[[0, 5]][:, None], "disagree"),
        (standard_normal, normal_draws(2, 200, 1) * np.nan, "missing"),
        (lambda x: -(x**2), normal_draws(2, 200, 2), "sum them"),
        (lambda x: np.nan, normal_draws(2, 200, 1), "NaN"),
        (lambda x: -np.inf, normal_draws(2, 200, 1), "of this model"),
        (standard_normal, normal_draws(4, 200, 200), "overlap too little"),
        (
            lambda x: 0 if x[0] == round(x[0]) else -np.inf,
            normal_draws(2, 200, 1).round(),
            "overlap too little",
        ),
    ],
)
def test_draws_and_densities_that_cannot_work_are_refused(log_density, draws, message):
    with pytest.raises(ValueError, match=message):
        pb.bridge_sampling(log_density, draws, seed=1)


@pytest.mark.parametrize(
    ("log_density", "draws"),
    [
        (standard_normal, normal_draws(4, 1000, 1) * 0.8),
        (standard_normal, normal_draws(4, 1000, 1) * 1.3),
        (standard_normal, normal_draws(4, 1000, 3) + np.array([0.3, 0, 0])),
        (standard_normal, abs(normal_draws(4, 1000, 1))),
        (lambda x: (x - np.exp(x)).sum(), normal_draws(4, 1000, 1)),
        (lambda x: (x - np.exp(x)).sum(), normal_draws(4, 1000, 1) - 0.5),
    ],
    ids=["narrow", "wide", "shifted", "selected", "Laplace", "variational"],
)
def test_draws_that_are_no_sample_of_the_density_are_refused(log_density, draws):
    with pytest.raises(ValueError, match="not a sample of this posterior"):
        pb.bridge_sampling(log_density, draws, seed=1)


def test_a_bayes_factor_combines_both_errors():
    found = pb.bayes_factor(pb.Estimate(-1000, 0.03), pb.Estimate(-1002, 0.04))
    assert (found.value, found.mcse) == pytest.approx((math.e**2, 0.05 * math.e**2))
    assert pb.bayes_factor(-3, -3) == pb.Estimate(1, 0)
    with pytest.raises(OverflowError, match=r"10\^434"):
        pb.bayes_factor(0, -1000)
    with pytest.raises(ValueError, match="log_second"):
        pb.bayes_factor(0, -np.inf)
