"""Numbers computed from random draws, each with its Monte Carlo error.

Draws are a DataArray, as the sampler or ``az.extract`` left it, an array of shape
(chains, draws), or one sequence. The error allows for the correlation between
successive draws, so a plain array must be in the order drawn. What the draws cannot
support is refused: chains that disagree, too few effective draws, a quantile beyond
their reach, or a mean or SD that rests on a few extreme draws.
"""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import linalg

from psybayes.draws.chains import as_chains, batches, is_constant
from psybayes.extras import array_stats
from psybayes.validation import Floats, as_finite, as_level, as_number

MIN_EFFECTIVE_DRAWS = 10
MIN_BEYOND_QUANTILE = 10
MIN_OUTSIDE_HDI = 5
# In Monte Carlo errors of one chain's mean; chains that agree are about 1 apart.
MAX_DISAGREEMENT = 6
# Beyond these Pareto shapes a mean settles too slowly, and an SD does not exist.
MAX_TAIL_SHAPE = {"mean": 0.7, "SD": 0.5}
_BLOCKS = 16


@dataclass(frozen=True, repr=False)
class Estimate:
    """A value and its Monte Carlo standard error, rounded to match when printed.

    ``float``, ``round`` and a number's format, such as ``.2f``, give the value alone.

    Examples
    --------
    >>> pb.Estimate(0.84899, 0.0057)
    0.849 ± 0.006
    >>> pb.Estimate(60.02, 1.24)
    60.0 ± 1.2
    >>> f"{pb.Estimate(0.84899, 0.0057):.2f}"
    '0.85'
    """

    value: float
    mcse: float

    def __post_init__(self) -> None:
        as_number(self.value, "value")
        if as_number(self.mcse, "mcse") < 0:
            raise ValueError(f"mcse cannot be negative, but is {self.mcse:g}")

    def __float__(self) -> float:
        return float(self.value)

    def __round__(self, ndigits: int | None = None) -> float:
        return round(float(self), ndigits)

    def __format__(self, spec: str) -> str:
        only_pads = re.fullmatch(r"(.?[<>^])?([1-9]\d*)?", spec)
        return format(repr(self) if only_pads else float(self), spec)

    def __repr__(self) -> str:
        if self.mcse == 0:
            return f"{self.value:g} ± 0"
        # One digit of error, or two where rounding to a bare 1 would distort it.
        decimals = -math.floor(math.log10(self.mcse / 2))
        if not -6 < decimals < 10:
            power = math.floor(math.log10(max(abs(self.value), self.mcse)))
            places = max(decimals + power, 0)
            return f"{self.value:.{places}e} ± {self.mcse:.1e}"
        return " ± ".join(
            f"{round(number, decimals):z.{max(decimals, 0)}f}"
            for number in (self.value, self.mcse)
        )


def estimate_mean(draws: ArrayLike) -> Estimate:
    """Estimate a mean.

    Parameters
    ----------
    draws : DataArray or array_like
        One quantity's draws. A plain array has shape (chains, draws), or is one
        sequence, and must be in the order drawn: shuffled draws look more precise than
        they are. A DataArray is put back in order by its labels.

    Examples
    --------
    >>> pb.estimate_mean(np.random.default_rng(1).normal(5, 1, size=(4, 1000)))
    4.990 ± 0.016
    """
    if getattr(draws, "dtype", None) == np.dtype(bool):
        return estimate_probability(draws)
    return _mean(_agreeing(as_chains(draws)))


def estimate_sd(draws: ArrayLike) -> Estimate:
    """Estimate a standard deviation.

    Examples
    --------
    >>> pb.estimate_sd(np.random.default_rng(1).normal(5, 1, size=(4, 1000)))
    1.003 ± 0.012
    """
    return _sd(_agreeing(as_chains(draws)))


def estimate_quantile(draws: ArrayLike, prob: float) -> Estimate:
    """Estimate the value with probability ``prob`` below it; 0.5 is the median.

    At least ten effective draws must lie on each side of it.

    Examples
    --------
    >>> pb.estimate_quantile(np.random.default_rng(1).normal(size=(4, 1000)), 0.9)
    1.27 ± 0.02
    """
    chains, prob = _agreeing(as_chains(draws)), as_level(prob)
    value = np.quantile(chains, prob)
    beyond = chains <= value if value < chains.max() else chains < value
    needed = MIN_BEYOND_QUANTILE / min(prob, 1 - prob)
    _check_reach(beyond, needed, f"the {prob:g} quantile")
    error = _error_from_halves(chains, lambda some: _quantile(some, prob))
    return Estimate(float(value), float(error))


