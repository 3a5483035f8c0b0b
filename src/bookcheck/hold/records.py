"""Records: a chapter's code and all that it shows, in an ordinary notebook."""

import difflib
import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any

import nbformat

from bookcheck.disk import digest, file_digest, read_text, write_if_changed
from bookcheck.hold.outputs import as_text
from bookcheck.hold.rule import Entry, Spread, differences
from bookcheck.problems import BookError, Problem
from bookcheck.source.page import Key, Page

FORMAT = 2
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


@dataclass(frozen=True)
class Record:
    """What a chapter showed when it was last accepted.

    Attributes
    ----------
    files : dict
        The digest of each data file that it reads, by its path from the chapter.
    """

    sources: list[str] = field(default_factory=list)
    entries: dict[Key, Entry] = field(default_factory=dict)
    files: dict[str, str | None] = field(default_factory=dict)
    format: int = FORMAT

    @property
    def digest(self) -> str:
        return digest([self.sources, sorted(self.entries.items()), self.files])

    @property
    def is_measured(self) -> bool:
        return all(entry.runs > 1 for entry in self.entries.values())

    def realigned(self, page: Page) -> dict[Key, Entry]:
        return realigned(self.entries, self.sources, page)

    def misfits(self, page: Page, accept_quick: bool = False) -> Iterator[Problem]:
        """Report why this is not a record of the chapter as it stands."""
        remedy = f"run `bookcheck record {os.path.relpath(page.path)}`"
        if self.format < FORMAT:
            reason = "its record is in an earlier format; to carry it forward,"
        elif not self.sources:
            reason = "it has no record;"
        elif not (self.is_measured or accept_quick):
            reason = "its record has not been measured;"
        elif len(self.sources) > len(page.code):
            reason = "its record has more cells;"
        else:
            reason = ""
        if reason:
            yield Problem(page.path, 1, f"{reason} {remedy}")
            return
        for index, cell in enumerate(page.code):
            if self.sources[index : index + 1] != [cell.source]:
                message = f"this cell's code differs from the record's; {remedy}"
                yield cell.lines[0].problem(message)
                return
        for key, (line, *_) in page.expressions.items():
            if key not in self.entries:
                yield line.problem(f"`{key.name}` is new at this place; {remedy}")
        for name, was in self.files.items():
            if file_digest(page.path.parent / name) != was:
                yield Problem(page.path, 1, f"{name} has changed; {remedy}")


def realigned[T](held: dict[Key, T], sources: list[str], page: Page) -> dict[Key, T]:
    """Put what some earlier cells showed under the positions that they have now."""
    now = cell_positions(sources, page)
    return {
        key._replace(cell=now[key.cell]): shown
        for key, shown in held.items()
        if key.cell in now
    }


def cell_positions(sources: Sequence[str], page: Page) -> dict[int, int]:
    """Say which cell each earlier one has become, edited or not."""
    now = [cell.source for cell in page.code]
    edits = difflib.SequenceMatcher(None, sources, now, autojunk=False).get_opcodes()
    return {
        old: new
        for _, a, b, c, d in edits
        for old, new in zip(range(a, b), range(c, d), strict=False)
    }


def write_record(record: Record, path: Path) -> None:
    """Write no image, time or cell id, so that a diff shows only what changed."""
    cells: list[dict[str, Any]] = [
        {"cell_type": "code", "execution_count": 1, "metadata": {}, "outputs": []}
        | {"source": source}
        for source in record.sources
    ]
    for key, entry in record.entries.items():
        spreads = [" ".join(map(str, [at, *x])) for at, x in entry.spreads.items()]
        metadata = {"kind": key.kind, "name": key.name, "runs": entry.runs}
        cells[key.cell]["outputs"].append(
            {
                "output_type": "display_data",
                "data": {"text/plain": entry.text},
                "metadata": metadata | ({"spreads": spreads} if spreads else {}),
            }
        )
    about = {"format": FORMAT, "files": record.files}
    notebook = {
        "cells": cells,
        "metadata": {"bookcheck": about, "kernelspec": KERNEL},
        "nbformat": 4,
        "nbformat_minor": 4,
    }
    text = nbformat.writes(nbformat.from_dict(notebook)) + "\n"
    write_if_changed(path, text.encode())


def read_record(path: Path) -> Record:
    """Read a record in any format so far. A missing one is empty."""
    if not path.is_file():
        return Record()
    try:
        notebook = nbformat.v4.to_notebook(json.loads(read_text(path)))
        about = notebook.metadata.get("bookcheck", {"format": 1, "files": {}})
        if about["format"] > FORMAT:
            message = "a later bookcheck wrote this record; update yours"
            raise BookError(Problem(path, 1, message))
        cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
        read = _format_1_entries if about["format"] == 1 else _entries
        entries = {k: e for at, cell in enumerate(cells) for k, e in read(at, cell)}
        sources = [cell.source for cell in cells]
        return Record(sources, entries, dict(about["files"]), about["format"])
    except (
        ArithmeticError,
        AttributeError,
        LookupError,
        TypeError,
        ValueError,
    ) as error:
        message = (
            f"this record is corrupt ({str(error)[:200]}); restore it from version "
            "control, or delete it and record the chapter again"
        )
        raise BookError(Problem(path, getattr(error, "lineno", 1), message)) from None


def _entries(index: int, cell: Any) -> Iterator[tuple[Key, Entry]]:
    for output in cell.outputs:
        about = output.metadata
        rows = map(str.split, about.get("spreads", []))
        spreads = {int(at): Spread(*map(Decimal, rest)) for at, *rest in rows}
        entry = Entry(output.data["text/plain"], about.runs, spreads)
        # Notebooks quote this text, so an edit to it must not pass as sampling.
        if spreads and (found := next(differences(entry, entry.text), None)):
            raise ValueError(found)
        yield Key(index, about.kind, about.name), entry


def _format_1_entries(index: int, cell: Any) -> Iterator[tuple[Key, Entry]]:
    """Format 1 has one run's outputs, and of a figure only that it was there."""
    for position, (kind, text) in enumerate(map(as_text, cell.outputs)):
        if text != "<Figure>":
            yield Key(index, kind, str(position)), Entry(text, runs=0)
