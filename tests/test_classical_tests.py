"""Every formula in the table of classical tests is one that Bambi can build."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from psybayes.teaching.notebook import ignore_upstream_warnings

PAGE = Path(__file__).parents[1] / "appendices/classical-tests.md"
ROWS = re.findall(r"\| `(.+ ~ .+)` \| `(\w+)` \|", PAGE.read_text(encoding="utf-8"))
OUTCOMES = {
    "bernoulli": [0, 1, 1] * 8,
    "categorical": pd.Categorical(["red", "green", "blue"] * 8),
    "cumulative": pd.Categorical([1, 2, 3] * 8, ordered=True),
}


def test_no_row_is_passed_over():
    assert len(ROWS) == PAGE.read_text(encoding="utf-8").count(" ~ ") > 0


@pytest.mark.parametrize(("formula", "family"), sorted(set(ROWS)))
def test_a_formula_builds(formula, family):
    import bambi

    ignore_upstream_warnings()
    rows = np.arange(24)
    data = pd.DataFrame(
        {
            "y": OUTCOMES.get(family, 1 + rows % 7),
            "x": rows % 2 - 0.5,
            "a": pd.Categorical(np.where(rows % 2, "this", "that")),
            "b": pd.Categorical(np.where(rows // 2 % 2, "here", "there")),
            "id": rows // 8,
            "item": rows % 8,
        }
    )
    model = bambi.Model(formula.replace(r"\|", "|"), data, family=family)
    model.build()
    assert len(model.backend.model.observed_RVs) == 1


def test_bambi_predicts_the_first_of_two_words_as_the_book_warns():
    import bambi

    data = pd.DataFrame({"y": pd.Categorical(["yes", "yes", "no"])})
    model = bambi.Model("y ~ 1", data, family="bernoulli")
    assert list(model.response_term.data) == [0, 0, 1]
