from collections import Counter
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

import psybayes as pb

visits = st.tuples(st.integers(0, 2), st.sampled_from(["calm", "tense", "sad", None]))


@given(st.lists(visits, max_size=40))
def test_interleaved_people_with_gaps_agree_with_a_loop(rows):
    rows = [(0, "calm"), *rows]
    expected = Counter(
        pair
        for person in range(3)
        for pair in pairwise(state for who, state in rows if who == person)
        if None not in pair
    )
    people, states = zip(*rows, strict=True)
    counts = pb.transition_counts(states, by=people).stack()
    assert counts[counts > 0].to_dict() == expected


def test_an_unvisited_state_keeps_its_row_and_column():
    states = pd.Categorical(["low", "high", "low"], ["low", "middle", "high"])
    counts = pb.transition_counts(states)
    assert list(counts) == ["low", "middle", "high"]
    assert counts.to_numpy().tolist() == [[0, 0, 1], [0, 0, 0], [1, 0, 0]]


def test_many_states_do_not_overflow_their_codes():
    counts = pb.transition_counts(np.arange(100))
    assert np.array_equal(counts, np.eye(100, k=1))


@pytest.mark.parametrize(
    ("states", "by", "cause"),
    [
        ([], None, "empty"),
        ([[1, 2], [2, 1]], None, "one sequence"),
        (["calm", "calm ", "sad"], None, "look alike"),
        (["calm", "", "sad"], None, "blank"),
        ([1, 2, 1], [1, 1], "by"),
        ([1, 2, 1], [1, None, 1], "missing"),
    ],
)
def test_unclear_sequences_are_refused_by_name(states, by, cause):
    with pytest.raises(ValueError, match=cause):
        pb.transition_counts(states, by=by)


@given(st.dictionaries(st.tuples(*[st.integers(0, 3)] * 2), st.sampled_from("abc")))
def test_rows_in_any_order_and_absent_visits_agree_with_a_loop(seen):
    seen, months = {(0, 0): "a"} | seen, [0, 6, 12, 24]
    expected = Counter(
        (state, seen[person, visit + 1])
        for (person, visit), state in seen.items()
        if (person, visit + 1) in seen
    )
    counts = pb.transition_counts(
        list(seen.values()),
        by=[person for person, _ in seen],
        time=[months[visit] for _, visit in seen],
        schedule=months,
    ).stack()
    assert counts[counts > 0].to_dict() == expected


@pytest.mark.parametrize(
    "times",
    [
        [1, 2, 3],
        [0.1, 0.2, 0.3],
        pd.date_range("2024-02-28", periods=3),
        pd.Categorical(["pre", "mid", "end"], ["pre", "mid", "end"], ordered=True),
    ],
)
def test_even_or_ordered_times_need_no_schedule(times):
    time = pd.Series(times).take([2, 0, 1, 0, 2]).reset_index(drop=True)
    counts = pb.transition_counts(list("baaba"), by=[1, 1, 1, 2, 2], time=time)
    assert counts.to_numpy().tolist() == [[1, 1], [0, 0]]


def test_nothing_is_counted_across_a_night_when_each_day_is_a_sequence():
    rows = pd.DataFrame({"person": [1, 1, 1, 1, 2], "day": [1, 1, 2, 2, 2]})
    counts = pb.transition_counts(list("ababa"), by=rows, time=[1, 2, 1, 2, 1])
    assert counts.to_numpy().tolist() == [[0, 2], [0, 0]]
    with pytest.raises(ValueError, match="by has 2 missing"):
        pb.transition_counts(list("ababa"), by=rows.replace({"day": {1: np.nan}}))


def test_the_index_can_be_the_time():
    days = pd.date_range("2024-01-01", periods=5)
    diary = pd.Series(list("abab"), days[[4, 0, 1, 2]])
    counts = pb.transition_counts(diary, time=diary.index, schedule=days)
    assert counts.to_numpy().tolist() == [[0, 1], [1, 0]]


