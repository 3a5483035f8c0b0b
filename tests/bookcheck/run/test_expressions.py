import random

import numpy as np
import pytest
import xarray as xr
from scipy import stats

from bookcheck.run.expressions import evaluated

NAMES = {
    "low": xr.DataArray(-0.012345),
    "high": np.float64(0.5),
    "counts": list(range(100)),
    "prior": stats.beta(4, 6),
    "verdict": "Unreliable: divergences.",
}


@pytest.mark.parametrize(
    ("condition", "text"),
    [
        ("low < 0 < high", "True"),
        ("low > 0", "False: `low` is -0.01235"),
        ("high < low < 1", "False: `high` is 0.5, `low` is -0.01235"),
        (
            "high > 0 and 2 * low > -0.01",
            "False at `2 * low > -0.01`: `2 * low` is -0.02469; "
            "`high` is 0.5; `low` is -0.01235",
        ),
        (
            "counts == []",
            "False: `counts` is [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, "
            "16, 1…",
        ),
        (
            "verdict.startswith('Healthy')",
            "False: `verdict` is Unreliable: divergences.",
        ),
        ("not prior", "False; `prior` is beta(4, 6)"),
        ("all([high, 0])", "False; `high` is 0.5"),
        ("1 < high < high[200]", "False; `high` is 0.5"),
    ],
)
def test_a_false_condition_says_what_it_compared(condition, text):
    assert evaluated("condition", condition, NAMES) == {"text": text}


@pytest.mark.parametrize(
    "expression",
    [
        "rng.random() < 2",
        "draw() < 2",
        "np.random.rand() < 2",
        "stats.norm.rvs() < 99",
        "random.random() < 2",
        "rows.pop() > 1",
    ],
)
def test_an_expression_may_use_nothing_up(expression):
    names = {"np": np, "stats": stats, "random": random, "rows": [1, 2]}
    exec("rng = np.random.default_rng(1)\ndef draw(): return rng.random()", names)
    found = evaluated("condition", expression, names, twice=True)
    assert "compute it in a cell" in found["text"]


def test_a_condition_must_be_true_or_false():
    assert evaluated("condition", "high", NAMES)["error"] == "TypeError"
