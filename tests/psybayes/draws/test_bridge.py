import math

import arviz as az
import bambi as bmb
import numpy as np
import pandas as pd
import pymc as pm
import pytest
from pymc.distributions import transforms
from scipy import integrate, signal, special, stats

import psybayes as pb

EFFECTS = np.array([28.0, 8, -3, 7, -1, 1, 18, 12])
ERRORS = np.array([15.0, 10, 16, 11, 9, 11, 10, 18])
NEIGHBOURS = np.array([[0.0, 1], [1, 0]])

pytestmark = pytest.mark.filterwarnings(
    "ignore:DataTree.ds is deprecated:FutureWarning:bambi"
)


def assert_near(estimate, exact, largest_error):
    assert 0 < estimate.mcse < largest_error
    assert estimate.value == pytest.approx(exact, abs=5 * estimate.mcse)


def standard_normal(point):
    return -0.5 * np.sum(point**2 + math.log(2 * math.pi))


def normal_draws(*shape):
    return np.random.default_rng(1).normal(size=shape)


@pytest.fixture(scope="module")
def schools():
    with pm.Model() as model:
        mu, tau = pm.Normal("mu", 0, 5), pm.HalfNormal("tau", 5)
        z = pm.Normal("z", shape=8)
        pm.Normal("y", mu + tau * z, ERRORS, observed=EFFECTS)
        idata = pm.sample(
            chains=4, nuts_sampler="nutpie", target_accept=0.9, **pb.pymc_options(1)
        )
    return model, idata


def test_a_hierarchical_model_agrees_with_quadrature(schools):
    def given_tau(tau):
        covariance = 5**2 + np.diag(ERRORS**2 + tau**2)
        likelihood = stats.multivariate_normal.pdf(EFFECTS, cov=covariance)
        return likelihood * stats.halfnorm.pdf(tau, scale=5)

    exact = math.log(integrate.quad(given_tau, 0, 60, epsabs=0)[0])
    assert_near(pb.log_marginal_likelihood(*schools, seed=2), exact, 0.03)


def test_a_simplex_and_a_limit_that_is_itself_a_parameter():
    counts, rng = np.array([10, 20, 6, 14]), np.random.default_rng(1)
    with pm.Model() as model:
        theta = pm.Dirichlet("theta", np.ones(4))
        pm.Multinomial("y", 50, theta, observed=counts)
        pm.Uniform("below", 0, pm.Gamma("limit", 3, 1))
    limit = rng.gamma(3, size=(4, 1000))
    posterior = {
        "theta": rng.dirichlet(counts + 1, size=(4, 1000)),
        "limit": limit,
        "below": rng.uniform(0, limit),
    }
    found = pb.log_marginal_likelihood(
        model, az.from_dict({"posterior": posterior}), seed=2
    )
    assert_near(found, stats.dirichlet_multinomial.logpmf(counts, [1] * 4, 50), 0.02)


def from_draws(model, **posterior):
    idata = az.from_dict({"posterior": posterior})
    return pb.log_marginal_likelihood(model, idata, seed=2)


@pytest.mark.parametrize("kappa", [0.1, 2, 500])
def test_an_angle_is_counted_once_even_when_its_peak_is_at_the_seam(kappa):
    rng, centres = np.random.default_rng(1), np.array([np.pi - 0.01, 0])
    with pm.Model() as model:
        pm.Normal("line", 0, 10, shape=2)
        pm.VonMises("angle", centres, kappa)
    line = rng.normal(0, 10, size=(4, 1000, 2))
    angle = rng.vonmises(centres, kappa, size=(4, 1000, 2))
    assert_near(from_draws(model, line=line, angle=angle), 0, 0.02)


def test_a_sampled_angle_with_a_mixture_prior_agrees_with_quadrature():
    seen, centres = np.array([2.8, -2.9, 2.2]), np.array([3.0, -2.0])
    with pm.Model() as model:
        angle = pm.Mixture("angle", [0.5, 0.5], pm.VonMises.dist(centres, 1))
        pm.VonMises("y", angle, 0.5, observed=seen)
        idata = pm.sample(chains=4, nuts_sampler="nutpie", **pb.pymc_options(1))

    def joint(angle):
        prior = stats.vonmises.pdf(angle, 1, centres).mean()
        return prior * stats.vonmises.pdf(seen, 0.5, angle).prod()

    exact = math.log(integrate.quad(joint, -np.pi, np.pi)[0])
    assert_near(pb.log_marginal_likelihood(model, idata, seed=2), exact, 0.02)


