"""The installed packages, and whether they are the pinned ones."""

import re
import sys
import sysconfig
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from bookcheck.disk import read_text
from bookcheck.problems import Problem

# "numpy==2.5.5" in a requirements file, or "- python=3.13" in a conda one.
_PIN = re.compile(r"\s*(?:- )?(?P<name>\w[\w.-]*)(?P<sign>==?)(?P<version>\d[\w.!+]*)")


def installed_versions() -> tuple[dict[str, str], dict[str, str]]:
    """Name the versions of the conda and the Python packages, from file names alone."""
    conda = Path(sys.prefix).glob("conda-meta/*.json")
    python = Path(sysconfig.get_path("purelib")).glob("*.dist-info")
    return _by_name(conda, fields_after=2), _by_name(python, fields_after=1)


def _by_name(paths: Iterable[Path], fields_after: int) -> dict[str, str]:
    found = (path.stem.rsplit("-", fields_after)[:2] for path in sorted(paths))
    return {_canonical(parts[0]): parts[-1] for parts in found}


def unmet_pins(path: Path) -> Iterator[Problem]:
    """Report each package of a pins file that is installed at another version."""
    conda, python = installed_versions()
    # One name may be two packages: graphviz is conda's program, and Python's bindings.
    installed = {"=": python | conda, "==": conda | python}
    # A lock for several platforms may pin one package more than once.
    pins: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    for line, text in enumerate(read_text(path).split("\n"), start=1):
        if pin := _PIN.match(text):
            pins[_canonical(pin["name"]), pin["sign"]][pin["version"]] = line
    for (name, sign), wanted in pins.items():
        version = installed[sign].get(name)
        if version and not any(f"{version}.".startswith(f"{one}.") for one in wanted):
            message = (
                f"{name} {version} is installed, so its outputs would not be those of "
                "this pin; make the environment again"
            )
            yield Problem(path, min(wanted.values()), message)


def _canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()
