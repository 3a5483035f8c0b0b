"""The variables under which a chapter runs."""

import gc
import os
import re
import site
from pathlib import Path

# A user's own packages, backend or options would change the outputs.
_PERSONAL = re.compile("MPLBACKEND|PYTEST_(ADDOPTS|CURRENT_TEST)|PYTHON(PATH|WARNINGS)")
_THREAD_LIMITS = ("OMP", "OPENBLAS", "MKL", "NUMBA", "RAYON")
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def impersonal_variables() -> dict[str, str]:
    """Return the variables under which Python finds only the installed packages."""
    kept = {name: x for name, x in os.environ.items() if not _PERSONAL.fullmatch(name)}
    if not Path(__file__).is_relative_to(site.getusersitepackages()):
        kept["PYTHONNOUSERSITE"] = "1"
    return kept | {"PYTHONUTF8": "1"}


def run_variables(scratch: Path, seed: int, cores: int) -> dict[str, str]:
    """Return the variables of one run, whose own folder is ``scratch``."""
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
        "MATPLOTLIBRC": os.devnull,
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "TMPDIR": str(scratch),  # a kernel is killed, and so never tidies up
    }


def collect_garbage_seldom() -> None:
    """Importing, parsing and compiling make millions of objects, and little garbage."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
