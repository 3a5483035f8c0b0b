"""The text's values and conditions, evaluated among a chapter's names."""

import ast
import contextlib
import random
import sys
import warnings
from types import ModuleType
from typing import Any

from bookcheck.run.unrounded import FormatAsCall

type Names = dict[str, Any]

_LONGEST_SHOWN = 60


def evaluated(
    kind: str, expression: str, names: Names, twice: bool = False
) -> dict[str, str]:
    """Return the text of a value or condition, or the error that it raised.

    A condition gives "True", or "False" and the values that made it so. Evaluating
    ``twice`` exposes an expression that changes what it reads, such as ``rows.pop()``.
    """
    try:
        tree, states = ast.parse(expression, mode="eval"), _random_states(names)
        text = _text(kind, expression, names)
        if _random_states(names) != states or (
            twice and _text(kind, expression, names) != text
        ):
            raise RuntimeError(
                "it draws random numbers or changes what it reads, and a reader's run "
                "does not evaluate the text; compute it in a cell"
            )
    except Exception as error:
        return {"error": type(error).__name__, "text": str(error)}
    if kind == "condition" and text == "False":
        # The reason may evaluate a part that the condition itself never reached.
        with contextlib.suppress(Exception):
            text += _reason(tree.body, names)
        used = (node.id for node in ast.walk(tree) if isinstance(node, ast.Name))
        text += "".join(
            f"; `{name}` is {_brief(names[name])}"
            for name in dict.fromkeys(used)
            if f"`{name}` is" not in text and _is_data(names.get(name, print))
        )
    return {"text": text}


def _text(kind: str, expression: str, names: Names) -> str:
    tree = FormatAsCall().visit(ast.parse(expression, mode="eval"))
    code = compile(ast.fix_missing_locations(tree), "<text>", "eval")
    with warnings.catch_warnings(record=True) as warned:
        result = eval(code, dict(names))
    if warned:
        raise warned[0].category(warned[0].message)
    if kind != "condition":
        return str(result)
    if str(getattr(result, "values", result)) not in ("True", "False"):
        raise TypeError(f"it gives {result!r:.60}, not True or False")
    return str(bool(result))


def _random_states(names: Names) -> list[Any]:
    """Give the state of the modules' own generators, and of those with a name."""
    values = [random._inst, *names.values()]
    states: list[Any] = [x.getstate() for x in values if type(x) is random.Random]
    if numpy_random := sys.modules.get("numpy.random"):
        for value in [numpy_random.mtrand._rand, *values]:
            if isinstance(value, numpy_random.Generator):
                states.append(str(value.bit_generator.state))
            elif isinstance(value, numpy_random.RandomState):
                _, words, *position = value.get_state()
                states.append((words.tobytes(), position))
    return states


def _reason(node: ast.expr, names: Names) -> str:
    match node:
        case ast.BoolOp(ast.And(), parts):
            false = next(part for part in parts if not _value(part, names))
            return f" at `{ast.unparse(false)}`{_reason(false, names)}"
        case ast.Compare(left, _, rights):
            sides = [left, *rights]
        case ast.Call(ast.Attribute(owner, "startswith")):
            return f": `{ast.unparse(owner)}` is {_value(owner, names)}"
        case _:
            return ""
    shown = (
        f"`{ast.unparse(side)}` is {_brief(_value(side, names))}"
        for side in sides
        if any(isinstance(inner, ast.Name) for inner in ast.walk(side))
    )
    return f": {', '.join(shown)}"


def _value(node: ast.expr, names: Names) -> Any:
    return eval(ast.unparse(node), dict(names))


def _is_data(value: Any) -> bool:
    return not (callable(value) or isinstance(value, ModuleType))


def _brief(value: Any) -> str:
    if getattr(value, "ndim", None) == 0:
        value = value.item()
    if hasattr(value, "dist") and hasattr(value, "kwds"):  # a distribution of SciPy's
        value = f"{value.dist.name}{(*value.args, *value.kwds.values())}"
    text = f"{value:.4g}" if isinstance(value, float) else " ".join(str(value).split())
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}…"
