"""The variables through which ``bookcheck`` steers a chapter, and ``psybayes`` obeys.

``BOOK_SEED`` shifts every seed, ``BOOK_CORES`` limits the cores, and ``BOOK_QUIET``
switches progress displays off. Both packages read them here.
"""

import os


class BadVariableError(ValueError):
    """One of the variables is not a whole number."""


def seed_shift() -> int:
    return _whole_number("BOOK_SEED")


def is_quiet() -> bool:
    return bool(_whole_number("BOOK_QUIET"))


def cores(at_most: int | None = None) -> int:
    """Return ``BOOK_CORES``, or else those that we may use, up to ``at_most``."""
    affinity = getattr(os, "sched_getaffinity", None)
    available = len(affinity(0)) if affinity else os.cpu_count() or 1
    return _whole_number("BOOK_CORES") or min(available, at_most or available)


def _whole_number(variable: str) -> int:
    text = os.environ.get(variable) or "0"
    if not text.isdecimal():
        raise BadVariableError(f"{variable} must be a whole number, not {text!r}")
    return int(text)
