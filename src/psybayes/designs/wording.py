"""Numbers, lists and priors as a paper writes them."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

LOWER_HIGHER = ("lower", "higher")


def decimals(size: float) -> int:
    """Return the decimal place of a number's second digit; -1 stands for tens."""
    return 1 - int(np.floor(np.log10(size)))


def fraction_digits(draws: Any) -> int:
    """Return two decimals, or more if two would hide how much the draws vary."""
    return max(2, decimals(np.std(draws)) - 1)


def listed(parts: Iterable[str]) -> str:
    """Join phrases: "a, b and c"."""
    *others, last = parts
    return f"{', '.join(others)} and {last}" if others else last


def mean_and_sd(values: pd.Series, digits: int) -> str:
    """Describe a sample."""
    return f"M = {values.mean():z.{digits}f}, SD = {values.std():.{digits}f}"


def direction(draws: Any, claim: str, words: tuple[str, str]) -> str:
    """Give the probability of the likelier sign, whose word fills the claim's {}."""
    positive = float(np.mean(draws > 0))
    share = max(positive, 1 - positive)
    chance = "above 0.99" if share > 0.99 else f"{share:.2f}"
    claim = claim.replace("{}", words[positive > 0.5], 1)
    return f"the probability that {claim} was {chance}"


def distribution(prior: Any) -> str:
    """Write one of Bambi's priors, as in "Normal(0, 2.5)"."""
    order = ["nu", "mu", "sigma"]
    names = [name for name in order if name in prior.args]
    names += [name for name in prior.args if name not in [*order, "transform"]]
    return f"{prior.name}({', '.join(_argument(prior.args[name]) for name in names)})"


def _argument(value: Any) -> str:
    values = [f"{x:z.10g}" for x in np.ravel(value)]
    return values[0] if len(set(values)) == 1 else f"[{', '.join(values)}]"
