import bambi as bmb
import numpy as np
import pandas as pd
import pymc as pm
import pytest

import psybayes as pb
from psybayes.draws.observations import LogMarginalLikelihood, observations_of

Y = np.array([1.0, 4, 0, 2])
TABLE = pd.DataFrame(
    {
        "y": [0, 1, 1, 0, 1, 0],
        "a": [np.nan, 1, 2, 3, 5, 4],
        "b": [2, 1, 5, 3, 4, np.nan],
        "n": [3, 3, 4, 4, 5, 5],
    }
)


def in_pymc(build):
    with pm.Model() as model:
        build(pm.Uniform("p"))
    return LogMarginalLikelihood(-1, 0.01, observations_of(model, model))


def in_bambi(formula, table=TABLE, **options):
    model = bmb.Model(formula, table, dropna=True, **options)
    model.build()
    return LogMarginalLikelihood(-1, 0.01, observations_of(model.backend.model, model))


def normal(y):
    return lambda p: pm.Normal("y", p, observed=y)


def binomial(trials):
    return lambda p: pm.Binomial("y", trials, p, observed=Y)


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        (normal(Y), normal(Y[1:]), "4 observations against 3"),
        (normal(Y[:-1]), normal(Y[1:]), "other values"),
        (normal(Y), normal(np.log1p(Y)), "other values"),
        (normal(Y), normal(Y / Y.std()), "other values"),
        (normal(Y * 1e-12), normal(Y * 2e-12), "other values"),
        (normal(Y + 1e9), normal(Y * 2 + 1e9), "other values"),
        (binomial(5), binomial(6), "other numbers of trials"),
        (
            lambda p: pm.Binomial("y", 4, p, observed=3),
            lambda p: pm.Bernoulli("y", p, observed=[1, 1, 0, 1]),
            "1 observations against 4",
        ),
        (binomial(5), normal(Y), "to 4 of the observations and the other to 0"),
        (
            lambda p: pm.Censored("y", pm.Normal.dist(p), upper=4, observed=Y),
            normal(Y),
            "to 1 of the observations",
        ),
        (
            lambda p: pm.HurdleGamma("y", p, 1, 1, observed=Y),
            normal(Y),
            "to 1 of the observations",
        ),
    ],
)
def test_models_of_different_data_are_not_compared(first, second, message):
    with pytest.raises(ValueError, match=message):
        pb.bayes_factor(in_pymc(first), in_pymc(second))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (normal(Y), lambda p: pm.StudentT("score", 3, p, observed=Y[::-1])),
        (normal(Y), lambda p: pm.Normal("y", p, observed=pm.Data("seen", Y))),
        (normal(Y), normal(Y.reshape(2, 2) / 3 * 3)),
        (normal(Y), lambda p: [pm.Normal(str(y), p, observed=y) for y in Y]),
        (binomial(5), lambda p: pm.BetaBinomial("y", 1, p, n=5, observed=Y)),
        (binomial(5), lambda p: pm.Poisson("y", p, observed=Y)),
    ],
)
def test_the_same_data_may_be_named_and_arranged_otherwise(first, second):
    assert pb.bayes_factor(in_pymc(first), in_pymc(second)).value == 1


@pytest.mark.parametrize(
    "models",
    [
        [("y ~ a", TABLE), ("y ~ b", TABLE)],
        [("y ~ a", TABLE[["y", "a"]]), ("y ~ b", TABLE[["y", "b"]])],
        [(f"{outcome} ~ 1", TABLE.assign(z=1 - TABLE.y)) for outcome in "yz"],
    ],
)
def test_other_answers_with_the_same_totals_are_not_the_same_data(models):
    first, second = (in_bambi(*model, family="bernoulli") for model in models)
    with pytest.raises(ValueError, match="another order"):
        pb.bayes_factor(first, second)


def test_a_table_may_be_sorted_between_two_fits():
    ordered = TABLE.dropna(subset="a").sort_values("y", ignore_index=True).assign(z=1)
    second = in_bambi("y ~ n", ordered, categorical="n")
    assert pb.bayes_factor(in_bambi("y ~ a"), second).value == 1


def test_weighted_rows_are_not_the_same_data():
    with pytest.raises(ValueError, match="other weights"):
        pb.bayes_factor(in_bambi("weighted(y, n) ~ 1"), in_bambi("y ~ 1"))
