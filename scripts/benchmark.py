"""Time what users call, beside the stock tools, in a fresh clone of HEAD.

It takes about 70 minutes on two cores of Linux, and needs the machine to itself.
"""

import os
import subprocess
import tempfile
from pathlib import Path

from benchmarks import authoring, checks, reading, scaling, studying

from book_variables import cores
from psybayes.locations import book_folder

GROUPS = (
    studying.first_use,
    studying.commands,
    reading.phone,
    scaling.growth,
    checks.whole_book,
    authoring.recording,
    authoring.building,  # last, since it adds chapters
)


def main() -> None:
    print(f"{cores()} cores.\n\n| Work | Measured | Baseline | Target, at most |")
    print("|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        scratch, clone = Path(folder), Path(folder, "book")
        os.environ["PSYBAYES_CACHE"] = str(scratch / "stan")
        os.environ["PYTENSOR_FLAGS"] = f"base_compiledir={scratch / 'pytensor'}"
        subprocess.run(["git", "clone", "-q", book_folder(), clone], check=True)
        for group in GROUPS:
            for row in group(clone, scratch):
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
