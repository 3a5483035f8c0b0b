"""Input checks shared by the whole library.

Each returns its input in a clean form, or says what was wrong and what to do.
"""

import math

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

type Floats = NDArray[np.float64]

# Wide enough for float32 rounding, too narrow for a forgotten outcome.
SUM_TOLERANCE = 1e-6


def as_finite(values: ArrayLike, name: str) -> Floats:
    """Return a non-empty array of finite numbers."""
    array = as_floats(values, name)
    if not np.isfinite(array).all():
        _refuse_missing(array, name)
        raise ValueError(f"{name} has an infinite value; give finite numbers")
    return array


def as_sample(values: ArrayLike, name: str) -> Floats:
    """Return the scores of one variable, never the pooled cells of a table."""
    if len(shape := np.shape(values)) > 1 and shape[1:] != (1,):
        raise ValueError(
            f"{name} is a table of shape {shape}; give one column of scores, "
            'as in table["score"]'
        )
    return as_finite(values, name).ravel()


def as_number(value: float, name: str) -> float:
    """Return one finite number."""
    if isinstance(value, int | float) and math.isfinite(value):
        return float(value)
    array = as_finite(value, name)
    if array.ndim:
        raise ValueError(f"{name} must be one number, not {array.size} of them")
    return float(array)


def as_positive(value: float, name: str) -> float:
    """Return one number above zero."""
    number = as_number(value, name)
    if number <= 0:
        raise ValueError(f"{name} must be above 0, not {number:g}")
    return number


def as_level(prob: float) -> float:
    """Return the probability of an interval or a quantile."""
    level = as_number(prob, "prob")
    if not 0 < level < 1:
        hint = f"; for {level:g}% write {level / 100:g}" if 1 < level < 100 else ""
        raise ValueError(f"prob must be between 0 and 1, not {level:g}{hint}")
    return level


def as_counts(values: ArrayLike, name: str) -> Floats:
    """Return whole numbers that are not negative."""
    counts = as_finite(values, name)
    wrong = counts[(counts < 0) | (counts != np.round(counts))]
    if wrong.size:
        raise ValueError(
            f"{name} must be whole and not negative, but has {float(wrong[0])!r}; "
            "give counts, not proportions"
        )
    return counts


def as_count(value: int, name: str) -> int:
    return int(as_counts(as_number(value, name), name))


def as_probabilities(values: ArrayLike, name: str) -> Floats:
    """Return numbers between 0 and 1."""
    probabilities = as_floats(values, name)
    lowest, highest = probabilities.min(), probabilities.max()
    if lowest >= 0 and highest <= 1:  # false if any is NaN
        return probabilities
    as_finite(probabilities, name)
    if lowest < 0:
        raise ValueError(f"{name} has {lowest:g}; a probability cannot be negative")
    if highest > 1 + SUM_TOLERANCE:
        raise ValueError(
            f"{name} has {highest:.7g}; a probability cannot exceed 1, "
            "so divide counts by their total and percentages by 100"
        )
    return np.minimum(probabilities, 1.0)


def as_simplex(values: ArrayLike, name: str, axis: int | None = -1) -> Floats:
    """Return probabilities that sum to 1 along ``axis``."""
    probabilities = as_probabilities(values, name)
    if probabilities.ndim == 0:
        raise ValueError(f"{name} is one number; give the probability of each outcome")
    totals = np.ravel(probabilities.sum(axis=axis))
    worst = totals[np.argmax(np.abs(totals - 1))]
    if abs(worst - 1) > SUM_TOLERANCE:
        where = f" along axis {axis}" if totals.size > 1 else ""
        raise ValueError(
            f"the probabilities in {name} sum to {worst:.7g}{where}, not 1; "
            "divide counts by their total"
        )
    return probabilities


def as_floats(values: ArrayLike, name: str) -> Floats:
    if isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values):
        raise ValueError(f"{name} has masked (missing) values; drop or fill them")
    raw = np.asarray(values)
    if raw.size == 0:
        raise ValueError(f"{name} is empty; give at least one value")
    if raw.dtype.kind not in "biuf":
        _refuse_missing(raw, name)
    if raw.dtype.kind in "cmM":
        raise ValueError(f"{name} must hold real numbers, not {raw.dtype}")
    try:
        return raw.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold only numbers: {error}") from None


def _refuse_missing(array: NDArray[np.generic], name: str) -> None:
    if missing := np.count_nonzero(pd.isna(array)):
        raise ValueError(f"{name} has {missing} missing (NaN); drop or fill them")