def test_priors_with_limits_of_their_own_have_an_area_of_one():
    with pm.Model() as model:
        pm.Uniform("narrow", 0.5, 1)
        pm.Uniform("untransformed", 0, 1, default_transform=None)
        pm.Truncated("cut", pm.Exponential.dist(1), upper=2)
        pm.ZeroSumNormal("contrasts", 2, shape=3)
    rng, size = np.random.default_rng(1), (4, 1000)
    effects = rng.normal(0, 2, (*size, 3))
    found = from_draws(
        model,
        narrow=rng.uniform(0.5, 1, size),
        untransformed=rng.uniform(0, 1, size),
        cut=stats.truncexpon.rvs(2, size=size, random_state=rng),
        contrasts=effects - effects.mean(axis=-1, keepdims=True),
    )
    assert_near(found, 0, 0.03)


def test_a_prior_for_a_covariance_matrix_has_an_area_of_one():
    with pm.Model() as model:
        pm.LKJCholeskyCov("root", n=2, eta=2, sd_dist=pm.LogNormal.dist(0, 0.5))
    rng = np.random.default_rng(1)
    first, second = rng.lognormal(0, 0.5, (2, 4, 1000))
    r = 2 * rng.beta(2, 2, (4, 1000)) - 1
    root = np.stack([first, second * r, second * np.sqrt(1 - r**2)], axis=-1)
    assert_near(from_draws(model, root=root), 0, 0.03)


def test_bounded_draws_need_no_transformation():
    def log_density(point):
        (theta,) = point
        return math.log(10 * theta**9 * (1 - theta)) if 0 < theta < 1 else -np.inf

    draws = np.random.default_rng(1).beta(10, 2, size=(4, 1000, 1))
    assert_near(pb.bridge_sampling(log_density, draws, seed=2), -math.log(11), 0.02)


@pytest.mark.parametrize(("constant", "scale"), [(-1e5, 1), (1e5, 1), (0, 1e-9)])
def test_extreme_constants_and_units_keep_their_digits(constant, scale):
    def log_density(point):
        return standard_normal(point / [scale, 1]) - math.log(scale) + constant

    draws = normal_draws(1, 2000, 2) * [scale, 1]
    assert_near(pb.bridge_sampling(log_density, draws, seed=1), constant, 0.01)


@pytest.mark.parametrize(("parameters", "correlation"), [(1, 0), (3, 0.8), (40, 0.3)])
def test_the_error_is_the_spread_between_runs(parameters, correlation):
    """Skewed draws, the logs of Gamma(2) variables, from autocorrelated chains."""
    grid = np.linspace(-7, 7, 2001)
    quantiles = np.log(special.gammaincinv(2, special.ndtr(grid)))
    values, errors = [], []
    for seed in range(100):
        noise = np.random.default_rng(seed).normal(size=(4, 650, parameters))
        weights = [math.sqrt(1 - correlation**2)], [1, -correlation]
        chains = signal.lfilter(*weights, noise, axis=1)[:, 50:]
        found = pb.bridge_sampling(
            lambda x: (2 * x - np.exp(x)).sum(),
            np.interp(chains, grid, quantiles),
            seed=seed,
        )
        values.append(found.value)
        errors.append(found.mcse)
    assert np.std(values) == pytest.approx(np.mean(errors), rel=0.25)
    assert abs(np.mean(values)) < 0.4 * np.std(values)


def test_a_seed_repeats_the_estimate():
    draws = normal_draws(2, 200, 2)
    one, same, other = (
        pb.bridge_sampling(standard_normal, draws, seed=seed) for seed in (1, 1, 2)
    )
    assert one == same != other


