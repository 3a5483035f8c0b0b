"""Compiling with Clang and a precompiled header, which takes less than half the time.

conda-forge's CmdStan reads all of Stan's C++ again for each program. GCC can keep
that too, but needs 50 s and 900 MB for it.
"""

import os
import re
import shutil
import sys
from pathlib import Path

# In CmdStan's folder, so that it goes with the environment. Make builds it when needed.
_HEADER = "stan/src/stan/model/psybayes"
# An error of Clang's or of make's that names the header. Any command line does too.
_HEADER_ERROR = re.compile(r"(error: |\*\*\* ).*(PCH|precompiled|AST file|\.gch)")


def clang_options(cmdstan: Path) -> dict[str, str]:
    """Return make's options, or none if Clang is of no use or ``PSYBAYES_CLANG=0``."""
    # Only an active environment's own Clang is known to link with its CmdStan.
    is_ours = shutil.which("clang++") == str(Path(sys.prefix, "bin", "clang++"))
    if not is_ours or os.environ.get("PSYBAYES_CLANG") == "0":
        return {}
    if not ((cmdstan / f"{_HEADER}.hpp.gch").exists() or _can_write_header(cmdstan)):
        return {}
    return {
        "CXX": "clang++",
        "CXX_TYPE": "clang",
        "PRECOMPILED_MODEL_HEADER": f"{_HEADER}.hpp.gch",
    }


def blames_header(message: str) -> bool:
    return bool(_HEADER_ERROR.search(message))


def discard_header(cmdstan: Path) -> None:
    """Have the header made again, as it must be after an update of the environment."""
    if _can_write_header(cmdstan):
        for suffix in (".hpp.gch", ".d"):
            (cmdstan / f"{_HEADER}{suffix}").unlink(missing_ok=True)


def _can_write_header(cmdstan: Path) -> bool:
    return os.access((cmdstan / _HEADER).parent, os.W_OK)
