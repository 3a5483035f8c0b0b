import itertools
import math

import arviz as az
import bambi as bmb
import numpy as np
import pandas as pd
import pymc as pm
import pytensor
import pytensor.tensor as pt
import pytest
from pymc.distributions import transforms
from scipy import integrate, special, stats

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


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: pm.Flat("mu"), "flat prior"),
        (lambda: pm.HalfFlat("tau"), "flat prior"),
        (lambda: pm.Potential("cut", pm.math.log(pm.Normal("mu") > 0)), "cut a prior"),
        (lambda: pm.Normal("mu", transform=transforms.log), "cut a prior"),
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
        (
            lambda: pm.Normal("y", pm.Normal("mu"), observed=[0, 1], total_size=9),
            "weighted by total_size",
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


def sample(model, **options):
    return pm.sample(
        model=model, chains=4, nuts_sampler="nutpie", **pb.pymc_options(1), **options
    )


def log_mean(log_densities):
    return special.logsumexp(log_densities) - math.log(len(log_densities))


# PyMC finds its starting point for this prior with C, in place of Numba.
@pytest.mark.filterwarnings("ignore:PyTensor could not link to a BLAS")
def test_a_sampled_covariance_matrix_agrees_with_integration():
    y = np.array([[0.3, 0.9, -0.2], [-1.1, -0.7, 0.4]])
    with pm.Model() as model:
        sds = pm.LogNormal.dist(0, 0.3)
        root, _, _ = pm.LKJCholeskyCov("root", n=3, eta=1, sd_dist=sds)
        pm.MvNormal("y", np.zeros(3), chol=root, observed=y)
    # With eta=1 every correlation matrix is as probable as any other.
    points = stats.qmc.Sobol(6, rng=1).random(2**15)
    R = np.ones((len(points), 3, 3))
    R[:, [0, 0, 1], [1, 2, 2]] = R[:, [1, 2, 2], [0, 0, 1]] = 2 * points[:, :3] - 1
    sd = stats.lognorm.ppf(points[:, 3:], 0.3)
    S = (R * sd[:, None] * sd[..., None])[np.linalg.det(R) > 0]
    squares = np.einsum("ni,sij,nj->s", y, np.linalg.inv(S), y)
    exact = log_mean(-squares / 2 - np.log(np.linalg.det(2 * np.pi * S)))
    assert_near(pb.log_marginal_likelihood(model, sample(model), seed=2), exact, 0.02)


def test_draws_from_a_variational_fit_are_refused():
    with pm.Model() as model:
        pm.Normal("y", pm.Normal("a") + pm.Normal("b"), 0.3, observed=1)
        idata = pm.fit(2000, random_seed=1, progressbar=False).sample(random_seed=1)
    with pytest.raises(ValueError, match=r"as those of pm\.fit are"):
        pb.log_marginal_likelihood(model, idata)
    bare = {name: idata.posterior[name].values for name in "ab"}
    with pytest.raises(ValueError, match="not a sample of this posterior"):
        from_draws(model, **bare)


def sorted_draws(distribution, *shape):
    return np.sort(distribution.rvs(size=(4, 1000, *shape), random_state=1))


def test_exchangeable_priors_in_order_have_an_area_of_one():
    falling = transforms.Ordered(ascending=False)
    with pm.Model() as model:
        centre = pm.Normal("centre")
        pm.Normal("rows", centre, shape=(2, 3), transform=transforms.ordered)
        pm.LogNormal("positive", [0, 0], 1, transform=transforms.ordered)
        pm.Beta("falling", 2, 3, shape=2, transform=falling)
    rng = np.random.default_rng(1)
    centre = rng.normal(size=(4, 1000))
    found = from_draws(
        model,
        centre=centre,
        rows=np.sort(rng.normal(centre[..., None, None], size=(4, 1000, 2, 3))),
        positive=np.sort(rng.lognormal(size=(4, 1000, 2))),
        falling=np.sort(rng.beta(2, 3, size=(4, 1000, 2)))[..., ::-1],
    )
    assert_near(found, 0, 0.03)


def test_bambis_cutpoints_with_means_of_their_own_agree_with_integration():
    counts, means = np.array([5, 3, 8]), [-0.5, 0.5]
    answers = pd.Categorical(np.repeat([1, 2, 3], counts), ordered=True)
    prior = bmb.Prior("Normal", mu=means, sigma=1, transform=transforms.ordered)
    model = bmb.Model(
        "y ~ 0 + x",
        pd.DataFrame({"y": answers, "x": np.resize([-1.0, 1], 16)}),
        family="cumulative",
        priors={"threshold": prior, "x": bmb.Prior("Normal", mu=0, sigma=1)},
    )
    points = stats.norm.ppf(stats.qmc.Sobol(3, rng=1).random(2**14), [*means, 0])
    low, high, slope = points[points[:, 0] < points[:, 1]].T
    cuts = np.stack([low - np.inf, low, high, high + np.inf])
    below = special.expit(cuts[:, None] - np.outer(model.data["x"], slope))
    exact = log_mean(np.log(np.diff(below, axis=0)[answers.codes, range(16)]).sum(0))
    assert_near(pb.log_marginal_likelihood(model, fit(model), seed=2), exact, 0.02)


@pytest.mark.parametrize("means", [lambda: pm.Normal("m", shape=2), lambda: [9, 0]])
def test_an_order_whose_prior_probability_is_unknown_is_refused(means):
    with pm.Model() as model:
        pm.Normal("x", means(), transform=transforms.ordered)
    draws = sorted_draws(stats.norm, 2)
    with pytest.raises(ValueError, match="ordering cuts the prior of 'x'"):
        from_draws(model, x=draws, m=draws)


def by_hand(value, sigma):
    return -pm.math.log(sigma) - (value / sigma) ** 2 / 2 - math.log(2 * math.pi) / 2


@pytest.mark.parametrize(
    "use",
    [
        lambda x: pm.Normal("y", 0, x[0], observed=1),
        lambda x: pm.Normal("y", 0, tau=x[0], observed=1),
        lambda x: pm.Normal("y", 0, pm.math.sqrt(x[0]), observed=1),
        lambda x: pm.Normal("y", 0, x[0] + 25, observed=1),
        lambda x: pm.Normal("y", 0, x[0]),
        lambda x: pm.StudentT("y", x[0], observed=1),
        lambda x: pm.Binomial("y", 10, x[0], observed=9),
        lambda x: pm.Poisson("y", abs(x[0]) + x[1] * np.arange(2), observed=[1, 2]),
        lambda x: pm.OrderedLogistic("y", 0, x, observed=1),
        lambda x: pm.NormalMixture("y", [0.5, 0.5], 0, x, observed=1),
        lambda x: pm.MvNormal("y", 0, np.eye(2) + x[0] * NEIGHBOURS, observed=[0, 1]),
        lambda x: pm.CustomDist("y", x[0], logp=by_hand, observed=1.0),
    ],
)
def test_a_prior_that_allows_impossible_values_is_refused(use):
    with pm.Model() as model:
        use(pm.Normal("x", 0, 10, shape=2))
    draws = sorted_draws(stats.uniform, 2)
    with pytest.raises(ValueError, match=r"'y' needs .* priors of \['x'\] break"):
        from_draws(model, x=draws, y=draws[..., 0])


def test_a_normal_prior_for_bambis_sigma_is_refused():
    priors = {"sigma": bmb.Prior("Normal", mu=0, sigma=10)}
    model = bmb.Model("y ~ 1", classes(), priors=priors)
    with pytest.raises(ValueError, match="needs sigma > 0"):
        pb.log_marginal_likelihood(model, fit(model))


def test_data_that_rule_out_some_values_do_not_cut_the_prior():
    with pm.Model() as model:
        pm.Uniform("y", 0, pm.Gamma("limit", 2, 1), observed=1)
    limit = 1 + np.random.default_rng(1).exponential(size=(4, 1000))
    assert_near(from_draws(model, limit=limit), -1, 0.02)


def test_vague_priors_that_overflow_are_not_mistaken_for_impossible_values():
    y, vague = np.array([0.5, -1.5, 1, 2]), 0.001
    with pm.Model() as model:
        pm.Normal("y", 0, tau=pm.Gamma("tau", vague, vague), observed=y)
        pm.Normal("z", 0, pm.math.exp(pm.Normal("log_sd", 0, 1000)), observed=y)
    rng, squares = np.random.default_rng(1), y @ y / 2
    tau = rng.gamma(vague + 2, 1 / (vague + squares), (4, 1000))
    log_sd = -np.log(rng.gamma(2, 1 / squares, (4, 1000))) / 2
    first = stats.multivariate_t.logpdf(y, np.zeros(4), df=2 * vague)
    second = stats.norm.logpdf(0, 0, 1000) - math.log(2 * (2 * np.pi * squares) ** 2)
    assert_near(from_draws(model, tau=tau, log_sd=log_sd), first + second, 0.02)


@pytest.mark.filterwarnings("ignore:Numba will use object mode")
def test_a_prior_with_only_a_density_and_no_gradient_will_do():
    density = pytensor.wrap_py([pt.dscalar], [pt.dscalar])(
        lambda value: np.asarray(-(value**2 + math.log(2 * math.pi)) / 2)
    )
    with pm.Model() as model:
        mu = pm.CustomDist("mu", logp=lambda value: density(value))
        pm.Normal("y", mu, observed=1)
    mu = np.random.default_rng(1).normal(0.5, 0.5**0.5, (4, 500))
    assert_near(from_draws(model, mu=mu), stats.norm.logpdf(1, 0, 2**0.5), 0.01)


CLUSTERS = np.array([-3.2, -2.5, -3.6, -2.9, 2.4, 3.3, 3.1])


def mixture(y=CLUSTERS, centres=0, **options):
    with pm.Model() as model:
        mu = pm.Normal("mu", centres, 3, shape=2, **options)
        pm.NormalMixture("y", pm.Dirichlet("w", [2, 2]), mu, 1, observed=y)
    return model


def summed_over_classes(y):
    """Return the mixture's exact value, from every way to divide the observations."""
    terms = []
    for labels in map(np.array, itertools.product([0, 1], repeat=len(y))):
        covariance = np.eye(len(y)) + 3**2 * (labels == labels[:, None])
        prior = special.betaln(2 + labels.sum(), 2 + len(y) - labels.sum())
        terms.append(prior + stats.multivariate_normal.logpdf(y, cov=covariance))
    return special.logsumexp(terms) - special.betaln(2, 2)


def test_a_mixture_with_ordered_means_counts_both_labellings():
    model = mixture(transform=transforms.ordered, initval=[-1, 1])
    found = pb.log_marginal_likelihood(model, sample(model), seed=2)
    assert_near(found, summed_over_classes(CLUSTERS), 0.02)


def test_a_mixture_whose_chains_visit_both_labellings_needs_no_order():
    model = mixture(CLUSTERS / 2.5)
    found = pb.log_marginal_likelihood(model, sample(model, draws=3000), seed=2)
    assert_near(found, summed_over_classes(CLUSTERS / 2.5), 0.03)


def one_labelling(centres):
    """Draw exactly from the mixture's posterior, given who is in which cluster."""
    rng, precision = np.random.default_rng(1), np.array([4, 3]) + 1 / 9
    totals = np.array([CLUSTERS[:4].sum(), CLUSTERS[4:].sum()]) + np.divide(centres, 9)
    mu = rng.normal(totals / precision, precision**-0.5, (4, 1000, 2))
    return {"mu": mu, "w": rng.dirichlet([6, 5], (4, 1000))}


@pytest.mark.parametrize("centres", [[0, 0], [-1, 1]], ids=["same", "similar"])
def test_chains_that_all_keep_to_one_labelling_are_refused(centres):
    with pytest.raises(ValueError, match="another peak, at other values of 'mu'"):
        from_draws(mixture(centres=centres), **one_labelling(centres))


def test_priors_that_rule_out_the_other_labelling_are_accepted():
    centres, labels = np.array([-8, 8]), (CLUSTERS > 0).astype(int)
    covariance = np.eye(7) + 3**2 * (labels == labels[:, None])
    exact = stats.multivariate_normal.logpdf(CLUSTERS, centres[labels], covariance)
    exact += special.betaln(6, 5) - special.betaln(2, 2)
    found = from_draws(mixture(centres=centres), **one_labelling(centres))
    assert_near(found, exact, 0.02)


def test_components_with_names_of_their_own_and_vague_priors_are_refused():
    with pm.Model() as model:
        mu = [pm.Normal(name, 0, 1000) for name in ("low", "high")]
        pm.NormalMixture("y", [0.5, 0.5], mu, 1, observed=CLUSTERS + 50)
    rng = np.random.default_rng(1)
    low, high = (
        rng.normal(50 + part.mean(), len(part) ** -0.5, (4, 1000))
        for part in np.split(CLUSTERS, [4])
    )
    with pytest.raises(ValueError, match="another peak"):
        from_draws(model, low=low, high=high)


def test_loadings_whose_signs_could_all_be_reversed_are_refused():
    rng = np.random.default_rng(1)
    y = rng.normal(rng.normal(size=(20, 1)), 0.5, (20, 3))
    with pm.Model() as model:
        loadings, scores = pm.Normal("loadings", shape=3), pm.Normal("z", shape=(20, 1))
        pm.Normal("y", scores * loadings, 0.5, observed=y)
    idata = sample(model)
    signs = np.sign(idata.posterior["loadings"].sum("loadings_dim_0"))
    for name in ("loadings", "z"):
        idata.posterior[name] = idata.posterior[name] * signs
    with pytest.raises(ValueError, match="another peak"):
        pb.log_marginal_likelihood(model, idata, seed=2)


def test_a_bayes_factor_needs_both_models_to_have_seen_the_same_rows():
    pupils = classes()
    pupils.loc[:2, "x"] = np.nan
    priors = {
        "Intercept": bmb.Prior("Normal", mu=0, sigma=2),
        "common": bmb.Prior("Normal", mu=0, sigma=1),
        "sigma": 1.0,
    }

    def evidence(formula, table):
        model = bmb.Model(formula, table, priors=priors, dropna=True)
        return pb.log_marginal_likelihood(model, fit(model), seed=2)

    slope = evidence("y ~ x", pupils)
    with pytest.raises(ValueError, match="different data: 33 observations against 36"):
        pb.bayes_factor(slope, evidence("y ~ 1", pupils))
    shared = pupils.dropna()
    x, null = shared["x"] - shared["x"].mean(), 2**2 + np.eye(33)
    exact = stats.multivariate_normal.pdf(shared["y"], cov=null + np.outer(x, x))
    exact /= stats.multivariate_normal.pdf(shared["y"], cov=null)
    assert_near(pb.bayes_factor(slope, evidence("y ~ 1", shared)), exact, 0.02 * exact)
