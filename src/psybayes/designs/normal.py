"""The Normal model that several designs share: a mean and an SD for each level."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from psybayes.designs.study import Feature, formula, prior
from psybayes.designs.wording import decimals

PRIOR_WIDTH = 2.5  # in SDs of the data, as in Bambi's own priors
# A prior that is centred on the data uses them twice, so it must be too wide to matter.
_MARGINS_IN_PRIOR = 7
_LOG_SD_WIDTH = 4
SHAPE: dict[str, Feature] = {
    "minimum": partial(np.min, axis=-1),
    "maximum": partial(np.max, axis=-1),
    "skewness": partial(stats.skew, axis=-1),
}


class NormalModel(NamedTuple):
    formula: Any
    priors: dict[str, Any]
    terms: dict[str, str]


def normal_model(
    data: pd.DataFrame, outcome: str, factor: str, centre: float
) -> NormalModel:
    """Write the formula, with priors that take their size from the data.

    Bambi's own prior for a modelled SD is the same in every unit, and would suit
    seconds or milliseconds but not both.
    """
    values = data[outcome]
    design = pd.get_dummies(data[factor], dtype=float).join(data.filter(["covariate"]))
    fitted = design.to_numpy() @ np.linalg.lstsq(design, values)[0]
    spread = (values - fitted).std()
    if np.linalg.matrix_rank(design) < design.shape[1] or spread < 1e-9 * values.std():
        raise ValueError(
            "The covariate only repeats the groups or the outcome. Choose another, "
            "or pass covariate=None."
        )
    farthest = (values.groupby(data[factor], observed=True).mean() - centre).abs().max()
    fewest = data[factor].value_counts().min()
    margin = stats.t.ppf(0.97, fewest - 1) / np.sqrt(fewest)  # of error, in SDs
    width = max(PRIOR_WIDTH, _MARGINS_IN_PRIOR * margin) * max(values.std(), farthest)
    place = decimals(width)
    width = round(width, place)
    mean = prior("Normal", mu=round(centre, place), sigma=width)
    log_sd = {"mu": round(np.log(spread), 1), "sigma": _LOG_SD_WIDTH}

    if data[factor].nunique() == 1:
        return NormalModel(
            formula(f"{outcome} ~ 1"),
            {"Intercept": mean, "sigma": prior("LogNormal", **log_sd)},
            {"Intercept": "the mean", "sigma": "the SD"},
        )
    predictors = f"0 + {factor}"
    priors = {factor: mean, "sigma": {factor: prior("Normal", **log_sd)}}
    terms = {factor: "each mean", f"sigma_{factor}": "the logarithm of each SD"}
    if "covariate" in data:
        predictors += " + covariate"
        priors["covariate"] = prior("Normal", mu=0, sigma=width)
        terms["covariate"] = "the slope"
    return NormalModel(
        formula(f"{outcome} ~ {predictors}", f"sigma ~ 0 + {factor}"), priors, terms
    )
