import re

import arviz as az
import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

import psybayes as pb

DRAWS = np.random.default_rng(1).gamma(3, size=(4, 500))


def limits(text):
    return [float(x) for x in re.search(r"\[(.*), (.*)\]", text).groups()]


def starting_at(low):
    return DRAWS - az.hdi(DRAWS.ravel(), prob=0.94)[0] + low


@pytest.mark.parametrize("prob", [0.94, 0.5])
def test_it_gives_the_mean_and_the_hdi_of_arviz(prob):
    low, high = az.hdi(DRAWS.ravel(), prob=prob)
    expected = f"{DRAWS.mean():.3f}, {prob:.0%} HDI [{low:.3f}, {high:.3f}]"
    for draws in (DRAWS, DRAWS.ravel(), xr.DataArray(DRAWS, dims=["chain", "draw"])):
        assert pb.report(draws, 3, prob=prob) == expected


@pytest.mark.parametrize(
    ("low", "options", "written"),
    [
        (-0.004, {}, "[-0.004, "),
        (0.00003, {}, "[0.00003, "),
        (0.9996, {}, "[0.9996, "),
        (0.4996, {}, "[0.50, "),
        (0.4996, {"thresholds": 0.5}, "[0.4996, "),
        (0.126, {"thresholds": [0.128]}, "[0.126, "),
    ],
)
def test_a_limit_stays_on_its_side_of_a_threshold(low, options, written):
    assert written in pb.report(starting_at(low), **options)


@given(st.floats(-2, 2), st.integers(0, 3), st.sampled_from([1, -1]))
def test_the_printed_interval_includes_what_the_real_one_does(low, digits, sign):
    draws = sign * starting_at(low)
    real, printed = az.hdi(draws.ravel(), prob=0.94), limits(pb.report(draws, digits))
    for null in (0, 1):
        assert (real[0] <= null <= real[1]) == (printed[0] <= null <= printed[1])


def test_several_quantities_are_not_pooled():
    with pytest.raises(ValueError, match="several quantities"):
        pb.report(np.stack([DRAWS, DRAWS], axis=-1))
