"""Read random draws, in whatever form a sampler left them, as labelled chains."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from psybayes.extras import require
from psybayes.validation import Floats, as_finite, as_floats

MIN_DRAWS = 20
# Many quantities at a time, yet few enough numbers to stay in the processor's cache.
_BATCH_SIZE = 100_000
_SAMPLE_DIMS = ("chain", "draw")


@dataclass(frozen=True)
class Batch:
    """Some single numbers of one variable, such as ``theta[happy]``, with their draws.

    ``chains`` has shape (quantities, chains, draws). ``resolution`` is the relative
    rounding error of the type that the sampler stored them in. Draws may be infinite
    or missing.
    """

    labels: list[str]
    chains: Floats
    resolution: float


def variables_of(result: Any) -> Mapping[str, Any]:
    """Return the draws in a sampler's result, or in a part of it, by name."""
    variables = getattr(result, "posterior", result)
    variables = getattr(variables, "data_vars", variables)
    if not (isinstance(variables, Mapping) and variables):
        raise ValueError(
            f"found no named draws in this {type(result).__name__}; give idata "
            '(from Stan, az.from_cmdstanpy(fit)), or a dict such as {"theta": draws}'
        )
    return variables


def batches(result: Any, var_names: Sequence[str] | None = None) -> Iterator[Batch]:
    """Go through every single number in a sampler's result, several at a time."""
    variables = variables_of(result)
    wanted = [var_names] if isinstance(var_names, str) else var_names
    for name in dict.fromkeys(
        variables if wanted is None or not len(wanted) else wanted
    ):
        if name not in variables:
            raise ValueError(f"no draws of {name!r}; choose from {list(variables)}")
        values, axes = _read(variables[name], f"the draws of {name}")
        labels = [
            f"{name}[{', '.join(position)}]" if position else str(name)
            for position in itertools.product(*map(_distinct, axes))
        ]
        resolution = np.finfo(values.dtype if values.dtype.kind == "f" else float).eps
        quantities = values.reshape(*values.shape[:2], len(labels)).transpose(2, 0, 1)
        step = max(1, _BATCH_SIZE // (values.shape[0] * values.shape[1]))
        for start in range(0, len(labels), step):
            chains = np.ascontiguousarray(quantities[start : start + step])
            yield Batch(
                labels[start : start + step],
                as_floats(chains, f"the sample of {name}"),
                float(resolution),
            )


def as_chains(draws: Any) -> Floats:
    """Return the draws of one quantity as an array of shape (chains, draws)."""
    values, axes = _read(draws, "draws")
    if any(len(axis) != 1 for axis in axes):
        raise ValueError(
            f"draws have shape {np.shape(draws)}, which holds several quantities; "
            "select one as (chains, draws), or use summarize"
        )
    return as_finite(values.reshape(values.shape[:2]), "draws")


def is_constant(chains: Floats, resolution: float) -> NDArray[np.bool_]:
    """Allow for rounding, which wobbles the diagonal of a correlation matrix."""
    rounding = 8 * resolution * abs(chains[..., 0, 0])
    return np.asarray(np.ptp(chains, axis=(-2, -1)) <= rounding)


def _read(draws: Any, name: str) -> tuple[np.ndarray, list[Sequence[Any]]]:
    """Return an array of shape (chains, draws, ...), and the other axes' labels."""
    if np.ma.is_masked(draws):
        raise ValueError(f"{name} have masked (missing) values; drop or fill them")
    if isinstance(draws, pd.DataFrame):
        raise ValueError(
            f"{name} are a table of shape {draws.shape}; select one quantity's column"
        )
    if isinstance(draws, pd.Series) and set(_SAMPLE_DIMS) <= set(draws.index.names):
        is_single = draws.index.nlevels == len(_SAMPLE_DIMS)
        draws = require("xarray").DataArray(draws) if is_single else draws.to_xarray()
    if hasattr(draws, "dims"):
        values, axes = _read_labelled(draws, name)
    else:
        values = np.atleast_2d(draws)
        axes = [range(size) for size in values.shape[2:]]
    if values.shape[1] < max(MIN_DRAWS, len(values)) or not len(values):
        raise ValueError(
            f"{name} have shape {np.shape(draws)}; give one quantity as "
            f"(chains, draws), with at least {MIN_DRAWS} draws a chain"
        )
    return values, axes


def _read_labelled(draws: Any, name: str) -> tuple[np.ndarray, list[Sequence[Any]]]:
    if not hasattr(draws, "dtype"):
        raise ValueError(
            f"{name} are a {type(draws).__name__}; select one quantity, as in "
            'idata.posterior["theta"], or use summarize'
        )
    along = next((dim for dim in ("draw", "sample") if dim in draws.dims), None)
    count = draws.sizes.get("chain", 1)
    if "draw" in draws.coords and draws["draw"].ndim == 1:
        (along,) = draws["draw"].dims
        draws, count = _in_order_drawn(draws, along, count)
    if along is None:
        raise ValueError(
            f"{name} have dimensions {draws.dims}, and none is 'draw'; give them as "
            "the sampler did, or as a plain array of shape (chains, draws)"
        )
    others = [dim for dim in draws.dims if dim not in ("chain", along)]
    values = draws.transpose(..., along, *others).to_numpy()
    axes = [draws[dim].to_numpy() for dim in others]
    length = draws.sizes.get("chain", 1) * draws.sizes[along] // max(count, 1)
    return values.reshape(count, length, *map(len, axes)), axes


def _in_order_drawn(draws: Any, along: str, count: int) -> tuple[Any, int]:
    """Undo any joining and shuffling, as by ``az.extract``, and count the chains.

    Shuffled draws look independent, and so more precise than they are. A subset with
    chains of unequal length becomes one sequence, chain after chain.
    """
    keys = [draws["draw"].to_numpy()]
    if "chain" in draws.coords and draws["chain"].dims == (along,):
        keys.append(draws["chain"].to_numpy())
        lengths = np.unique_counts(keys[-1]).counts
        count = len(lengths) if len(set(lengths)) == 1 else 1
    elif len(numbers := np.unique(keys[0])):
        # Runs that were joined end to end each number their draws afresh.
        runs = len(keys[0]) // len(numbers)
        if np.array_equal(keys[0], np.tile(numbers, runs)):
            return draws, count * runs
    order = np.lexsort(keys)
    return (draws if (np.diff(order) > 0).all() else draws.isel({along: order})), count


def _distinct(labels: Sequence[Any]) -> list[str]:
    """Number the labels that repeat, so that two people named Sam stay two."""
    names = [str(label) for label in labels]
    totals, seen = Counter(names), Counter[str]()
    for position, name in enumerate(names):
        if totals[name] > 1:
            seen[name] += 1
            names[position] = f"{name} #{seen[name]}"
    return names
