import pandas as pd
import pytest

from psybayes.exact.labels import aligned

NAMES = ("counts", "the prior")
PLAIN = [5, 1, 2]
RISING, ALPHABETICAL = ["low", "medium", "high"], ["high", "low", "medium"]


@pytest.mark.parametrize(
    "labels",
    [
        [1, 2, 5],
        ["A", "B", "C"],
        pd.interval_range(0, 3),
        pd.CategoricalIndex(RISING, RISING),
        pd.CategoricalIndex(ALPHABETICAL, ordered=True),
        pd.MultiIndex.from_tuples([(1, "a"), (1, "b"), (2, "a")]),
    ],
)
def test_a_natural_order_meets_plain_values_and_its_reverse_does_not(labels):
    counts = pd.Series([1, 2, 3], labels)
    assert aligned(counts, PLAIN, NAMES, categories=True) is counts
    with pytest.raises(ValueError, match="counts has labels in no natural order"):
        aligned(counts.iloc[::-1], PLAIN, NAMES, categories=True)


@pytest.mark.parametrize(
    "labels", [ALPHABETICAL, pd.CategoricalIndex(ALPHABETICAL), ["1", "10", "2"]]
)
def test_the_alphabet_orders_cases_but_not_categories(labels):
    counts = pd.Series([1, 2, 3], labels)
    assert aligned(counts, PLAIN, NAMES) is counts
    with pytest.raises(ValueError, match="no natural order"):
        aligned(counts, PLAIN, NAMES, categories=True)


@pytest.mark.parametrize(
    ("own", "wanted", "cause"),
    [
        ("abc", "abd", r"different labels: \['d', 'c'\]"),
        ("ab", "abc", r"different labels: \['c'\]"),
        ("abc", "ab", r"different labels: \['c'\]"),
        ("aab", "aba", "repeat labels"),
        ([(1, 2), (3, 4)], [1, 3], "different labels"),
    ],
)
def test_labels_that_cannot_be_matched_are_refused_by_name(own, wanted, cause):
    values, reference = (pd.Series(0, pd.Index([*each])) for each in (own, wanted))
    with pytest.raises(ValueError, match=cause):
        aligned(values, reference, NAMES)
