"""Read a PyMC or Bambi model and its draws as the sampler saw them."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Self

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
        if "inference_library" in getattr(group, "attrs", {}) and not _recorded(idata):
            raise ValueError(
                "idata has no record of sampling, so its draws may be an "
                "approximation, as those of pm.fit are; give all that pm.sample returns"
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


def quick_function(inputs: list[Any], outputs: list[Any], seed: int = 0) -> Any:
    """Make a function for a few calls, which would not repay compiling it."""
    graph = require("pytensor.graph")
    inner = require("pytensor.graph.op").HasInnerGraph
    parts = set(graph.ancestors(outputs, blockers=inputs)) - set(inputs)
    # An interpreted loop is slow, and would call for a C compiler.
    has_loop = any(part.owner and isinstance(part.owner.op, inner) for part in parts)
    mode = None if has_loop else "FAST_COMPILE"
    return require("pymc").compile(inputs, outputs, random_seed=seed, mode=mode)


def value_of(quantity: Any) -> Any:
    return quick_function([], [quantity])()[0]


def depends_on(quantity: Any, variables: Iterable[Any]) -> bool:
    ancestors = require("pytensor.graph").ancestors([quantity])
    return not set(variables).isdisjoint(ancestors)


def are_angles(model: Any) -> list[bool]:
    circular = require("pymc.logprob.transforms").CircularTransform
    return [
        isinstance(model.rvs_to_transforms[model.values_to_rvs[value]], circular)
        for value in model.value_vars
    ]


@dataclass(frozen=True)
class OneTurn:
    """Confines each angle to one turn, since PyMC's density repeats for ever."""

    angles: Any
    centres: Floats

    @classmethod
    def around(cls, draws: Floats, angles: Any) -> Self:
        """Centre the turn on the draws, so that a peak near ±π stays in one piece."""
        return cls(angles, np.angle(np.exp(1j * draws[:, angles]).mean(axis=0)))

    def wrap(self, points: Floats) -> Floats:
        starts, turned = self.centres - math.pi, points.copy()
        turned[..., self.angles] = (
            starts + (points[..., self.angles] - starts) % math.tau
        )
        return turned

    def holds(self, point: Floats) -> bool:
        return not self.centres.size or bool(
            (abs(point[self.angles] - self.centres) <= math.pi).all()
        )


def free_draws(
    model: Any, posterior: dict[str, Any]
) -> tuple[dict[Any, Any], tuple[int, int]]:
    """Return each parameter's draws, chain after chain, and (chains, draws)."""
    if missing := [rv.name for rv in model.free_RVs if rv.name not in posterior]:
        raise ValueError(
            f"idata has no posterior draws of {missing}; "
            "give all that pm.sample returned for this model"
        )
    draws = {}
    for rv in model.free_RVs:
        chains = posterior[rv.name].transpose("chain", "draw", ...).values
        draws[rv] = np.concatenate(chains)
    return draws, chains.shape[:2]


def to_samplers_scale(
    model: Any,
) -> Callable[[dict[Any, Any]], tuple[Floats, list[tuple[int, ...]]]]:
    """Make a function that gives a row for each draw, and the variables' shapes."""
    variables = [model.values_to_rvs[value] for value in model.value_vars]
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

    def unbound(draws: dict[Any, Any]) -> tuple[Floats, list[tuple[int, ...]]]:
        points = zip(*(draws[rv] for rv in variables), strict=True)
        rows = [forward(*map(np.asarray, point)) for point in points]
        joined = [np.concatenate(row, axis=None) for row in rows]
        return np.array(joined, dtype=float), list(map(np.shape, rows[0]))

    return unbound


def recorded_densities(idata: Any) -> list[Any]:
    recorded = _recorded(idata)
    return [recorded[name] for name in ("lp", "logp") if name in recorded]


def _recorded(idata: Any) -> Any:
    return getattr(getattr(idata, "sample_stats", None), "data_vars", {})
