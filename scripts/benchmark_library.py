"""Time the library's functions that a user may wait for, each beside its peer.

It prints one Markdown table in about two minutes. Times are CPU times on one thread, at
1, 10 and 100 times the usual size.
"""

import math
import os
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import arviz as az
import numpy as np
import pandas as pd
import pymc as pm
from threadpoolctl import threadpool_limits

import psybayes as pb

SCALES = (1, 10, 100)
SECONDS_FOR_EACH = 0.15
CHAINS = 4

type Call = Callable[[], object]


@dataclass(frozen=True)
class Case:
    name: str
    ours: Call
    peer_name: str
    peer: Call


type Cases = Iterator[Case]


def files(size: int, rng: np.random.Generator) -> Cases:
    groups = rng.choice(["control", "therapy"], size)
    table = pd.DataFrame({"person": range(size), "group": groups})
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "scores.csv")
        table.assign(score=rng.normal(size=size).round(2)).to_csv(path, index=False)
        yield Case(
            "read_table",
            lambda: pb.read_table(path, [*table, "score"]),
            "`pd.read_csv`",
            lambda: pd.read_csv(path),
        )


def parameters(size: int, rng: np.random.Generator) -> Cases:
    shape = (CHAINS, 1000)
    statistics = {"diverging": np.zeros(shape, bool), "energy": rng.normal(size=shape)}
    posterior = {"theta": rng.normal(size=(*shape, size))}
    idata = az.from_dict({"posterior": posterior, "sample_stats": statistics})
    yield Case(
        "summarize",
        lambda: pb.summarize(idata),
        "`az.summary`",
        lambda: az.summary(idata),
    )
    yield Case(
        "diagnose",
        lambda: pb.diagnose(idata),
        "`az.rhat`, and `az.ess` twice",
        lambda: (az.rhat(idata), az.ess(idata), az.ess(idata, method="tail")),
    )


def evidence(size: int, rng: np.random.Generator) -> Cases:
    """No stock function does this, so the peer is the model's own part of the work."""
    mu = rng.normal(0.5, 0.5**0.5, size=(CHAINS, size // CHAINS, 1))
    idata = az.from_dict({"posterior": {"mu": mu[..., 0]}})
    with pm.Model() as model:
        pm.Normal("y", pm.Normal("mu"), observed=1.0)

    def log_density(point: Any) -> float:
        return float(-(point[0] ** 2 + (1 - point[0]) ** 2) / 2 - math.log(2 * math.pi))

    def at_each_draw() -> object:
        logp = model.compile_logp()
        return [logp({"mu": np.asarray(value)}) for value in mu.ravel()]

    yield Case(
        "bridge_sampling",
        lambda: pb.bridge_sampling(log_density, mu, seed=1),
        "The log density at each draw",
        lambda: [log_density(point) for point in mu.reshape(-1, 1)],
    )
    yield Case(
        "log_marginal_likelihood",
        lambda: pb.log_marginal_likelihood(model, idata, seed=1),
        "`compile_logp`, called at each draw",
        at_each_draw,
    )


USUAL_SIZES = [
    (files, 1000, "rows"),
    (parameters, 100, "parameters"),
    (evidence, 4000, "draws"),
]


def cpu_seconds(call: Call) -> float:
    """Return the least time of several rounds, each long enough for the clock."""
    timer = timeit.Timer(call, timer=time.process_time)
    first = timer.timeit(1)
    calls = math.ceil(SECONDS_FOR_EACH / 5 / max(first, 1e-5))
    rounds = 5 if first < SECONDS_FOR_EACH else 1
    return min(timer.repeat(rounds, calls)) / calls


def import_seconds(modules: str) -> float:
    def children() -> float:
        return os.times().children_user + os.times().children_system

    command = [sys.executable, "-c", f"import {modules}"]
    timer = timeit.Timer(lambda: subprocess.run(command, check=True), timer=children)
    return min(timer.repeat(3, 1))


def compared(ours: float, peer: float) -> str:
    return f"{float(f'{1e3 * ours:.2g}'):,g} ms, {ours / peer:.1f}×"


def show(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    sizes = [f"Time and ratio at {scale}× that size" for scale in SCALES]
    show("Function", "Peer", "Usual size", *sizes)
    show(*["---"] * (3 + len(SCALES)))
    imports = compared(*map(import_seconds, ["psybayes", "scipy.stats, pandas"]))
    show("`import psybayes`", "`import scipy.stats, pandas`", "", imports, "", "")
    for make_cases, size, unit in USUAL_SIZES:
        rng = np.random.default_rng(1)
        scaled = (make_cases(size * scale, rng) for scale in SCALES)
        for cases in zip(*scaled, strict=True):
            times = [compared(cpu_seconds(c.ours), cpu_seconds(c.peer)) for c in cases]
            show(f"`{cases[0].name}`", cases[0].peer_name, f"{size:,} {unit}", *times)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
