"""The same people in two conditions or more. See also ``Study``."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from psybayes.data.tables.cells import as_list, two_spellings
from psybayes.designs.columns import (
    FEWEST_PEOPLE,
    Label,
    Scale,
    Source,
    has_few_steps,
    name_levels,
    read_columns,
    refuse_constant,
    refuse_repeats,
)
from psybayes.designs.normal import SHAPE, normal_model
from psybayes.designs.study import Feature, Study, draws_of, subplots, wrap
from psybayes.designs.wording import (
    LOWER_HIGHER,
    decimals,
    direction,
    listed,
    mean_and_sd,
)
from psybayes.draws.reporting import report
from psybayes.validation import Floats


class ConditionsStudy(Study):
    """Scores of the same people in several conditions, from a wide or a long file.

    Each person gives one difference for each pair of conditions that is compared.
    The model is Normal, with a mean and an SD for each pair's differences. So an
    interval is as wide as people's differences are varied, however many trials they
    had, and the pairs need not be equally varied (sphericity).

    Parameters
    ----------
    file : str, Path or DataFrame
        The data.
    columns : list of str
        For a wide file, with one row for each person: the column of each condition.
    condition, outcome : str
        For a long file, with one row for each score: the columns that hold the
        conditions and the scores. A person's trials in one condition are averaged.
    person : str
        The column that identifies people. A wide file can do without.
    reference : str or number, optional
        The condition with which the others are compared. Without one, every pair is.
    labels : dict, optional
        New names for conditions: ``{"t1": "neutral", "t2": "happy"}``.
    scale : pair of numbers, optional
        The lowest and highest possible score. A value outside them is refused.

    Attributes
    ----------
    trials : DataFrame
        Every score with its person and condition, for a hierarchical model.
    """

    _response = "difference"

    def __init__(
        self,
        file: Source,
        *,
        columns: Sequence[str] | None = None,
        condition: str | None = None,
        outcome: str | None = None,
        person: str | None = None,
        reference: Label | None = None,
        labels: Mapping[Label, str] | None = None,
        scale: Scale | None = None,
        **options: Any,
    ) -> None:
        wide = [] if columns is None else as_list(columns)
        if len(set(wide)) > 1 and not (condition or outcome):
            table = read_columns(
                file, person, [], dict.fromkeys(wide, scale), **options
            )
            refuse_repeats(
                table,
                person,
                "For a long file, use pb.ConditionsStudy with condition and outcome.",
            )
            table.index = table.index + 1 if person is None else table[person]
            rows = pd.concat({name: table[name] for name in wide})
            trials = rows.rename_axis(["condition", "person"]).reset_index(name="score")
            conditions = trials["condition"].astype(pd.CategoricalDtype(wide))
        elif person and condition and outcome and not wide:
            table = read_columns(file, person, [condition], {outcome: scale}, **options)
            if pair := two_spellings(table[person].unique()):
                raise ValueError(
                    f"{person!r} has both {pair[0]!r} and {pair[1]!r}. Spell one "
                    "person's code alike in every row."
                )
            trials = pd.DataFrame({"person": table[person], "score": table[outcome]})
            conditions = table[condition]
        else:
            raise ValueError(
                "For a file with one row for each person, name two or more different "
                "columns. For a file with one row for each score, name person, "
                "condition and outcome instead."
            )
        trials["condition"], self._pairs = name_levels(conditions, labels, reference)
        self._outcome, self._scale = outcome, scale
        self._set_differences(trials)
        self.formula, self.priors, self._terms = normal_model(
            self.data, "difference", "comparison", centre=0
        )
        errors = self.data.groupby("comparison", observed=True)["difference"].sem()
        self._digits = max(0, decimals(errors.min()))
        self._quantity = f"{outcome or 'Score'}: mean difference"

    def _set_differences(self, trials: pd.DataFrame) -> None:
        self.trials = trials.dropna()[["person", "condition", "score"]]
        self._n_people, self._n_scores = trials["person"].nunique(), len(trials)
        cells = self.trials.groupby(["person", "condition"], observed=True)["score"]
        self._repeats = cells.size()
        levels = trials["condition"].cat.categories
        means = cells.mean().unstack().reindex(columns=levels)
        differences = {}
        for level, base in self._pairs:
            name = f"{level} minus {base}"
            differences[name] = (means[level] - means[base]).dropna()
            if len(differences[name]) < FEWEST_PEOPLE:
                raise ValueError(
                    f"{len(differences[name])} people have scores for both {level!r} "
                    f"and {base!r}, and at least {FEWEST_PEOPLE} are needed. Check the "
                    "spelling; if each person had one condition, use pb.ScoreStudy."
                )
            refuse_constant(differences[name], f"The difference {name}")
        if means.stack().nunique() <= 2:
            raise ValueError(
                "The scores have only two values. A repeated yes or no needs a "
                "hierarchical logistic regression: see the chapter on formulas."
            )
        data = pd.concat(differences, names=["comparison", "person"])
        self.data = data.reset_index(name="difference")
        self.data["comparison"] = pd.Categorical(
            self.data["comparison"], [*differences], ordered=True
        )
        self._means = means[means.index.isin(self.data["person"])]

    def describe(self) -> str:
        conditions = [
            f"{name} (n = {scores.count()}, {mean_and_sd(scores, self._digits)})"
            for name, scores in self._means.items()
        ]
        what = f'"{self._outcome}"' if self._outcome else "scores"
        text = (
            f"We compared {what} within {len(self._means)} people, between "
            f"{len(conditions)} conditions: {listed(conditions)}."
        )
        if (most := self._repeats.max()) > 1:
            fewest = self._repeats.min()
            count = most if fewest == most else f"{fewest} to {most}"
            text += f" Each score was a person's mean over {count} trials."
        if lost := self._n_scores - len(self.trials):
            unit = "trials" if most > 1 else "scores"
            text += f" Values were missing for {lost:,} of {self._n_scores:,} {unit}."
        if self._means.isna().any(axis=None):
            text += " Each comparison used the people who had both of its scores."
        if unpaired := self._n_people - len(self._means):
            text += (
                f" We left out {unpaired} of {self._n_people} people, who had no pair "
                "of scores to compare."
            )
        return text

    def overview(self) -> pd.DataFrame:
        table = self._means.describe().T[["count", "mean", "std", "min", "max"]]
        table["left out"] = self._n_people - table["count"]
        return table.astype({"count": int, "left out": int})

    def plot(self) -> None:
        places = range(self._means.shape[1])
        _, ax = subplots(figsize=(max(6, 1.2 * len(places)), 3.4))
        ax.plot(places, self._means.T, ".-", color="C6", alpha=0.4, linewidth=1)
        ax.plot(places, self._means.mean(), "s-", color="black")
        ax.set_xticks(places, [wrap(name, 14) for name in self._means])
        ax.set(ylabel=wrap(self._outcome or "Score", 30), xlim=(-0.4, places[-1] + 0.4))

    def _method(self) -> str:
        text = "A Normal model described the differences within people."
        if len(self._pairs) > 1:
            text = (
                "We took each person's difference for each pair of conditions, and a "
                "Normal model gave each pair's differences their own mean and SD."
            )
        if has_few_steps(self._means.stack().dropna(), self._scale):
            text += " It took the scale's few steps to be equally far apart."
        return text

    def _features(self) -> dict[str, Feature]:
        return SHAPE

    def _effects(self, posterior: Any) -> dict[str, Floats]:
        names = self.data["comparison"].cat.categories
        if len(names) == 1:
            return {names[0]: draws_of(posterior, "Intercept")}
        return {name: draws_of(posterior, "comparison", name) for name in names}

    def _results(self, posterior: Any) -> list[str]:
        effects, sentences = self._effects(posterior), []
        for (a, b), (name, draws) in zip(self._pairs, effects.items(), strict=True):
            sample = self.data.loc[self.data["comparison"] == name, "difference"]
            claim = f"the mean is {{}} for {a} than for {b}"
            sentences.append(
                f"The mean difference, {name} (n = {len(sample)}, SD = "
                f"{sample.std():.{self._digits}f}), was "
                f"{report(draws, self._digits, thresholds=0)}; "
                f"{direction(draws, claim, LOWER_HIGHER)}."
            )
        return sentences


class BeforeAfterStudy(ConditionsStudy):
    """Two scores of one group of people, such as before and after a course.

    The model is Normal, for each person's later score minus their earlier one.

    Parameters
    ----------
    file : str, Path or DataFrame
        The data, with one row for each person. For a long file, use
        ``ConditionsStudy``.
    before, after : str
        The columns of the two scores.
    person, scale : optional
        As in ``ScoreStudy``.
    """

    def __init__(
        self,
        file: Source,
        *,
        before: str,
        after: str,
        person: str | None = None,
        scale: Scale | None = None,
        **options: Any,
    ) -> None:
        super().__init__(
            file,
            columns=[before, after],
            reference=before,
            person=person,
            scale=scale,
            **options,
        )
