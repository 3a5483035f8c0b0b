import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

import psybayes as pb

LINE = pd.DataFrame({"one": 1.0, "x": [0.0, 1, 2, 3, 5]})
Y = pd.Series([1.0, 3, 4, 8, 9])


@given(st.integers(0, 1000), st.integers(1, 4), st.booleans())
def test_agrees_with_statsmodels(seed, columns, has_intercept):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(20, columns)), rng.normal(3, size=20)
    X = sm.add_constant(X) if has_intercept else X
    fit, reference = pb.least_squares(X, y), sm.OLS(y, X).fit()
    assert fit.coefficients == pytest.approx(reference.params)
    assert fit.standard_errors == pytest.approx(reference.bse)
    assert fit.residual_sd == pytest.approx(np.sqrt(reference.scale))
    assert fit.r_squared == pytest.approx(reference.rsquared)


def test_an_ill_conditioned_polynomial_keeps_its_digits():
    X = np.vander(np.arange(21.0), 6, increasing=True)
    assert pb.least_squares(X, X.sum(axis=1)).coefficients == pytest.approx(1, rel=1e-8)


@pytest.mark.parametrize("design", [pd.DataFrame, xr.DataArray, dict])
@pytest.mark.parametrize("outcome", [pd.Series, xr.DataArray, dict, pd.DataFrame])
def test_rows_are_matched_by_label_and_columns_named(design, outcome):
    fit = pb.least_squares(design(LINE), outcome(Y[::-1]))
    assert fit.coefficients["x"] == pytest.approx(np.polyfit(LINE["x"], Y, 1)[0])


def test_a_data_array_has_its_rows_along_the_dimension_of_the_outcome():
    fit = pb.least_squares(xr.DataArray(LINE).T, xr.DataArray(Y))
    assert fit.coefficients["x"] == pytest.approx(np.polyfit(LINE["x"], Y, 1)[0])


def test_one_spare_row_is_enough_and_dummies_form_an_intercept():
    fit = pb.least_squares([[1, 0], [1, 0], [0, 1]], [1, 3, 5])
    assert (fit.residual_sd, fit.r_squared) == pytest.approx((2**0.5, 0.75))


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        (LINE.assign(twice=2 * LINE["x"]), Y, r"redundant column among \['x', 'twice'"),
        (LINE.assign(zero=0.0), Y, r"redundant column among \['zero'\]"),
        (LINE, Y.where(Y > 1), "y has 1 missing"),
        (LINE.where(LINE < 5), Y, "X has 1 missing"),
        (LINE[:2], Y[:2], "too few rows"),
        (LINE.to_numpy(), Y[:4], "one row"),
        (LINE.to_numpy(), Y[::-1], "y has labels in no natural order"),
        (LINE[::-1], Y.to_numpy(), "X has labels in no natural order"),
        (LINE, LINE, "one column of scores"),
        (LINE.set_axis(["x", "x"], axis=1), Y, "several columns named 'x'"),
        (LINE.assign(group="a"), Y, "only numbers"),
    ],
)
def test_unusable_designs_are_refused_by_name(X, y, cause):
    with pytest.raises(ValueError, match=cause):
        pb.least_squares(X, y)
