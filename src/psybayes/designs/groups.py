"""One outcome for each person, in one group or several. See also ``Study``."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import special, stats

from psybayes.data.tables.cells import as_list
from psybayes.designs import columns
from psybayes.designs.columns import FEWEST_PEOPLE, Label, Scale, Source, spelling
from psybayes.designs.normal import SHAPE, normal_model
from psybayes.designs.study import (
    Feature,
    Study,
    draws_of,
    formula,
    prior,
    subplots,
    wrap,
)
from psybayes.designs.wording import decimals, direction, listed, mean_and_sd
from psybayes.draws.reporting import report
from psybayes.extras import require
from psybayes.validation import Floats

_EVERYONE = "everyone"
_SIDES = ("lower", "higher")


class _GroupStudy(Study):
    """The part that does not depend on the kind of outcome."""

    _outcome: str
    # The outcome of each row of ``data`` as a number, for means and SDs.
    _values: pd.Series

    def _set_groups(
        self,
        table: pd.DataFrame,
        person: str | None,
        group: str | None,
        labels: Mapping[Label, str] | None,
        reference: Label | None,
    ) -> pd.DataFrame:
        """Start ``data`` with the groups, and return the file's complete rows."""
        columns.refuse_repeats(
            table, person, "If people were measured repeatedly, use pb.ConditionsStudy."
        )
        self._pairs: list[tuple[str, str]] = []
        groups = pd.Series(_EVERYONE, table.index, dtype="category")
        if group is not None:
            groups, self._pairs = columns.name_levels(table[group], labels, reference)
        is_complete = table.notna().all(axis=1)
        sizes = groups[is_complete].value_counts(sort=False)
        if sizes.min() < FEWEST_PEOPLE:
            raise ValueError(
                f"The complete rows in each group are {sizes[:12].to_dict()}, and each "
                f"needs at least {FEWEST_PEOPLE}. You can mend a spelling in labels, "
                'as in labels={"Contrl": "control"}.'
            )
        self._lost = groups[~is_complete]
        self._is_compared_with_zero = bool(self._pairs)
        self.data = pd.DataFrame({"group": groups[is_complete]})
        return table[is_complete]

    def _by_group(self) -> Any:
        return self._values.groupby(self.data["group"], observed=True)

    def _describe(self, what: str, summary: Callable[[pd.Series], str]) -> str:
        if self._pairs:
            groups = [f"{name} ({summary(x)})" for name, x in self._by_group()]
            text = f"We compared {what} between {len(groups)} groups: {listed(groups)}."
        else:
            text = f"We analysed {what} in one group ({summary(self._values)})."
        if self._lost.empty:
            return f"{text} No rows had missing values."
        lost = self._lost.astype(object).fillna("group unknown").value_counts()
        whose = ", ".join(f"{name}: {n}" for name, n in lost.items())
        return (
            f"{text} We left out {len(self._lost)} of "
            f"{len(self._lost) + len(self.data)} people for missing values"
            + (f" ({whose})." if self._pairs else ".")
        )

    def overview(self) -> pd.DataFrame:
        table = self._by_group().agg(["count", "mean", "std", "min", "max"])
        table["left out"] = self._lost.value_counts()
        return table

    def _differences(self, level_of: Callable[[str], Any]) -> dict[str, Floats]:
        return {f"{a} minus {b}": level_of(a) - level_of(b) for a, b in self._pairs}

    def _plot_answers(self, answers: pd.Series) -> None:
        """Draw the share of each group that gave each answer."""
        groups = answers.groupby(self.data["group"], observed=True)
        size = (6, 1.2 + 1.2 * len(groups))
        fig, axes = subplots(
            nrows=len(groups), sharex=True, sharey=True, squeeze=False, figsize=size
        )
        for ax, (name, given) in zip(axes.flat, groups, strict=True):
            shares = 100 * given.value_counts(normalize=True, sort=False)
            ax.bar([wrap(step, 10) for step in shares.index], shares, color="C6")
            ax.set_title(wrap(name, 40))
        fig.supxlabel(wrap(self._outcome, 50), fontsize="medium")
        fig.supylabel("People (%)", fontsize="medium")


