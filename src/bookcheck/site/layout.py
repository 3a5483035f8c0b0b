"""What pages show of one another, by which a change of wording is told from more."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bookcheck.checking import Checked
from bookcheck.disk import content_digest
from bookcheck.notebooks.roles import Labels
from bookcheck.source.blocks import Block
from bookcheck.source.page import Cell, Page
from bookcheck.text.values import filling

# Directives whose body no other page can show. Of any other, a link might.
_BOXES = re.compile("admonition|note|tip|warning|dropdown|exercise.*|solution.*")
_OUTLINED = ("directive", "math_block_label", "heading", "myst_target")
# Running text can have an anchor or an entry in the index.
_ANCHORED = re.compile(r"\{#|\{index\}|\\label\{|\{\.glossary")
_MENTION = re.compile(r"[`<#(]([\w:.-]+)(?=[`>)])")


class Layout(NamedTuple):
    """All of a snapshot's pages but the wording that only its own page shows.

    Attributes
    ----------
    outlines : dict
        For each page, the digest of its titles, labels, numbering and outputs.
    mentions : dict
        For each page, whatever in it may be a label that it refers to.
    labels : dict
        What a notebook shows for a reference to each label.
    """

    outlines: dict[str, str]
    mentions: dict[str, list[str]]
    labels: Labels

    def with_pages(self, checked: Checked) -> "Layout":
        pages = checked.contents.pages
        mentions = self.mentions | {page.name: _mentions(page) for page in pages}
        outlines = {page.name: _outline(page, checked, mentions) for page in pages}
        return Layout(self.outlines | outlines, mentions, self.labels)


def _mentions(page: Page) -> list[str]:
    text = " ".join(f"{cell.source} {cell.metadata}" for cell in page.cells)
    return sorted(set(_MENTION.findall(text.lower())))


def _shared(blocks: Sequence[Block]) -> Iterator[object]:
    is_labelled = False
    for block in blocks:
        is_box = block.kind == "directive" and _BOXES.fullmatch(block.name)
        text = "\n".join(line.text for line in block.lines)
        if is_box and not is_labelled:
            yield block.name, block.argument, block.options
        elif is_labelled or block.kind in _OUTLINED or _ANCHORED.search(text):
            yield text
        yield from _shared(block.children)
        is_labelled = block.kind == "myst_target"  # it labels whatever follows it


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
        re.findall(r"^ *!\[.*|<img .*|\{download\}.*", page.text, re.M),
        # In the page's order, since cells and directives share the figures' numbers.
        *(
            [figure(c)] if c.kind == "code" else [*_shared(c.blocks)]
            for c in page.cells
        ),
    ]
    text = json.dumps(shared, ensure_ascii=False, default=str)
    text = text.translate(filling(page, run.results if run else {}))
    # With other outputs, pictures that no page shows would stay in the site.
    return content_digest((text + json.dumps(run and run.outputs)).encode())
