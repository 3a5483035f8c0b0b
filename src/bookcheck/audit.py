"""An account of how each number that a reader sees is held."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from tabulate import tabulate

from bookcheck.checking import read_recorded
from bookcheck.hold.numbers import numerals
from bookcheck.hold.records import Record
from bookcheck.hold.rule import Entry
from bookcheck.problems import Problem, raise_if_any
from bookcheck.source.page import Page
from bookcheck.source.settings import Book
from bookcheck.text.marks import typed_numerals

_NUMBERS = ("exact", "measured", "wide", "in text", "quoted", "typed", "unmarked")
_COLUMNS = (*_NUMBERS, "conditions", "by condition", "figures")
_KEY = """
exact, measured: the numbers in outputs and values that no seed moves, and the rest.
wide: measured ones that may move by more than half their value.
in text: computed values.
unmarked: givens, conventions and digits that no mark covers, apart from formulas' own.
by condition: cells whose outputs rest on a condition alone."""


def audit(book: Book, chosen: Sequence[Path] = ()) -> None:
    checked, problems = read_recorded(book, chosen)
    raise_if_any(problems)
    counts = {}
    wide: list[Problem] = []
    alone: list[Problem] = []
    for page in checked.contents.pages:
        record = checked.records.get(page, Record())
        counts[page.path.stem] = _count(book, page, record)
        for key, entry in record.entries.items():
            if key.kind != "figure" and (numbers := _wide(entry)):
                counts[page.path.stem]["wide"] += len(numbers)
                wide.append(page.line_of(key).problem("; ".join(numbers)))
        alone += (cell.head.problem(cell.holds) for cell in page.code if cell.holds)
    listings = {"Wide for their value": wide, "Held by a condition alone": alone}
    for title, notes in listings.items():
        if notes:
            print(f"{title}:", *(f"  {note}" for note in notes), "", sep="\n")
    counts["all"] = sum(counts.values(), Counter())
    rows = [[name, *(row[c] for c in _COLUMNS)] for name, row in counts.items() if +row]
    print(tabulate(rows, ["page", *_COLUMNS]), _KEY, sep="\n")


def _count(book: Book, page: Page, record: Record) -> Counter[str]:
    count = Counter(
        excuse if excuse in ("quoted", "typed") else "unmarked"
        for _, excuse, _ in typed_numerals(page, book.conventions)
        if excuse != "notation"
    )
    for key, entry in record.entries.items():
        if key.kind in ("figure", "condition"):
            count[f"{key.kind}s"] += 1
        else:
            count["measured"] += len(entry.spreads)
            count["exact"] += len(numerals(entry.text)) - len(entry.spreads)
    count["in text"] = len(page.values)
    count["by condition"] = sum(bool(cell.holds) for cell in page.code)
    return count


def _wide(entry: Entry) -> list[str]:
    written = numerals(entry.text)
    return [
        f"{written[position].text} by {float(allowance):.2g}"
        for position, spread in entry.spreads.items()
        if (allowance := spread.limits()[1] - spread.mean) > abs(spread.mean) / 2
    ]
