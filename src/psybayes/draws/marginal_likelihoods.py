"""The marginal likelihood of a PyMC or Bambi model, or the reason that it has none."""

import math
from typing import Any

import numpy as np
from scipy import optimize

from psybayes.draws import peaks
from psybayes.draws.bridge import MIN_DRAWS, bridge_sampling, evaluate
from psybayes.draws.estimates import Estimate
from psybayes.draws.observations import LogMarginalLikelihood, observations_of
from psybayes.draws.pymc_models import (
    OneTurn,
    are_angles,
    as_sampled,
    free_draws,
    recorded_densities,
    to_samplers_scale,
)
from psybayes.draws.pymc_priors import check_model, log_prior_area
from psybayes.draws.pymc_support import prior_draws
from psybayes.extras import require
from psybayes.validation import Floats


def log_marginal_likelihood(
    model: Any, idata: Any, *, seed: int | None = None
) -> Estimate:
    """Estimate the log marginal likelihood of a PyMC or Bambi model.

    The method is bridge sampling. Every parameter must be continuous, with a prior
    whose area is one. A prior with ``transform=ordered`` is rescaled to that area. A
    ``logp`` that you write for ``pm.CustomDist`` must keep every constant. These are
    refused, because the result would be wrong:

    - a ``pm.Potential``, or any other transform of your own;
    - a prior that allows impossible values, such as a Normal for an SD;
    - draws from an approximation, such as ``pm.fit``;
    - chains that all missed a peak, such as a mixture's other labelling. A search
      from some dozens of starting points looks for one, and cannot prove there is none.

    Parameters
    ----------
    model : pymc.Model or bambi.Model
        The result depends on every prior, so in Bambi choose them yourself: its
        defaults are wide, and scaled to the data that they are meant to predict.
    idata : DataTree
        The result of ``pm.sample`` or ``model.fit`` for that model. Check first that
        it is healthy.
    seed : int, optional
        For the draws from the proposal.

    Returns
    -------
    Estimate
        A natural logarithm with its Monte Carlo error. `bayes_factor` compares two,
        and checks that both models saw the same data.

    Examples
    --------
    Nine of ten, with a uniform prior. The exact answer is log(1/11) = −2.398.

    >>> import pymc as pm
    >>> with pm.Model() as model:
    ...     theta = pm.Beta("theta", 1, 1)
    ...     y = pm.Binomial("y", n=10, p=theta, observed=9)
    ...     idata = pm.sample(chains=4, nuts_sampler="nutpie", quiet=True)
    >>> round(pb.log_marginal_likelihood(model, idata).value, 1)
    -2.4
    """
    sampled, named = as_sampled(model, idata)
    check_model(sampled)
    posterior, layout = free_draws(sampled, named)
    area = log_prior_area(sampled, posterior)
    prior = prior_draws(sampled, posterior)

    unbound = to_samplers_scale(sampled)
    draws, shapes = unbound(posterior)
    height, slope = _compile(sampled, shapes)
    _check_match(height, draws, idata)
    sizes = list(map(math.prod, shapes))
    turn = OneTurn.around(draws, np.repeat(are_angles(sampled), sizes))
    draws = turn.wrap(draws)
    mass = bridge_sampling(
        lambda point: height(point) if turn.holds(point) else -np.inf,
        draws.reshape(*layout, -1),
        seed=seed,
    )

    variables = [sampled.values_to_rvs[value] for value in sampled.value_vars]
    families = [rv.owner.op.name for rv in variables]
    with np.errstate(all="ignore"):  # a start may be anywhere
        few = {rv: prior[rv][: peaks.STARTS_OF_EACH_KIND] for rv in prior}
        starts = [*peaks.relabelled_and_mirrored(draws, shapes, families)]
        starts.extend(unbound(few)[0])
        away = peaks.missed_peak(slope, draws, starts, mass.value, turn.wrap)
    if away is not None:
        name = np.repeat([rv.name for rv in variables], sizes)[abs(away).argmax()]
        raise ValueError(
            f"the posterior has another peak, at other values of '{name}', that no "
            "chain found, so the result would be too low. If it is a copy with labels "
            "swapped or a sign reversed, allow only one: give the components' means "
            "transform=ordered, or one loading a positive prior"
        )
    return LogMarginalLikelihood(
        mass.value - area.value,
        math.hypot(mass.mcse, area.mcse),
        observations_of(sampled, model),
    )


def _compile(model: Any, shapes: list[tuple[int, ...]]) -> tuple[Any, peaks.Slope]:
    """Return the log density of a vector of all parameters, and that with its slope."""
    pymc, gradient = require("pymc"), require("pytensor.gradient")
    zeros = {
        value.name: np.zeros(shape)
        for value, shape in zip(model.value_vars, shapes, strict=True)
    }
    (density,), point = pymc.pytensorf.join_nonshared_inputs(
        zeros, [model.logp(jacobian=True)], model.value_vars
    )
    try:
        slopes = gradient.grad(pymc.pytensorf.rewrite_pregrad(density), point)
    except (NotImplementedError, gradient.NullTypeGradError):
        height = pymc.compile([point], density)
        return height, lambda at: (height(at), _differences(height, at))
    slope = pymc.compile([point], [density, slopes])
    return lambda at: slope(at)[0], slope


def _differences(height: Any, at: Floats) -> Floats:
    with np.errstate(invalid="ignore"):  # where the density is zero
        return np.asarray(optimize.approx_fprime(at, height, 1e-7))


def _check_match(height: Any, draws: Floats, idata: Any) -> None:
    """Compare with the log density that the sampler recorded, if it did.

    Samplers differ in the constants that they keep, and NumPyro's has the other sign.
    """
    for recorded in recorded_densities(idata):
        theirs = recorded.transpose("chain", "draw").values[0, :MIN_DRAWS]
        ours = evaluate(height, draws[: len(theirs)])
        if not np.isfinite(ours).all() or (
            min(np.ptp(ours - theirs), np.ptp(ours + theirs)) > 0.01
        ):
            raise ValueError(
                "these draws were sampled from another model, prior or data set; "
                "give the model and the idata that belong together"
            )
