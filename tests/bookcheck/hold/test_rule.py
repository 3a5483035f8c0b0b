"""The rule's boundaries, as literal values, so that loosening it fails here."""

import numpy as np
import pytest

from bookcheck.hold.rule import differences, measure

# Mean 0.500 and SD 0.010.
TWELVE = ["0.487", "0.513", *["0.490", "0.510"] * 4, "0.500", "0.500"]


def passes(runs, text):
    return not list(differences(measure(runs), text))


@pytest.mark.parametrize(
    ("now", "verdict"), [("0.601", 1), ("0.602", 0), ("0.399", 1), ("0.398", 0)]
)
def test_a_sampled_number_may_move_by_ten_sds_and_a_unit(now, verdict):
    assert passes(TWELVE, now) == verdict


@pytest.mark.parametrize("size", [1e-12, -1e-12, 1e20])
def test_a_number_that_varies_by_factors_is_held_by_factors(size):
    rng, false_alarms = np.random.default_rng(1), 0
    for _ in range(200):
        *runs, now = (f"{p:.1e}" for p in size * rng.lognormal(0, 1, 13))
        false_alarms += not passes(runs, now)
        for wrong in (size * 1e-9, size * 1e9, -size, 0):
            assert not passes(runs, f"{wrong:.1e}")
    assert false_alarms == 0


@pytest.mark.parametrize(
    ("text", "unrounded", "now", "verdict"),
    [
        ("1.00", [[1.004], [1.002]], "1.01", True),
        ("1.00", [[1.004], [1.002]], "1.02", False),
        ("48%", [[0.482], [0.484]], "49%", True),
        ("0.1", [[0.101], [0.103]], "0.19", False),
        ("60.02", [[60.0223, 1.004], [60.0223, 1.002]], "60.03", False),
        ("0.5 0.503", [[0.5, 0.503], [0.5, 0.5031]], "0.6 0.503", False),
        ("a | 0.5 | 0.503", [[0.5, 0.503], [0.5, 0.5031]], "a | 0.6 | 0.503", False),
        ("a | 0.50", [[0.5, 0.503], [0.5, 0.501]], "a | 0.51", True),
        ("0.85 0.85", [[0.849, 0.851], [0.849, 0.852]], "0.86 0.85", False),
        ("0.25 0.25", [[0.25, 0.251], [0.25, 0.252]], "0.26 0.25", False),
    ],
)
def test_only_a_digit_with_draws_behind_it_may_flip(text, unrounded, now, verdict):
    assert (not any(differences(measure([text] * 12, unrounded), now))) == verdict


def test_an_exact_number_stays_exact_beside_a_sampled_one():
    runs = [f"exact 60.02, draws {drawn}" for drawn in TWELVE]
    assert passes(runs, "exact 60.02, draws 0.550")
    assert not passes(runs, "exact 60.03, draws 0.500")


@pytest.mark.parametrize(
    ("runs", "now", "verdict"),
    [
        (["0.50 ± 0.01", "0.51 ± 0.01"], "0.80 ± 0.059", False),
        (["100.0 ± 15.0"] * 2, "160.0 ± 15.0", False),
        (["10 ± 0", "10.0 ± 0.4"], "10.0 ± 0.5", True),
        (["0.16", "0.164", "0.163"], "0", False),
        (["+0.01", "-0.01"], "0.00", True),
        (["[ 0.1 -0.2]", "[0.2 0.2]"], "[-0.1  0.2]", True),
        (["1,587", "1,410"], "987", True),
        (["-0.00"] * 2, "0.00", True),
        (["0.0001", "0.0003", "0.0005"], "0.0000", True),
        (["-0.25"] * 2, "0.25", False),
        (["5.18e+20"] * 2, "5.18e+21", False),
        (["1" * 40] * 2, "1" * 39 + "2", False),
        (["women 1 men 2"] * 2, "men 1 women 2", False),
        (["0.1", "0.2"], "nan", False),
        (["x ≈0.5000"] * 2, "x ≈0.5001", True),
        (["x ≈0.5000"] * 2, "x ≈0.5002", False),
        (["Degree 12"] * 2, "Degree 13", False),
    ],
)
def test_cases(runs, now, verdict):
    assert passes(runs, now) == verdict


@pytest.mark.parametrize(
    ("runs", "now", "verdict"),
    [(12, "1.01", True), (12, "1.02", False), (2, "1.10", True), (2, "1.11", False)],
)
def test_only_a_small_step_may_be_rounding(runs, now, verdict):
    [found] = differences(measure(["1.00"] * runs), now)
    assert found.may_be_rounding == verdict
