"""The numbers that a chapter rounds, noted in its kernel before their digits are lost.

An R-hat may print as 1.00 under every seed, and only these show that it is sampled.
"""

import ast
import contextlib
import sys
from collections.abc import Iterator
from types import CodeType
from typing import Any

_ROUNDING = ("round", "format")
_PLAIN_CALLABLES = ("function", "method", "descriptor", "Dispatcher")
# Among more than this, some number would match any digits by chance.
_MOST = 1000
_TOOL = 4  # a slot that Python keeps for no debugger or profiler

_noted: set[float] = set()


class FormatAsCall(ast.NodeTransformer):
    """Rewrites ``f"{x:.2f}"`` so that it calls ``format``, which can be watched."""

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.FormattedValue:
        if node.format_spec is None or node.conversion != -1:
            return node
        function = ast.parse("__import__('builtins').format", mode="eval").body
        call = ast.Call(function, [node.value, node.format_spec], [])
        return ast.copy_location(ast.FormattedValue(call, -1), node)


def watch() -> None:
    sys.monitoring.use_tool_id(_TOOL, "bookcheck")
    sys.monitoring.register_callback(_TOOL, sys.monitoring.events.CALL, _on_call)
    sys.monitoring.set_events(_TOOL, sys.monitoring.events.CALL)


def note(rounded: Any) -> None:
    with contextlib.suppress(Exception):  # any object may refuse in its own way
        # Without the last bits, which vary with the number of threads.
        _noted.update(float(f"{number:.9g}") for number in _floats(rounded))


def take() -> list[float]:
    """Return what was noted since the last call."""
    numbers = list(_noted) if len(_noted) <= _MOST else []
    _noted.clear()
    return numbers


def _on_call(_code: CodeType, _offset: int, function: Any, first: Any) -> Any:
    # Asking some other kind of object for its name could run its code.
    is_plain = type(function).__name__.endswith(_PLAIN_CALLABLES)
    if not (is_plain and getattr(function, "__name__", "") in _ROUNDING):
        return sys.monitoring.DISABLE  # for this line of code, so it costs only once
    note(first)
    return None


def _floats(value: Any) -> Iterator[float]:
    if isinstance(value, float):
        yield value
    elif hasattr(value, "data_vars"):
        for variable in value.data_vars.values():
            yield from _floats(variable)
    elif hasattr(value, "__array__") and value.size <= _MOST:
        yield from (x for x in value.__array__().ravel().tolist() if type(x) is float)
