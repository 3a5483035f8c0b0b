import arviz_stats
import numpy as np
import pytest
import xarray as xr
from arviz_base import extract, from_dict
from scipy import signal, special, stats

import psybayes as pb

DRAWS = np.random.default_rng(1).normal(size=(4, 500))


def autocorrelated_runs(count, correlation=0.6):
    """Standard Normal chains that move as slowly as a sampler's."""
    noise = np.random.default_rng(2).normal(size=(count, 4, 600))
    gain = np.sqrt(1 - correlation**2)
    return signal.lfilter([gain], [1, -correlation], noise)[..., 100:]


@pytest.mark.parametrize(
    ("estimate", "truth"),
    [
        (pb.estimate_mean, 0),
        (pb.estimate_sd, 1),
        (lambda draws: pb.estimate_quantile(draws, 0.9), stats.norm.ppf(0.9)),
        (lambda draws: pb.estimate_probability(draws < 1), stats.norm.cdf(1)),
    ],
)
def test_the_error_is_the_typical_distance_from_the_truth(estimate, truth):
    found = [estimate(draws) for draws in autocorrelated_runs(150)]
    distance = np.sqrt(np.mean([(one.value - truth) ** 2 for one in found]))
    assert np.mean([one.mcse for one in found]) == pytest.approx(distance, rel=0.2)


def half_normal(z):
    return -special.ndtri(special.ndtr(-z) / 2)


def every_estimate(draws):
    return [
        pb.estimate_mean(draws),
        pb.estimate_sd(draws),
        pb.estimate_quantile(draws, 0.5),
        pb.estimate_quantile(draws, 0.9),
        pb.estimate_probability(draws > 0.9),
        *pb.estimate_hdi(draws),
    ]


def stated_over_real(runs):
    """Each estimate's typical error, as a multiple of its spread between the runs."""
    found = np.array([[(one.value, one.mcse) for one in run] for run in runs])
    return np.sqrt(np.mean(found[..., 1] ** 2, axis=0)) / found[..., 0].std(axis=0)


@pytest.mark.parametrize("correlation", [-0.3, 0, 0.8])
@pytest.mark.parametrize(
    "form",
    [lambda z: np.exp(z / 2), half_normal, special.ndtr, lambda z: np.floor(15 * z)],
    ids=["skewed", "bounded", "flat", "discrete"],
)
def test_every_error_is_within_twice_the_spread(form, correlation):
    runs = form(autocorrelated_runs(60, correlation))
    ratios = stated_over_real(map(every_estimate, runs))
    assert ((ratios > 0.5) & (ratios < 2)).all(), ratios


@pytest.mark.parametrize(("length", "prob"), [(50, 0.94), (1000, 0.99), (10_000, 0.94)])
def test_the_errors_of_an_hdi_suit_its_level_and_the_length_of_the_run(length, prob):
    runs = np.random.default_rng(3).normal(size=(80, 4, length))
    ratios = stated_over_real(pb.estimate_hdi(draws, prob) for draws in runs)
    assert ratios == pytest.approx([1, 1], rel=0.3)


def test_shuffled_draws_keep_their_error():
    trees = [from_dict({"posterior": {"x": x}}) for x in autocorrelated_runs(40, 0.9)]
    subsets = [extract(tree, num_samples=1000, random_seed=1) for tree in trees]
    assert 0.7 < stated_over_real([pb.estimate_mean(x)] for x in subsets) < 1.4


@pytest.mark.parametrize("unit", [1e-100, 1e100])
def test_the_unit_does_not_matter(unit):
    scaled = pb.summarize({"x": unit * DRAWS}).loc["x"]
    plain = pb.summarize({"x": DRAWS}).loc["x"]
    assert [x.mcse / unit for x in scaled] == pytest.approx([x.mcse for x in plain])


def test_a_constant_has_no_error():
    row = pb.summarize({"one": 1 + 2e-16 * (DRAWS > 1)}).loc["one"]
    assert list(map(str, row)) == ["1 ± 0", "0 ± 0", "1 ± 0", "1 ± 0"]


def test_the_mean_of_an_unseen_event_has_an_error():
    assert pb.estimate_mean(DRAWS > 9) == pb.estimate_probability(DRAWS > 9)


def test_one_rare_event_is_not_a_heavy_tail():
    assert pb.estimate_mean(2000.0 * (DRAWS.max() == DRAWS)).mcse == pytest.approx(
        1, rel=0.01
    )


