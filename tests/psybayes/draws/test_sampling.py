import pytest

import psybayes as pb


def test_book_seed_shifts_every_seed_without_collisions(monkeypatch):
    seeds = []
    for shift in range(21):
        monkeypatch.setenv("BOOK_SEED", str(shift))
        seeds += [
            pb.seed(1),
            pb.pymc_options(2)["random_seed"],
            pb.stan_options(3)["seed"],
        ]
    assert seeds[:3] == [1, 2, 3]
    assert len(set(seeds)) == len(seeds)


@pytest.mark.parametrize("quiet", [False, True])
def test_the_runner_sets_cores_and_progress(monkeypatch, quiet):
    monkeypatch.setenv("BOOK_CORES", "3")
    monkeypatch.setenv("BOOK_QUIET", "1" if quiet else "")
    pymc, stan = pb.pymc_options(1), pb.stan_options(1)
    assert (pymc["cores"], pymc["quiet"]) == (3, quiet)
    assert (stan["parallel_chains"], stan["show_progress"]) == (3, not quiet)


def test_a_seed_that_is_no_number_is_refused(monkeypatch):
    monkeypatch.setenv("BOOK_SEED", "five")
    with pytest.raises(ValueError, match="BOOK_SEED must be a whole number"):
        pb.seed(1)
