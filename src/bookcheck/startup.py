"""What each of our processes does first, to be spared a second or two."""

import gc
import importlib
import sys
from typing import Any

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def hasten() -> None:
    collect_garbage_seldom()
    # Jupyter's packages import jsonschema, which would spend half a second on a grammar
    # for IRIs. No notebook is checked against it.
    modules: dict[str, Any] = sys.modules
    if modules.setdefault("rfc3987_syntax", None) is None:
        importlib.import_module("jsonschema")
        del modules["rfc3987_syntax"]


def collect_garbage_seldom() -> None:
    """Importing, parsing and compiling make millions of objects, and little garbage."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
