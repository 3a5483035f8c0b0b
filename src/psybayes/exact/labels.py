"""Match and keep the labels of Series, DataFrames, DataArrays and dicts.

Two labelled inputs are matched by label. A labelled and a plain one are matched by
position only if the labels have one natural order and are in it.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

_SHOWN = 5


def from_mapping(values: Any) -> Any:
    """Turn a dict of values into a Series, and a dict of columns into a DataFrame."""
    if not isinstance(values, Mapping):
        return values
    if any(pd.api.types.is_list_like(value) for value in values.values()):
        return pd.DataFrame(dict(values))
    return pd.Series(dict(values))


def is_data_array(values: object) -> bool:
    """Recognise a DataArray without the cost of importing xarray."""
    return hasattr(type(values), "get_axis_num") and hasattr(type(values), "coords")


def is_labelled(values: object) -> bool:
    """Tell whether ``values`` is of a kind that carries labels."""
    return isinstance(values, pd.Series | pd.DataFrame) or is_data_array(values)


def labels_along(values: Any, axis: int) -> pd.Index | None:
    """Return the labels along one axis, if it has any."""
    if isinstance(values, pd.Series | pd.DataFrame):
        return values.axes[axis]
    if is_data_array(values) and values.ndim:
        return values.indexes.get(values.dims[axis])
    return None


def aligned(
    values: Any,
    reference: Any,
    names: tuple[str, str],
    axes: tuple[int, int] = (0, 0),
    *,
    categories: bool = False,
) -> Any:
    """Put ``values`` in the order of ``reference``, or refuse if that is unclear.

    Parameters
    ----------
    names, axes : tuple
        Those of ``values`` and of ``reference``.
    categories : bool
        Whether the axis runs over categories, such as answers, and not over cases.
    """
    own, wanted = labels_along(values, axes[0]), labels_along(reference, axes[1])
    if own is not None and wanted is not None:
        if own.equals(wanted):
            return values
        positions = _positions(own, wanted, names)
        if is_data_array(values):
            return values.isel({values.dims[axes[0]]: positions})
        return values.take(positions, axis=axes[0])
    if own is not None:
        _refuse_unclear_order(own, reference, axes[1], names, categories)
    if wanted is not None:
        _refuse_unclear_order(wanted, values, axes[0], names[::-1], categories)
    return values


def labelled_like(result: Any, source: Any, without_axis: int | None = None) -> Any:
    """Give ``result`` the labels of ``source``, less those of an axis summed over."""
    if not np.ndim(result):
        return result
    if is_data_array(source):
        if without_axis is not None:
            source = source.isel({source.dims[without_axis]: 0}, drop=True)
        return source.copy(deep=False, data=result).drop_attrs(deep=False)
    if isinstance(source, pd.Series):
        return pd.Series(result, index=source.index, name=source.name)
    if isinstance(source, pd.DataFrame):
        if without_axis is not None:
            return pd.Series(result, index=source.axes[1 - without_axis % 2])
        return pd.DataFrame(result, index=source.index, columns=source.columns)
    return result


def _positions(own: pd.Index, wanted: pd.Index, names: tuple[str, str]) -> Any:
    both = f"{names[1]} and {names[0]}"
    by_position = "or drop the labels with .to_numpy() if both are in the same order"
    unique = own.is_unique and wanted.is_unique
    if unique and len(own) == len(wanted) and own.nlevels == wanted.nlevels:
        positions = own.get_indexer(wanted)
        if positions.min() >= 0:
            return positions
    own, wanted = own.to_flat_index(), wanted.to_flat_index()
    if unmatched := [*wanted.difference(own, False), *own.difference(wanted, False)]:
        raise ValueError(
            f"{both} have different labels: {unmatched[:_SHOWN]} are in only one; "
            f"give both the same labels, {by_position}"
        )
    raise ValueError(
        f"{both} repeat labels, so they cannot be matched; give each value a label "
        f"of its own, {by_position}"
    )


def _refuse_unclear_order(
    labels: pd.Index, plain: Any, axis: int, names: tuple[str, str], categories: bool
) -> None:
    if labels.is_monotonic_increasing and (not categories or _have_an_order(labels)):
        return
    array = np.asarray(plain)
    # A wrong shape has a message of its own, and equal values need no order.
    if not array.ndim or array.shape[axis] != len(labels):
        return
    if not pd.isna(array).any() and np.all(array == array.take([0], axis=axis)):
        return
    labelled, other = names
    raise ValueError(
        f"{labelled} has labels in no natural order ({labels[:_SHOWN].to_list()}) and "
        f"{other} has none, so they may not match; put {labelled} in the order of "
        f"{other} and drop its labels, as in series.loc[[first, second]].to_numpy(), "
        "or with .to_numpy() alone if it is in that order already"
    )


def _have_an_order(labels: pd.Index) -> bool:
    """Tell whether sorting puts labels in an order that means something.

    It does for numbers, letters and categories that someone has arranged. It does
    not for words: "high", "low", "medium".
    """
    if isinstance(labels, pd.CategoricalIndex):
        if labels.ordered or not labels.categories.is_monotonic_increasing:
            return True
        labels = labels.categories
    if isinstance(labels, pd.MultiIndex):
        return all(_have_an_order(level) for level in labels.levels)
    return labels.inferred_type != "string" or bool(labels.str.len().max() == 1)
