import numpy as np
import pytest
from arviz_base import extract, from_dict
from arviz_stats.base import array_stats
from scipy import signal

import psybayes as pb

GOOD = np.random.default_rng(1).normal(size=(4, 1000))
APART = GOOD + np.arange(4)[:, None]


def first(count):
    return np.arange(GOOD.size).reshape(GOOD.shape) < count


def result(draws=GOOD, **statistics):
    usual = {"diverging": first(0), "energy": GOOD, "tree_depth": 3 + first(0)}
    return from_dict({"posterior": {"x": draws}, "sample_stats": usual | statistics})


def test_a_healthy_verdict_lists_what_was_checked():
    assert pb.diagnose(result()) == (
        "Healthy: R-hat at most 1.01, bulk and tail ESS at least 400, no divergences,\n"
        "tree depth seldom or never at the default limit of 10, E-BFMI at least 0.3."
    )


@pytest.mark.parametrize("draws", [{"x": GOOD}, from_dict({"posterior": {"x": GOOD}})])
def test_what_was_not_recorded_is_said_to_be_unchecked(draws):
    verdict = pb.diagnose(draws)
    assert verdict.startswith("Healthy")
    assert verdict.endswith("not checked: divergences, tree depth, E-BFMI.")


def test_one_divergence_is_reported_from_the_result_or_its_posterior():
    idata = result(diverging=first(1))
    expected = "Unreliable: divergences in 1 of 4000 draws."
    assert pb.diagnose(idata) == pb.diagnose(idata.posterior) == expected


@pytest.mark.parametrize(
    "part",
    [
        lambda idata: idata.posterior.to_dataset(),
        lambda idata: idata.posterior.isel(draw=slice(500)),
        lambda idata: idata.posterior.copy(),
        lambda idata: idata.filter(lambda node: node.name == "posterior"),
        lambda idata: {"x": idata.posterior["x"]},
        lambda idata: extract(idata, keep_dataset=True),
    ],
)
def test_draws_parted_from_their_divergences_are_refused(part):
    idata = result(diverging=first(4000))
    idata.posterior.attrs["inference_library"] = "pymc"
    with pytest.raises(ValueError, match="give the whole result"):
        pb.diagnose(part(idata))


@pytest.mark.parametrize(
    "draws",
    [APART, GOOD.cumsum(axis=1), GOOD[:, :50], GOOD * [[1], [1], [1], [3]]],
    ids=["apart", "wandering", "short", "wider"],
)
def test_poor_mixing_is_named(draws):
    verdict = pb.diagnose({"fine": GOOD, "x": draws})
    assert verdict.startswith("Unreliable: poor mixing of x (R-hat ")
    assert "fine" not in verdict


@pytest.mark.parametrize("length", [20, 23, 500, 501])
@pytest.mark.parametrize("correlation", [-0.8, 0, 0.6, 0.99])
@pytest.mark.parametrize("form", [np.exp, np.round], ids=["skewed", "tied"])
def test_the_numbers_are_those_of_arvizs_own_methods(length, correlation, form):
    noise = GOOD[:, :length] * [[1], [1], [1], [2]] + [[0.5], [0], [0], [0]]
    chains = form(signal.lfilter([1], [1, -correlation], noise))
    r_hat, bulk = array_stats.rhat(chains), array_stats.ess(chains)
    tail = array_stats.ess(chains, method="tail", prob=(0.05, 0.95))
    expected = f"x (R-hat {r_hat:.3f}, ESS {int(min(bulk, tail))})"
    assert expected in pb.diagnose({"x": chains})


@pytest.mark.parametrize("beyond", [GOOD.max(), 1])
def test_a_quantity_with_infinite_draws_is_named_and_judged_by_its_ranks(beyond):
    ratio = np.where(abs(GOOD) >= beyond, GOOD * np.inf, GOOD)
    verdict = pb.diagnose({"x": GOOD, "ratio": ratio})
    assert verdict.startswith("Healthy")
    assert "Infinite in some draws: ratio." in verdict
    finite = pb.diagnose({"x": APART}).splitlines()[0]
    assert finite in pb.diagnose({"x": np.where(APART.max() == APART, np.inf, APART)})


