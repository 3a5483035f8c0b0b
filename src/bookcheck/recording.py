"""Recording: accept what a chapter shows, measure what varies, and say what moved."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from bookcheck.checking import as_problems, text_problems
from bookcheck.disk import file_digest
from bookcheck.hold.figures import without_occasional
from bookcheck.hold.numbers import words
from bookcheck.hold.outputs import held_in, outline, seen_in
from bookcheck.hold.records import Record, read_record, realigned, write_record
from bookcheck.hold.rule import (
    MULTIPLE,
    SEEDS,
    Difference,
    Entry,
    contradictions,
    differences,
    measure,
    word_difference,
)
from bookcheck.problems import Problem, raise_if_any
from bookcheck.publish.changes import FigureChange, figure_changes, write_changes
from bookcheck.publish.notebooks import unexportable
from bookcheck.run.pool import Pool
from bookcheck.run.stored import Run, StoredRuns
from bookcheck.source.contents import Contents
from bookcheck.source.data import named_files
from bookcheck.source.page import Key, Page
from bookcheck.source.settings import Book
from bookcheck.text import reread, values

# A number left near the edge of its allowance would fail later by chance.
_NOTICEABLE = MULTIPLE // 2


def record(book: Book, chosen: Sequence[Path] = (), quick: bool = False) -> None:
    """Record chapters; with ``quick``, from one run and unmeasured."""
    stored, contents = StoredRuns(book), Contents.read(book, chosen)
    unsound = (p for page in contents.pages for p in values.unsound_expressions(page))
    raise_if_any([*unsound, *unexportable(contents)])
    records = {p: read_record(book.record_path(p.path)) for p in contents.chapters}
    moved: list[Problem] = []
    to_reread: list[Problem] = []
    twins: list[Problem] = []
    figures: list[FigureChange] = []

    def record_one(page: Page) -> str:
        old, earlier = records[page], stored.last(page)
        new, runs = _new_record(pool, page, old, stored.passed(page, old.digest), quick)
        write_record(new, book.record_path(page.path))
        stored.save(page, runs[0], new.digest)
        moves = _moves(page, old, new)
        in_cells = {key: moves[key] for key in moves if key.kind != "value"}
        moved.extend(as_problems(page, in_cells))
        to_reread.extend(reread.paragraphs(page, old, new, moves))
        twins.extend(reread.typed_twins(page, old, moves, book.conventions))
        figures.extend(figure_changes(page, earlier, runs[0], moves))
        return f"{'MOVED' if moves else 'ok'}, {len(runs)} run{'s' * (len(runs) > 1)}"

    try:
        most_runs = 1 if quick else len(SEEDS)
        with Pool(book, stored.longest_first(contents.chapters), most_runs) as pool:
            problems = pool.each(record_one)
    finally:
        # Even after an interruption: a record that was written cannot say it again.
        _show("Moved", moved)
        _show("Reread", [*sorted(to_reread), *sorted(set(twins))])
        if figures or to_reread or twins:
            path = write_changes(
                book, figures, [*sorted(to_reread), *sorted(set(twins))]
            )
            print(f"\nBefore and after: {os.path.relpath(path)}")
    raise_if_any([*problems, *text_problems(contents)])


def _new_record(
    pool: Pool, page: Page, old: Record, unedited: Run | None, quick: bool
) -> tuple[Record, list[Run]]:
    """Run a chapter no more often than it takes to know each number's spread.

    ``unedited`` is a run of the old record's code on this computer, if there was one.
    """
    # Afresh, so that any difference that a warm-up makes will fail against the record.
    runs = pool.run(page, SEEDS[:1], with_witnesses=not quick, afresh=True)
    held, files = [held_in(page, runs[0])], _data_files(page, runs[0])
    is_edited = (runs[0].sources, files) != (old.sources, old.files)
    # One seed gives other draws on another CPU, which is no doing of the edit's.
    before = realigned(seen_in(unedited), unedited.sources, page) if unedited else {}
    kept = {
        key: entry
        for key, entry in old.realigned(page).items()
        if (text := held[0].get(key)) is not None
        and _stands(entry, text, is_edited and text != before.get(key))
    }
    unsettled = held[0].keys() - kept.keys()

    def run_under(seeds: Sequence[int]) -> None:
        # Runs that write the same files must take turns.
        for batch in [[seed] for seed in seeds] if runs[0].writes else [seeds]:
            for run in pool.run(page, batch, with_witnesses=len(runs) == 1):
                runs.append(run)
                held.append(held_in(page, run))
                raise_if_any(_changing_words(page, held[0], held[-1], run.seed))

    if unsettled and not quick:
        run_under(SEEDS[1:2])
        if any(
            held[0][key] != held[1][key] or _has_other_inputs(key, *runs)
            for key in unsettled
        ):
            run_under(SEEDS[2:])
            kept = {}
    entries = {
        key: kept.get(key) or measure([texts[key] for texts in held]) for key in held[0]
    }
    return Record(runs[0].sources, entries, files), runs


def _has_other_inputs(key: Key, first: Run, second: Run) -> bool:
    """A figure has no witness, and needs none: its numbers are hardly rounded."""
    shared = key._replace(name="") if key.kind == "output" else key
    return first.witnesses.get(shared) != second.witnesses.get(shared)


def _stands(entry: Entry, text: str, is_edited: bool) -> bool:
    is_redrawn = entry.text != without_occasional(text, [entry.text])
    if is_edited and entry.spreads and is_redrawn:
        return False  # other draws, whose spread may be another too
    return entry.runs > 1 and not any(differences(entry, text, _NOTICEABLE))


def _data_files(page: Page, run: Run) -> dict[str, str | None]:
    """Digest the files that belong with a chapter, and that it does not make itself."""
    folder = page.path.parent
    named = {folder / name: file_digest(folder / name) for name in named_files(page)}
    read = {Path(path): was for path, was in run.reads.items()}
    beside = {path: was for path, was in read.items() if path.is_relative_to(folder)}
    return {
        Path(os.path.relpath(path, folder)).as_posix(): was
        for path, was in sorted((named | beside).items())
        if was and os.path.normpath(path) not in run.writes
    }


def _changing_words(
    page: Page, first: dict[Key, str], other: dict[Key, str], seed: int
) -> Iterator[Problem]:
    for key in sorted(first.keys() | other.keys()):
        pair = first.get(key, ""), other.get(key, "")
        texts = [without_occasional(text, pair) for text in pair]
        if words(texts[0]) != words(texts[1]):
            heading = (
                f"this {key.kind}'s words change with the seed; show what every run "
                f"agrees on, or hold the cell by a condition (- 0, + {seed})"
            )
            yield page.line_of(key).problem(word_difference(heading, *texts))


def _moves(page: Page, old: Record, new: Record) -> dict[Key, list[Difference]]:
    """Compare the records. What is only new has not moved."""
    earlier = old.realigned(page)
    # A sentence may have been moved, or a cell put above it.
    anywhere = {key.name: e for key, e in old.entries.items() if key.kind == "value"}
    moves = {}
    for key, entry in new.entries.items():
        if was := earlier.get(key, anywhere.get(key.name)):
            moves[key] = list(
                differences(was, entry.text, _NOTICEABLE)
                if was.runs > 1
                else contradictions(was.text, entry)
            )
    texts = {key: entry.text for key, entry in earlier.items()}
    for cell in (index for index, cell in enumerate(page.code) if not cell.holds):
        for key in outline(texts, cell).keys() - new.entries.keys():
            moves[key] = [Difference(f"this {key.kind} is gone")]
    return {key: found for key, found in moves.items() if found}


def _show(title: str, notes: list[Problem]) -> None:
    if notes:
        print(f"\n{title}:", *(f"  {note}" for note in notes), sep="\n")
