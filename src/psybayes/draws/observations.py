"""What a model saw, so that two models of different data are never compared."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from psybayes.draws.estimates import Estimate
from psybayes.draws.pymc_models import depends_on, value_of
from psybayes.extras import require
from psybayes.validation import Floats

_ONE_TABLE = (
    "A Bayes factor compares two accounts of the same observations, so drop the "
    "incomplete rows first, and fit both models to the same column of that one table"
)


@dataclass(frozen=True, eq=False)
class Observations:
    """Every observed number of a model, with what else defines it as data.

    ``trials`` is NaN but for a binomial count. ``has_mass`` says that the model gives
    the value a probability, where otherwise it gives a density. ``table`` has the rows
    that a Bambi model kept, and is None for a PyMC model.
    """

    values: Floats
    trials: Floats
    has_mass: Floats
    weights: Floats
    table: Any


@dataclass(frozen=True, repr=False)
class LogMarginalLikelihood(Estimate):
    """An estimate that remembers which data it is the probability of."""

    observations: Observations = field(compare=False)


def observations_of(sampled: Any, given: Any) -> Observations:
    """Read the PyMC model that was sampled, and the Bambi model if it came from one."""
    columns = [_columns(sampled, variable) for variable in sampled.observed_RVs]
    values, trials, has_mass = np.concatenate([np.empty((3, 0)), *columns], axis=1)
    is_bambi, weights = given is not sampled, np.ones(len(values))
    if is_bambi and given.response_term.is_weighted:
        weights = np.asarray(given.response_term.data[:, 1], dtype=float)
    table = _rows_kept(given) if is_bambi else None
    return Observations(values, trials, has_mass, weights, table)


def _rows_kept(model: Any) -> Any:
    parts = model.conditional_parameters.values()
    return model.data.dropna(subset=[name for p in parts for name in p.design.data])


def _columns(model: Any, variable: Any) -> Floats:
    pymc, op = require("pymc"), variable.owner.op

    def known(quantity: Any) -> Any:
        """Evaluate a part of the model, or give NaN if it depends on a parameter."""
        return np.nan if depends_on(quantity, model.free_RVs) else value_of(quantity)

    values, trials = known(model.rvs_to_values[variable]), np.nan
    has_mass = np.asarray(np.dtype(variable.dtype).kind != "f")
    if isinstance(op, pymc.Binomial | pymc.BetaBinomial):
        trials = known(op.dist_params(variable.owner)[0])
    elif isinstance(op, pymc.Censored):
        lower, upper = map(known, variable.owner.inputs[-2:])
        has_mass = has_mass | (values == lower) | (values == upper)
    elif isinstance(op, pymc.distributions.mixture._Hurdle):
        has_mass = has_mass | (values == 0)
    columns = np.broadcast_arrays(values, trials, has_mass)
    return np.array(columns, dtype=float).reshape(3, -1)


def check_same_data(first: Observations, second: Observations) -> None:
    if difference := _difference(first, second):
        raise ValueError(f"the models saw different data: {difference}. {_ONE_TABLE}")
    masses = int(first.has_mass.sum()), int(second.has_mass.sum())
    if masses[0] != masses[1]:
        raise ValueError(
            f"one model gives a probability to {masses[0]} of the observations and the "
            f"other to {masses[1]}, and a density to the rest, so their ratio depends "
            "on the unit; make both discrete or both continuous, and censor them alike"
        )


def _difference(first: Observations, second: Observations) -> str | None:
    if len(first.values) != len(second.values):
        return f"{len(first.values)} observations against {len(second.values)}"
    # Sorted, since a PyMC model may hold each group in a variable of its own.
    ours, theirs = (
        np.stack([one.values, one.weights, one.trials])[
            :, np.lexsort([one.trials, one.weights, one.values])
        ]
        for one in (first, second)
    )
    if not _agree(ours[0], theirs[0]):
        return "other values, as when rows differ or an outcome is logged or rescaled"
    if not _agree(ours[1], theirs[1]):
        return "the same values with other weights"
    both = ~np.isnan(ours[2] + theirs[2])
    if not _agree(ours[2, both], theirs[2, both]):
        return "the same counts, out of other numbers of trials"
    # Among a few possible answers, different people often give the same totals.
    if first.table is None or second.table is None:
        return None
    if not _agree(first.values, second.values) and not _is_reordered(first, second):
        return "the same values in another order, so perhaps from other rows"
    return None


def _is_reordered(first: Observations, second: Observations) -> bool:
    """Tell whether two tables have the same rows, though one may have more columns."""
    fewer, more = sorted((list(one.table) for one in (first, second)), key=len)
    if not set(fewer) <= set(more):
        return False
    rows, values = [], []
    for one in (first, second):
        texts = list(map(repr, one.table[fewer].itertuples(index=False, name=None)))
        rows.append(sorted(texts))
        values.append(one.values.reshape(len(texts), -1)[np.argsort(texts)])
    return rows[0] == rows[1] and _agree(*values)


def _agree(first: Floats, second: Floats) -> bool:
    """Allow for rounding that is small beside the spread of the values."""
    spread = np.ptp(first) if first.size else 0
    return np.allclose(first, second, rtol=1e-14, atol=1e-7 * spread)