def test_missing_draws_are_a_problem_and_the_rest_are_still_judged():
    verdict = pb.diagnose({"root": np.where(first(1), np.nan, GOOD), "x": APART})
    assert verdict.startswith(
        "Unreliable: missing (NaN) draws of root;\npoor mixing of x ("
    )


def test_the_worst_of_many_come_first_and_the_rest_are_counted():
    draws = np.stack([GOOD] * 60 + [GOOD[:, :50].repeat(20, 1)] * 7 + [APART], axis=-1)
    verdict = pb.diagnose(result(draws))
    assert verdict.startswith("Unreliable: poor mixing of x[67] (")
    assert verdict.endswith(" and 3 more.")


def test_people_named_alike_are_each_judged():
    idata = from_dict(
        {"posterior": {"x": np.stack([APART, GOOD], axis=-1)}},
        coords={"person": ["Sam", "Sam"]},
        dims={"x": ["person"]},
    )
    assert pb.diagnose(idata).startswith("Unreliable: poor mixing of x[Sam #1] (")


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_constant_is_not_poor_mixing(dtype):
    rounded = (1 + np.finfo(dtype).eps * first(1500)).astype(dtype)
    draws = {"x": GOOD, "zero": 0 * GOOD, "one": rounded}
    for names in (None, ["zero", "one"]):
        verdict = pb.diagnose(draws, names)
        assert verdict.startswith("Healthy")
        assert "Constant, so not judged: zero, one." in verdict


@pytest.mark.parametrize(
    "draws",
    [0 * GOOD, APART - GOOD, np.where(first(1000), 0.67, GOOD)],
    ids=["together", "apart", "one"],
)
def test_a_stuck_chain_is_not_a_constant(draws):
    verdict = pb.diagnose(result(draws.round(9)))
    assert verdict == "Unreliable: a chain is stuck at one value of x."


@pytest.mark.parametrize("events", [GOOD.max() == GOOD, np.median(GOOD) < GOOD])
def test_rare_and_even_events_are_healthy(events):
    assert pb.diagnose(result(events)).startswith("Healthy")


@pytest.mark.parametrize(
    "flag", ["reached_max_treedepth", "maxdepth_reached", "reached_max_tree_depth"]
)
def test_each_samplers_flag_for_tree_depth_is_read(flag):
    assert pb.diagnose(result(**{flag: first(50)})).startswith("Healthy")
    assert pb.diagnose(result(**{flag: first(300)})) == (
        "Unreliable: tree depth reached its limit in 30% of a chain's draws."
    )


@pytest.mark.parametrize(
    ("depth", "limit", "words"),
    [
        (10, None, "Unreliable: tree depth reached the default limit of 10 in 30%"),
        (10, 12, "Healthy"),
        (12, 12, "Unreliable: tree depth reached its limit of 12"),
        (12, None, "not checked: the raised limit on tree depth"),
    ],
)
def test_stans_tree_depth_is_compared_with_the_limit(depth, limit, words):
    idata = result(tree_depth=np.where(first(300), depth, 3))
    assert words in pb.diagnose(idata, max_treedepth=limit)


@pytest.mark.parametrize("slow", [GOOD.cumsum(axis=1), 0])
def test_a_slowly_changing_energy_is_reported(slow):
    verdict = pb.diagnose(result(energy=np.where(first(1000), slow, GOOD)))
    assert verdict.startswith("Unreliable: E-BFMI below 0.3 in 1 of 4 chains")


def test_joined_chains_are_refused():
    with pytest.raises(ValueError, match="not joined end to end"):
        pb.diagnose({"x": APART.ravel()})
