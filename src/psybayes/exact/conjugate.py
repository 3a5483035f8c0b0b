"""Posteriors that have a closed form."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import linalg, stats

from psybayes.distributions import Distribution, as_family
from psybayes.exact.labels import aligned, from_mapping, labels_along
from psybayes.exact.linear import as_regression_data, by_column, triangular_factor
from psybayes.validation import (
    Floats,
    as_count,
    as_counts,
    as_finite,
    as_positive,
    as_sample,
)


def beta_binomial(prior: Distribution, successes: int, trials: int) -> Distribution:
    """Update a Beta prior for a proportion. With zero trials it is unchanged.

    Examples
    --------
    >>> pb.beta_binomial(stats.beta(4, 6), successes=14, trials=100).args
    (18, 92)
    """
    beta = as_family(prior, "beta", "prior")
    if (beta["loc"], beta["scale"]) != (0, 1):
        raise ValueError("prior must run from 0 to 1; leave out loc and scale")
    successes, trials = as_count(successes, "successes"), as_count(trials, "trials")
    if successes > trials:
        raise ValueError(
            f"{successes} successes is more than {trials} trials; are they swapped?"
        )
    return stats.beta(beta["a"] + successes, beta["b"] + trials - successes)


def dirichlet_categorical(prior: Distribution, counts: ArrayLike) -> Distribution:
    """Update a Dirichlet prior with the count of each category, in its order.

    SciPy's Dirichlet has no labels, so the posterior is in the order of ``counts``.
    Unless the prior treats all categories alike, labelled counts must be in a
    natural order: rising numbers or letters, or a categorical's own.

    Examples
    --------
    >>> pb.dirichlet_categorical(stats.dirichlet([1, 1, 1]), [10, 20, 6]).alpha
    array([11., 21.,  7.])
    """
    if not hasattr(prior, "alpha"):
        raise TypeError(
            f"prior must be stats.dirichlet([...]), not {type(prior).__name__}"
        )
    counts = from_mapping(counts)
    observed = as_counts(counts, "counts")
    if observed.shape != prior.alpha.shape:
        raise ValueError(
            f"the prior has {prior.alpha.size} categories but counts has shape "
            f"{observed.shape}; give one count a category, zeros included"
        )
    aligned(counts, prior.alpha, ("counts", "the prior"), categories=True)
    return stats.dirichlet(prior.alpha + observed)


def normal_mean(prior: Distribution, y: ArrayLike, sd: float) -> Distribution:
    """Update a Normal prior for the mean of observations whose ``sd`` is known.

    Examples
    --------
    >>> float(pb.normal_mean(stats.norm(100, 15), [130], sd=15).mean().round(1))
    115.0
    """
    normal = as_family(prior, "norm", "prior")
    observed = as_sample(from_mapping(y), "y")
    variance = as_positive(sd, "sd") ** 2
    prior_precision = 1 / normal["scale"] ** 2
    precision = prior_precision + observed.size / variance
    mean = (prior_precision * normal["loc"] + observed.sum() / variance) / precision
    return stats.norm(mean, precision**-0.5)


@dataclass(frozen=True)
class RegressionPosterior:
    """The result of :func:`conjugate_regression`.

    Attributes
    ----------
    coefficients : ndarray or Series
        Posterior means, labelled if ``X`` is.
    variance : frozen inverse-gamma
        The posterior of σ².
    unit_covariance : ndarray
        The posterior covariance of the coefficients when σ² is 1.
    """

    coefficients: Any
    variance: Distribution
    unit_covariance: Floats

    def marginal(self, column: Any) -> Distribution:
        """Return the Student t posterior of a coefficient, by its label in ``X``.

        If ``X`` had no labels, give its position.
        """
        means = pd.Series(self.coefficients)
        if column not in means.index:
            raise KeyError(f"X had no column {column!r}; give one of {[*means.index]}")
        position = means.index.get_loc(column)
        return self._student_t(means[column], self.unit_covariance[position, position])

    def predictive(self, X: ArrayLike) -> Distribution:
        """Return the Student t distribution of a new outcome at each row of ``X``.

        Labelled columns, or one row as a dict, are matched to the coefficients by
        label. Plain rows must be in the order of the design's columns.
        """
        X = from_mapping(X)
        if labels_along(X, -1) is not None:
            names, axes = ("X", "the fitted design"), (np.ndim(X) - 1, 0)
            X = aligned(X, self.coefficients, names, axes, categories=True)
        rows = as_finite(X, "X")
        if rows.shape[-1:] != (len(self.coefficients),):
            raise ValueError(
                f"X has shape {rows.shape}; give {len(self.coefficients)} columns"
            )
        leverage = np.sum(rows @ self.unit_covariance * rows, axis=-1)
        return self._student_t(rows @ np.asarray(self.coefficients), 1 + leverage)

    def _student_t(self, centre: Any, unit_variance: Any) -> Distribution:
        gamma = as_family(self.variance, "invgamma", "variance")
        scale = np.sqrt(gamma["scale"] / gamma["a"] * unit_variance)
        return stats.t(2 * gamma["a"], loc=centre, scale=scale)


def conjugate_regression(
    X: ArrayLike, y: ArrayLike, *, prior_scale: float, variance_prior: Distribution
) -> RegressionPosterior:
    """Find the exact posterior of a linear model with Normal errors.

    Parameters
    ----------
    X, y : array_like
        As in :func:`least_squares`.
    prior_scale : float
        Given σ, each coefficient is Normal with mean 0 and SD ``prior_scale`` × σ.
    variance_prior : frozen inverse-gamma
        The prior of σ², such as ``stats.invgamma(2, scale=0.25)``.

    Examples
    --------
    >>> posterior = pb.conjugate_regression(
    ...     [[1, 0], [1, 1], [1, 2], [1, 3]], [1, 3, 4, 8],
    ...     prior_scale=2, variance_prior=stats.invgamma(2, scale=0.25),
    ... )
    >>> posterior.coefficients.round(2)
    array([0.73, 2.15])
    """
    design, outcome, labels = as_regression_data(X, y)
    gamma = as_family(variance_prior, "invgamma", "variance_prior")
    if gamma["loc"] != 0:
        raise ValueError(
            f"variance_prior has loc={gamma['loc']:g}; "
            "name its second parameter: stats.invgamma(2, scale=0.25)"
        )
    rows, columns = design.shape
    # The prior acts as one extra observation of zero for each coefficient.
    augmented = np.zeros((rows + columns, columns + 1), order="F")
    augmented[:rows, :-1], augmented[:rows, -1] = design, outcome
    augmented[rows:, :-1] = np.eye(columns) / as_positive(prior_scale, "prior_scale")
    triangle = triangular_factor(augmented)
    r, squares = triangle[:-1, :-1], triangle[-1, -1] ** 2
    means = linalg.solve_triangular(r, triangle[:-1, -1])
    return RegressionPosterior(
        coefficients=by_column(means, labels),
        variance=stats.invgamma(
            gamma["a"] + rows / 2, scale=gamma["scale"] + squares / 2
        ),
        unit_covariance=linalg.cho_solve((r, False), np.eye(columns)),
    )
