import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import psybayes as pb

VARIANCE_PRIOR = stats.invgamma(2, scale=0.25)


def moments_on_grid(grid, weights):
    mean = np.average(grid, weights=weights)
    return mean, np.sqrt(np.average((grid - mean) ** 2, weights=weights))


@given(st.floats(1, 9), st.floats(1, 9), st.integers(0, 30), st.integers(0, 30))
def test_beta_binomial_agrees_with_a_grid(a, b, successes, failures):
    grid, trials = (np.arange(4000) + 0.5) / 4000, successes + failures
    weights = stats.beta.pdf(grid, a, b) * stats.binom.pmf(successes, trials, grid)
    posterior = pb.beta_binomial(stats.beta(a, b=b), successes, trials)
    expected = moments_on_grid(grid, weights)
    assert (posterior.mean(), posterior.std()) == pytest.approx(expected, abs=1e-4)


def test_no_trials_and_all_successes():
    assert pb.beta_binomial(stats.beta(4, 6), 0, 0).args == (4, 6)
    assert pb.beta_binomial(stats.beta(1, 1), 10, 10).args == (11, 1)


@pytest.mark.parametrize(
    ("prior", "successes", "trials", "cause"),
    [
        (stats.beta(1, 1), 11, 10, "more than 10 trials"),
        (stats.beta(1, 1), 0.14, 100, "whole"),
        (stats.beta(1, 1), -1, 10, "not negative"),
        (stats.beta(0, 1), 1, 10, "invalid parameters"),
        (stats.beta(1, 1, scale=2), 1, 10, "from 0 to 1"),
        (stats.norm(0, 1), 1, 10, "must be stats.beta"),
        (stats.make_distribution(stats.beta)(a=4, b=6), 1, 10, "the form stats.beta"),
        ((4, 6), 1, 10, "SciPy distribution"),
    ],
)
def test_beta_binomial_refuses_by_name(prior, successes, trials, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        pb.beta_binomial(prior, successes, trials)


def test_a_dirichlet_on_two_categories_is_a_beta():
    posterior = pb.dirichlet_categorical(stats.dirichlet([4, 6]), [14, 86])
    assert posterior.var()[0] == pytest.approx(stats.beta(18, 92).var())
    with pytest.raises(ValueError, match="zeros included"):
        pb.dirichlet_categorical(stats.dirichlet([1, 1, 1]), [14, 86])


def test_normal_mean_agrees_with_a_grid():
    grid, y = np.linspace(40, 200, 4001), np.array([130, 118, 125])
    likelihood = stats.norm.pdf(y[:, None], grid, 10).prod(axis=0)
    expected = moments_on_grid(grid, stats.norm.pdf(grid, 100, 15) * likelihood)
    posterior = pb.normal_mean(stats.norm(100, 15), y, sd=10)
    assert (posterior.mean(), posterior.std()) == pytest.approx(expected)


def test_regression_agrees_with_a_grid():
    x, y = np.array([1.0, 2, 3, 4, 5, 6]), np.array([0.9, 2.6, 2.7, 4.4, 4.6, 6.5])
    slope, variance = np.meshgrid(np.linspace(0, 2, 801), np.linspace(0.005, 6, 1200))
    sd = np.sqrt(variance)
    weights = VARIANCE_PRIOR.pdf(variance) * stats.norm.pdf(slope, 0, 2 * sd)
    for x_i, y_i in zip(x, y, strict=True):
        weights *= stats.norm.pdf(y_i, slope * x_i, sd)

    posterior = pb.conjugate_regression(
        pd.DataFrame({"x": x}), y, prior_scale=2, variance_prior=VARIANCE_PRIOR
    )
    found = posterior.marginal("x")
    expected = moments_on_grid(slope, weights)
    assert (found.mean(), found.std()) == pytest.approx(expected, rel=1e-4)
    mean_variance = np.average(variance, weights=weights)
    assert posterior.variance.mean() == pytest.approx(mean_variance, rel=1e-4)
    density = np.average(stats.norm.pdf(8, slope * 7, sd), weights=weights)
    assert posterior.predictive([7]).pdf(8) == pytest.approx(density, rel=1e-4)


def test_a_variance_prior_with_its_scale_given_as_loc_is_refused():
    with pytest.raises(ValueError, match="scale="):
        pb.conjugate_regression(
            [1, 2], [1, 2], prior_scale=2, variance_prior=stats.invgamma(2, 0.25)
        )


@pytest.mark.parametrize("kind", [pd.Series, xr.DataArray, dict])
@pytest.mark.parametrize("answers", ["cbbaaa", "aabccc"])
def test_counts_in_no_natural_order_do_not_meet_an_uneven_prior(kind, answers):
    counts = pd.Series(list(answers)).value_counts(sort=answers[0] == "a")
    prior, flat = stats.dirichlet([5, 1, 1]), stats.dirichlet([1, 1, 1])
    with pytest.raises(ValueError, match="no natural order"):
        pb.dirichlet_categorical(prior, kind(counts))
    posterior = pb.dirichlet_categorical(prior, kind(counts.sort_index()))
    assert list(posterior.alpha - prior.alpha) == [answers.count(k) for k in "abc"]
    assert list(pb.dirichlet_categorical(flat, kind(counts)).alpha) == list(counts + 1)


def test_a_table_is_not_pooled_into_one_sample():
    table, prior = pd.DataFrame({"id": [1, 2], "iq": [130, 130]}), stats.norm(100, 15)
    with pytest.raises(ValueError, match="one column of scores"):
        pb.normal_mean(prior, table, sd=15)
    for y in (table["iq"], table[["iq"]], {"Ada": 130, "Bo": 130}):
        assert pb.normal_mean(prior, y, sd=15).mean() == pytest.approx(120)


def test_a_normal_prior_may_be_a_random_variable_but_not_a_truncated_one():
    prior = stats.Normal(mu=100, sigma=15)
    assert pb.normal_mean(prior, 130, sd=15).mean() == pytest.approx(115)
    assert pb.normal_mean(stats.Normal(), [2], sd=1).mean() == pytest.approx(1)
    with pytest.raises(TypeError, match=r"must be stats\.norm.*not truncate"):
        pb.normal_mean(stats.truncate(prior, lb=100), [130], sd=15)


def test_new_rows_are_matched_to_the_coefficients_by_label():
    X, y = pd.DataFrame({"one": 1.0, "x": [0, 1, 2, 3]}), [1, 3, 4, 8]
    priors = {"prior_scale": 2, "variance_prior": VARIANCE_PRIOR}
    posterior = pb.conjugate_regression(X, y, **priors)
    new = pd.DataFrame({"x": [5], "one": [1]})
    for rows in (new, new.loc[0], xr.DataArray(new), {"x": 5, "one": 1}):
        found = posterior.predictive(rows).mean()
        assert found == pytest.approx(posterior.coefficients @ [1, 5])
    with pytest.raises(ValueError, match="no natural order"):
        pb.conjugate_regression(X.to_numpy(), y, **priors).predictive(new)
    with pytest.raises(KeyError, match=r"one of \['one', 'x'\]"):
        posterior.marginal("slope")
