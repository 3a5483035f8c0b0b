"""The default t-test against SciPy, R's BayesFactor, and two other integrals."""

import math

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy import integrate, special, stats

import psybayes as pb

SCALE = math.sqrt(0.5)
X = np.array([14.0, 19, 11, 17, 15])
Y = np.array([12.0, 15, 11, 14, 12])


def sizes(n, n2):
    return (n - 1, n) if n2 is None else (n + n2 - 2, n * n2 / (n + n2))


def by_effect_size(t, df, effective_n):
    """Average the noncentral t density over the Cauchy prior."""

    def integrand(delta):
        likelihood = stats.nct.pdf(t, df, delta * math.sqrt(effective_n))
        return likelihood * stats.cauchy.pdf(delta, scale=SCALE)

    return integrate.quad(integrand, -8, 8, points=[0])[0] / stats.t.pdf(t, df)


def log_by_sample_sd(t, df, effective_n, scale):
    """t is Normal plus Cauchy (a Voigt variable) over the sample SD: average on it."""
    sd = stats.chi(df, scale=df**-0.5)
    # With two scores, a huge t comes from a tiny SD, so reach far into that tail.
    s = np.geomspace(sd.ppf(1e-130), sd.isf(1e-15), 4001)
    weights = s * np.exp(sd.logpdf(s))
    density = s * special.voigt_profile(t * s, 1, scale * math.sqrt(effective_n))
    return math.log(np.average(density, weights=weights)) - stats.t.logpdf(t, df)


def test_sleep_data_match_the_bayesfactor_package():
    sleep = pb.load_sleeping_drugs().pivot(
        index="patient", columns="drug", values="extra_hours"
    )
    paired = pb.paired_t_test(sleep["B"], sleep["A"])
    assert paired.bf10 == pytest.approx(17.25888, abs=5e-6)


@pytest.mark.parametrize("t", [0, 0.7, -2.5, 4])
@pytest.mark.parametrize(("n", "n2"), [(10, None), (40, None), (10, 10), (7, 31)])
def test_matches_the_integral_over_effect_sizes(t, n, n2):
    expected = by_effect_size(t, *sizes(n, n2))
    assert pb.t_test_from_statistic(t, n, n2).bf10 == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("scale", [1e-3, SCALE, 100])
@pytest.mark.parametrize(
    ("n", "n2"),
    [(2, None), (2, 2), (30, None), (5, 4000), (10**4, None), (10**8, None)],
)
def test_is_accurate_for_any_t_and_sample_size(n, n2, scale):
    for t in (0, 1e-8, 2, -10, 50, 1e3, 1e6, 1e100):
        found = pb.t_test_from_statistic(t, n, n2, scale=scale).log_bf10
        expected = log_by_sample_sd(t, *sizes(n, n2), scale)
        assert found == pytest.approx(expected, rel=1e-12, abs=1e-7)


def test_statistics_match_scipy():
    for found, expected in [
        (pb.one_sample_t_test(X, null=13), stats.ttest_1samp(X, 13)),
        (pb.paired_t_test(Y, X), stats.ttest_rel(Y, X)),
        (pb.two_sample_t_test(X, Y[:3]), stats.ttest_ind(X, Y[:3])),
    ]:
        assert (found.t, found.df) == pytest.approx((expected.statistic, expected.df))


def test_effect_sizes_are_cohens():
    pooled = math.sqrt((4 * X.var(ddof=1) + 2 * Y[:3].var(ddof=1)) / 6)
    between = (X.mean() - Y[:3].mean()) / pooled
    assert pb.two_sample_t_test(X, Y[:3]).effect_size == pytest.approx(between)
    within = (X - Y).mean() / (X - Y).std(ddof=1)
    assert pb.paired_t_test(X, Y).effect_size == pytest.approx(within)


@pytest.mark.parametrize(
    ("test", "data", "n"),
    [
        (pb.one_sample_t_test, [X], [5]),
        (pb.paired_t_test, [X, Y], [5]),
        (pb.two_sample_t_test, [X, Y[:3]], [5, 3]),
    ],
)
def test_the_scale_reaches_the_integral(test, data, n):
    found = test(*data, scale=0.2)
    expected = pb.t_test_from_statistic(found.t, *n, scale=0.2)
    assert found.log_bf10 == pytest.approx(expected.log_bf10)


@pytest.mark.parametrize(("unit", "origin"), [(1e-200, 0), (1e200, 0), (-1, 1e13)])
@pytest.mark.parametrize("test", [pb.paired_t_test, pb.two_sample_t_test])
def test_the_unit_and_origin_do_not_matter(test, unit, origin):
    moved = test(X * unit + origin, Y * unit + origin)
    assert moved.bf10 == pytest.approx(test(X, Y).bf10, rel=1e-12)


@pytest.mark.parametrize("kind", [pd.Series, xr.DataArray, dict, pd.DataFrame])
def test_labelled_scores_are_paired_by_label(kind):
    x, y = kind(pd.Series(X)), kind(pd.Series(Y)[::-1])
    assert pb.paired_t_test(x, y) == pb.paired_t_test(x, Y) == pb.paired_t_test(X, Y)
    with pytest.raises(ValueError, match="y has labels in no natural order"):
        pb.paired_t_test(X, y)


def test_one_constant_group_is_allowed():
    assert pb.two_sample_t_test([3, 3, 3], [1, 2, 3]).t == pytest.approx(math.sqrt(3))


def test_evidence_beyond_a_float_still_prints():
    result = pb.t_test_from_statistic(50, 10_000)
    digits, power = repr(result).split("BF10 = ")[1].split("e")
    printed = math.log(float(digits)) + int(power) * math.log(10)
    assert printed == pytest.approx(result.log_bf10, abs=1e-3)
    with pytest.raises(OverflowError, match="log_bf10"):
        _ = result.bf10


def test_printing_carries_a_rounded_digit():
    result = pb.TTest(1, 1, 1, log_bf10=500 * math.log(10) - 1e-6)
    assert repr(result).endswith("1.000e+500")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pb.one_sample_t_test([1, np.nan, 3]), "1 missing"),
        (lambda: pb.one_sample_t_test([1]), "at least 2"),
        (lambda: pb.one_sample_t_test([X, Y]), "one column"),
        (lambda: pb.one_sample_t_test([0, 0, 0]), "no variation"),
        (lambda: pb.one_sample_t_test([0.1] * 7), "no variation"),
        (lambda: pb.one_sample_t_test(X, scale=0), "above 0"),
        (lambda: pb.one_sample_t_test(X, null=np.inf), "infinite"),
        (lambda: pb.paired_t_test(X, Y[:3]), "two_sample_t_test"),
        (lambda: pb.paired_t_test(X + 0.1, X), "no variation"),
        (lambda: pb.paired_t_test(pd.Series(X), pd.Series(Y, range(5, 10))), "labels"),
        (lambda: pb.two_sample_t_test([1, 1], [2, 2]), "no variation"),
        (lambda: pb.two_sample_t_test(X, ["a", "b"]), "only numbers"),
        (lambda: pb.t_test_from_statistic(np.nan, 10), "missing"),
        (lambda: pb.t_test_from_statistic(2, 10.5), "whole"),
        (lambda: pb.t_test_from_statistic(2, 10, 1), "n2 must be at least 2"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()
