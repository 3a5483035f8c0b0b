import math

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import psybayes as pb


def simplexes(size):
    weights = st.lists(st.floats(0.01, 1), min_size=size, max_size=size)
    return weights.map(lambda values: np.array(values) / sum(values))


@given(simplexes(5), simplexes(5), st.sampled_from([None, 2, 10]))
def test_measures_agree_with_scipy(p, q, base):
    entropy, divergence = stats.entropy(p, base=base), stats.entropy(p, q, base=base)
    assert pb.entropy(p, base) == pytest.approx(entropy)
    assert pb.kl_divergence(p, q, base) == pytest.approx(divergence, abs=1e-12)
    assert pb.cross_entropy(p, q, base) == pytest.approx(entropy + divergence)


@given(simplexes(6))
def test_mutual_information_is_the_entropy_that_the_margins_share(p):
    joint = p.reshape(2, 3)
    margins = stats.entropy(joint.sum(axis=0)) + stats.entropy(joint.sum(axis=1))
    shared = margins - stats.entropy(p)
    assert pb.mutual_information(joint) == pytest.approx(shared, abs=1e-12)


def test_impossible_and_certain_events():
    assert pb.entropy([0, 0.5, 0.5]) == pytest.approx(math.log(2))
    assert str(pb.entropy([0, 1])) == str(pb.surprisal(1)) == "0.0"
    assert pb.surprisal(0) == math.inf
    assert pb.kl_divergence([0.5, 0.5], [0, 1]) == math.inf
    assert pb.cross_entropy([0.5, 0.5], [0, 1]) == math.inf
    assert pb.kl_divergence([0, 1], [0.5, 0.5]) == pytest.approx(math.log(2))


@pytest.mark.parametrize("size", [3, 10, 1000, 100_000])
def test_float32_rounding_is_accepted(size):
    p = np.full(size, 1 / size, dtype=np.float32)
    assert pb.entropy(p) == pytest.approx(math.log(size), rel=1e-6)


@pytest.mark.parametrize(
    ("p", "cause"),
    [
        ([-0.5, 1.5], "negative"),
        ([0.5, np.nan], "missing"),
        ([0.5, None], "missing"),
        ([], "empty"),
        ([0.1, 0.3], "sum to 0.4, not 1"),
        ([30, 70], "cannot exceed 1"),
        (0.3, "one number"),
        (["a", "b"], "only numbers"),
        ([np.inf, 0], "infinite"),
    ],
)
def test_bad_probabilities_are_refused_by_name(p, cause):
    with pytest.raises(ValueError, match=cause):
        pb.entropy(p)


@pytest.mark.parametrize("base", [1, 0, -2, 0.5])
def test_a_base_must_exceed_one(base):
    with pytest.raises(ValueError, match="base must be above 1"):
        pb.entropy([0.5, 0.5], base=base)


def test_series_are_matched_by_label():
    p = pd.Series({"rain": 0.01, "sun": 0.99})
    q = pd.Series({"sun": 0.3, "rain": 0.7})
    assert pb.kl_divergence(p, q) == pytest.approx(stats.entropy(p, [0.7, 0.3]))
    with pytest.raises(ValueError, match="different labels"):
        pb.kl_divergence(p, q.rename({"sun": "snow"}))


def test_frames_keep_their_labels_along_either_axis():
    table = pd.DataFrame({"fair": [0.5, 0.5], "sure": [0.0, 1.0]})
    assert pb.entropy(table, base=2, axis=0).to_dict() == {"fair": 1, "sure": 0}
    assert pb.entropy(table.T, base=2).to_dict() == {"fair": 1, "sure": 0}
    assert pb.surprisal(table["fair"], base=2).tolist() == [1, 1]


@pytest.mark.parametrize("first", [pd.Series, xr.DataArray, dict])
@pytest.mark.parametrize("second", [pd.Series, xr.DataArray, dict])
def test_every_kind_of_label_is_matched(first, second):
    p = pd.Series({"rain": 0.1, "sun": 0.9})
    assert pb.kl_divergence(first(p), second(p[::-1])) == 0
    assert pb.cross_entropy(first(p), second(p[::-1])) == pytest.approx(pb.entropy(p))
    assert pb.entropy(first(p)) == pytest.approx(stats.entropy(p))


def test_data_arrays_are_matched_by_dimension_and_keep_their_labels():
    coords = {"place": ["town", "desert"], "weather": ["rain", "sun"]}
    p = xr.DataArray([[0.5, 0.5], [0.0, 1.0]], coords)
    divergence = pb.kl_divergence(p, p[::-1, ::-1].T)
    assert divergence.to_series().to_dict() == {"town": 0, "desert": 0}
    assert pb.entropy(p.T, base=2, axis=0).sel(place="town") == 1
    assert pb.surprisal(p, base=2).sel(place="town", weather="sun") == 1
    assert pb.surprisal({"heads": 0.5}, base=2).to_dict() == {"heads": 1}
    with pytest.raises(ValueError, match="dimensions"):
        pb.kl_divergence(p, p.rename(place="year"))


def test_counted_shares_meet_a_plain_list_only_once_they_are_ordered():
    shares, plain = pd.Series(list("abbb")).value_counts(normalize=True), [0.25, 0.75]
    with pytest.raises(ValueError, match=r"p has labels in no natural order \(\['b'"):
        pb.kl_divergence(shares, plain)
    with pytest.raises(ValueError, match="q has labels in no natural order"):
        pb.cross_entropy(plain, shares)
    assert pb.kl_divergence(shares.loc[["a", "b"]].to_numpy(), plain) == 0
    assert pb.kl_divergence(shares.sort_index(), plain) == 0
    assert pb.cross_entropy(shares, [0.5, 0.5], base=2) == 1


@pytest.mark.parametrize(
    ("joint", "bits"),
    [
        ([[0.5, 0], [0, 0.5]], 1),
        ([[0.5, 0, 0], [0, 0, 0], [0, 0, 0.5]], 1),
        ([[1, 0], [0, 1e-200]], 1e-200 * 200 * math.log2(10)),
    ],
)
def test_mutual_information_with_empty_and_tiny_cells(joint, bits):
    assert pb.mutual_information(joint, base=2) == pytest.approx(bits, rel=1e-9, abs=0)


def test_the_totals_of_a_table_are_not_taken_for_outcomes():
    table = pd.crosstab(pd.Series([0, 1]), pd.Series([0, 1]), margins=True)
    with pytest.raises(ValueError, match="leave out margins=True"):
        pb.mutual_information(table / table.sum(axis=None))
