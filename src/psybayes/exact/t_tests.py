"""The default Bayes-factor t-test of Rouder and colleagues (2009).

Observations are independent and Normal with one unknown SD, σ. The null hypothesis
says that the effect size δ (a mean or a difference of means, over σ) is zero. The
alternative is two-sided: δ has a Cauchy prior centred on zero.
"""

import math
import sys
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from psybayes.draws.bayes_factors import LARGEST_LOG, from_log
from psybayes.exact.labels import aligned, from_mapping
from psybayes.validation import (
    Floats,
    as_count,
    as_number,
    as_positive,
    as_sample,
)

DEFAULT_SCALE = math.sqrt(0.5)
# An SD this small beside the values themselves is rounding error, not variation.
_LEAST_RELATIVE_SD = 8 * sys.float_info.epsilon
# The integrand is smooth and its peak about 1 wide in log g, whatever t and N are,
# so an even grid with this step is exact to rounding.
_STEP = 0.125


@dataclass(frozen=True, repr=False)
class TTest:
    """The result of a default Bayes-factor t-test.

    Attributes
    ----------
    t : float
        Student's statistic.
    df : int
        Its degrees of freedom.
    effect_size : float
        Cohen's d in the sample; for pairs, in SDs of the differences.
    log_bf10 : float
        The natural logarithm of BF₁₀, which is finite however strong the evidence.
    """

    t: float
    df: int
    effect_size: float
    log_bf10: float

    @property
    def bf10(self) -> float:
        """The evidence for an effect against none; see ``log_bf10`` if it is vast."""
        return from_log(self.log_bf10, "print the result, or use its log_bf10")

    def __repr__(self) -> str:
        return (
            f"t({self.df}) = {self.t:z.3f}, d = {self.effect_size:z.3f}, "
            f"BF10 = {_written(self.log_bf10)}"
        )


def one_sample_t_test(
    y: ArrayLike, *, null: float = 0, scale: float = DEFAULT_SCALE
) -> TTest:
    """Weigh the evidence that a mean differs from ``null``.

    Parameters
    ----------
    y : array_like
        One score a person, with none missing.
    null : float
        The mean under the null hypothesis.
    scale : float
        The Cauchy prior's scale: half of the prior lies within this many SDs of zero.

    Examples
    --------
    >>> pb.one_sample_t_test([104, 111, 98, 120, 109, 115], null=100)
    t(5) = 2.977, d = 1.215, BF10 = 2.972
    """
    scores = _as_sample(y, "y")
    effect_size = _standardise([scores], "y", null=as_number(null, "null"))
    return t_test_from_statistic(
        effect_size * math.sqrt(scores.size), scores.size, scale=scale
    )


def paired_t_test(x: ArrayLike, y: ArrayLike, *, scale: float = DEFAULT_SCALE) -> TTest:
    """Weigh the evidence that the differences ``x - y`` have a mean other than zero.

    Parameters
    ----------
    x : array_like
        Each person's first score, with none missing.
    y : array_like
        Their second. If both have labels, they are paired by label. Otherwise they
        are paired by position, and any labels must be in rising order.
    scale : float
        As in :func:`one_sample_t_test`, in SDs of the differences.

    Examples
    --------
    >>> pb.paired_t_test([14, 19, 11, 17, 15], [12, 15, 11, 14, 12])
    t(4) = 3.539, d = 1.583, BF10 = 3.746
    """
    x, y = from_mapping(x), from_mapping(y)
    first = _as_sample(x, "x")
    second = _as_sample(aligned(y, x, ("y", "x")), "y")
    if first.size != second.size:
        raise ValueError(
            f"x has {first.size} scores and y has {second.size}; give two for each "
            "person, or use two_sample_t_test for separate groups"
        )
    magnitude = max(np.abs(first).max(), np.abs(second).max())
    effect_size = _standardise([first - second], "x - y", magnitude=magnitude)
    return t_test_from_statistic(
        effect_size * math.sqrt(first.size), first.size, scale=scale
    )


def two_sample_t_test(
    x: ArrayLike, y: ArrayLike, *, scale: float = DEFAULT_SCALE
) -> TTest:
    """Weigh the evidence that two separate groups with equal SDs differ in mean.

    Parameters
    ----------
    x : array_like
        The scores of one group, with none missing. The statistic is positive when
        this group has the greater mean.
    y : array_like
        The scores of the other, which may be of another size.
    scale : float
        As in :func:`one_sample_t_test`, in SDs within a group.

    Examples
    --------
    >>> pb.two_sample_t_test([14, 19, 11, 17, 15], [12, 15, 11, 14])
    t(7) = 1.268, d = 0.851, BF10 = 0.7995
    """
    first, second = _as_sample(x, "x"), _as_sample(y, "y")
    effect_size = _standardise([first, second], "x and y")
    t = effect_size / math.sqrt(1 / first.size + 1 / second.size)
    return t_test_from_statistic(t, first.size, second.size, scale=scale)


