"""Checking a book: its text, and one run of each chapter against its record."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from book_variables import seed_shift
from bookcheck.hold.figures import without_occasional
from bookcheck.hold.numbers import numerals
from bookcheck.hold.outputs import held_in, outline
from bookcheck.hold.records import Record, read_record
from bookcheck.hold.rule import SEEDS, Difference, differences, word_difference
from bookcheck.problems import Problem, collecting, raise_if_any
from bookcheck.run.pool import Pool
from bookcheck.run.stored import Run, StoredRuns
from bookcheck.source.contents import Contents
from bookcheck.source.page import Key, Page
from bookcheck.source.settings import Book
from bookcheck.text import marks, values

# How many more seeds must agree on a changed digit before it counts as exact.
_OPINIONS = 3
_MOST_REPORTED = 4


@dataclass(frozen=True)
class Checked:
    """A book as it was read at one moment, its records, and the runs that passed."""

    contents: Contents
    records: dict[Page, Record]
    runs: dict[Page, Run] = field(default_factory=dict)

    def reuse(self, stored: StoredRuns) -> list[Page]:
        """Take the stored runs that are current, and list the chapters without one."""
        for page, record in self.records.items():
            if run := stored.current(page, record.digest):
                self.runs[page] = run
        return [page for page in self.records if page not in self.runs]

    def reads(self) -> dict[str, dict[str, str | None]]:
        """For each page, give the digests of the files that its text and run read."""
        return {
            str(page.path): {str(path): was for path, was in page.sources.items()}
            | (self.runs[page].reads if page in self.runs else {})
            for page in self.contents.pages
        }


def check(book: Book, chosen: Sequence[Path] = ()) -> None:
    """Check the text, and run each chapter against its record."""
    stored = StoredRuns(book)
    checked, problems = read_recorded(book, chosen)
    with collecting(problems):
        run_against_records(checked, stored, reuse=False)
    raise_if_any(problems)


def read_recorded(
    book: Book,
    chosen: Sequence[Path] = (),
    accept_quick: bool = False,
    edited: Sequence[Path] = (),
) -> tuple[Checked, list[Problem]]:
    """Read a book, and find all that is wrong with it short of running it."""
    contents = Contents.read(book, chosen, edited)
    records, problems = {}, list[Problem]()
    for page in contents.pages:
        unsound = list(values.unsound_expressions(page))
        problems += unsound
        if page.code and not unsound:
            with collecting(problems):
                record = read_record(book.record_path(page.path))
                raise_if_any(record.misfits(page, accept_quick))
                records[page] = record
    return Checked(contents, records), [*problems, *text_problems(contents)]


def text_problems(contents: Contents) -> Iterator[Problem]:
    for page in contents.pages if contents.book.text else ():
        yield from marks.unmarked(page, contents.book.conventions)
        yield from marks.idle_marks(page)


def run_against_records(checked: Checked, stored: StoredRuns, reuse: bool) -> None:
    """Give each chapter a run that passes; with ``reuse``, a stored one will do."""
    waiting = checked.reuse(stored) if reuse else list(checked.records)

    def opinions(page: Page, seed: int) -> Iterator[Run]:
        earlier = stored.under_any_seed(page, checked.records[page].digest)
        if earlier and earlier.seed != seed:
            yield earlier
        for other in (other for other in SEEDS if other != seed):
            yield from pool.run(page, [other])

    def check_one(page: Page) -> str:
        record = checked.records[page]
        # A warm-up could supply an import that a changed library no longer makes.
        [run] = pool.run(page, [seed_shift()], afresh=stored.has_new_imports(page))
        found = _differences(page, record, held_in(page, run))
        if found and not _are_rounding(page, record, found, opinions(page, run.seed)):
            *others, last = as_problems(page, found)
            remedy = (
                "\n  Find out why it moved. If the new result is right, "
                f"run `bookcheck record {os.path.relpath(page.path)}`."
            )
            raise_if_any([*others, replace(last, message=last.message + remedy)])
        stored.save(page, run, record.digest)
        checked.runs[page] = run
        return "ok, after a second opinion on a rounded digit" if found else "ok"

    with Pool(checked.contents.book, stored.longest_first(waiting)) as pool:
        raise_if_any(pool.each(check_one))


def as_problems(page: Page, found: dict[Key, list[Difference]]) -> Iterator[Problem]:
    for key, moves in sorted(found.items(), key=lambda item: page.line_of(item[0])):
        name = {"value": f"`{key.name}`: ", "figure": "in the figure, "}.get(
            key.kind, ""
        )
        more = len(moves) - _MOST_REPORTED
        lines = [*map(str, moves[:_MOST_REPORTED]), *[f"and {more} more"] * (more > 0)]
        yield page.line_of(key).problem(name + "\n    ".join(lines))


def _differences(
    page: Page, record: Record, held: dict[Key, str]
) -> dict[Key, list[Difference]]:
    found = {}
    recorded = {key: entry.text for key, entry in record.entries.items()}
    for cell in range(len(page.code)):
        was, now = outline(recorded, cell), outline(held, cell)
        if was.keys() != now.keys():
            texts = ("\n".join(outputs.values()) for outputs in (was, now))
            change = word_difference("the cell has other outputs", *texts)
            found[Key(cell, "output", "")] = [Difference(change)]
    for key, text in held.items():
        entry = record.entries.get(key)
        # What has not been measured cannot be compared; only a preview gets this far.
        if entry and entry.runs > 1 and (moves := list(differences(entry, text))):
            found[key] = moves
    return found


def _are_rounding(
    page: Page,
    record: Record,
    found: dict[Key, list[Difference]],
    opinions: Iterator[Run],
) -> bool:
    """Tell a sampled number that rounding had kept constant from an exact one.

    Under another seed the first returns to its recorded digits, and the second cannot.
    """
    doubts = {(key, move) for key in found for move in found[key]}
    if not all(move.may_be_rounding for _, move in doubts):
        return False
    steady = set(doubts)
    for asked, run in enumerate(opinions, start=1):
        held = held_in(page, run)
        written = {}
        for key in found:
            text = without_occasional(held.get(key, ""), [record.entries[key].text])
            written[key] = dict(enumerate(numerals(text)))
        for key, move in list(doubts):
            seen = written[key].get(move.position or 0)
            if seen != move.now:
                steady.discard((key, move))
            if seen and move.was and seen.value == move.was.value:
                doubts.remove((key, move))
        if not doubts or (steady and asked >= _OPINIONS):
            break
    return not doubts
