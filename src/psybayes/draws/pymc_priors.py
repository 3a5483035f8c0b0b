"""Refuse a PyMC model whose density would give a false marginal likelihood."""

from typing import Any

from psybayes.extras import require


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
            "limits in the prior itself, as pm.Truncated does, with no transform or "
            "potential, or give bridge_sampling a log density with every constant"
        )
    for variable in model.basic_RVs:
        _check_area(model, variable)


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
    default = require("pymc.distributions.transforms")._default_transform

    def is_usual(transform: Any, rv: Any) -> bool:
        usual = default(rv.owner.op, rv)
        # Two transforms of one type can still differ in their limits.
        return type(transform) is type(usual) and bool(
            require("pytensor.graph.basic").equal_computations(
                [transform.forward(rv, *rv.owner.inputs)],
                [usual.forward(rv, *rv.owner.inputs)],
            )
        )

    return [
        rv.name
        for rv in model.free_RVs
        if (transform := model.rvs_to_transforms[rv]) is not None
        and not is_usual(transform, rv)
    ]
