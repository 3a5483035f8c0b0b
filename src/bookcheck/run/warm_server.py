"""A process that runs the book's warm-up once, and then forks for each run."""

import contextlib
import gc
import importlib
import os
import runpy
import sys
import tempfile
import traceback
from collections.abc import Callable
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NoReturn

import psutil

from bookcheck.run.process import run_notebook
from bookcheck.startup import hasten

# Tells the session which process is its kernel.
KERNEL_VARIABLE = "BOOKCHECK_KERNEL"
CONNECTION_FILE, LOG = "kernel.json", "run.log"
_OUR_IMPORTS = ("bookcheck.run.session", "bookcheck.run.probe", "ipykernel.kernelapp")


def serve(warm_up: str, descriptors: list[int]) -> None:
    """Warm up, then take runs from the pool on one connection for each core."""
    hasten()
    for name in _OUR_IMPORTS:
        importlib.import_module(name)
    # A kernel would set this before a chapter could import Matplotlib.
    os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"
    runpy.run_path(warm_up, run_name="__main__")
    sys.stdout.flush()
    if psutil.Process().num_threads() > 1:
        raise RuntimeError("it left a thread running, which no kernel would have")
    gc.freeze()
    for descriptor in descriptors:
        _fork(partial(_take_runs, descriptor, descriptors))


def _take_runs(own: int, descriptors: list[int]) -> None:
    # Held open here, another worker's connection would not tell of its death.
    for other in set(descriptors) - {own}:
        os.close(other)
    pool = Connection(own)
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            os.waitpid(_fork(partial(_run, *pool.recv())), 0)
            pool.send("done")


def _run(scratch: Path, variables: dict[str, str]) -> None:
    os.environ.update(variables)
    tempfile.tempdir = None
    kernel = _fork(partial(_be_kernel, scratch / CONNECTION_FILE))
    os.environ[KERNEL_VARIABLE] = str(kernel)
    _redirect(scratch / LOG, 1, 2)
    run_notebook(scratch)


def _be_kernel(connection_file: Path) -> None:
    from ipykernel.kernelapp import IPKernelApp

    os.setsid()
    _redirect(Path(os.devnull), 0, 1, 2)
    # Otherwise unseeded draws would be the same in every run, and pass for exact.
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed()
    options = ["-f", str(connection_file), "--HistoryManager.hist_file=:memory:"]
    options += [f"--IPKernelApp.parent_handle={os.getppid()}"]
    IPKernelApp.launch_instance(options)


def _fork(task: Callable[[], None]) -> int:
    return os.fork() or _end_after(task)


def _end_after(task: Callable[[], None]) -> NoReturn:
    """End at once, since the forks still need what the libraries would tidy away."""
    try:
        task()
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        os._exit(0)


def _redirect(path: Path, *descriptors: int) -> None:
    target = os.open(path, os.O_RDWR | os.O_CREAT)
    for descriptor in descriptors:
        os.dup2(target, descriptor)


if __name__ == "__main__":
    _end_after(partial(serve, sys.argv[1], list(map(int, sys.argv[2:]))))
