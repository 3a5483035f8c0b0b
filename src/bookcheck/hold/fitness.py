"""What no record could make right: warnings, false conditions and stray output."""

import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bs4 import BeautifulSoup
from nbformat import NotebookNode

from bookcheck.hold.numbers import numerals
from bookcheck.hold.outputs import seen_in
from bookcheck.problems import Problem, raise_if_any, uncoloured
from bookcheck.results import EMPTY, Key, Run
from bookcheck.source.page import Cell, Page

_ADDRESS = re.compile(r"\b0x[0-9a-fA-F]{8,}")
_NO_VALUE = re.compile(r"\b(nan|NaN|NaT|inf|None(?! of ))\b|<NA>")
_OBJECT = re.compile(r"\n|<(xarray\.|function|bound method|class)|\b(np\.\w+|array)\(")
_PLOTTING_RESULT = re.compile(
    r"\bText\(-?\d|<Axes[:>]|<\w+Container object|<matplotlib\."
)
_PRINTED_ROW_OF_NAN = re.compile(r"^\S+( \S+)*(  +NaN){2,}$", re.M)
_MOST_DIGITS = 12


def held_in(page: Page, run: Run) -> dict[Key, str]:
    """Return what the rule holds of a run, if the run is fit to show at all."""
    seen = seen_in(run)
    raise_if_any(_unfit(page, run, seen))
    return {
        key: text
        for key, text in seen.items()
        if key in run.results or not page.code[key.cell].holds
    }


def _unfit(page: Page, run: Run, seen: dict[Key, str]) -> Iterator[Problem]:
    under = f" (BOOK_SEED={run.seed})" if run.seed else ""
    for cell, outputs in zip(page.code, run.outputs, strict=True):
        for message in _wrong_warnings(cell, outputs):
            yield cell.lines[0].problem(message + under)
        if not cell.holds and any(map(_has_row_of_nan, outputs)):
            yield cell.lines[0].problem(
                "a row of this table is all NaN; mend it, or if it is the lesson give "
                f"the cell a condition under `holds`{under}"
            )
    yield from sorted(
        line.problem(fault + under)
        for key, text in seen.items()
        if (fault := _fault(key, text) or _machine_detail(text, page.root))
        for line in page.lines_of(key)
    )


def _wrong_warnings(cell: Cell, outputs: list[NotebookNode]) -> Iterator[str]:
    stderr = "".join(o.text for o in outputs if o.get("name") == "stderr")
    # A warning's later lines are indented.
    messages = [text for text in re.split(r"\n(?=\S)", stderr) if text.strip()]
    if unexpected := [m for m in messages if not any(p in m for p in cell.warns)]:
        yield (
            "unexpected warning; mend its cause, or if it is the lesson name a "
            "fragment of it under `warns` in the cell's metadata:\n"
            + uncoloured("\n".join(unexpected)).rstrip()[:2000]
        )
    for fragment in cell.warns:
        if fragment not in stderr:
            yield f"no warning contains {fragment!r}; remove it from `warns`"


def _has_row_of_nan(output: NotebookNode) -> bool:
    table = output.get("data", {}).get("text/html", "")
    rows = BeautifulSoup(table, "html.parser")("tr") if "nan" in table.lower() else []
    return bool(_PRINTED_ROW_OF_NAN.search(output.get("text", ""))) or any(
        {x.text.strip().lower() for x in row("td")} == {"nan"} and row("td")[1:]
        for row in rows
    )


def _fault(key: Key, text: str) -> str | None:
    match key.kind:
        case "condition" if text != "True":
            reason = text.removeprefix("False")
            return f"`{key.name}` is false{reason}. Mend the words and their condition"
        case "value" if _OBJECT.search(text):
            return f"`{key.name}` gives more than a number or a word; format it"
        case "value" if _NO_VALUE.search(text):
            return f"`{key.name}` gives {text}"
        case "value" if any(
            not x.is_whole and len(x.value.as_tuple().digits) > _MOST_DIGITS
            for x in numerals(text)
        ):
            return f'`{key.name}` gives {text}; round it, as in f"{{x:.2f}}"'
        case "figure" if EMPTY in text:
            return "this figure has empty axes; draw something, or turn them off"
        case "output" if _PLOTTING_RESULT.search(text):
            return f"shows {text[:40]!r}; end a plot with a semicolon or plt.show()"
    return None


def _machine_detail(text: str, root: Path) -> str | None:
    if address := _ADDRESS.search(text):
        return f"shows the memory address {address[0]}; end the line with a semicolon"
    for folder in (sys.prefix, tempfile.gettempdir(), Path.home(), root):
        if re.search(rf"(?<![\w/]){re.escape(str(folder))}[/\\]", text):
            return f"shows a path in {folder}; print a file's name only"
    return None