def estimate_probability(events: ArrayLike) -> Estimate:
    """Estimate a probability from draws that are true or false.

    An event that never occurred may still be possible, so the error is never zero.

    Examples
    --------
    >>> pb.estimate_probability(np.zeros(4000, dtype=bool))
    0.0000 ± 0.0004
    """
    chains = as_chains(events)
    if not np.isin(chains, (0, 1)).all():
        raise ValueError("events must be true or false, such as draws < 0.2")
    share, size = float(chains.mean()), _effective_draws(_agreeing(chains))
    # Two pseudo-draws on either side (Agresti and Coull) steady a rare event's error.
    steadied = (share * size + 2) / (size + 4)
    return Estimate(share, math.sqrt(steadied * (1 - steadied) / (size + 4)))


def estimate_hdi(draws: ArrayLike, prob: float = 0.94) -> tuple[Estimate, Estimate]:
    """Estimate the narrowest interval that has probability ``prob``.

    That is the HDI if the distribution has one peak, so plot the draws as well. Each
    bound has its own error. At least five effective draws must lie outside the
    interval, and five inside.

    Examples
    --------
    >>> pb.estimate_hdi(np.random.default_rng(1).exponential(size=(4, 1000)))
    (0.0002 ± 0.0007, 2.77 ± 0.08)
    """
    return _hdi(_agreeing(as_chains(draws)), as_level(prob))


def summarize(
    draws: Any, var_names: Sequence[str] | None = None, prob: float = 0.94
) -> pd.DataFrame:
    """Tabulate the mean, SD and HDI of each quantity, as estimates.

    Parameters
    ----------
    draws : DataTree, Dataset or dict
        A sampler's result, or draws by name.
    var_names : list of str, optional
        The quantities to show; all by default. Each element of a vector gets a row,
        and labels that repeat are numbered.
    prob : float
        The probability of the interval.
    """
    prob = as_level(prob)
    labels, rows = [], []
    for batch in batches(draws, var_names):
        labels += batch.labels
        for label, chains in zip(batch.labels, batch.chains, strict=True):
            try:
                rows.append(
                    _row(as_finite(chains, "the sample"), prob, batch.resolution)
                )
            except ValueError as error:
                raise ValueError(f"{label}: {error}") from None
    level = f"{100 * prob:g}% HDI"
    columns = ["mean", "SD", f"{level} from", f"{level} to"]
    return pd.DataFrame(rows, index=labels, columns=columns)


def _row(chains: Floats, prob: float, resolution: float) -> tuple[Estimate, ...]:
    if is_constant(chains, resolution):
        value = Estimate(float(np.median(chains)), 0)
        return value, Estimate(0, 0), value, value
    return _mean(_agreeing(chains)), _sd(chains), *_hdi(chains, prob)


def _mean(chains: Floats) -> Estimate:
    if not np.ptp(chains):
        return Estimate(float(chains[0, 0]), 0)
    error = chains.std(ddof=1) / math.sqrt(_effective_draws(chains))
    _check_tails(_standard_squares(chains), "mean")
    return Estimate(float(chains.mean()), float(error))


def _sd(chains: Floats) -> Estimate:
    if not np.ptp(chains):
        return Estimate(0, 0)
    squares = _standard_squares(chains)
    error = chains.std() * squares.std() / (2 * math.sqrt(_effective_draws(squares)))
    _check_tails(squares, "SD")
    return Estimate(float(chains.std(ddof=1)), float(error))


def _hdi(chains: Floats, prob: float) -> tuple[Estimate, Estimate]:
    lower, upper = narrowest(chains.ravel(), prob)
    outside = (chains < lower) | (chains > upper)
    needed = MIN_OUTSIDE_HDI / min(prob, 1 - prob)
    _check_reach(outside, needed, f"a {100 * prob:g}% HDI")
    errors = _error_from_halves(chains, lambda some: narrowest(some, prob))
    # The error of the most extreme draw falls with the number of draws, not its root.
    errors[[lower == chains.min(), upper == chains.max()]] /= math.sqrt(2)
    return (
        Estimate(float(lower), float(errors[0])),
        Estimate(float(upper), float(errors[1])),
    )