@pytest.mark.parametrize(
    ("log_density", "draws", "message"),
    [
        (standard_normal, normal_draws(4, 200), r"\(chains, draws, parameters\)"),
        (standard_normal, normal_draws(4, 20, 1), "at least 100"),
        (standard_normal, normal_draws(2, 100, 60), "at least 120"),
        (standard_normal, normal_draws(2, 200, 2) * [1, 0], "never moves"),
        (standard_normal, normal_draws(2, 200, 1) * [1, -1], "determined by"),
        (standard_normal, normal_draws(2, 200, 1) + np.c_[[0, 5]][:, None], "disagree"),
        (standard_normal, normal_draws(2, 200, 1) * np.nan, "missing"),
        (lambda x: -(x**2), normal_draws(2, 200, 2), "sum them"),
        (lambda x: np.nan, normal_draws(2, 200, 1), "NaN"),
        (lambda x: -np.inf, normal_draws(2, 200, 1), "of this model"),
        (standard_normal, normal_draws(4, 200, 200), "overlap too little"),
        (
            lambda x: 0 if x[0] == round(x[0]) else -np.inf,
            normal_draws(2, 200, 1).round(),
            "overlap too little",
        ),
    ],
)
def test_draws_and_densities_that_cannot_work_are_refused(log_density, draws, message):
    with pytest.raises(ValueError, match=message):
        pb.bridge_sampling(log_density, draws, seed=1)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: pm.Flat("mu"), "flat prior"),
        (lambda: pm.HalfFlat("tau"), "flat prior"),
        (lambda: pm.Potential("cut", pm.math.log(pm.Normal("mu") > 0)), "cut a prior"),
        (lambda: pm.Normal("mu", shape=2, transform=transforms.ordered), "cut a prior"),
        (lambda: pm.Normal("mu", default_transform=transforms.circular), "cut a prior"),
        (
            lambda: pm.Uniform("mu", default_transform=transforms.Interval(0.5, 1)),
            "cut a prior",
        ),
        (
            lambda: pm.ZeroSumNormal(
                "mu", shape=(2, 3), default_transform=transforms.ZeroSumTransform([-2])
            ),
            "cut a prior",
        ),
        (lambda: pm.GaussianRandomWalk("z", init_dist=pm.Flat.dist(), steps=2), "flat"),
        (lambda: pm.CAR("z", np.zeros(2), NEIGHBOURS, 0.5, 1), "leaves a constant"),
        (lambda: pm.ICAR("z", NEIGHBOURS), "leaves a constant"),
        (
            lambda: pm.CAR(
                "y", pm.Normal("z", shape=2), NEIGHBOURS, 0.5, 1, observed=[0, 1]
            ),
            "leaves a constant",
        ),
        (lambda: pm.Censored("mu", pm.Normal.dist(), lower=0), "single value"),
        (
            lambda: pm.HurdleGamma("mu", 0.5, 2, 1, default_transform=None),
            "single value",
        ),
        (
            lambda: pm.Mixture(
                "mu", [0.5, 0.5], [pm.DiracDelta.dist(0.0), pm.Normal.dist()]
            ),
            "single value",
        ),
        (
            lambda: pm.LKJCholeskyCov("root", n=2, eta=2, sd_dist=pm.Normal.dist()),
            "negative SDs",
        ),
        (lambda: pm.Poisson("mu", 3), "discrete"),
        (lambda: pm.Normal("y", observed=1), "no parameters"),
        (lambda: pm.Normal("other"), r"no posterior draws of \['other'\]"),
        (lambda: pm.Normal("mu", 0, 5), "another model"),
    ],
)
def test_models_that_cannot_work_are_refused(schools, build, message):
    with pm.Model() as model:
        build()
    with pytest.raises(ValueError, match=message):
        pb.log_marginal_likelihood(model, schools[1])


def test_censored_data_are_not_mistaken_for_a_censored_prior():
    with pm.Model() as model:
        pm.Censored("y", pm.Normal.dist(pm.Normal("mu")), lower=0, observed=0)
    mu = stats.skewnorm.rvs(-1, size=(4, 1000), random_state=1)
    assert_near(from_draws(model, mu=mu), math.log(0.5), 0.01)


def classes():
    """Return pupils whose predictors are far from centred."""
    rng = np.random.default_rng(1)
    pupils = pd.DataFrame(
        {
            "x": rng.normal(3, 1, 36),
            "kind": pd.Categorical(rng.choice(list("abc"), 36)),
            "room": pd.Categorical(np.repeat(list("pqrs"), 9)),
        }
    )
    rooms = np.repeat(rng.normal(size=4), 9)
    return pupils.assign(y=rng.normal(0.5 * pupils["x"] + rooms))


