"""What pages show of one another, by which a change of wording is told from more."""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import pairwise
from pathlib import Path
from typing import Self

from bookcheck.checking import Checked
from bookcheck.disk import content_digest
from bookcheck.publish.roles import Labels
from bookcheck.source.blocks import walk
from bookcheck.source.page import Cell, Page
from bookcheck.text.values import filling

# Directives whose body a link to them shows.
_QUOTED = ("figure", "glossary")
_OUTLINED = ("directive", "math_block_label", "heading", "myst_target")
_MENTION = re.compile(r"[`<#(]([\w:.-]+)(?=[`>)])")


@dataclass(frozen=True)
class Layout:
    """All of a snapshot but the wording that only its own page shows.

    Attributes
    ----------
    common : str
        The digest of all that is no page.
    outlines : dict
        For each page, the digest of its titles, labels, numbering and outputs.
    mentions : dict
        For each page, whatever in it may be a label that it refers to.
    labels : dict
        What a notebook shows for a reference to each label.
    """

    common: str
    outlines: dict[str, str]
    mentions: dict[str, list[str]]
    labels: Labels

    @classmethod
    def read(cls, path: Path) -> Self | None:
        try:
            return cls(**json.loads(path.read_bytes()))
        except (FileNotFoundError, TypeError, ValueError):
            return None

    def write(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self)))

    def with_pages(self, checked: Checked) -> "Layout":
        pages = checked.contents.pages
        mentions = self.mentions | {page.name: _mentions(page) for page in pages}
        outlines = {page.name: _outline(page, checked, mentions) for page in pages}
        return Layout(self.common, self.outlines | outlines, mentions, self.labels)

    def matches(self, other: "Layout | None") -> bool:
        return other is not None and (
            (self.common, self.outlines) == (other.common, other.outlines)
        )


def _mentions(page: Page) -> list[str]:
    text = " ".join(f"{cell.source} {cell.metadata}" for cell in page.cells)
    return sorted(set(_MENTION.findall(text.lower())))


def _blocks(cell: Cell) -> Iterator[object]:
    for block, following in pairwise([*walk(cell.blocks), None]):
        if block and block.kind in _OUTLINED:
            yield block.lines[0].text, block.argument, block.options
            if block.name in _QUOTED:
                yield block.content
            if block.kind == "myst_target":  # it labels whatever follows it
                yield following and following.kind


def _outline(page: Page, checked: Checked, mentions: dict[str, list[str]]) -> str:
    def figure(cell: Cell) -> object:
        """Another page shows a caption only in a link to it."""
        label = str(cell.figure.get("name")).lower()
        others = (found for name, found in mentions.items() if name != page.name)
        is_linked = any(label in found for found in others)
        return cell.figure if is_linked else [label, bool(cell.figure.get("caption"))]

    run = checked.runs.get(page)
    shared = [
        page.is_notebook,
        sorted(key for _, key in page.prose.citations),
        # In the page's order, since cells and directives share the figures' numbers.
        *([figure(c)] if c.kind == "code" else list(_blocks(c)) for c in page.cells),
    ]
    text = json.dumps(shared, ensure_ascii=False, default=str)
    text = text.translate(filling(page, run.results if run else {}))
    # With other outputs, pictures that no page shows would stay in the site.
    return content_digest((text + json.dumps(run and run.outputs)).encode())
