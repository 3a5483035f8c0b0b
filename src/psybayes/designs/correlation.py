"""Two scores for each person, and how closely they go together. See also ``Study``."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from psybayes.designs import columns
from psybayes.designs.columns import Source
from psybayes.designs.normal import PRIOR_WIDTH, SHAPE
from psybayes.designs.study import (
    Feature,
    Study,
    draws_of,
    formula,
    prior,
    subplots,
    wrap,
)
from psybayes.designs.wording import (
    decimals,
    direction,
    fraction_digits,
    listed,
    mean_and_sd,
)
from psybayes.draws.reporting import report
from psybayes.validation import Floats

_FEWEST_PAIRS = 5


class CorrelationStudy(Study):
    """The correlation of two scores.

    The model is a regression of one standardised score on the other. Its slope is
    not quite the population's correlation, since the sample's SDs are uncertain too:
    the slope's interval would be too wide, and could pass 1. So the correlation is
    worked out, draw by draw, from the slope, the residual SD and the SD of ``x``.

    Parameters
    ----------
    file : str, Path or DataFrame
        The data, with one row for each person.
    x, y : str
        The columns of the two scores.
    person : str, optional
        The column that identifies people, so that none is counted twice.
    """

    _response = "y"
    _quantity = "Correlation"

    def __init__(
        self, file: Source, *, x: str, y: str, person: str | None = None, **options: Any
    ) -> None:
        if x == y:
            raise ValueError(f"x and y are both {x!r}; name two different columns")
        table = columns.read_columns(file, person, [], {x: None, y: None}, **options)
        columns.refuse_repeats(table, person, "Average each person's scores first.")
        self._scores, self._n_people = table[[x, y]].dropna(), len(table)
        if len(self._scores) < _FEWEST_PAIRS:
            raise ValueError(
                f"{len(self._scores)} people have both scores, and at least "
                f"{_FEWEST_PAIRS} are needed. Check the file."
            )
        for name, values in self._scores.items():
            if values.nunique() <= 2:
                raise ValueError(
                    f"{name!r} has only the values {values.unique().tolist()}. To "
                    "compare two groups, use pb.ScoreStudy."
                )
        standardised = (self._scores - self._scores.mean()) / self._scores.std()
        self.data = standardised.set_axis(["x", "y"], axis=1)
        self._sample_r = self.data["x"].corr(self.data["y"])
        if abs(self._sample_r) > 1 - 1e-12:
            raise ValueError(f"{y!r} only repeats {x!r}. Check the file.")
        self.formula = formula("y ~ x")
        # With few people, a wider prior for the slope or a narrower one for the SD
        # would favour correlations near 1 and -1, and exclude zero too often.
        self.priors = {
            "Intercept": prior("Normal", mu=0, sigma=PRIOR_WIDTH),
            "x": prior("Normal", mu=0, sigma=1),
            "sigma": prior("HalfNormal", sigma=PRIOR_WIDTH),
        }
        self._terms = {
            "Intercept": "the intercept",
            "x": "the slope",
            "sigma": "the residual SD",
        }

    def describe(self) -> str:
        scores = [
            f'"{name}" ({mean_and_sd(values, max(0, decimals(values.sem())))})'
            for name, values in self._scores.items()
        ]
        text = (
            f"In {len(self.data)} people, {listed(scores)} had a sample correlation of "
            f"r = {self._sample_r:z.2f}."
        )
        if lost := self._n_people - len(self.data):
            return (
                f"{text} We left out {lost} of {self._n_people} people for missing "
                "values."
            )
        return f"{text} No rows had missing values."

    def overview(self) -> pd.DataFrame:
        table = self._scores.describe().T[["count", "mean", "std", "min", "max"]]
        table["left out"] = self._n_people - len(self.data)
        return table.astype({"count": int})

    def plot(self) -> None:
        x, y = self._scores
        _, ax = subplots()
        ax.plot(self._scores[x], self._scores[y], "k.", alpha=0.6)
        ax.set(xlabel=wrap(x, 50), ylabel=wrap(y, 30))

    def _method(self) -> str:
        return (
            "We took the scores to be bivariate Normal, regressed the second on the "
            "first after standardising both, and computed the correlation from the "
            "slope, the residual SD and the first score's SD, whose prior was flat on "
            "the log scale."
        )

    def _features(self) -> dict[str, Feature]:
        x = self.data["x"].to_numpy()

        def off_line(values: Floats) -> Any:
            centred = values - values.mean(axis=-1, keepdims=True)
            return centred - np.multiply.outer(centred @ x / (x @ x), x)

        # A bend shows in the residuals' signs, and a fan in their sizes.
        bend = stats.zscore(off_line(x**2))
        return SHAPE | {
            "curvature": lambda y: off_line(y) @ bend / len(x),
            "scatter at the ends": lambda y: off_line(y) ** 2 @ (x**2 - 1) / len(x),
        }

    def _effects(self, posterior: Any) -> dict[str, Floats]:
        slope, sigma = draws_of(posterior, "x"), draws_of(posterior, "sigma")
        # The variance of x has an exact posterior, independent of the regression's.
        freedom = len(self.data) - 1
        variance = freedom / np.random.default_rng(0).chisquare(freedom, len(slope))
        explained = slope * np.sqrt(variance)
        return {" and ".join(self._scores): explained / np.hypot(explained, sigma)}

    def _results(self, posterior: Any) -> list[str]:
        (draws,) = self._effects(posterior).values()
        size = report(draws, fraction_digits(draws), thresholds=(-1, 0, 1))
        return [
            f"The correlation was {size}; "
            f"{direction(draws, 'it is {}', ('negative', 'positive'))}."
        ]
