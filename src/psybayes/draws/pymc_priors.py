"""The area under a PyMC model's priors: one, or known, or a reason to refuse."""

import contextlib
import math
from typing import Any

import numpy as np

from psybayes.draws.estimates import Estimate
from psybayes.draws.pymc_models import depends_on, value_of
from psybayes.extras import require

_ORDER_DRAWS = 200_000
# With fewer in order, the error of their share is above 3%.
_MIN_IN_ORDER = 1000


def check_model(model: Any) -> None:
    if not model.free_RVs:
        raise ValueError(
            "the model has no parameters, so its log marginal likelihood is its "
            "log-likelihood: model.compile_logp()({})"
        )
    if discrete := [value.name for value in model.discrete_value_vars]:
        raise ValueError(f"{discrete} are discrete; sum them out, as pm.Mixture does")
    if cut := [term.name for term in model.potentials] + _retransformed(model):
        raise ValueError(
            f"{cut} may cut a prior down, and the result would be too low; state any "
            "limits in the prior itself, as pm.Truncated does, with no potential and "
            "no transform but ordered, or give bridge_sampling a log density with "
            "every constant"
        )
    for variable in model.basic_RVs:
        _check_area(model, variable)


def log_prior_area(model: Any, draws: dict[Any, Any]) -> Estimate:
    """Return the log of the prior probability that ordered parameters are in order."""
    shares = [
        _log_share_in_order(model, rv, draws[rv].shape[1:])
        for rv in model.free_RVs
        if transforms_of(model, rv)[1] is not None
    ]
    return Estimate(
        sum(share.value for share in shares),
        math.hypot(*(share.mcse for share in shares)),
    )


def transforms_of(model: Any, rv: Any) -> tuple[Any, Any]:
    """Return the transform that frees a parameter of limits, and any that orders it."""
    transforms = require("pymc.distributions.transforms")
    whole = model.rvs_to_transforms[rv]
    *others, last = getattr(whole, "transform_list", [whole])
    if type(last) is transforms.Ordered and not last.positive and len(others) < 2:
        return next(iter(others), None), last
    return whole, None


def _log_share_in_order(model: Any, rv: Any, shape: tuple[int, ...]) -> Estimate:
    others = set(model.free_RVs) - {rv}

    def is_shared(parameter: Any) -> bool:
        if all(parameter.broadcastable[-1:]):
            return True
        if depends_on(parameter, others):
            return False
        values = value_of(parameter)
        return bool((values == values[..., :1]).all())

    op = rv.owner.op
    is_plain = isinstance(op, require("pytensor.tensor.random.op").RandomVariable)
    if is_plain and op.ndim_supp == 0 and all(map(is_shared, op.dist_params(rv.owner))):
        # Each of the K! orders of K exchangeable values is as probable as the next.
        return Estimate(-math.prod(shape[:-1]) * math.lgamma(shape[-1] + 1), 0)

    hits = 0
    if op.ndim_supp == 0 and not depends_on(rv, others):
        resize = require("pymc.distributions.shape_utils").change_dist_size
        many = resize(rv, _ORDER_DRAWS, expand=True)
        unbounded = model.rvs_to_transforms[rv].forward(many, *many.owner.inputs)
        # Values that are out of order have a negative gap, and so no logarithm.
        with np.errstate(all="ignore"), contextlib.suppress(NotImplementedError):
            draws = value_of(unbounded)
            hits = np.isfinite(draws).reshape(_ORDER_DRAWS, -1).all(axis=1).sum()
    if hits < _MIN_IN_ORDER:
        raise ValueError(
            f"ordering cuts the prior of {rv.name!r} down by a share that cannot be "
            "found; give all its elements one and the same independent prior"
        )
    share = hits / _ORDER_DRAWS
    return Estimate(math.log(share), math.sqrt((1 - share) / hits))


def _check_area(model: Any, variable: Any) -> None:
    """Refuse a distribution whose density in PyMC has an area other than one."""
    pymc = require("pymc")
    others = set(model.basic_RVs) - {variable}
    # A mixture or a random walk has further distributions inside it.
    parts = [
        part.owner.op
        for part in require("pytensor.graph").ancestors([variable], blockers=others)
        if part.owner and part not in others
    ]

    def uses(*kinds: type) -> bool:
        return any(isinstance(part, kinds) for part in parts)

    if uses(pymc.CAR, pymc.ICAR):
        raise ValueError(
            f"PyMC leaves a constant out of the density of {variable.name!r}; "
            "write it as a pm.MvNormal"
        )
    if uses(require("pymc.variational.minibatch_rv").MinibatchRandomVariable):
        raise ValueError(
            f"{variable.name!r} is weighted by total_size, so its density is not that "
            "of the data; give the model all the data"
        )
    if variable not in model.free_RVs:
        return
    if uses(pymc.Flat, pymc.HalfFlat):
        raise ValueError(
            f"{variable.name!r} has a flat prior, which predicts nothing, so "
            "there is no marginal likelihood; give it a proper prior"
        )
    if uses(pymc.Censored, pymc.DiracDelta, pymc.distributions.mixture._Hurdle):
        raise ValueError(
            f"the prior of {variable.name!r} puts probability on a single value, which "
            "a density leaves out; fit that value as a model of its own"
        )
    if uses(pymc.distributions.multivariate._LKJCholeskyCov):
        sds = pymc.draw(variable.owner.inputs[-1], draws=1000, random_seed=0)
        if sds.min() < 0:
            raise ValueError(
                f"the sd_dist of {variable.name!r} allows negative SDs, and the result "
                "would be too low; use a positive one, such as pm.HalfNormal.dist"
            )


def _retransformed(model: Any) -> list[str]:
    """Name the parameters that are confined otherwise than their priors imply."""
    transforms = require("pymc.distributions.transforms")
    settable = transforms.IntervalTransform, transforms.ZeroSumTransform

    def is_usual(transform: Any, rv: Any) -> bool:
        usual = transforms._default_transform(rv.owner.op, rv)
        if type(transform) is not type(usual):
            return False
        # Two of one type can still differ in their limits or their axes.
        return not isinstance(transform, settable) or bool(
            require("pytensor.graph.basic").equal_computations(
                [transform.forward(rv, *rv.owner.inputs)],
                [usual.forward(rv, *rv.owner.inputs)],
            )
        )

    return [
        rv.name
        for rv in model.free_RVs
        if (transform := transforms_of(model, rv)[0]) is not None
        and not is_usual(transform, rv)
    ]
