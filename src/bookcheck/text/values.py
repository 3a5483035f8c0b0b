"""Computed values and conditions: which are sound, and how a value is written in."""

import ast
import builtins
import html
import re
from collections.abc import Iterator, Mapping

from bookcheck.hold.numbers import NUMBER
from bookcheck.problems import Problem
from bookcheck.results import Key
from bookcheck.source.page import PLACEHOLDER, Page
from bookcheck.source.passages import Setting

_LATEX_SPECIALS = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    "\\": r"\backslash ",
    "^": r"\wedge ",
}
_OPENS_A_LIST = re.compile(rf"^([\s>]*{PLACEHOLDER.pattern})(?=[.)]\s)", re.M)


def unsound_expressions(page: Page) -> Iterator[Problem]:
    for key, (line, *_) in page.expressions.items():
        try:
            tree = ast.parse(key.name, mode="eval")
        except SyntaxError as error:
            yield line.problem(f"`{key.name}` is not a Python expression: {error.msg}")
            continue
        names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        # What an f-string says outside its braces is typed, like any other text.
        parts = tree.body.values if isinstance(tree.body, ast.JoinedStr) else []
        typed = "".join(str(x.value) for x in parts if isinstance(x, ast.Constant))
        if not page.code:
            yield line.problem(f"this page has no code from which to take `{key.name}`")
        elif not names - set(dir(builtins)) or NUMBER.search(typed):
            yield line.problem(f"`{key.name}` is typed; take it from the code's names")
        elif any(isinstance(node, ast.NamedExpr) for node in ast.walk(tree)):
            yield line.problem(f"`{key.name}` defines a name; do that in a cell")


def filling(page: Page, results: Mapping[Key, str]) -> dict[int, str]:
    """Return the table with which :func:`fill` writes a run's values in."""
    as_written = {ord(at): role for at, (role, _) in page.roles.items()}
    return as_written | {
        ord(value.placeholder): escaped(results[value.key], value.setting)
        for value in page.values
    }


def fill(text: str, table: dict[int, str]) -> str:
    # A line that came to start with "1. " would become a list.
    return _OPENS_A_LIST.sub(r"\1\\", text).translate(table)


def escaped(text: str, setting: Setting) -> str:
    """Write a value so that it stays text where it stands."""
    if setting == "math":
        text = text.translate(str.maketrans(_LATEX_SPECIALS))
        text = re.sub(r"(?<=[0-9]),(?=[0-9]{3})", "{,}", text)
        return re.sub(r"(?<=[0-9])e\+?(-?)0*([0-9]+)", r" \\times 10^{\1\2}", text)
    text = re.sub(r"(?<![\w.])-(?=\.?[0-9])", "−", text)
    if setting == "html":
        return html.escape(text)
    if setting == "plain":
        return text.replace('"', "”")
    return re.sub(r"[\\`*_<>$|&{}#~]|\](?=[(\[:])|^[-+](?= )", r"\\\g<0>", text)
