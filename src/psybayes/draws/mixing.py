"""R-hat and effective sample sizes of many quantities at once.

These are the definitions of Vehtari et al. (2021), and the results are ArviZ's. ArviZ
takes one quantity at a time, which is slow for a model with thousands. Here ``chains``
has shape (..., chains, draws), and each result has the shape of the leading axes.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import fft, special

from psybayes.validation import Floats

_POOLED = (-2, -1)


def r_hat_and_ess(chains: Floats) -> tuple[Floats, Floats]:
    """Return the rank-normalised R-hat, and the lesser of the bulk and tail ESS."""
    halves = split(chains)
    ordered = np.sort(chains.reshape(*chains.shape[:-2], -1))
    low, high = np.quantile(ordered, (0.05, 0.95), axis=-1)[..., None, None]
    scores = normal_scores(halves)
    folded = normal_scores(abs(halves - np.median(halves, _POOLED, keepdims=True)))
    sizes = [ess(series) for series in (scores, halves <= low, halves <= high)]
    return np.fmax(r_hat(scores), r_hat(folded)), np.min(sizes, axis=0)


def bulk_ess(chains: Floats) -> Floats:
    return ess(normal_scores(split(chains)))


def is_constant(chains: Floats, resolution: float) -> NDArray[np.bool_]:
    """Allow for rounding, which wobbles the diagonal of a correlation matrix."""
    rounding = 8 * resolution * abs(chains[..., 0, 0])
    return np.asarray(np.ptp(chains, axis=_POOLED) <= rounding)


def split(chains: Floats) -> Floats:
    """Cut each chain in two, so that a drift shows as a disagreement."""
    half = chains.shape[-1] // 2
    return np.concatenate([chains[..., :half], chains[..., -half:]], axis=-2)


def r_hat(chains: Floats) -> Floats:
    """Compare the spread of all draws with that within a chain; NaN for a constant."""
    length = chains.shape[-1]
    within = chains.var(axis=-1, ddof=1).mean(axis=-1)
    between = chains.mean(axis=-1).var(axis=-1, ddof=1)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(np.sqrt(between / within + (length - 1) / length))


def ess(chains: Floats | NDArray[np.bool_]) -> Floats:
    """Count the independent draws that would give as precise a mean."""
    count, length = chains.shape[-2:]
    size = count * length
    means = chains.mean(axis=-1, keepdims=True)
    padded = fft.next_fast_len(2 * length, real=True)
    spectrum = fft.rfft(chains - means, padded)
    power = (spectrum.real**2 + spectrum.imag**2).mean(axis=-2)
    covariance = fft.irfft(power, padded)[..., :length] / length
    within = covariance[..., :1] * length / (length - 1)
    total = covariance[..., :1] + means.var(axis=-2, ddof=1)
    correlation = 1 - (within - covariance) / np.where(total > 0, total, 1)
    correlation[..., 0] = 1

    # Geyer's rule: add up pairs of lags, never rising, until one is not positive.
    lags = 2 * ((length - 1) // 2)
    even = correlation[..., :lags:2]
    pairs = even + correlation[..., 1:lags:2]
    kept = np.logical_and.accumulate(pairs[..., :-1] > 0, axis=-1)
    stop = kept.sum(axis=-1, keepdims=True)
    last = np.take_along_axis(np.where((even > 0) | (pairs >= 0), even, 0), stop, -1)
    falling = np.minimum.accumulate(pairs[..., :-1], axis=-1)
    time = 2 * falling.sum(axis=-1, where=kept) - 1 + last[..., 0]
    time = np.maximum(time, 1 / np.log10(size))
    return np.asarray(size / np.where(total[..., 0] > 0, time, 1))


def normal_scores(chains: Floats) -> Floats:
    """Replace each draw by the Normal quantile of its rank; ties share a rank."""
    size = chains.shape[-2] * chains.shape[-1]
    pooled = chains.reshape(-1, size)
    order = (pooled.argsort() + size * np.arange(len(pooled))[:, None]).ravel()
    ordered = pooled.ravel()[order]
    is_new = np.append(True, ordered[1:] != ordered[:-1])
    is_new[::size] = True
    # A mean rank is a whole or a half number, so a table holds every score.
    ranks = np.arange(2, 2 * size + 1) / 2
    table = special.ndtri((ranks - 3 / 8) / (size + 1 / 4))
    scores = np.empty(pooled.size)
    if is_new.all():
        scores[order.reshape(-1, size)] = table[::2]
    else:
        starts = np.flatnonzero(is_new)
        ties = np.diff(starts, append=pooled.size)
        scores[order] = table[2 * (starts % size) + ties - 1].repeat(ties)
    return scores.reshape(chains.shape)
