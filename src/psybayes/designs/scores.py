"""One score for each person. See also ``Study``."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import stats

from psybayes.designs import columns
from psybayes.designs.columns import (
    Label,
    Scale,
    Source,
)
from psybayes.designs.groups import GroupStudy
from psybayes.designs.normal import SHAPE, normal_model
from psybayes.designs.study import (
    Feature,
    draws_of,
    subplots,
    wrap,
)
from psybayes.designs.wording import (
    LOWER_HIGHER,
    decimals,
    direction,
    mean_and_sd,
)
from psybayes.draws.reporting import report
from psybayes.validation import Floats


class ScoreStudy(GroupStudy):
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
            + direction(draws, f"the mean is {{}} for {a} than for {b}", LOWER_HIGHER)
            + "."
            for (a, b), (name, draws) in zip(self._pairs, effects.items(), strict=True)
        ]
