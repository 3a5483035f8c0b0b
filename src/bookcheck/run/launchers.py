"""The two ways to start a run: afresh, or from a process that is warmed up."""

import multiprocessing
import subprocess
import sys
import tempfile
from multiprocessing.connection import Connection
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from bookcheck.disk import raise_if_disk_filled
from bookcheck.problems import BookError, Problem
from bookcheck.run.environment import impersonal_variables
from bookcheck.run.warm_server import LOG

_THREAD_LIMITS = ("OMP", "OPENBLAS", "MKL", "NUMBA", "RAYON")


def run_afresh(scratch: Path, seed: int, cores: int, lifeline: int) -> None:
    with (scratch / LOG).open("wb") as log:
        variables = _variables(scratch, seed, cores)
        _start("process", scratch, stdin=lifeline, stdout=log, env=variables).wait()


class WarmLauncher:
    """Starts one-core runs of the chapters in ``folder``, up to ``cores`` at once."""

    def __init__(self, warm_up: Path, folder: Path, cores: int, lifeline: int) -> None:
        self.folder, self._warm_up = folder, warm_up
        self._scratch = tempfile.TemporaryDirectory(prefix="bookcheck-")
        self._log = Path(self._scratch.name, LOG)
        pipes = [multiprocessing.Pipe() for _ in range(cores)]
        descriptors = [far.fileno() for _, far in pipes]
        with self._log.open("wb") as log:
            self._server = _start(
                "warm_server",
                warm_up,
                *descriptors,
                cwd=folder,
                stdin=lifeline,
                stdout=log,
                env=_variables(self._log.parent, seed=0, cores=1),
                pass_fds=descriptors,
            )
        self._idle = SimpleQueue[Connection]()
        for near, far in pipes:
            far.close()
            self._idle.put(near)

    def await_warm_up(self, seconds: float) -> None:
        try:
            status = self._server.wait(seconds)
        except subprocess.TimeoutExpired:
            message = f"the warm-up ran for more than {seconds:g} s"
            raise BookError(Problem(self._warm_up, 1, message)) from None
        # A warning here would be one that the chapters' readers get.
        if (said := self._log.read_text("utf-8", errors="replace")) or status:
            raise_if_disk_filled(said, self._log.parent)
            message = f"the warm-up must end well and print nothing:\n{said[-2000:]}"
            raise BookError(Problem(self._warm_up, 1, message.rstrip()))

    def run(self, scratch: Path, seed: int) -> None:
        worker = self._idle.get()
        try:
            worker.send((scratch, _variables(scratch, seed, cores=1)))
            worker.recv()
        except (EOFError, ConnectionError):
            message = "a warm process died; did the computer run out of memory?"
            raise BookError(Problem(self._warm_up, 1, message)) from None
        finally:
            self._idle.put(worker)

    def cancel_warm_up(self) -> None:
        self._server.kill()
        self._server.wait()

    def close(self) -> None:
        while not self._idle.empty():
            self._idle.get().close()
        self._scratch.cleanup()


def _start(module: str, *arguments: object, **options: Any) -> "subprocess.Popen[Any]":
    return subprocess.Popen(
        [sys.executable, "-P", "-m", f"bookcheck.run.{module}", *map(str, arguments)],
        stderr=subprocess.STDOUT,
        start_new_session=True,  # Ctrl-C then reaches us alone
        **options,
    )


def _variables(scratch: Path, seed: int, cores: int) -> dict[str, str]:
    (scratch / "matplotlibrc").touch()
    return {
        **impersonal_variables(),
        **{f"{library}_NUM_THREADS": str(cores) for library in _THREAD_LIMITS},
        "BOOK_CORES": str(cores),
        "BOOK_QUIET": "1",
        "BOOK_SEED": str(seed),
        "IPYTHONDIR": str(scratch),
        # Otherwise each large temporary array is fetched from the system again.
        "MALLOC_MMAP_THRESHOLD_": str(2**25),
        "MALLOC_TRIM_THRESHOLD_": str(2**27),
        "MATPLOTLIBRC": str(scratch),
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "TMPDIR": str(scratch),  # a kernel is killed, and so never tidies up
    }
