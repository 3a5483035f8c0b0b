"""Compiling with Clang and a precompiled header, which takes less than half the time.

conda-forge's CmdStan reads all of Stan's C++ again for each program. GCC can keep
that too, but needs 50 s and 900 MB for it.
"""

import os
import shutil
import sys
from pathlib import Path

# In CmdStan's folder, so that it goes with the environment. Make builds it when needed.
_HEADER = "stan/src/stan/model/psybayes"


def clang_options() -> dict[str, str]:
    """Return make's options, or none if Clang is absent or ``PSYBAYES_CLANG`` is 0."""
    # Only an active environment's own Clang is known to link with its CmdStan.
    is_ours = shutil.which("clang++") == str(Path(sys.prefix, "bin", "clang++"))
    if not is_ours or os.environ.get("PSYBAYES_CLANG") == "0":
        return {}
    return {
        "CXX": "clang++",
        "CXX_TYPE": "clang",
        "PRECOMPILED_MODEL_HEADER": f"{_HEADER}.hpp.gch",
    }


def discard_header(cmdstan: Path) -> None:
    """Have the header made again, as it must be after an update of the environment."""
    if os.access((cmdstan / _HEADER).parent, os.W_OK):
        for suffix in (".hpp.gch", ".d"):
            (cmdstan / f"{_HEADER}{suffix}").unlink(missing_ok=True)
