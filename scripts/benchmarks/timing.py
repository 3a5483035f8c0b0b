"""Timing a command in a clone of the book, and writing the result as a row."""

import contextlib
import os
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import psutil

IN_ENVIRONMENT = ["bash", "scripts/in-environment.sh"]
STOCK_NBVAL = ["pytest", "--nbval-lax", "--nbval-current-env", "-c", os.devnull]


class Row(NamedTuple):
    work: str
    measured: str
    baseline: str = ""


type Rows = Iterator[Row]


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_kernel_bytes: int

    def __str__(self) -> str:
        return f"{self.seconds:.{0 if self.seconds >= 20 else 1}f} s"


def measure(clone: Path, *command: object, **variables: object) -> Timing:
    """Run a command in the clone's environment, watching the kernels that it starts."""
    peak, started = 0, time.perf_counter()
    process = psutil.Popen(
        [*IN_ENVIRONMENT, *map(str, command)],
        cwd=clone,
        env=os.environ
        | {"BOOK_QUIET": "1"}
        | {k: str(v) for k, v in variables.items()},
        stdout=sys.stderr,
    )
    while process.poll() is None:
        peak = max([peak, *_kernel_sizes(process)])
        with contextlib.suppress(psutil.TimeoutExpired):
            process.wait(timeout=0.25)
    if process.wait():
        sys.exit(f"{' '.join(map(str, command))} failed")
    return Timing(time.perf_counter() - started, peak)


def total(timings: list[Timing]) -> Timing:
    peak = max(timing.peak_kernel_bytes for timing in timings)
    return Timing(sum(timing.seconds for timing in timings), peak)


def ratio(work: str, ours: Timing, name: str, baseline: Timing) -> Row:
    share = ours.seconds / baseline.seconds
    return Row(work, f"{ours}: {share:.2f}×", f"{name}: {baseline}")


def _kernel_sizes(process: psutil.Process) -> Iterator[int]:
    with contextlib.suppress(psutil.Error):  # it may end as we look
        for child in process.children(recursive=True):
            if "ipykernel_launcher" in child.cmdline():
                yield child.memory_info().rss