def t_test_from_statistic(
    t: float, n: int, n2: int | None = None, *, scale: float = DEFAULT_SCALE
) -> TTest:
    """Find the Bayes factor of a reported t statistic.

    Parameters
    ----------
    t : float
        Student's statistic; for two groups, with their SD pooled (not Welch's).
    n : int
        The number of scores or of pairs, or the size of the first of two groups.
    n2 : int, optional
        The size of the second group, if there is one.
    scale : float
        As in :func:`one_sample_t_test`.

    Examples
    --------
    >>> pb.t_test_from_statistic(4.062, n=10)
    t(9) = 4.062, d = 1.285, BF10 = 17.26
    """
    t, scale = as_number(t, "t"), as_positive(scale, "scale")
    sizes = [_as_size(n, "n")] + ([] if n2 is None else [_as_size(n2, "n2")])
    df = sum(sizes) - len(sizes)
    effective_n = 1 / sum(1 / size for size in sizes)
    log_bf10 = _log_bayes_factor(t, df, effective_n, scale)
    return TTest(t, df, t / math.sqrt(effective_n), log_bf10)


def _log_bayes_factor(t: float, df: int, effective_n: float, scale: float) -> float:
    """Integrate over g, where δ is Normal with variance g / ``effective_n``.

    An inverse-gamma g makes δ Cauchy. Given g, the statistic is Student's t
    stretched by √(1 + g), so no noncentral density is needed, and every term
    can stay a logarithm.
    """
    log_t2 = 2 * math.log(abs(t)) if t else -math.inf
    log_prior_g = math.log(effective_n) + 2 * math.log(scale)
    # The prior is below exp(-200) on the left; past both the prior's g and the
    # data's, the integrand falls as 1 / g.
    last = max(log_prior_g, log_t2, 0) + 40
    log_g = _STEP * np.arange((log_prior_g - 6) // _STEP, last // _STEP)

    excess = log_prior_g - log_g
    log_prior = (excess - np.exp(excess) - math.log(2 * math.pi)) / 2
    log_stretch = np.logaddexp(0, log_g)
    # t² g / (df (1 + g) + t²): the two densities' ratio, with nothing to cancel.
    log_gain = log_t2 + log_g - np.logaddexp(math.log(df) + log_stretch, log_t2)
    log_ratio = ((df + 1) * np.logaddexp(0, log_gain) - log_stretch) / 2
    return float(special.logsumexp(log_prior + log_ratio) + math.log(_STEP))


def _standardise(
    groups: list[Floats], name: str, null: float = 0, magnitude: float = 0
) -> float:
    """Return Cohen's d of one group against ``null``, or of one against another.

    ``magnitude`` is the size of the values that the scores were computed from.
    """
    magnitude = max(magnitude, *(np.abs(group).max() for group in groups))
    # Scaling by a power of two loses no digit, and keeps squares within range.
    fraction, exponent = math.frexp(magnitude)
    scaled = [np.ldexp(group, -exponent) for group in groups]
    # Subtracting a value first keeps the digits of scores far from zero.
    origin = scaled[0][0]
    shifted = [group - origin for group in scaled]
    squares = sum(group.var() * group.size for group in shifted)
    sd = math.sqrt(squares / sum(group.size - 1 for group in shifted))
    if sd <= _LEAST_RELATIVE_SD * fraction:
        raise ValueError(
            f"there is no variation within {name}, so t is undefined; "
            "check that these are the raw scores"
        )
    other = shifted[1].mean() if groups[1:] else math.ldexp(null, -exponent) - origin
    return float((shifted[0].mean() - other) / sd)


def _as_sample(values: ArrayLike, name: str) -> Floats:
    sample = as_sample(from_mapping(values), name)
    if sample.size < 2:
        raise ValueError(f"{name} has only one score; give at least 2 scores")
    return sample


def _as_size(value: int, name: str) -> int:
    size = as_count(value, name)
    if size < 2:
        raise ValueError(f"{name} must be at least 2, not {size}; give the sample size")
    return size


def _written(log_value: float) -> str:
    """Write a number to four digits from its logarithm, however large it is."""
    if abs(log_value) <= LARGEST_LOG:
        return f"{math.exp(log_value):#.4g}".rstrip(".")
    power, remainder = divmod(log_value / math.log(10), 1)
    digits, carry = f"{10**remainder:.3e}".split("e")
    return f"{digits}e{int(power) + int(carry):+d}"
