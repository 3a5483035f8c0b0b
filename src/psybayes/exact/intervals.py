"""Exact highest-density intervals."""

import numpy as np
from scipy import optimize

from psybayes.distributions import Distribution, as_continuous
from psybayes.validation import as_level

_TAILS = np.logspace(-7, -4, 4)
_PROBE_LEVELS = np.concatenate([_TAILS, np.linspace(0.001, 0.999, 999), 1 - _TAILS])


def hdi(distribution: Distribution, prob: float = 0.94) -> tuple[float, float]:
    """Find the interval of probability ``prob`` that holds the highest densities.

    Parameters
    ----------
    distribution : continuous SciPy distribution
        Such as ``stats.beta(18, 92)`` or ``stats.truncate(stats.Normal(), lb=0)``.
        For draws, use :func:`estimate_hdi`.
    prob : float
        Between 0 and 1.

    Raises
    ------
    ValueError
        If the highest densities do not form one interval, as for a U shape, or
        the density is flat.

    Examples
    --------
    >>> [round(bound, 6) for bound in pb.hdi(stats.beta(18, 92), prob=0.94)]
    [0.099428, 0.230062]
    """
    distribution = as_continuous(distribution, "distribution")
    spare = 1 - as_level(prob)
    left_tail = _narrowest_left_tail(distribution, spare)
    lower, upper = distribution.ppf(left_tail), distribution.isf(spare - left_tail)

    points = distribution.ppf(_PROBE_LEVELS)
    density = distribution.pdf(points)
    if np.allclose(density, density[0], rtol=1e-9, atol=0):
        raise ValueError(
            "the density is flat, so no interval is highest; "
            "use the equal-tailed distribution.interval(prob)"
        )
    inside = (lower <= points) & (points <= upper)
    if density[~inside].max(initial=0) > density[inside].min(initial=np.inf) * 1.000001:
        raise ValueError(
            "the density is U-shaped or has several peaks, so its highest values do "
            "not form one interval; plot it, or use distribution.interval(prob)"
        )
    return float(lower), float(upper)


def _narrowest_left_tail(distribution: Distribution, spare: float) -> float:
    """Split the ``spare`` probability between the tails to leave the least width."""

    def density_gap(tail: float) -> float:
        ends = distribution.pdf(
            [distribution.ppf(tail), distribution.isf(spare - tail)]
        )
        return float(ends[0]) - float(ends[1])

    tails = np.linspace(0, spare, 201)
    best = int(np.argmin(distribution.isf(spare - tails) - distribution.ppf(tails)))
    # Stay off the very ends, where some densities and quantiles cannot be computed.
    left = max(tails[max(best - 1, 0)], spare * 1e-6)
    right = min(tails[min(best + 1, len(tails) - 1)], spare * (1 - 1e-6))
    if density_gap(left) < 0 < density_gap(right):
        return float(optimize.brentq(density_gap, left, right, xtol=1e-16))
    return float(tails[best])
