"""Find a prior that gives probability to values which the rest of the model forbids.

PyMC gives such values a density of zero and does not rescale the prior. A likelihood
that is zero because the *data* are impossible is another matter, and is left alone.
"""

from typing import Any

import numpy as np

from psybayes.draws.pymc_models import quick_function
from psybayes.draws.pymc_priors import transforms_of
from psybayes.extras import require

# What these miss is about a thousandth of the prior, and so of the result.
_PRIOR_DRAWS = 1000


def prior_draws(model: Any, posterior: dict[Any, Any]) -> dict[Any, Any]:
    """Draw each parameter in turn, and refuse if a distribution rejects the draws.

    ``posterior`` and the result have each variable's draws along their first axis.
    """
    values = {rv: rv.type(rv.name) for rv in model.free_RVs}
    observed = {rv: model.rvs_to_values[rv] for rv in model.observed_RVs}
    terms = require("pymc.logprob").conditional_logp(values | observed)
    draws: dict[Any, Any] = {}
    with np.errstate(all="ignore"):  # a wide prior overflows; see _is_rounded_off
        for rv in model.basic_RVs:
            term = terms[(values | observed)[rv]]
            _check_allowed(rv, term, {values[one]: draws[one] for one in draws})
            if rv in values:
                draws[rv] = _draw(model, rv, draws, posterior[rv])
    return draws


def _draw(model: Any, rv: Any, earlier: dict[Any, Any], posterior: Any) -> Any:
    """Draw from the prior; a posterior draw stands in where that cannot be done."""
    inputs, (limits, order) = rv.owner.inputs, transforms_of(model, rv)
    unbounded = rv if limits is None else limits.forward(rv, *inputs)
    value = rv
    if order is not None:
        step = 1 if order.ascending else -1
        unbounded = require("pytensor.tensor").sort(unbounded)[..., ::step]
        value = unbounded if limits is None else limits.backward(unbounded, *inputs)
    parents = _among_ancestors(earlier, [rv])
    draw = quick_function(parents, [value, unbounded], seed=len(earlier))
    draws = posterior[np.arange(_PRIOR_DRAWS) % len(posterior)]
    for i in range(_PRIOR_DRAWS):
        try:
            drawn, on_samplers_scale = draw(*(earlier[one][i] for one in parents))
        except NotImplementedError:  # only its density is known
            break
        except ValueError:  # a parent was rounded off to its limit
            continue
        if np.isfinite(on_samplers_scale).all():
            draws[i] = drawn
    return draws


def _check_allowed(rv: Any, term: Any, earlier: dict[Any, Any]) -> None:
    tensor = require("pytensor.tensor")
    for rule, condition in _rules(rv, term):
        parents = _among_ancestors(earlier, [condition])
        inputs = require("pytensor.graph.traversal").explicit_graph_inputs([condition])
        if not parents or not set(inputs) <= set(parents):
            continue
        breaks = quick_function(
            parents, [tensor.eq(condition, 0) & ~_is_rounded_off(condition)]
        )
        points = zip(*(earlier[one] for one in parents), strict=True)
        if count := sum(bool(breaks(*point)[0]) for point in points):
            raise ValueError(
                f"{rv.name!r} needs {rule}, which {count} of {_PRIOR_DRAWS} draws from "
                f"the priors of {[one.name for one in parents]} break. PyMC does not "
                "rescale what is left, so the result would be too low; use a prior or "
                "a link that allows only valid values, such as pm.HalfNormal for an "
                "SD, pm.Beta for a probability or transform=ordered for cutpoints"
            )


def _rules(rv: Any, term: Any) -> list[tuple[str, Any]]:
    """List what a log density asks of its parameters, in words and as a condition."""
    tensor, custom = require("pytensor.tensor"), require("pymc.distributions.custom")
    check = require("pymc.logprob.utils").CheckParameterValue
    rules = [
        (part.owner.op.msg or "valid parameters", tensor.all(part.owner.inputs[1:]))
        for part in require("pytensor.graph").ancestors([term])
        if part.owner and isinstance(part.owner.op, check)
    ]
    if isinstance(rv.owner.op, custom.CustomDistRV | custom.CustomSymbolicDistRV):
        rules.append(("a log density that is not NaN", ~tensor.isnan(term).any()))
    return rules


def _is_rounded_off(condition: Any) -> Any:
    """Tell when a link, such as exp, is so far out that floats reach its limit."""
    scalar, tensor = require("pytensor.scalar"), require("pytensor.tensor")
    reach = {
        scalar.Exp: 30,
        scalar.Sigmoid: 30,
        scalar.Softplus: 30,
        scalar.Erf: 5,
        scalar.Erfc: 5,
    }
    far = tensor.as_tensor(np.False_)
    for part in require("pytensor.graph").ancestors([condition]):
        link = type(getattr(part.owner and part.owner.op, "scalar_op", None))
        if link in reach:
            distance = abs(part.owner.inputs[0])
            # An infinite one is meant, as are the outermost cutpoints.
            far |= ((distance > reach[link]) & ~tensor.isinf(distance)).any()
    return far


def _among_ancestors(candidates: dict[Any, Any], outputs: list[Any]) -> list[Any]:
    found = set(require("pytensor.graph").ancestors(outputs, blockers=list(candidates)))
    return [candidate for candidate in candidates if candidate in found]