class ScoreStudy(_GroupStudy):
    """One score for each person, such as a questionnaire's total.

    The model is Normal, with a mean and an SD for each group.

    Parameters
    ----------
    file : str, Path or DataFrame
        The data, with one row for each person.
    outcome : str
        The column of scores.
    person : str, optional
        The column that identifies people, so that none is counted twice.
    group : str, optional
        The column of groups. Without one, everyone's mean is estimated.
    reference : str or number, optional
        The group with which the others are compared. Without one, every pair is.
    labels : dict, optional
        New names for groups: ``{1: "control", 2: "therapy"}``. Two may share a name.
    covariate : str, optional
        A column of numbers to adjust for, such as an earlier score.
    scale : pair of numbers, optional
        The lowest and highest possible outcome. A value outside them is refused.
    """

    _response = "score"

    def __init__(
        self,
        file: Source,
        *,
        outcome: str,
        person: str | None = None,
        group: str | None = None,
        reference: Label | None = None,
        labels: Mapping[Label, str] | None = None,
        covariate: str | None = None,
        scale: Scale | None = None,
        **options: Any,
    ) -> None:
        if covariate is not None and (group is None or covariate == outcome):
            raise ValueError(
                "A covariate is another score, which adjusts a comparison of groups. "
                "With no groups, use pb.CorrelationStudy or pb.BeforeAfterStudy."
            )
        scores = {outcome: scale} | ({} if covariate is None else {covariate: None})
        table = columns.read_columns(file, person, [group], scores, **options)
        self._table = self._set_groups(table, person, group, labels, reference)
        self._outcome, self._covariate = outcome, covariate
        self.data["score"] = self._values = self._table[outcome]
        if columns.has_few_steps(self._values, scale):
            raise ValueError(
                f"{outcome!r} has only {self._values.nunique()} different values, too "
                "few for a Normal model. Use pb.YesNoStudy or pb.RatingStudy or, if "
                "its scale has many more steps, give the ends as scale."
            )
        for name, values in self._by_group():
            columns.refuse_constant(values, f"For {name}, {outcome!r}")
        if covariate is not None:
            columns.refuse_constant(self._table[covariate], repr(covariate))
            self.data["covariate"] = stats.zscore(self._table[covariate], ddof=1)
        self.formula, self.priors, self._terms = normal_model(
            self.data, "score", "group", centre=self._values.mean()
        )
        self._digits = max(0, decimals(self._values.sem()))
        self._quantity = f"{outcome}: {'difference in means' if group else 'mean'}"

    def describe(self) -> str:
        return self._describe(
            f'"{self._outcome}"',
            lambda scores: f"n = {len(scores)}, {mean_and_sd(scores, self._digits)}",
        )

    def plot(self) -> None:
        groups = self._by_group()
        size = (max(6, 1.6 * len(groups)), 3.2)
        fig, axes = subplots(
            ncols=len(groups), sharex=True, sharey=True, squeeze=False, figsize=size
        )
        for ax, (name, scores) in zip(axes.flat, groups, strict=True):
            if self._covariate is None:
                ax.plot(np.linspace(0, 1, len(scores)), scores, "k.")
                ax.set(xticks=[], xlim=(-1, 2))
            else:
                ax.plot(self._table.loc[scores.index, self._covariate], scores, "k.")
            ax.axhline(scores.mean(), color="C6", linestyle=":")
            ax.set_title(wrap(name, 16))
        axes[0, 0].set_ylabel(wrap(self._outcome, 30))
        if self._covariate is not None:
            fig.supxlabel(wrap(self._covariate, 50), fontsize="medium")

    def _method(self) -> str:
        if not self._pairs:
            return "The model was Normal."
        text = "A Normal model gave each group its own mean and residual SD."
        if self._covariate is None:
            return text
        values = self._table[self._covariate]
        summary = mean_and_sd(values, max(0, decimals(values.sem())))
        return (
            f'{text} We adjusted for "{self._covariate}" ({summary}), standardised, '
            "with a common slope."
        )

    def _features(self) -> dict[str, Feature]:
        if self._covariate is None:
            return SHAPE
        covariate = self.data["covariate"].to_numpy()
        # A group has a slope only if the covariate varies within it.
        sloping = [x for x in self._by_group().indices.values() if np.ptp(covariate[x])]

        def slope_gap(scores: Floats) -> Any:
            """Measure how far the groups' slopes are apart, in standard errors."""
            lines = [
                stats.linregress(covariate[rows], scores[..., rows], axis=-1)
                for rows in sloping
            ]
            slopes = np.array([line.slope for line in lines])
            # A few points can lie exactly on their line.
            errors = np.array([line.stderr for line in lines]) + 1e-9 * scores.std()
            common = np.average(slopes, axis=0, weights=errors**-2)
            return np.linalg.norm((slopes - common) / errors, axis=0)

        return SHAPE | ({"gap between slopes": slope_gap} if len(sloping) > 1 else {})

    def _effects(self, posterior: Any) -> dict[str, Floats]:
        if not self._pairs:
            return {"mean": draws_of(posterior, "Intercept")}
        return self._differences(lambda name: draws_of(posterior, "group", name))

    def _results(self, posterior: Any) -> list[str]:
        effects = self._effects(posterior)
        if not self._pairs:
            return [f"The mean was {report(effects['mean'], self._digits)}."]
        adjusted = "" if self._covariate is None else "adjusted "
        return [
            f"The {adjusted}difference in means, {name}, was "
            f"{report(draws, self._digits, thresholds=0)}; "
            + direction(draws, f"the mean is {{}} for {a} than for {b}", _SIDES)
            + "."
            for (a, b), (name, draws) in zip(self._pairs, effects.items(), strict=True)
        ]