def regression(formula, **options):
    slope = bmb.Prior("Normal", mu=0, sigma=1)
    priors = {
        "Intercept": bmb.Prior("Normal", mu=0, sigma=2),
        "common": slope,
        "group_specific": bmb.Prior(
            "Normal", mu=0, sigma=bmb.Prior("HalfNormal", sigma=1)
        ),
        "sigma": 1.0,
    }
    return bmb.Model(formula, classes(), priors=priors, **options)


def fit(model):
    return model.fit(
        chains=4, inference_method="nutpie", target_accept=0.95, **pb.pymc_options(1)
    )


def covariance_of_regression(centred=True):
    pupils = classes()
    X = np.c_[pupils["x"], pd.get_dummies(pupils["kind"], drop_first=True)]
    X = X - centred * X.mean(axis=0)
    return 2**2 + X @ X.T + np.eye(len(X))


@pytest.fixture(scope="module")
def bambi_fit():
    model = regression("y ~ x + kind")
    return model, fit(model)


def test_a_bambi_regression_agrees_with_the_exact_answer(bambi_fit):
    exact = stats.multivariate_normal.logpdf(
        classes()["y"], cov=covariance_of_regression()
    )
    assert_near(pb.log_marginal_likelihood(*bambi_fit, seed=2), exact, 0.01)


def averaged_over_spreads(common, *cells):
    """Integrate over a half-Normal SD for each matrix of pupils who share an effect."""
    y, points = classes()["y"], stats.qmc.Sobol(len(cells), rng=1).random(2048)
    densities = [
        stats.multivariate_normal.pdf(
            y, cov=common + np.tensordot(spreads**2, cells, 1)
        )
        for spreads in stats.halfnorm.ppf(points)
    ]
    return math.log(np.mean(densities))


def test_a_bambi_model_with_groups_agrees_with_integration():
    model = regression("y ~ x + kind + (1|room)")
    rooms = pd.get_dummies(classes()["room"]).to_numpy(float)
    exact = averaged_over_spreads(covariance_of_regression(), rooms @ rooms.T)
    assert_near(pb.log_marginal_likelihood(model, fit(model), seed=2), exact, 0.03)


def test_bambi_with_aliases_a_table_of_group_effects_and_no_centring():
    model = regression("y ~ x + kind + (0 + kind|room)", center_predictors=False)
    model.set_alias({"kind|room": "cells", "sigma": "sd", "x": "slope"})
    rooms = pd.get_dummies(classes()["room"]).to_numpy(float)
    kinds = pd.get_dummies(classes()["kind"]).to_numpy(float).T
    exact = averaged_over_spreads(
        covariance_of_regression(centred=False),
        *(rooms @ rooms.T * np.outer(kind, kind) for kind in kinds),
    )
    assert_near(pb.log_marginal_likelihood(model, fit(model), seed=2), exact, 0.05)


def test_bambi_models_and_draws_that_cannot_work_are_refused(bambi_fit):
    model, idata = bambi_fit
    with pytest.raises(ValueError, match="give the Bambi model itself"):
        pb.log_marginal_likelihood(model.backend.model, idata)
    with pytest.raises(ValueError, match="no sampler's log density"):
        pb.log_marginal_likelihood(model, idata.drop_nodes("sample_stats"))
    for other, message in [
        (regression("y ~ x + kind", center_predictors=False), "another model"),
        (regression("y ~ x + room"), "no posterior draws of 'room'"),
    ]:
        with pytest.raises(ValueError, match=r"call model\.build"):
            pb.log_marginal_likelihood(other, idata)
        other.build()
        with pytest.raises(ValueError, match=message):
            pb.log_marginal_likelihood(other, idata)


def test_swapped_arguments_are_refused(schools):
    with pytest.raises(TypeError, match=r"must be a pm\.Model"):
        pb.log_marginal_likelihood(*reversed(schools))


def test_a_bayes_factor_combines_both_errors():
    found = pb.bayes_factor(pb.Estimate(-1000, 0.03), pb.Estimate(-1002, 0.04))
    assert (found.value, found.mcse) == pytest.approx((math.e**2, 0.05 * math.e**2))
    assert pb.bayes_factor(-3, -3) == pb.Estimate(1, 0)
    with pytest.raises(OverflowError, match=r"10\^434"):
        pb.bayes_factor(0, -1000)
    with pytest.raises(ValueError, match="log_second"):
        pb.bayes_factor(0, -np.inf)
