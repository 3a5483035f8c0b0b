"""Look for a peak of the posterior that every chain missed.

Chains that agree can all be wrong. A mixture has a copy of its peak for each way to
label its components, and a factor model one for each sign of its loadings. Climbing
from other starting points finds such copies, however the model is written.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import linalg, optimize

from psybayes.validation import Floats

# A peak that holds less than this, beside the one that was sampled, may be left out.
MIN_SHARE = 0.02
STARTS_OF_EACH_KIND = 25
_MAX_STEPS = 500
# In log density. A peak this far below the sampled one is not worth measuring.
_MAX_DROP = 15

type Slope = Callable[[Floats], tuple[float, Floats]]


@dataclass(frozen=True)
class _Peak:
    """A local maximum; ``root`` is the Cholesky factor of the curvature there."""

    place: Floats
    root: Floats
    height: float

    @property
    def log_mass(self) -> float:
        """Laplace's approximation."""
        width = len(self.place) * math.log(2 * math.pi) / 2
        return float(self.height + width - np.log(np.diag(self.root)).sum())

    def distance(self, points: Floats) -> Floats:
        return np.asarray(np.linalg.norm((points - self.place) @ self.root, axis=-1))


def missed_peak(
    slope: Slope,
    draws: Floats,
    starts: Sequence[Floats],
    log_mass: float,
    wrap: Callable[[Floats], Floats],
) -> Floats | None:
    """Return how far a missed peak is from the draws, in SDs of each parameter.

    ``slope`` gives the log density and its gradient, ``draws`` has one in each row, and
    ``log_mass`` is what they account for. ``wrap`` brings angles into their one turn.
    """
    mean, sd = draws.mean(axis=0), draws.std(axis=0)
    scores = (draws - mean) / sd

    def depth(point: Floats) -> tuple[float, Floats]:
        height, gradient = slope(mean + sd * point)
        return -float(height), -gradient * sd

    def climb(start: Floats) -> tuple[Floats, float]:
        place, height = _climb(depth, start)
        return (wrap(mean + sd * place) - mean) / sd, height

    def is_sampled(peak: _Peak) -> bool:
        """Ask whether more than a stray few of the draws lie on its slopes."""
        order = np.argsort(peak.distance(scores))
        near = order[(len(order) * MIN_SHARE / np.array([16, 8, 4])).astype(int)]
        return any(peak.distance(climb(scores[i])[0]) < 1 for i in near)

    place, height = climb(scores[0])
    known = [peak] if (peak := _measure(depth, place, height)) else []
    # Laplace's approximation errs alike for copies, so compare it with its like.
    least = (known[0].log_mass if known else log_mass - np.log(sd).sum()) + math.log(
        MIN_SHARE
    )
    lowest = -depth(scores[0])[0] - _MAX_DROP
    for start in starts:
        place, height = climb((start - mean) / sd)
        if not height > lowest or any(one.distance(place) < 1 for one in known):
            continue
        if peak := _measure(depth, place, height):
            if peak.log_mass > least and not is_sampled(peak):
                return place
            known.append(peak)
    return None


def relabelled_and_mirrored(
    draws: Floats, shapes: Sequence[tuple[int, ...]], families: Sequence[Hashable]
) -> Iterator[Floats]:
    """Give starting points near the likeliest copies of the peak that was sampled.

    A draw holds variables with these shapes, whose priors are of these families.
    """
    rng = np.random.default_rng(0)
    ends = np.cumsum([math.prod(shape) for shape in shapes])
    alike = defaultdict(list)
    for position, kind in enumerate(zip(families, shapes, strict=True)):
        alike[kind].append(position)
    for draw in rng.choice(draws, STARTS_OF_EACH_KIND):
        parts = list(map(np.reshape, np.split(draw, ends[:-1]), shapes))
        yield np.concatenate([rng.choice([-1, 1]) * part for part in parts], axis=None)
        for positions in alike.values():
            shuffled = rng.permutation([parts[position] for position in positions])
            for position, part in zip(positions, shuffled, strict=True):
                axis = int(np.argmin(part.shape)) if part.ndim else None
                parts[position] = (
                    part if axis is None else rng.permutation(part, axis=axis)
                )
        yield np.concatenate(parts, axis=None)


def _climb(depth: Slope, start: Floats) -> tuple[Floats, float]:
    first = depth(start)[0]
    if not np.isfinite(first):
        return start, -math.inf

    def walled(point: Floats) -> tuple[float, Floats]:
        # The line search backs away from a high value, but gives up at infinity.
        value, gradient = depth(point)
        if np.isfinite(value) and np.isfinite(gradient).all():
            return value, gradient
        return first + abs(first) + 1, np.zeros_like(point)

    options = {"maxfun": _MAX_STEPS, "ftol": 1e-13, "gtol": 1e-3}
    top = optimize.minimize(walled, start, jac=True, method="L-BFGS-B", options=options)
    return top.x, -float(top.fun)


def _measure(depth: Slope, place: Floats, height: float) -> _Peak | None:
    """Return the peak here, or nothing if the climb ended on a slope or a saddle."""
    gradient = depth(place)[1]
    curvature = np.atleast_2d(
        optimize.approx_fprime(place, lambda x: depth(x)[1], 1e-4)
    )
    try:
        root = linalg.cholesky((curvature + curvature.T) / 2, lower=True)
        remaining = linalg.solve_triangular(root, gradient, lower=True)
    except (linalg.LinAlgError, ValueError):
        return None
    return _Peak(place, root, height) if np.linalg.norm(remaining) < 0.3 else None