class YesNoStudy(_GroupStudy):
    """One of two answers for each person, such as passed or failed.

    The model is a logistic regression, which gives each group its own probability.

    Parameters
    ----------
    file : str, Path or DataFrame
        The data, with one row for each person.
    outcome : str
        The column of answers.
    yes : str or number
        The answer whose probability you want, such as "passed" or 1.
    person, group, reference, labels : optional
        As in ``ScoreStudy``.
    """

    family = "bernoulli"
    _response = "yes"

    def __init__(
        self,
        file: Source,
        *,
        outcome: str,
        yes: Label,
        person: str | None = None,
        group: str | None = None,
        reference: Label | None = None,
        labels: Mapping[Label, str] | None = None,
        **options: Any,
    ) -> None:
        table = columns.read_columns(file, person, [group, outcome], {}, **options)
        answers = self._set_groups(table, person, group, labels, reference)[outcome]
        spellings = {_plain(answer): spelling(answer) for answer in answers}
        if len(spellings) > 2 or _plain(yes) not in spellings:
            raise ValueError(
                f"{outcome!r} has the answers {[*spellings.values()][:12]}. There must "
                f"be at most two, and one must be yes, which is now {yes!r}. List any "
                "that mean no answer in missing; for a rating, use pb.RatingStudy."
            )
        self._outcome, self._yes = outcome, spelling(yes)
        plain = answers.astype(object).map(_plain)
        self._answers = plain.map(spellings).astype("category")
        # Given words, Bambi would choose by the alphabet which one it predicts.
        self.data["yes"] = self._values = (plain == _plain(yes)).astype(int)
        term = "group" if self._pairs else "Intercept"
        self.formula = formula("yes ~ 0 + group" if self._pairs else "yes ~ 1")
        # On the log odds, this is a uniform prior on the probability.
        self.priors = {term: prior("Logistic", mu=0, s=1)}
        self._terms = {term: "each group's log odds" if group else "the log odds"}
        self._event = f'"{self._yes}" in "{outcome}"'
        unit = "difference in percentage points" if group else "probability (%)"
        self._quantity = f"{self._event}: {unit}"

    def describe(self) -> str:
        return self._describe(
            f"the share of {self._event}",
            lambda yes: f"{yes.sum()} of {len(yes)}, {yes.mean():.1%}",
        )

    def overview(self) -> pd.DataFrame:
        table = super().overview().rename(columns={"mean": "share"})
        table["yes"] = self._by_group().sum()
        return table[["count", "yes", "share", "left out"]]

    def plot(self) -> None:
        self._plot_answers(self._answers)

    def _method(self) -> str:
        if not self._pairs:
            return "A logistic model estimated its probability."
        return "A logistic regression gave each group its own probability."

    def _features(self) -> dict[str, Feature]:
        return {}  # a probability for each group can fit any such data

    def _effects(self, posterior: Any) -> dict[str, Floats]:
        def percent(term: str, level: str | None = None) -> Any:
            return 100 * special.expit(draws_of(posterior, term, level))

        if not self._pairs:
            return {"probability": percent("Intercept")}
        return self._differences(lambda name: percent("group", name))

    def _results(self, posterior: Any) -> list[str]:
        effects = self._effects(posterior)
        if not self._pairs:
            chance = report(effects["probability"] / 100, thresholds=(0, 0.5, 1))
            return [f'The probability of "{self._yes}" was {chance}.']
        log_ratios = self._differences(lambda name: draws_of(posterior, "group", name))
        sentences = []
        for (a, b), (name, draws) in zip(self._pairs, effects.items(), strict=True):
            size = report(draws, 1, unit="percentage points", thresholds=0)
            ratio = np.exp(np.median(log_ratios[name]))
            claim = f"it is {{}} for {a} than for {b}"
            sentences.append(
                f'The difference in the probability of "{self._yes}", {name}, was '
                f"{size} (median odds ratio {ratio:.{max(2, decimals(ratio))}f}); "
                f"{direction(draws, claim, _SIDES)}."
            )
        return sentences


