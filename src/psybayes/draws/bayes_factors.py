"""Bayes factors from marginal likelihoods, or from a prior and its posterior."""

import math
import sys
from typing import Any

import numpy as np

from psybayes.distributions import Distribution, as_continuous, is_distribution
from psybayes.draws.chains import as_chains
from psybayes.draws.estimates import Estimate, estimate_probability
from psybayes.draws.observations import LogMarginalLikelihood, check_same_data
from psybayes.validation import as_number

# Beyond this, a factor or its reciprocal does not fit in a float.
LARGEST_LOG = -math.log(sys.float_info.min)


def bayes_factor(log_first: Estimate | float, log_second: Estimate | float) -> Estimate:
    """Turn two log marginal likelihoods into the evidence for the first model.

    Each is an `Estimate` from its own run, or an exact number. Two results of
    `log_marginal_likelihood` are refused if their models saw different data, as when
    one dropped incomplete rows or took the outcome's logarithm. For any other number,
    that is yours to check.

    Examples
    --------
    >>> pb.bayes_factor(pb.Estimate(-2.398, 0.01), stats.binom.logpmf(9, 10, 0.5))
    9.31 ± 0.09
    """
    first, second = (
        log if isinstance(log, Estimate) else Estimate(as_number(log, name), 0)
        for name, log in (("log_first", log_first), ("log_second", log_second))
    )
    if isinstance(first, LogMarginalLikelihood) and isinstance(
        second, LogMarginalLikelihood
    ):
        check_same_data(first.observations, second.observations)
    factor = from_log(first.value - second.value)
    return Estimate(factor, factor * math.hypot(first.mcse, second.mcse))


def interval_bayes_factor(
    prior: Distribution,
    posterior: Any,
    lower: float = -math.inf,
    upper: float = math.inf,
) -> Any:
    """Evidence that a parameter lies inside an interval rather than outside it.

    Parameters
    ----------
    prior : continuous SciPy distribution
    posterior : continuous SciPy distribution, or draws
    lower : float
        Where the interval starts; leave it out for "below ``upper``".
    upper : float
        Where it ends; leave it out for "above ``lower``".

    Returns
    -------
    float or Estimate
        Posterior odds over prior odds: exact from a distribution, and with its
        Monte Carlo error from draws.

    Examples
    --------
    >>> prior, posterior = stats.beta(4, 6), stats.beta(18, 92)
    >>> round(pb.interval_bayes_factor(prior, posterior, upper=0.2), 4)
    60.0223
    """
    if not lower < upper:
        raise ValueError(f"lower ({lower:g}) must be below upper ({upper:g})")
    if math.isinf(lower) and math.isinf(upper):
        raise ValueError("the interval has no ends; give lower=, upper= or both")
    prior_log_odds = _log_odds(prior, "prior", lower, upper)
    if is_distribution(posterior):
        return from_log(
            _log_odds(posterior, "posterior", lower, upper) - prior_log_odds
        )

    draws, (least, most) = as_chains(posterior), prior.support()
    if np.isin(draws, (0, 1)).all():
        raise ValueError("the draws are all true or false; give those of the parameter")
    if draws.min() < least or draws.max() > most:
        raise ValueError(
            f"some draws lie outside the prior's range ({least:g}, {most:g}); "
            "are they of the same parameter?"
        )
    inside = estimate_probability((lower < draws) & (draws < upper))
    if inside.value in (0, 1):
        raise ValueError(
            f"{'all' if inside.value else 'none'} of the {draws.size} draws fall "
            "inside the interval, so they cannot measure the odds; "
            "give the exact posterior, or more draws"
        )
    factor = from_log(math.log(inside.value / (1 - inside.value)) - prior_log_odds)
    return Estimate(factor, factor * inside.mcse / (inside.value * (1 - inside.value)))


def savage_dickey(prior: Distribution, posterior: Distribution, at: float) -> float:
    """Evidence BF₁₀ against the point hypothesis that the parameter equals ``at``.

    It is the prior density over the posterior density at that point. Draws are
    refused, because a density estimated from them is far off in a tail.

    Examples
    --------
    >>> round(pb.savage_dickey(stats.beta(1, 1), stats.beta(10, 2), at=0.5), 3)
    9.309
    """
    at, log_densities = as_number(at, "at"), []
    for name, distribution in (("prior", prior), ("posterior", posterior)):
        log_densities.append(as_continuous(distribution, name).logpdf(at))
        if not np.isfinite(log_densities[-1]):
            raise ValueError(
                f"the {name} density at {at:g} is {np.exp(log_densities[-1]):g}; "
                "choose a point where both densities are positive and finite"
            )
    return from_log(log_densities[0] - log_densities[1])


def _log_odds(
    distribution: Distribution, name: str, lower: float, upper: float
) -> float:
    distribution = as_continuous(distribution, name)
    with np.errstate(divide="ignore", invalid="ignore"):  # judged just below
        below, above = distribution.logcdf(lower), distribution.logsf(upper)
        # Subtract within the nearer tail, where small areas keep their digits.
        if below > above:
            whole, excluded = distribution.logsf(lower), above
        else:
            whole, excluded = distribution.logcdf(upper), below
        inside = whole + np.log(-np.expm1(excluded - whole))
        outside = np.logaddexp(below, above)
    for side, log_mass in (("inside", inside), ("outside", outside)):
        if not np.isfinite(log_mass):
            raise ValueError(
                f"the {name} has no probability {side} ({lower:g}, {upper:g}), "
                "or too little to compute, so its odds are undefined"
            )
    return float(inside - outside)


def from_log(log_factor: float, remedy: str = "report that power of ten") -> float:
    """Return a Bayes factor, or an error in place of a false zero or infinity."""
    if abs(log_factor) > LARGEST_LOG:
        raise OverflowError(
            f"the Bayes factor is about 10^{log_factor / math.log(10):.0f}, "
            f"beyond what a float holds; {remedy}"
        )
    return math.exp(log_factor)
