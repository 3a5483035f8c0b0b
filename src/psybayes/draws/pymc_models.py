"""Read a PyMC or Bambi model and its draws as the sampler saw them."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from psybayes.extras import require
from psybayes.validation import Floats


def as_sampled(model: Any, idata: Any) -> tuple[Any, dict[str, Any]]:
    """Return the PyMC model, and the draws of its variables by name."""
    group = getattr(idata, "posterior", None)
    posterior = dict(getattr(group, "data_vars", {}))
    if isinstance(model, require("pymc").Model):
        if getattr(group, "attrs", {}).get("modeling_interface") == "bambi":
            raise ValueError(
                "Bambi has altered these draws since PyMC made them; "
                "give the Bambi model itself, in place of a pm.Model"
            )
        return model, posterior
    if not isinstance(model, require("bambi").Model):
        raise TypeError(
            f"model must be a pm.Model or a bmb.Model, not {type(model).__name__}; "
            "for another sampler's draws, use bridge_sampling"
        )
    if not model.built:
        raise ValueError("the Bambi model is not built; call model.build() first")
    if not recorded_densities(idata):
        raise ValueError(
            "idata has no sampler's log density to check the draws against; "
            'give all that model.fit(inference_method="nutpie") returns'
        )
    try:
        return model.backend.model, _undo_bambi(model, posterior)
    except KeyError as error:
        raise ValueError(
            f"idata has no posterior draws of {error}; "
            "give all that model.fit returned for this model"
        ) from None


def _undo_bambi(model: Any, posterior: dict[str, Any]) -> dict[str, Any]:
    """Reverse what Bambi does to the draws after sampling.

    It drops the standardised group effects, moves the intercept from the predictors'
    means to their zeros, and reorders dimensions.
    """
    sampled, draws = model.backend.model, dict(posterior)
    for part in model.conditional_parameters.values():
        for term in part.group_specific_terms.values():
            name = term.alias or term.name
            if f"{name}_offset" in sampled.named_vars:
                sigma = f"{name}_{term.hyperprior_alias.get('sigma', 'sigma')}"
                draws[f"{name}_offset"] = draws[name] / draws[sigma]
        if part.intercept_term and model.center_predictors:
            name = part.intercept_term.alias or part.intercept_term.name
            for term in part.common_terms.values():
                slopes = draws[term.alias or term.name]
                columns = [dim for dim in slopes.dims if dim not in draws[name].dims]
                shifts = slopes.transpose(..., *columns) * term.data.mean(axis=0)
                draws[name] = draws[name] + shifts.sum(columns)
    return {
        rv.name: draws[rv.name].transpose(
            "chain", "draw", *sampled.named_vars_to_dims.get(rv.name, [...])
        )
        for rv in sampled.free_RVs
    }


def are_angles(model: Any) -> list[bool]:
    circular = require("pymc.logprob.transforms").CircularTransform
    return [
        isinstance(model.rvs_to_transforms[model.values_to_rvs[value]], circular)
        for value in model.value_vars
    ]


def one_turn(
    log_density: Any, draws: Floats, angles: Any
) -> tuple[Callable[[Floats], Any], Floats]:
    """Confine each angle to one turn, since PyMC's density repeats for ever.

    The turn is centred on the draws, so that a peak near ±π stays in one piece.
    """
    if not angles.any():
        return log_density, draws
    centres = np.angle(np.exp(1j * draws[..., angles]).mean(axis=(0, 1)))
    starts, turned = centres - math.pi, draws.copy()
    turned[..., angles] = starts + (draws[..., angles] - starts) % math.tau

    def confined(point: Floats) -> Any:
        inside = (abs(point[angles] - centres) <= math.pi).all()
        return log_density(point) if inside else -np.inf

    return confined, turned


def unbounded_draws(
    model: Any, posterior: dict[str, Any]
) -> tuple[Floats, dict[str, Any]]:
    """Return the draws on the sampler's own scale, and each variable's shape there."""
    variables = [model.values_to_rvs[value] for value in model.value_vars]
    if missing := [rv.name for rv in variables if rv.name not in posterior]:
        raise ValueError(
            f"idata has no posterior draws of {missing}; "
            "give all that pm.sample returned for this model"
        )
    # A transform may depend on other parameters, as an interval's limits can.
    forward = require("pytensor").function(
        variables,
        [
            rv
            if (transform := model.rvs_to_transforms[rv]) is None
            else transform.forward(rv, *rv.owner.inputs)
            for rv in variables
        ],
        on_unused_input="ignore",
    )
    arrays = [
        posterior[rv.name].transpose("chain", "draw", ...).values for rv in variables
    ]
    layout = arrays[0].shape[:2]
    rows = [forward(*(array[at] for array in arrays)) for at in np.ndindex(layout)]
    draws = np.array([np.concatenate(row, axis=None) for row in rows], dtype=float)
    names = [value.name for value in model.value_vars]
    shapes = dict(zip(names, map(np.shape, rows[0]), strict=True))
    return draws.reshape(*layout, -1), shapes


def recorded_densities(idata: Any) -> list[Any]:
    recorded = getattr(getattr(idata, "sample_stats", None), "data_vars", {})
    return [recorded[name] for name in ("lp", "logp") if name in recorded]