class RatingStudy(_GroupStudy):
    """One rating for each person, on a few ordered steps.

    The model is a cumulative probit one, which does not take the steps to be equally
    far apart. With no groups, it gives each step its own probability.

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
        names = {_plain(step): spelling(step) for step in given}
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
        if strays := [x for x in answers.unique().tolist() if _plain(x) not in names]:
            raise ValueError(
                f"{outcome!r} has {strays[0]!r}, which is not among the steps. Add it "
                "to steps or, if it means no answer, to missing. For an average of "
                "several ratings, use pb.ScoreStudy."
            )
        self._outcome, self._steps = outcome, [*names.values()]
        self._numbers = pd.Series(numbers, self._steps, dtype=float)
        named = answers.astype(object).map(_plain).map(names)
        self._values = named.map(self._numbers)
        self._answers = named.astype(pd.CategoricalDtype(self._steps, ordered=True))
        # The data say nothing of the cutpoint beside a step that nobody chose.
        self.data["rating"] = self._answers.cat.remove_unused_categories()
        self._chosen = [*self.data["rating"].cat.categories]
        if len(self._chosen) < 3:
            raise ValueError(
                f"{outcome!r} has only the answers {self._chosen}. Use pb.YesNoStudy."
            )
        self._set_model()

    def _set_model(self) -> None:
        if not self._pairs:
            self.formula, self.family = formula("rating ~ 1"), "categorical"
            self.priors = {"Intercept": prior("Normal", mu=0, sigma=5)}
            self._terms = {"Intercept": "each step's log odds against the lowest"}
            self._quantity = f"{self._outcome}: mean"
            return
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
        text = "A categorical model gave each step its own probability."
        if self._pairs:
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
            log_odds = posterior["Intercept"].to_numpy()
            log_odds = np.insert(log_odds.reshape(-1, log_odds.shape[-1]), 0, 0, axis=1)
            numbers = self._numbers[self._chosen].to_numpy()
            return {"mean": special.softmax(log_odds, axis=1) @ numbers}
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
            + direction(draws, f"ratings are {{}} for {a} than for {b}", _SIDES)
            + "."
            for (a, b), (name, draws) in zip(self._pairs, effects.items(), strict=True)
        ]


def _plain(answer: Label) -> str:
    return spelling(answer).casefold()