@pytest.mark.parametrize(
    ("time", "schedule", "cause"),
    [
        ([1, 2, 4], None, "from 2 to 4 may be one step or several"),
        (["pre", "mid", "end"], None, "steps between times such as"),
        ([1, 2, 2], None, "two states at time 2"),
        ([1, None, 3], None, "time has 1 missing"),
        ([1, 2], None, "one value for each state"),
        ([1, 2, 4], [1, 2, 3], "time has 4, which is not in the schedule"),
        ([1, 2, 3], [1, 3, 2], "out of order"),
        ([1, 2, 3], [1, 2, 2, 3], "repeats"),
        (None, [1, 2, 3], "needs time="),
    ],
)
def test_unclear_times_are_refused_by_name(time, schedule, cause):
    with pytest.raises(ValueError, match=cause):
        pb.transition_counts(list("aba"), time=time, schedule=schedule)


@pytest.mark.parametrize("kind", [pd.Series, xr.DataArray, dict])
def test_people_and_times_are_matched_to_states_by_label(kind):
    rows = pd.DataFrame({"state": list("abba"), "by": [1, 1, 1, 2], "t": [1, 2, 3, 1]})
    by, time = kind(rows["by"][::-1]), kind(rows["t"][::-1])
    counts = pb.transition_counts(kind(rows["state"]), by, time=time)
    assert counts.to_numpy().tolist() == [[0, 1], [0, 1]]


@given(st.integers(0, 1000))
def test_the_stationary_distribution_is_where_the_chain_settles(seed):
    matrices = np.random.default_rng(seed).dirichlet([2, 2, 2], size=(2, 3))
    settled = np.linalg.matrix_power(matrices, 1000)[:, 0]
    assert pb.stationary_distribution(matrices) == pytest.approx(settled)


@pytest.mark.parametrize("rate", [1e-8, 1e-20, 1e-300])
def test_the_rarest_moves_decide_the_long_run(rate):
    matrix = [[1 - rate, rate], [3 * rate, 1 - 3 * rate]]
    assert pb.stationary_distribution(matrix) == pytest.approx([0.75, 0.25], rel=1e-14)


@given(st.integers(0, 1000))
def test_zeros_decide_whether_there_is_one_long_run(seed):
    weights = np.random.default_rng(seed).choice(3, (5, 5), p=[0.8, 0.1, 0.1])
    matrix = (weights + np.eye(5)) / (weights.sum(axis=1, keepdims=True) + 1)
    settled = np.linalg.matrix_power(matrix, 10_000)
    if np.allclose(settled, settled[0]):
        assert pb.stationary_distribution(matrix) == pytest.approx(settled[0])
    else:
        with pytest.raises(ValueError, match="separate groups"):
            pb.stationary_distribution(matrix)


def test_each_matrix_may_end_in_a_state_of_its_own_or_cycle():
    matrices = [[[1, 0], [0.5, 0.5]], [[0.5, 0.5], [0, 1]], [[0, 1], [1, 0]]]
    assert pb.stationary_distribution(matrices).tolist() == [[1, 0], [0, 1], [0.5, 0.5]]


def test_columns_are_matched_to_rows_and_the_states_keep_their_names():
    matrix = pd.DataFrame({"tense": [0.1, 0.7], "calm": [0.9, 0.3]}, ["calm", "tense"])
    expected = pytest.approx({"calm": 0.75, "tense": 0.25})
    assert pb.stationary_distribution(matrix).to_dict() == expected

    draws = xr.DataArray(matrix, dims=["from", "to"]).expand_dims(sample=2, axis=-1)
    shares = pb.stationary_distribution(draws)
    assert shares.dims == ("sample", "state")
    assert shares[0].to_series().to_dict() == expected
    with pytest.raises(ValueError, match="different labels"):
        pb.stationary_distribution(matrix.rename(columns={"calm": "sad"}))
