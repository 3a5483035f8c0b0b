"""One rating for each person. See also ``Study``."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from psybayes.data.tables.cells import as_list
from psybayes.designs import columns
from psybayes.designs.columns import (
    Label,
    Source,
    caseless,
    spelling,
)
from psybayes.designs.groups import GroupStudy
from psybayes.designs.normal import normal_model
from psybayes.designs.study import (
    Feature,
    draws_of,
    formula,
    prior,
)
from psybayes.designs.wording import (
    LOWER_HIGHER,
    direction,
    listed,
    mean_and_sd,
)
from psybayes.draws.reporting import report
from psybayes.extras import require
from psybayes.validation import Floats


class RatingStudy(GroupStudy):
    """One rating for each person, on a few ordered steps.

    The model is a cumulative probit one, which does not take the steps to be equally
    far apart. With no groups, a Normal model estimates the mean rating, and a mean
    does take them to be.

    Parameters
    ----------
    file : str, Path or DataFrame
        The data, with one row for each person.
    outcome : str
        The column of ratings.
    steps : list
        Every possible answer, from lowest to highest: ``[1, 2, 3, 4, 5]``, or
        ``["never", "sometimes", "often"]``.
    person, group, reference, labels : optional
        As in ``ScoreStudy``.
    """

    _response = "rating"

    def __init__(
        self,
        file: Source,
        *,
        outcome: str,
        steps: Sequence[Label],
        person: str | None = None,
        group: str | None = None,
        reference: Label | None = None,
        labels: Mapping[Label, str] | None = None,
        **options: Any,
    ) -> None:
        given = as_list(steps)
        names = {caseless(step): spelling(step) for step in given}
        self._are_words = any(isinstance(step, str) for step in given)
        numbers = [*range(1, len(given) + 1)] if self._are_words else given
        if len(names) < max(3, len(given)) or numbers != sorted(numbers):
            raise ValueError(
                f"steps is {steps}; list every possible answer once, from lowest to "
                "highest, as in steps=[1, 2, 3, 4, 5]. For two, use pb.YesNoStudy."
            )
        if self._are_words:
            table = columns.read_columns(file, person, [group, outcome], {}, **options)
        else:
            scale = {outcome: (numbers[0], numbers[-1])}
            table = columns.read_columns(file, person, [group], scale, **options)
        answers = self._set_groups(table, person, group, labels, reference)[outcome]
        if strays := [x for x in answers.unique().tolist() if caseless(x) not in names]:
            raise ValueError(
                f"{outcome!r} has {strays[0]!r}, which is not among the steps. Add it "
                "to steps or, if it means no answer, to missing. For an average of "
                "several ratings, use pb.ScoreStudy."
            )
        self._outcome, self._steps = outcome, [*names.values()]
        self._numbers = pd.Series(numbers, self._steps, dtype=float)
        named = answers.astype(object).map(caseless).map(names)
        self._values = named.map(self._numbers).astype(float)
        self._answers = named.astype(pd.CategoricalDtype(self._steps, ordered=True))
        if self._pairs:
            self._set_cumulative_model()
        else:
            self._set_mean_model()

    def _set_mean_model(self) -> None:
        """A probability for each step would be too sure of the mean of a few people."""
        columns.refuse_constant(self._values, repr(self._outcome))
        self.data["rating"] = self._values
        self.formula, self.priors, self._terms = normal_model(
            self.data, "rating", "group", centre=self._values.mean()
        )
        self._quantity = f"{self._outcome}: mean"

    def _set_cumulative_model(self) -> None:
        # The data say nothing of the cutpoint beside a step that nobody chose.
        self.data["rating"] = self._answers.cat.remove_unused_categories()
        self._chosen = [*self.data["rating"].cat.categories]
        if len(self._chosen) < 3:
            raise ValueError(
                f"{self._outcome!r} has only the answers {self._chosen}. Use "
                "pb.YesNoStudy."
            )
        self.formula = formula("rating ~ 0 + group")
        self.family, self.link = "cumulative", "probit"
        even = stats.norm.ppf(np.arange(1, len(self._chosen)) / len(self._chosen))
        ordered = require("pymc").distributions.transforms.ordered
        self.priors = {
            "group": prior("Normal", mu=0, sigma=1.5),
            "threshold": prior("Normal", mu=even.round(2), sigma=2, transform=ordered),
        }
        self._terms = {"group": "each shift", "threshold": "the ordered cutpoints"}
        self._quantity = f"{self._outcome}: latent difference (SDs)"

    def describe(self) -> str:
        ends = f"{self._steps[0]} to {self._steps[-1]}"
        if self._are_words:
            ends = f'1 = "{self._steps[0]}" to {len(self._steps)} = "{self._steps[-1]}"'
        return self._describe(
            f'ratings of "{self._outcome}" ({ends})',
            lambda ratings: f"n = {len(ratings)}, {mean_and_sd(ratings, 2)}",
        )

    def plot(self) -> None:
        self._plot_answers(self._answers)

    def _method(self) -> str:
        if not self._pairs:
            return (
                "A Normal model estimated the mean, which takes the steps to be "
                "equally far apart."
            )
        text = (
            "A cumulative probit model took the ratings to be cuts of a Normal "
            "latent variable, with an SD of 1, and shifted each group's mean from "
            f"that of {self.data['group'].cat.categories[0]}."
        )
        if unused := [f'"{step}"' for step in self._steps if step not in self._chosen]:
            text += f" It left out {listed(unused)}, which nobody chose."
        return text

    def _features(self) -> dict[str, Feature]:
        def spread_of(rows: Any) -> Feature:
            numbers = self._numbers[self._chosen].to_numpy()
            return lambda x: numbers[x[..., rows].astype(int)].std(axis=-1, ddof=1)

        members = self._by_group().indices if self._pairs else {}
        return {f"SD of {name}": spread_of(rows) for name, rows in members.items()}

    def _effects(self, posterior: Any) -> dict[str, Floats]:
        if not self._pairs:
            return {"mean": draws_of(posterior, "Intercept")}
        first = self.data["group"].cat.categories[0]
        return self._differences(
            lambda name: 0 if name == first else draws_of(posterior, "group", name)
        )

    def _results(self, posterior: Any) -> list[str]:
        effects = self._effects(posterior)
        if not self._pairs:
            return [f"The mean rating was {report(effects['mean'])}."]
        return [
            f"The latent difference, {name}, was "
            f"{report(draws, unit='SD', thresholds=0)}; "
            + direction(draws, f"ratings are {{}} for {a} than for {b}", LOWER_HIGHER)
            + "."
            for (a, b), (name, draws) in zip(self._pairs, effects.items(), strict=True)
        ]
