"""Marginal likelihoods from posterior draws, by bridge sampling.

The estimator is Meng and Wong's (1996), with a Normal proposal. Its error is
Frühwirth-Schnatter's (2004), as set out by Gronau and colleagues (2017).
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg, optimize, special

from psybayes.draws.estimates import Estimate, estimate_mean
from psybayes.extras import array_stats
from psybayes.validation import Floats, as_finite

MIN_DRAWS = 100
MIN_DRAWS_PER_PARAMETER = 4
# Looser than `diagnose`: it is for chains that are in different places.
MAX_R_HAT = 1.05
# Beyond this a few draws carry the estimate, and its error is understated.
MAX_ERROR = 0.25
# In standard errors; see _check_sample.
MAX_MISFIT = 5


def bridge_sampling(
    log_density: Callable[[Floats], Any], draws: ArrayLike, *, seed: int | None = None
) -> Estimate:
    """Estimate a log marginal likelihood from the draws of any sampler.

    Parameters
    ----------
    log_density : function
        Takes one vector of parameters, and returns log prior plus log likelihood
        with every constant (Stan's ``lp__`` drops those of its ``~`` statements).
        Where the parameters are impossible it must return ``-np.inf``.
    draws : array_like
        Posterior draws, of shape (chains, draws, parameters). The more nearly
        Normal they are, the smaller the error. Draws that plainly do not follow the
        density, as those of a variational or Laplace approximation, are refused.
    seed : int, optional
        For the draws from the proposal.

    Returns
    -------
    Estimate
        A natural logarithm with its Monte Carlo error. No error can allow for a
        part of the posterior that every chain missed, such as a mixture's other
        labelling, nor for a prior whose area is not one.

    Examples
    --------
    One observation of 1 from Normal(μ, 1), with a Normal(0, 1) prior for μ.

    >>> def log_density(point):
    ...     return stats.norm.logpdf(point[0]) + stats.norm.logpdf(1, point[0])
    >>> draws = np.random.default_rng(1).normal(0.5, 0.5**0.5, size=(4, 500, 1))
    >>> round(pb.bridge_sampling(log_density, draws, seed=2).value, 1)
    -1.5
    >>> print(f"{stats.norm.logpdf(1, 0, 2**0.5):.1f}")
    -1.5
    """
    # A proposal fitted to the draws that it is judged on biases the result down.
    early, late = np.array_split(_as_mixed_draws(draws), 2, axis=1)
    mean, root = _fit_normal(early.reshape(-1, early.shape[-1]))

    def log_ratios(points: Floats) -> Floats:
        scores = linalg.solve_triangular(root, (points - mean).T, lower=True)
        proposal = -0.5 * np.sum(scores**2 + math.log(2 * math.pi), axis=0)
        proposal -= np.log(np.diag(root)).sum()
        return np.asarray(evaluate(log_density, points) - proposal)

    kept = late.reshape(-1, mean.size)
    at_posterior = log_ratios(kept).reshape(late.shape[:2])
    if np.isinf(at_posterior).any():
        raise ValueError(
            "the log density is -inf at some posterior draws; are they of this model?"
        )
    # A child stream, in case the draws themselves came from this seed.
    noise = np.random.default_rng(seed).spawn(1)[0].standard_normal(kept.shape)
    return _bridge(at_posterior, log_ratios(mean + noise @ root.T))


def _bridge(at_posterior: Floats, at_proposal: Floats) -> Estimate:
    """Solve for the constant, given log(density / proposal) at both sets of draws."""
    effective = min(float(array_stats().ess(at_posterior)), at_posterior.size)
    log_sizes = math.log(effective / at_proposal.size)

    def terms(log_constant: float) -> tuple[Floats, Floats]:
        shift = log_sizes - log_constant
        return special.expit(at_proposal + shift), special.expit(-at_posterior - shift)

    def imbalance(log_constant: float) -> float:
        above, below = terms(log_constant)
        return float(above.sum() - effective * below.mean())

    # The imbalance falls as the constant rises, so there is one root at most.
    ratios = np.append(at_posterior, at_proposal[np.isfinite(at_proposal)])
    lowest, highest = ratios.min() - 50, ratios.max() + 50
    if imbalance(lowest) > 0:
        value = optimize.brentq(imbalance, lowest, highest, maxiter=2000)
        above, below = terms(value)
        if above.any() and below.any():
            error = math.hypot(
                (above / above.mean()).std(ddof=1) / math.sqrt(above.size),
                estimate_mean(below / below.mean()).mcse,
            )
            if error <= MAX_ERROR:
                _check_sample(above, below)
                return Estimate(float(value), error)
    raise ValueError(
        "the posterior and its Normal approximation overlap too little for a "
        "trustworthy estimate; take many more draws, or non-centre the model"
    )


def _check_sample(above: Floats, below: Floats) -> None:
    """Refuse draws that are no sample of the density.

    Weighted by these terms, the proposal's draws and the posterior's stand for one
    distribution, the bridge. So they must agree on the mean of anything, such as the
    term itself, which is ``above`` at the first and ``1 - below`` at the second.
    """
    first = np.average(above, weights=above)
    second = np.average(1 - below, weights=below)
    error = math.hypot(
        (above * (above - first) / above.mean()).std(ddof=1) / math.sqrt(above.size),
        array_stats().mcse(below * (1 - below - second) / below.mean()),
    )
    if abs(first - second) > MAX_MISFIT * error:
        raise ValueError(
            "the draws are not a sample of this posterior. They may be of another "
            "model, or from an approximation, or from chains that have not converged; "
            "sample by MCMC, and check that the fit is healthy"
        )


def _as_mixed_draws(draws: ArrayLike) -> Floats:
    chains = as_finite(draws, "draws")
    if chains.ndim != 3:
        raise ValueError(
            f"draws have shape {chains.shape}; give (chains, draws, parameters)"
        )
    count, length, parameters = chains.shape
    needed = max(MIN_DRAWS, math.ceil(MIN_DRAWS_PER_PARAMETER * parameters / count))
    if length < needed:
        raise ValueError(
            f"{length} draws a chain are too few for {parameters} parameters; "
            f"take at least {needed}, and preferably thousands"
        )
    if not np.ptp(chains, axis=1).all():
        raise ValueError(
            "a parameter never moves in some chain; leave out constants, "
            "and check that the fit is healthy"
        )
    if count > 1:
        r_hat = array_stats().rhat(chains, 0, 1, method="split").max()
        if r_hat > MAX_R_HAT:
            raise ValueError(
                f"the chains disagree (R-hat {r_hat:.2f}); mend the fit first"
            )
    return chains


def _fit_normal(points: Floats) -> tuple[Floats, Floats]:
    """Return the mean, and the Cholesky factor of the covariance."""
    mean = points.mean(axis=0)
    centred = points - mean
    scales = np.linalg.norm(centred, axis=0)
    if not scales.all() or np.linalg.matrix_rank(centred / scales) < mean.size:
        raise ValueError(
            "some parameters are determined by the others; give only the free ones "
            "(of K probabilities that sum to 1, the first K − 1)"
        )
    upper = np.linalg.qr(centred / math.sqrt(len(points) - 1), mode="r")
    return mean, upper.T * np.sign(np.diag(upper))


def evaluate(log_density: Callable[[Floats], Any], points: Floats) -> Floats:
    values = np.array([log_density(point) for point in points], dtype=float)
    if values.size != len(points):
        raise ValueError(
            f"the log density returned {values[0].size} numbers for one draw; sum them"
        )
    if not (values < np.inf).all():
        raise ValueError(
            "the log density is NaN or +inf at some points; "
            "where the parameters are impossible it must be -np.inf"
        )
    return values.ravel()
