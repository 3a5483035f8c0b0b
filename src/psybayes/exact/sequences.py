"""Transitions between the states of a first-order Markov chain."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from psybayes.exact.labels import aligned, from_mapping

type Codes = NDArray[np.intp]


def transition_counts(
    states: ArrayLike,
    by: ArrayLike | None = None,
    *,
    time: ArrayLike | None = None,
    schedule: ArrayLike | None = None,
) -> pd.DataFrame:
    """Count the moves from each state to each state.

    Parameters
    ----------
    states : array_like
        Numbers or labels. Nothing is counted into, out of or across a missing
        value. A categorical keeps its order and its unvisited states.
    by : array_like, optional
        Whose state each one is. People's rows may be interleaved, and nothing is
        counted from one person to another. Several columns of a DataFrame, such as
        person and day, make a sequence of each combination.
    time : array_like, optional
        When each state was seen. With it, rows may be in any order, and nothing is
        counted across a visit that has no row. Without it, each person's rows must
        be in time order, with one for every missed visit.
    schedule : array_like, optional
        The time of every planned visit, in order. It is needed unless the times
        that occur are evenly spaced, or are an ordered categorical.

    Returns
    -------
    DataFrame
        Rows are the state left, columns the state entered.

    Examples
    --------
    >>> pb.transition_counts(["calm", "calm", "tense", None, "calm"])
    to     calm  tense
    from
    calm      1      1
    tense     0      0

    The same diary, with no row for the fourth day:

    >>> moods, days = ["calm", "calm", "tense", "calm"], [1, 2, 3, 5]
    >>> pb.transition_counts(moods, time=days, schedule=range(1, 6))
    to     calm  tense
    from
    calm      1      1
    tense     0      0
    """
    states = from_mapping(states)
    entered, labels = _coded_states(states)
    people = np.zeros_like(entered) if by is None else _coded_people(by, states)
    if time is not None:
        times = _for_each_state(time, states, "time")
        order, follows = _order_by_visit(people, times, schedule)
    elif schedule is not None:
        raise ValueError("schedule needs time=, which says when each state was seen")
    else:
        order = np.argsort(people, kind="stable")
        follows = np.diff(people[order]) == 0
    left, entered = entered[order[:-1]], entered[order[1:]]
    pairs = (left * len(labels) + entered)[follows & (left >= 0) & (entered >= 0)]
    return pd.DataFrame(
        np.bincount(pairs, minlength=len(labels) ** 2).reshape(len(labels), -1),
        index=pd.Index(labels, name="from"),
        columns=pd.Index(labels, name="to"),
    )


def _coded_states(states: Any) -> tuple[Codes, list[Any]]:
    """Number the states from 0, with -1 for a missing one."""
    if np.ndim(states) != 1:
        raise ValueError(
            "states must be one sequence; stack several, and say whose each is with by="
        )
    sequence = pd.Categorical(pd.Series(states))
    labels = list(sequence.categories)
    if not labels or not len(sequence):
        raise ValueError("states is empty or all missing; give at least one state")
    if len({str(label).strip() for label in labels} - {""}) < len(labels):
        raise ValueError(
            f"states has labels that are blank or look alike: {labels[:10]}; "
            "spell each state one way, and mark a missing one with None"
        )
    return sequence.codes.astype(np.intp), labels


def _coded_people(by: Any, states: Any) -> Codes:
    if isinstance(by, pd.DataFrame):
        by = by.groupby(list(by), sort=False).ngroup()  # NaN where a key is missing
    people: Codes = pd.factorize(_for_each_state(by, states, "by"))[0]
    return people


def _for_each_state(values: Any, states: Any, name: str) -> pd.Series:
    values = from_mapping(values)
    if np.shape(values) != np.shape(states):
        raise ValueError(
            f"{name} has shape {np.shape(values)} and states {np.shape(states)}; "
            "give one value for each state"
        )
    # An index is taken from the states' own rows, so it is in their order.
    if not isinstance(values, pd.Index):
        values = aligned(values, states, (name, "states"))
    column = pd.Series(values)
    if missing := column.isna().sum():
        raise ValueError(f"{name} has {missing} missing; fill or drop those rows")
    return column


def _order_by_visit(
    people: Codes, times: pd.Series, schedule: Any
) -> tuple[Codes, NDArray[np.bool_]]:
    """Sort the rows, and say which are one visit after the row before."""
    planned = _evident_schedule(times) if schedule is None else pd.Index(schedule)
    if not planned.is_unique:
        raise ValueError("schedule repeats a time; list each planned visit once")
    if planned.dtype.kind in "iufmM" and not planned.is_monotonic_increasing:
        raise ValueError(f"schedule is out of order: {planned[:10].to_list()}; sort it")
    visits = planned.get_indexer(times)
    if (visits < 0).any():
        raise ValueError(
            f"time has {times[visits < 0].to_list()[0]!r}, which is not in the "
            "schedule; give each row the time of its planned visit"
        )
    # A spare slot after each person keeps them apart from the next.
    slots = people * (len(planned) + 1) + visits
    order = np.argsort(slots)
    steps = np.diff(slots[order])
    if not steps.all():
        raise ValueError(
            f"one person has two states at time {times.iloc[order[steps.argmin()]]}; "
            "say whose each state is with by=, and keep one row for each visit"
        )
    return order, steps == 1


def _evident_schedule(times: pd.Series) -> pd.Index:
    if isinstance(times.dtype, pd.CategoricalDtype) and times.cat.ordered:
        return times.cat.categories
    seen = pd.Index(times.drop_duplicates().to_list())
    if seen.dtype.kind not in "iufmM":
        raise ValueError(
            f"the steps between times such as {seen[:3].to_list()} are unknown; give "
            "numbers or dates from pd.to_datetime, or list every planned visit in "
            "order with schedule="
        )
    seen = seen.sort_values()
    gaps = np.diff(seen.values)
    # A wider gap may be a longer step, or a visit that nobody made.
    if gaps.size and (wider := gaps / gaps.min() > 1 + 1e-6).any():
        raise ValueError(
            f"the times are unevenly spaced, so from {seen[wider.argmax()]} to "
            f"{seen[wider.argmax() + 1]} may be one step or several; list every "
            "planned visit, as in schedule=[0, 6, 12, 24] or schedule=range(1, 31)"
        )
    return seen
