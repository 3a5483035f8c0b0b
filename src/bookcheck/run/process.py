"""The process of one run: pytest, with nbval and no plugin or setting of the user's."""

import os
import sys
from pathlib import Path

from bookcheck.startup import hasten

NOTEBOOK = "run.ipynb"
_PLUGINS = (
    "nbval.plugin",
    "bookcheck.run.session",
    "no:cacheprovider",
    "no:unraisableexception",  # it only collects garbage, five times over
)


def run_notebook(scratch: Path) -> None:
    import pytest

    options = ["-s", "--assert=plain", "-c", os.devnull]
    options += ["--rootdir", str(scratch), "--confcutdir", str(scratch)]
    pytest.main([str(scratch / NOTEBOOK), *options, *(f"-p{x}" for x in _PLUGINS)])


if __name__ == "__main__":
    hasten()
    run_notebook(Path(sys.argv[1]))
