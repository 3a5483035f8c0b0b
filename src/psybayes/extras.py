"""Dependencies that are optional or slow to load, imported on first use."""

import importlib
from types import ModuleType
from typing import Any


def require(module: str, extra: str = "samplers") -> ModuleType:
    """Import ``module``, or say which extra brings it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"{error.name} is not installed. In the book's folder, run: "
            f'python -m pip install ".[{extra}]"',
            name=error.name,
        ) from None


def array_stats() -> Any:
    """Return ArviZ's statistics of plain arrays, which load xarray if it is there."""
    return importlib.import_module("arviz_stats.base").array_stats
