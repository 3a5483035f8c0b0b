"""The labels that pages define, and the references that lead to none."""

import posixpath
import re
from collections.abc import Iterator

from bookcheck.problems import Problem
from bookcheck.source.contents import Contents
from bookcheck.source.page import Page
from bookcheck.source.passages import Passage

# Found without parsing, so that checking one chapter need not read them all.
_LABEL = re.compile(
    r"""\(([^\s()]+)\)=|\b(?:label|name)"?: *["']?([^\s"',}\\]+)|\$\$ *\(([^\s()]+)\)"""
    r"|\.\. _([^:\n]+):|\{#([\w-]+)|\\label\{([^}]+)\}"
)
_SPHINX_LABELS = {"genindex", "modindex", "py-modindex", "search"}
# These extensions make labels that no file shows.
_MORE_LABELS = re.compile("intersphinx|autosectionlabel")
_SUFFIXES = (".md", ".ipynb", ".rst", ".txt", ".Rmd", ".qmd", ".yml")


def labels_in(text: str) -> set[str]:
    return {"".join(groups).lower() for groups in _LABEL.findall(text)}


def dead_links(contents: Contents) -> Iterator[Problem]:
    files = (p for p in contents.book.files() if p.suffix in _SUFFIXES)
    paths = {*files, *contents.listed, *(p for x in contents.pages for p in x.sources)}
    texts = {path: path.read_text("utf-8", errors="replace") for path in paths}
    if _MORE_LABELS.search(texts.get(contents.book.root / "_config.yml", "")):
        return
    labels = _SPHINX_LABELS.union(*map(labels_in, texts.values()))
    for page in contents.pages:
        for link in page.prose.links:
            if not link.target:
                yield link.line.problem("name the label that this refers to")
            elif not link.is_path and link.target.lower() not in labels:
                yield link.line.problem(f"no page has the label {link.target!r}")


def passages_linking_to(page: Page, other: Page) -> Iterator[Passage]:
    """Yield the passages of ``other`` that refer to ``page``, or to anything in it."""
    labels = labels_in(page.text)
    for passage in other.prose.passages:
        for link in passage.links:
            name, _, label = link.target.partition("#")
            path = posixpath.join("/", posixpath.dirname(other.name), name)
            is_page = posixpath.splitext(posixpath.normpath(path))[0] == f"/{page.name}"
            if is_page or (label or name).lower() in labels:
                yield passage
                break
