"""A study's people, groups and scores, read and checked for what would mislead."""

import re
from collections.abc import Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from psybayes.data.tables import read_table
from psybayes.data.tables.cells import Notation, as_list, tidy, two_spellings
from psybayes.designs.missing_codes import (
    Codes,
    also_missing,
    refuse_codes_among_labels,
    refuse_codes_among_scores,
)

type Source = str | Path | pd.DataFrame
type Label = str | float
type Scale = tuple[float, float]

FEWEST_PEOPLE = 3


def read_columns(
    file: Source,
    person: str | None,
    labels: Sequence[str | None],
    scores: Mapping[str, Scale | None],
    *,
    missing: Any = (),
    real: Any = (),
    **options: Any,
) -> pd.DataFrame:
    """Read columns of labels, and columns of scores, each with its scale if known."""
    named = [name for name in labels if name is not None]
    if not isinstance(missing, Mapping):
        # A person's code is a name: 99 may well be the ninety-ninth.
        missing = dict.fromkeys([*named, *scores], missing) if as_list(missing) else {}
    codes = {name: as_list(given) for name, given in missing.items()}
    if person is not None:
        named.insert(0, person)
    table = read_table(
        file,
        [*named, *scores],
        missing=codes,
        as_labels=named,
        as_numbers=[*scores],
        **options,
    )
    if person is not None:
        # With no code and no answers, a row is a note. Without codes, we cannot tell.
        table = table.dropna(how="all")
        if nameless := table[person].isna().sum():
            raise ValueError(
                f"{nameless} row(s) have no {person!r}. Give each person a code, and "
                "delete rows that are not people."
            )
    for name in filter(None, labels):
        if codes.get(name) != []:
            refuse_codes_among_labels(table[name], codes, as_list(real))
    for name, scale in scores.items():
        values = table[name].dropna()
        _refuse_values_outside(values, scale, codes)
        # An empty list is how read_table is told that a column has no codes.
        if codes.get(name) != []:
            refuse_codes_among_scores(values, scale is not None, codes, as_list(real))
    return table


def _refuse_values_outside(
    values: pd.Series, scale: Scale | None, codes: Codes
) -> None:
    if scale is None:
        return
    if len(as_list(scale)) != 2 or not scale[0] < scale[1]:
        raise ValueError(f"scale is {scale}; give its two ends, as in scale=(0, 100)")
    if outside := values[~values.between(*scale)].tolist():
        raise ValueError(
            f"{values.name!r} has the value {outside[0]:g}, outside {scale[0]:g} to "
            f"{scale[1]:g}. Correct the value or the scale or, if it means no answer, "
            f"pass {also_missing(codes, values.name, outside[0])}."
        )


def refuse_repeats(table: pd.DataFrame, person: str | None, remedy: str) -> None:
    """Refuse a file in which a person has several rows."""
    if person is not None and (again := table[person].duplicated()).any():
        raise ValueError(
            f"{person} {table[person][again].iloc[0]} has several rows. {remedy} Only "
            "if these are different people, give each their own code."
        )


def refuse_constant(values: pd.Series, what: str) -> None:
    """Refuse values that differ by no more than a float's rounding."""
    if np.ptp(values) <= 1e-12 * values.abs().max():
        raise ValueError(f"{what} does not vary, so it has no SD. Check the file.")


def has_few_steps(values: pd.Series, scale: Scale | None) -> bool:
    """Tell whether scores look like a single rating, or a yes or no."""
    if (values % 1 == 0).all() and np.ptp(scale or values) <= 10:
        return True
    return bool(values.nunique() <= min(2 if scale else 7, len(values) / 4))


def spelling(label: Label) -> str:
    """Write a label as text, with 1, 1.0 and "1.0" alike."""
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", tidy(label))


def caseless(answer: Label) -> str:
    """Write an answer so that "Yes" and "yes" are alike."""
    return spelling(answer).casefold()


def name_levels(
    column: pd.Series, labels: Mapping[Label, str] | None, reference: Label | None
) -> tuple[pd.Series, list[tuple[str, str]]]:
    """Name the groups or conditions, and list each pair to compare: (level, base)."""
    found = [spelling(x) for x in column.cat.remove_unused_categories().cat.categories]
    if all(map(Notation().is_number, found)):
        found.sort(key=Notation().number)
    renamed = {spelling(old): tidy(new) for old, new in (labels or {}).items()}
    if unknown := [old for old in renamed if old not in found]:
        raise ValueError(
            f"labels has {unknown[0]!r}, but the values of {column.name!r} are "
            f"{found[:12]}. Correct labels, or leave it out."
        )
    names = {
        x: renamed.get(x, f"{column.name} {x}" if Notation().is_number(x) else x)
        for x in found
    }
    levels = [*dict.fromkeys(names.values())]
    if pair := two_spellings(levels):
        raise ValueError(
            f"{column.name!r} has both {pair[0]!r} and {pair[1]!r}. To join them, pass "
            f"labels={ {**(labels or {}), pair[0]: pair[1]} }. If they differ, give "
            "one of them another name there."
        )
    if len(levels) < 2:
        raise ValueError(
            f"{column.name!r} has only {levels[0]!r}, so there is nothing to compare. "
            "For a single group, pass group=None."
        )
    if reference is not None:
        reference = names.get(spelling(reference), reference)
    levels, pairs = _compared(levels, reference)
    named = column.astype(object).map(spelling, na_action="ignore").map(names)
    # Bambi keeps the order of categories only if they are marked as ordered.
    return named.astype(pd.CategoricalDtype(levels, ordered=True)), pairs


def _compared(
    levels: list[str], reference: Label | None
) -> tuple[list[str], list[tuple[str, str]]]:
    """Put the reference first, and pair the others with it, or all with all."""
    if reference is None:
        return levels, [(later, base) for base, later in combinations(levels, 2)]
    if (base := tidy(reference)) not in levels:
        raise ValueError(f"reference is {reference!r}; pass one of {levels[:12]}")
    others = [level for level in levels if level != base]
    return [base, *others], [(level, base) for level in others]
