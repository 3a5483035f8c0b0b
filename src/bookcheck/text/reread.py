"""What an author should reread: words go stale around a number that is current."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from bookcheck.hold.numbers import numerals
from bookcheck.hold.records import Record, cell_positions
from bookcheck.hold.rule import Difference
from bookcheck.problems import Problem
from bookcheck.source.blocks import Line
from bookcheck.source.page import Key, Page
from bookcheck.source.passages import Passage
from bookcheck.text.marks import typed_numerals
from bookcheck.text.values import filling

type Moves = Mapping[Key, list[Difference]]


def paragraphs(page: Page, old: Record, new: Record, moves: Moves) -> Iterator[Problem]:
    """List each passage that has a moved value, or speaks of a moved cell."""
    notes: dict[Line, dict[str, None]] = defaultdict(dict)
    for value in page.values:
        for move in moves.get(value.key, []):
            change = (
                f"{move.was.text} → {move.now.text}" if move.was and move.now else move
            )
            notes[value.passage.lines[0]][" ".join(str(change).split())] = None
    cells = {key.cell: key.kind for key in moves if key.kind in ("output", "figure")}
    for index, kind in cells.items():
        cell = page.code[index]
        label = cell.figure.get("name")
        for passage in page.prose.passages:
            refers = label and any(f"{label}`" in line.text for line in passage.lines)
            if refers or (passage.cell == index and passage.follows_cell):
                note = f"the {kind} of line {cell.lines[0].number} moved"
                notes[passage.lines[0]][note] = None
    for was, now in cell_positions(old.sources, page).items() if moves else ():
        if old.sources[was] != page.code[now].source and (lead := _lead_in(page, now)):
            note = f"the code of line {page.code[now].lines[0].number} was edited"
            notes[lead.lines[0]][note] = None
    table = filling(page, {key: entry.text for key, entry in new.entries.items()})
    for passage in page.prose.passages:
        if found := notes.pop(passage.lines[0], None):
            opening = textwrap.shorten(
                passage.text.translate(table), 44, placeholder="…"
            )
            yield passage.lines[0].problem(f'"{opening}": {"; ".join(found)}')


def _lead_in(page: Page, cell: int) -> Passage | None:
    """Find the passage just above a cell, which often says what the cell sets."""
    head = page.code[cell].head
    above = (
        passage
        for passage in reversed(page.prose.passages)
        if passage.lines[0].path == head.path and passage.lines[0].number < head.number
    )
    found = next(above, None)
    earlier = page.code[cell - 1].head.number if cell else 0
    return found if found and found.lines[0].number > earlier else None


def typed_twins(
    page: Page, old: Record, moves: Moves, conventions: Sequence[str]
) -> Iterator[Problem]:
    """List each typed numeral that equals a value that has just moved."""
    edited: set[Decimal] = set()
    for was, now in cell_positions(old.sources, page).items():
        before, after = numerals(old.sources[was]), numerals(page.code[now].source)
        edited |= {n.value for n in before} - {n.value for n in after}
    moved = edited | {
        move.was.value
        for key in moves
        for move in moves[key]
        if move.was and key.kind != "figure"
    }
    for claim, excuse, _ in typed_numerals(page, conventions):
        value = claim.numeral.value
        # Formulas are full of ones and twos, which no result put there.
        is_twin = value in moved and not (claim.is_notation and value <= 2)
        is_share = claim.is_percentage and value / 100 in edited
        if excuse not in ("quoted", None) and (is_twin or is_share):
            yield claim.line.problem(f"{claim} is typed, and equals a value that moved")
