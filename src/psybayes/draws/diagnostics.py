"""A verdict in words on whether a sampler's draws can be trusted."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import special, stats

from psybayes.draws.chains import batches, is_constant, variables_of
from psybayes.extras import array_stats
from psybayes.validation import Floats, as_positive

MAX_R_HAT = 1.01
MIN_ESS = 400
MIN_BFMI = 0.3
# PyMC's rule: a few paths that were cut short cost only time.
MAX_SHARE_CUT_SHORT = 0.05
DEFAULT_TREE_DEPTH = 10
# As PyMC, nutpie and NumPyro spell it. Stan records only the depth.
_CUT_SHORT = ("reached_max_treedepth", "maxdepth_reached", "reached_max_tree_depth")
_MAX_NAMED = 5
# Stands in for infinity: it has the same rank, and can be subtracted.
_HUGE = 1e300


@dataclass
class _Findings:
    problems: list[str] = field(default_factory=list)
    passed: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    constants: list[str] = field(default_factory=list)
    infinite: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        if self.problems:
            lines = ["Unreliable: " + ";\n".join(self.problems) + "."]
        else:
            rows = map(", ".join, itertools.batched(self.passed, 3))
            lines = ["Healthy: " + ",\n".join(rows) + "."]
        if self.constants:
            lines.append(f"Constant, so not judged: {_some(self.constants)}.")
        if self.infinite:
            lines.append(f"Infinite in some draws: {_some(self.infinite)}.")
        if self.unchecked:
            lines.append(f"Not recorded, so not checked: {', '.join(self.unchecked)}.")
        return "\n".join(lines)


def diagnose(
    idata: Any,
    var_names: Sequence[str] | None = None,
    *,
    max_treedepth: int | None = None,
) -> str:
    """Judge a fit by R-hat, ESS, divergences, tree depth and E-BFMI.

    The verdict starts with "Healthy" or "Unreliable". It names each problem, the worst
    quantities first, and says what it could not check. A fit is unreliable if

    - a chain is stuck, an R-hat is above 1.01, or a bulk or tail ESS is below 400;
    - any draw diverged, or is missing (NaN);
    - over 5% of a chain's draws reached the limit on tree depth; or
    - a chain's E-BFMI is below 0.3.

    A quantity with infinite draws is named, and judged like any other, since R-hat and
    ESS use only the draws' ranks.

    Parameters
    ----------
    idata : DataTree or dict
        A sampler's result, or plain arrays of shape (chains, draws) by name.
    var_names : list of str, optional
        The quantities whose mixing is judged; all by default.
    max_treedepth : int, optional
        The limit on tree depth, if you changed it from 10 and the result does not say
        which draws reached it, as Stan's does not.

    Examples
    --------
    >>> draws = np.random.default_rng(1).normal(size=(4, 1000))
    >>> print(pb.diagnose({"x": draws}))
    Healthy: R-hat at most 1.01, bulk and tail ESS at least 400.
    Not recorded, so not checked: divergences, tree depth, E-BFMI.
    >>> print(pb.diagnose({"x": draws, "y": draws + [[0], [0], [0], [3]]}))
    Unreliable: poor mixing of y (R-hat 1.471, ESS 7).
    Not recorded, so not checked: divergences, tree depth, E-BFMI.
    """
    statistics = _sampler_statistics(idata)
    findings = _Findings()
    _judge_mixing(findings, idata, var_names)
    _judge_divergences(findings, statistics)
    _judge_tree_depth(findings, statistics, max_treedepth)
    _judge_energy(findings, statistics)
    return str(findings)


def _sampler_statistics(idata: Any) -> Any:
    """Find what the sampler recorded, and refuse draws that were parted from it."""
    variables = variables_of(idata)
    tree = idata if getattr(idata, "parent", None) is None else idata.parent
    if hasattr(tree, "sample_stats"):
        return tree.sample_stats
    if hasattr(tree, "posterior"):
        is_part = "inference_library" in tree.posterior.attrs
    else:
        is_part = any(hasattr(values, "dims") for values in variables.values())
    if is_part:
        raise ValueError(
            "these draws come without their sampler's record of divergences; give the "
            'whole result, as in diagnose(idata, ["theta"]), or to judge mixing alone, '
            'plain arrays, as in diagnose({"theta": idata.posterior["theta"].values})'
        )
    return {}


def _judge_mixing(
    findings: _Findings, idata: Any, var_names: Sequence[str] | None
) -> None:
    missing, stuck, poor = [], [], []
    for batch in batches(idata, var_names):
        if batch.chains.shape[1] < 2:
            raise ValueError(
                f"R-hat compares chains, but {batch.labels[0]} has one; sample four, "
                "and give them as (chains, draws), not joined end to end"
            )
        chains = _bounded(batch.chains)
        constant = is_constant(chains, batch.resolution)
        r_hat, ess = _r_hat_and_ess(chains)
        for i, label in enumerate(batch.labels):
            if np.isinf(batch.chains[i]).any():
                findings.infinite.append(label)
            if np.isnan(batch.chains[i]).any():
                missing.append(label)
            elif constant[i]:
                findings.constants.append(label)
            elif _is_stuck(chains[i]):
                stuck.append(label)
            elif r_hat[i] > MAX_R_HAT or ess[i] < MIN_ESS:
                text = f"{label} (R-hat {r_hat[i]:.3f}, ESS {int(ess[i])})"
                poor.append((ess[i], text))
    if missing:
        findings.problems.append(f"missing (NaN) draws of {_some(missing)}")
    # Where nothing moves at all, the chains never left a shared starting point.
    if findings.constants and _nothing_moves(idata):
        stuck, findings.constants = findings.constants, []
    if stuck:
        findings.problems.append(f"a chain is stuck at one value of {_some(stuck)}")
    if poor:
        worst_first = [text for _, text in sorted(poor)]
        findings.problems.append(f"poor mixing of {_some(worst_first)}")
    findings.passed += [
        f"R-hat at most {MAX_R_HAT}",
        f"bulk and tail ESS at least {MIN_ESS}",
    ]


def _bounded(chains: Floats) -> Floats:
    return np.nan_to_num(chains, posinf=_HUGE, neginf=-_HUGE)


def _r_hat_and_ess(chains: Floats) -> tuple[Floats, Floats]:
    """Return ArviZ's rank R-hat, and the lesser of its bulk and tail ESS.

    Its own methods rank each quantity three times, one quantity at a time, which
    nearly doubles the wait. So it is given the ranks.
    """
    arviz, half, pooled = array_stats(), chains.shape[-1] // 2, (-2, -1)
    halves = np.concatenate([chains[..., :half], chains[..., -half:]], axis=-2)
    scores = _normal_scores(halves)
    folded = _normal_scores(abs(halves - np.median(halves, pooled, keepdims=True)))
    low, high = np.quantile(chains, (0.05, 0.95), axis=pooled, keepdims=True)
    with np.errstate(divide="ignore", invalid="ignore"):  # a constant has no R-hat
        r_hat = arviz.rhat(np.stack([scores, folded]), method="identity")
    ess = arviz.ess(
        np.stack([scores, halves <= low, halves <= high]), method="identity"
    )
    return np.fmax(*r_hat), ess.min(axis=0)


def _normal_scores(chains: Floats) -> Floats:
    ranks = stats.rankdata(chains.reshape(len(chains), -1), axis=1)
    shares = (ranks - 3 / 8) / (ranks.shape[1] + 1 / 4)
    return np.asarray(special.ndtri(shares)).reshape(chains.shape)


def _nothing_moves(idata: Any) -> bool:
    return all(
        is_constant(_bounded(batch.chains), batch.resolution).all()
        for batch in batches(idata)
    )


def _is_stuck(chains: Floats) -> bool:
    """Find a chain that never moves, unless from a value that the others favour too.

    A rare event may be false throughout a chain that mixes well.
    """
    values = chains[np.ptp(chains, axis=1) == 0, 0]
    return any((chains == value).mean(axis=1).min() < 0.5 for value in values)


def _judge_divergences(findings: _Findings, statistics: Any) -> None:
    if "diverging" not in statistics:
        findings.unchecked.append("divergences")
    elif count := int(statistics["diverging"].sum()):
        total = statistics["diverging"].size
        findings.problems.append(f"divergences in {count} of {total} draws")
    else:
        findings.passed.append("no divergences")


def _judge_tree_depth(findings: _Findings, statistics: Any, limit: int | None) -> None:
    flag = next((name for name in _CUT_SHORT if name in statistics), None)
    if flag:
        cut_short, what = statistics[flag], "its limit"
    elif "tree_depth" not in statistics:
        findings.unchecked.append("tree depth")
        return
    elif limit is not None:
        cut_short = statistics["tree_depth"] >= as_positive(limit, "max_treedepth")
        what = f"its limit of {limit}"
    elif statistics["tree_depth"].max() > DEFAULT_TREE_DEPTH:
        findings.unchecked.append("the raised limit on tree depth (give max_treedepth)")
        return
    else:
        cut_short = statistics["tree_depth"] == DEFAULT_TREE_DEPTH
        what = f"the default limit of {DEFAULT_TREE_DEPTH}"
    if (share := float(cut_short.mean("draw").max())) > MAX_SHARE_CUT_SHORT:
        findings.problems.append(
            f"tree depth reached {what} in {share:.0%} of a chain's draws"
        )
    else:
        findings.passed.append(f"tree depth seldom or never at {what}")


def _judge_energy(findings: _Findings, statistics: Any) -> None:
    if "energy" not in statistics:
        findings.unchecked.append("E-BFMI")
        return
    energy = statistics["energy"].transpose(..., "chain", "draw").to_numpy()
    # An energy that never changes has no E-BFMI, and fails.
    with np.errstate(invalid="ignore"):
        bfmi = np.nan_to_num(array_stats().bfmi(energy))
    if low := np.count_nonzero(bfmi < MIN_BFMI):
        findings.problems.append(
            f"E-BFMI below {MIN_BFMI} in {low} of {bfmi.size} chains "
            f"(lowest {bfmi.min():.3f})"
        )
    else:
        findings.passed.append(f"E-BFMI at least {MIN_BFMI}")


def _some(names: list[str]) -> str:
    more = len(names) - _MAX_NAMED
    return ", ".join(names[:_MAX_NAMED]) + (f" and {more} more" if more > 0 else "")
