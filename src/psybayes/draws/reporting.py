"""A posterior in the form that a paper reports it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from psybayes.draws.chains import as_chains
from psybayes.draws.estimates import narrowest
from psybayes.validation import Floats, as_count, as_finite, as_level


def report(
    draws: Any,
    digits: int = 2,
    *,
    unit: str = "",
    prob: float = 0.94,
    thresholds: float | Sequence[float] = (0, 1),
) -> str:
    """Write the posterior mean of one quantity, and its HDI.

    Parameters
    ----------
    draws : DataArray or array
        Draws of one quantity, as a list of them or with shape (chains, draws).
    digits : int
        The number of decimals.
    unit : str
        What follows the mean, such as "points".
    prob : float
        The probability of the interval.
    thresholds : float or list of float
        The values that a reader will compare the interval with: by default 0, for a
        difference, and 1, for a ratio. A limit gets more decimals where rounding would
        hide which side of a threshold it is on.

    Examples
    --------
    >>> draws = stats.norm(2.5, 1).ppf(np.linspace(0.0001, 0.9999, 4999))
    >>> pb.report(draws, 1, unit="points")
    '2.5 points, 94% HDI [0.6, 4.4]'

    This interval includes zero, which a limit of 0.0 would hide:

    >>> pb.report(draws - 0.66, 1)
    '1.8, 94% HDI [-0.04, 3.7]'
    """
    values, digits = as_chains(draws).ravel(), as_count(digits, "digits")
    level, compared = as_level(prob), as_finite(thresholds, "thresholds")
    low, high = (_limit(x, digits, compared) for x in narrowest(values, level))
    mean = f"{_written(values.mean(), digits)} {unit}".strip()
    return f"{mean}, {100 * level:g}% HDI [{low}, {high}]"


def _limit(value: float, digits: int, thresholds: Floats) -> str:
    sides = np.sign(value - thresholds)
    while (np.sign(float(_written(value, digits)) - thresholds) != sides).any():
        digits += 1
    return _written(value, digits)


def _written(value: float, digits: int) -> str:
    return format(value, f"z.{digits}f")
