"""What a reader sees of a run, as text."""

import json
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bs4 import BeautifulSoup
from nbformat import NotebookNode

from bookcheck.hold.figures import EMPTY, FIGURE_TYPE
from bookcheck.problems import Problem, raise_if_any, uncoloured
from bookcheck.run.stored import Run
from bookcheck.source.page import Cell, Key, Page

# In the order in which a page prefers them.
_FORMS = (
    FIGURE_TYPE,
    "text/html",
    "image/svg+xml",
    "image/png",
    "image/jpeg",
    "image/gif",
    "text/markdown",
    "text/latex",
    "text/plain",
)
# xarray repeats its values in previews that are cut to a width, and lists the time.
_XARRAY_EXTRAS = ".xr-text-repr-fallback, .xr-preview, .xr-attrs"
_XARRAY_TEXT_EXTRAS = re.compile(
    r"(\d[kMG]?B \S+) .*|^([ │]*)Attributes:.*(?:\n\2 {4}.*)*", re.M
)
_ADDRESS = re.compile(r"\b0x[0-9a-fA-F]{8,}")


def shown_outputs(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """Leave out warnings, which hold paths, and the blanks that progress bars leave."""
    return [o for o in outputs if o.get("name") != "stderr" and not _is_blank(o)]


def _is_blank(output: NotebookNode) -> bool:
    forms = output.get("data") or {"text/plain": output.get("text", "")}
    return not any(re.sub(r"</?pre[^>]*>|\s", "", str(x)) for x in forms.values())


def seen_in(run: Run) -> dict[Key, str]:
    """Return every output, figure, value and condition of a run."""
    return {
        Key(cell, kind, str(position)): text
        for cell, outputs in enumerate(run.outputs)
        for position, (kind, text) in enumerate(map(as_text, shown_outputs(outputs)))
    } | run.results


def held_in(page: Page, run: Run) -> dict[Key, str]:
    """Return what the rule holds of a run, if the run is fit to show at all."""
    seen = seen_in(run)
    raise_if_any(_unfit(page, run, seen))
    return {
        key: text
        for key, text in seen.items()
        if key in run.results or not page.code[key.cell].holds
    }


def outline(texts: dict[Key, str], cell: int) -> dict[Key, str]:
    """Pick out what stands below one cell."""
    below = (cell, "output"), (cell, "figure")
    return {key: text for key, text in texts.items() if key[:2] in below}


def as_text(output: NotebookNode) -> tuple[str, str]:
    """Return an output's kind, and the text of the form that a page shows."""
    data = output.get("data") or {"text/plain": output.get("text", "")}
    form = next((form for form in _FORMS if form in data), min(data))
    content = data[form] if isinstance(data[form], str) else json.dumps(data[form])
    kind = "figure" if form == FIGURE_TYPE or form.startswith("image/") else "output"
    if form in ("text/html", "image/svg+xml"):
        return kind, _visible_text(content)
    if form.startswith("image/"):
        return kind, "(a picture)"
    if "<xarray." in content:
        content = _XARRAY_TEXT_EXTRAS.sub(r"\1", content)
    return kind, uncoloured(content).rstrip()


def _visible_text(markup: str) -> str:
    soup = BeautifulSoup(markup, "html.parser")
    for unseen in soup.select(f"style, script, metadata, {_XARRAY_EXTRAS}"):
        unseen.extract()
    for row in reversed(soup("tr")):
        cells = (cell.get_text().strip() for cell in row(["th", "td"]))
        row.replace_with(" | ".join(cells) + "\n")
    lines = (line.strip() for line in soup.get_text(" ").splitlines())
    return "\n".join(filter(None, lines))


def _unfit(page: Page, run: Run, seen: dict[Key, str]) -> Iterator[Problem]:
    """Report what no record could make right."""
    under = f" (BOOK_SEED={run.seed})" if run.seed else ""
    for cell, outputs in zip(page.code, run.outputs, strict=True):
        for message in _wrong_warnings(cell, outputs):
            yield cell.lines[0].problem(message + under)
    yield from sorted(
        line.problem(fault + under)
        for key, text in seen.items()
        if (fault := _fault(key, text, page.root))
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


def _fault(key: Key, text: str, root: Path) -> str | None:
    if key.kind == "condition" and text != "True":
        reason = text.removeprefix("False")
        return f"`{key.name}` is false{reason}. Mend the words and their condition"
    if key.kind == "value" and ("\n" in text or text.startswith("<xarray.")):
        return f"`{key.name}` gives more than a number or a word; format it"
    if key.kind == "value" and re.search(r"\bnan\b", text):
        return f"`{key.name}` gives {text}"
    if key.kind == "figure" and EMPTY in text:
        return "this figure has empty axes; draw something visible, or turn them off"
    if address := _ADDRESS.search(text):
        return f"shows the memory address {address[0]}; end a plot with a semicolon"
    for folder in (sys.prefix, tempfile.gettempdir(), Path.home(), root):
        if re.search(rf"(?<![\w/]){re.escape(str(folder))}[/\\]", text):
            return f"shows a path in {folder}; print a file's name only"
    return None