def test_an_estimate_is_formatted_and_rounded_like_its_value():
    estimate = pb.Estimate(0.84899, 0.0057)
    assert f"{estimate:.2f} {estimate:.0%} {estimate:6.1f}" == "0.85 85%    0.8"
    assert f"{estimate}|{estimate:>14}" == "0.849 ± 0.006| 0.849 ± 0.006"
    assert (round(estimate, 2), repr(round(estimate))) == (0.85, "1")


@pytest.mark.parametrize(
    ("value", "mcse", "text"),
    [
        (0.84899, 0.0057, "0.849 ± 0.006"),
        (0.84899, 0.0123, "0.849 ± 0.012"),
        (54.128, 4.2, "54 ± 4"),
        (12345, 420, "12300 ± 400"),
        (-0.0001, 0.05, "0.00 ± 0.05"),
        (3, 0, "3 ± 0"),
        (5.18e25, 1.1e24, "5.18e+25 ± 1.1e+24"),
    ],
)
def test_an_estimate_shows_the_digits_that_its_error_supports(value, mcse, text):
    assert str(pb.Estimate(value, mcse)) == text


def test_summarize_agrees_with_arviz_and_keeps_labels():
    values = np.stack([DRAWS, 5 + 2 * DRAWS[::-1]], axis=-1)
    posterior = xr.Dataset(
        {"theta": (("chain", "draw", "face"), values)}, {"face": ["happy", "sad"]}
    )
    table = pb.summarize(posterior, prob=0.9)
    reference = arviz_stats.summary(
        posterior, ci_prob=0.9, ci_kind="hdi", round_to="none"
    )
    assert list(table.index) == list(reference.index) == ["theta[happy]", "theta[sad]"]
    assert table.map(float).to_numpy() == pytest.approx(
        reference.iloc[:, :4].to_numpy()
    )
    assert [m.mcse for m in table["mean"]] == pytest.approx(
        list(reference["mcse_mean"])
    )
    assert [sd.mcse for sd in table["SD"]] == pytest.approx(list(reference["mcse_sd"]))


def test_people_named_alike_each_get_a_row():
    values = np.stack([DRAWS, 5 + DRAWS], axis=-1)
    posterior = xr.Dataset(
        {"x": (("chain", "draw", "person"), values)}, {"person": ["Sam", "Sam"]}
    )
    means = pb.summarize(posterior)["mean"].map(round)
    assert means.to_dict() == {"x[Sam #1]": 0, "x[Sam #2]": 5}


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: pb.estimate_mean(DRAWS.T), r"\(chains, draws\)"),
        (lambda: pb.estimate_mean([1, 2, 3]), "at least 20"),
        (lambda: pb.estimate_mean(np.append(DRAWS, np.nan)), "missing"),
        (lambda: pb.estimate_probability(DRAWS), "true or false"),
        (lambda: pb.estimate_hdi(DRAWS, prob=95), "write 0.95"),
        (lambda: pb.summarize({"theta": DRAWS}, ["thata"]), "choose from"),
        (lambda: pb.summarize(DRAWS), "no named draws"),
        (lambda: pb.summarize({"odds": DRAWS * np.inf}), "odds: .* infinite"),
        (lambda: pb.diagnose({}), "no named draws"),
        (lambda: pb.estimate_mean(DRAWS[:3] + np.c_[[0, 1, 2]]), "one at a time"),
        (lambda: pb.estimate_sd(DRAWS[:3] * np.c_[[1, 2, 3]]), "one at a time"),
        (lambda: pb.estimate_probability(np.c_[[0, 1, 2]] < DRAWS[:3]), "one at a"),
        (lambda: pb.estimate_mean(np.sort(DRAWS, axis=None)), "order drawn"),
        (lambda: pb.estimate_quantile(DRAWS, 1e-5), "needs 1,000,000 effective"),
        (lambda: pb.estimate_hdi(DRAWS, 0.999), "needs 5,000 effective"),
        (lambda: pb.estimate_mean(DRAWS / DRAWS[::-1, ::-1]), "heavy a tail"),
        (lambda: pb.summarize({"odds": np.exp(3 * DRAWS)}), "odds: .* heavy a tail"),
        (lambda: pb.Estimate(1, -1), "negative"),
    ],
)
def test_unusable_draws_are_refused_by_name(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