def _quantile(draws: Floats, prob: float) -> Floats:
    """Return ``np.quantile`` of each row; a full sort is several times faster."""
    below, fraction = divmod(prob * (draws.shape[-1] - 1), 1)
    low, high = np.sort(draws)[..., int(below) : int(below) + 2].T
    return np.asarray(low + fraction * (high - low))


def narrowest(draws: Floats, prob: float) -> Floats:
    """Return the bounds that ``az.hdi`` gives, for each row of draws."""
    ordered, span = np.sort(draws), int(prob * draws.shape[-1])
    widths = ordered[..., span:] - ordered[..., : draws.shape[-1] - span]
    start = widths.argmin(axis=-1, keepdims=True)
    return np.take_along_axis(ordered, start + np.array([0, span]), axis=-1)


def _error_from_halves(chains: Floats, statistic: Callable[[Floats], Any]) -> Any:
    """Measure a statistic's error by how much it varies between halves of the draws.

    Half of a sample strays from the whole about as far as the whole does from the
    truth, whatever the distribution's shape. The halves are made of long blocks, which
    keep the autocorrelation, in balanced patterns that need no random numbers.
    """
    length = chains.size // _BLOCKS
    blocks = chains.ravel()[: _BLOCKS * length].reshape(_BLOCKS, length)
    patterns = linalg.hadamard(_BLOCKS)[1:]
    _, chosen = np.nonzero(np.vstack([patterns, -patterns]) > 0)
    values = statistic(blocks[chosen].reshape(2 * len(patterns), -1))
    return np.std(values - values[0], axis=0)


def _agreeing(chains: Floats) -> Floats:
    """Return chains that differ in centre and in spread by no more than chance."""
    count, length = chains.shape
    if count == 1:
        return chains
    for series in (chains, abs(chains - chains.mean())):
        between, within = series.mean(axis=1).var(ddof=1), series.var(axis=1)
        limit = MAX_DISAGREEMENT**2 * within
        # The first test, which takes the draws to be independent, saves time.
        if between > np.mean(limit / length) and between > np.mean(
            limit / [_ess(chain[None]) for chain in series]
        ):
            raise ValueError(
                f"the {count} rows of draws disagree too much to be chains of one "
                "quantity. If they are different quantities, give one at a time; if "
                "they are chains, they have not converged, so see pb.diagnose"
            )
    return chains


def _ess(series: Floats) -> float:
    # ArviZ takes draws in a very small unit for a constant.
    return float(array_stats().ess(series / (np.ptp(series) or 1), method="mean"))


def _effective_draws(series: Floats) -> float:
    size = _ess(series)
    if size < MIN_EFFECTIVE_DRAWS:
        raise ValueError(
            f"the {series.size} draws are worth only {int(size)} independent ones, too "
            "few to tell their error; take many more, and keep them in the order drawn"
        )
    return size


def _check_reach(beyond: NDArray[np.bool_], needed: float, what: str) -> None:
    if (size := _ess(beyond.astype(float))) < needed:
        raise ValueError(
            f"{what} needs {needed:,.0f} effective draws, and these are worth "
            f"{int(size):,}; take more draws, or move prob towards 0.5"
        )


def _check_tails(squares: Floats, what: str) -> None:
    """Refuse a mean or an SD if a few draws from a heavy tail make up the variance."""
    if squares.max() < 0.2 * squares.sum():
        return
    # A few draws stand out among rare events too, and in any short run.
    if len(np.unique(squares)) < 200:
        return
    shape = array_stats().pareto_khat(np.sqrt(squares).reshape(1, -1), tail="right")
    if shape > MAX_TAIL_SHAPE[what]:
        raise ValueError(
            f"the draws have so heavy a tail (Pareto k {shape:.2f}) that their {what} "
            "rests on a few of them; use estimate_quantile or estimate_hdi"
        )


def _standard_squares(chains: Floats) -> Floats:
    return np.square((chains - chains.mean()) / chains.std())
