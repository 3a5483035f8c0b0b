"""Surprisal, entropy and divergence of discrete distributions.

Results are in nats unless a ``base`` is given (2 for bits). Nothing is
normalised: probabilities that do not sum to 1 are an error. A Series,
DataFrame, DataArray or dict gives a result with its labels.
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

from psybayes.exact.labels import (
    aligned,
    from_mapping,
    is_data_array,
    is_labelled,
    labelled_like,
)
from psybayes.validation import Floats, as_number, as_probabilities, as_simplex

_TINY = np.finfo(float).smallest_normal


def surprisal(p: ArrayLike, base: float | None = None) -> Any:
    """Information in an event of probability ``p``, element by element.

    Examples
    --------
    >>> round(pb.surprisal(0.1, base=2), 6)
    3.321928
    """
    p = from_mapping(p)
    with np.errstate(divide="ignore"):  # an impossible event is infinitely surprising
        information = np.log(as_probabilities(p, "p"))
    information /= -_nats_in_unit(base)
    information += 0.0  # turns -0.0 into 0.0
    return labelled_like(information, p) if information.ndim else float(information)


def entropy(p: ArrayLike, base: float | None = None, axis: int = -1) -> Any:
    """Average surprisal of a distribution.

    Parameters
    ----------
    p : array_like
        Probabilities that sum to 1 along ``axis``. Zeros add nothing.
    base : float, optional
        Base of the logarithm; the natural one by default.
    axis : int
        The axis that runs over outcomes.

    Returns
    -------
    float, ndarray, Series or DataArray
        One entropy for each distribution, labelled if ``p`` is.

    Examples
    --------
    >>> round(pb.entropy([0.3, 0.7]), 4)
    0.6109
    """
    p = from_mapping(p)
    return _total(special.entr(as_simplex(p, "p", axis)), base, axis, labels=p)


def cross_entropy(
    p: ArrayLike, q: ArrayLike, base: float | None = None, axis: int = -1
) -> Any:
    """Average surprisal of someone who believes ``q`` when ``p`` is true.

    The arguments are as in :func:`kl_divergence`.

    Examples
    --------
    >>> pb.cross_entropy([0.3, 0.7], [0.5, 0.5], base=2)
    1.0
    """
    p, q = _matched(p, q, axis)
    terms = -special.xlogy(as_simplex(p, "p", axis), as_simplex(q, "q", axis))
    return _total(terms, base, axis, labels=p if is_labelled(p) else q)


def kl_divergence(
    p: ArrayLike, q: ArrayLike, base: float | None = None, axis: int = -1
) -> Any:
    """Extra surprisal from believing ``q`` when ``p`` is true.

    It is infinite if ``q`` excludes an outcome that ``p`` allows. ``base`` and
    ``axis`` are as in :func:`entropy`.

    If both have labels, outcomes are matched by label. If only one has, its labels
    must be in a natural order: rising numbers or letters, or a categorical's own.

    Examples
    --------
    >>> round(pb.kl_divergence([0.1, 0.6, 0.3], [0.2, 0.5, 0.3]), 4)
    0.0401
    """
    p, q = _matched(p, q, axis)
    terms = special.rel_entr(as_simplex(p, "p", axis), as_simplex(q, "q", axis))
    return _total(terms, base, axis, labels=p if is_labelled(p) else q)


def mutual_information(joint: ArrayLike, base: float | None = None) -> float:
    """What one variable tells about another, from their joint probabilities.

    Examples
    --------
    >>> round(pb.mutual_information([[0.06, 0.24], [0.28, 0.42]]), 4)
    0.0198
    """
    if isinstance(joint, pd.DataFrame) and "All" in joint and "All" in joint.index:
        raise ValueError(
            "joint has a row and a column of totals, 'All'; leave out margins=True, "
            "or rename the category if it is one"
        )
    table = as_simplex(from_mapping(joint), "joint", axis=None)
    if table.ndim != 2:
        raise ValueError(f"joint must have rows and columns, not shape {table.shape}")
    # Dividing twice cannot underflow, as the product of two margins can.
    ratio = table / np.maximum(table.sum(axis=1, keepdims=True), _TINY)
    ratio /= np.maximum(table.sum(axis=0), _TINY)
    # The floor gives an empty cell a finite logarithm, which its zero then cancels.
    np.log(np.maximum(ratio, _TINY, out=ratio), out=ratio)
    return float(_in_unit(np.einsum("ij,ij", table, ratio), base))


def _matched(p: Any, q: Any, axis: int) -> tuple[Any, Any]:
    p, q = from_mapping(p), from_mapping(q)
    if is_data_array(p) and is_data_array(q) and p.ndim > 1:
        if set(p.dims) != set(q.dims):
            raise ValueError(
                f"p has dimensions {p.dims} and q {q.dims}; give both the same"
            )
        q = q.transpose(*p.dims)
    if np.shape(p) != np.shape(q):
        raise ValueError(
            f"p has shape {np.shape(p)} and q {np.shape(q)}; "
            "give both a probability for each outcome, zeros included"
        )
    for each in range(ndim := np.ndim(p)):
        q = aligned(q, p, ("q", "p"), (each, each), categories=each == axis % ndim)
    return p, q


def _total(terms: Floats, base: float | None, axis: int, labels: object) -> Any:
    return labelled_like(_in_unit(terms.sum(axis=axis), base), labels, axis)


def _in_unit(nats: Floats, base: float | None) -> Any:
    # No measure here is negative; rounding alone gives -0.0 or -1e-17.
    amount = np.where(nats > 0, nats, 0.0) / _nats_in_unit(base)
    return amount if amount.ndim else float(amount)


def _nats_in_unit(base: float | None) -> float:
    if base is None:
        return 1.0
    if as_number(base, "base") <= 1:
        raise ValueError(f"base must be above 1 (2 for bits), not {base:g}")
    return float(np.log(base))
