"""What a reader sees of a run, as text."""

import json
import re
from urllib.parse import quote

from bs4 import BeautifulSoup
from nbformat import NotebookNode

from bookcheck.problems import uncoloured
from bookcheck.results import FIGURE_TYPE, Key, Run

# In the order in which a page prefers them.
_PICTURES = ("image/svg+xml", "image/png", "image/jpeg", "image/gif")
_TEXTS = ("text/markdown", "text/latex", "text/plain")
_FORMS = (FIGURE_TYPE, "text/html", *_PICTURES, *_TEXTS)
# xarray repeats its values in previews that are cut to a width, and lists the time.
_XARRAY_EXTRAS = ".xr-text-repr-fallback, .xr-preview, .xr-attrs"
_XARRAY_TEXT_EXTRAS = re.compile(
    r"(\d[kMG]?B \S+) .*|^([ │]*)Attributes:.*(?:\n\2 {4}.*)*", re.M
)
# statsmodels' summary says when it was made.
_CLOCK = re.compile(
    r"(Date:[ |]+)(?:\w{3}, \d\d \w{3} \d{4}|[\d-]{10} [\d:]{5})|(Time:[ |]+)[\d:]{8}"
)
# MyST-NB's `glue` puts this before the forms of an output that is shown elsewhere.
_GLUED = "application/papermill.record/"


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


def as_text(output: NotebookNode) -> tuple[str, str]:
    """Return an output's kind, and the text of the form that a page shows."""
    data = output.get("data") or {"text/plain": output.get("text", "")}
    data = {form.removeprefix(_GLUED): content for form, content in data.items()}
    form = next((form for form in _FORMS if form in data), min(data))
    content = data[form] if isinstance(data[form], str) else json.dumps(data[form])
    kind = "figure" if form == FIGURE_TYPE or form.startswith("image/") else "output"
    if form in ("text/html", "image/svg+xml"):
        return kind, without_clock(_visible_text(content))
    if form.startswith("image/"):
        return kind, "(a picture)"
    if "<xarray." in content:
        content = _XARRAY_TEXT_EXTRAS.sub(r"\1", content)
    return kind, without_clock(uncoloured(content).rstrip())


def without_clock(text: str) -> str:
    return _CLOCK.sub(r"\1\2(that of the run)", text) if "Model:" in text else text


def picture(output: NotebookNode) -> str:
    """Return an output's picture as a data URL, or nothing."""
    for form, content in output.get("data", {}).items():
        if form.endswith(_PICTURES):
            encoding = "" if form.endswith("xml") else ";base64"
            return (
                f"data:{form.removeprefix(_GLUED)}{encoding},{quote(content.strip())}"
            )
    return ""


def _visible_text(markup: str) -> str:
    soup = BeautifulSoup(markup, "html.parser")
    for unseen in soup.select(f"style, script, metadata, {_XARRAY_EXTRAS}"):
        unseen.extract()
    for row in reversed(soup("tr")):
        cells = (cell.get_text().strip() for cell in row(["th", "td"]))
        row.replace_with(" | ".join(cells) + "\n")
    lines = (line.strip() for line in soup.get_text(" ").splitlines())
    return "\n".join(filter(None, lines))
