"""A chapter as rendered from its latest run, with all that has changed marked."""

import os
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from book_variables import seed_shift
from bookcheck.current import REFUSED
from bookcheck.hold.records import Record, Review, read_record, write_record
from bookcheck.problems import BookError, Problem, raise_if_any
from bookcheck.results import Run
from bookcheck.run.pool import Pool
from bookcheck.run.stored import StoredRuns
from bookcheck.site.build import replace_site
from bookcheck.site.marked import marked_notebook
from bookcheck.site.pages import write_notebook
from bookcheck.site.render import render, waiting_renderer
from bookcheck.site.snapshot import other_files, write_snapshot
from bookcheck.source.contents import Contents, chapter_paths, select
from bookcheck.source.page import Page
from bookcheck.source.settings import Book
from bookcheck.text.values import unsound_expressions


def review(book: Book, chosen: Sequence[Path], done: bool = False) -> None:
    (_end if done else _render)(book, chosen)


def _render(book: Book, chosen: Sequence[Path]) -> None:
    """Render the ``chosen`` chapters, or all that await review or were refused."""
    stored, whole = StoredRuns(book), Contents.read(book)
    records = {p: read_record(book.record_path(p.path)) for p in whole.chapters}
    wanted = select(chapter_paths(book), chosen)
    pages = [
        page
        for page in whole.chapters
        if page.path in wanted
        and (chosen or records[page].review or stored.failed(page))
    ]
    if not pages:
        print("No chapter awaits review.")
        return
    raise_if_any(problem for page in pages for problem in unsound_expressions(page))
    raise_if_any(whole.unlisted(pages))
    runs = _latest_runs(book, {page: records[page] for page in pages}, stored)
    site, work = book.build_folder / "review", book.work_folder / "review"
    with waiting_renderer(work, is_strict=False) as renderer:
        shutil.rmtree(work, ignore_errors=True)
        shown = [page for page in whole.pages if not page.code]
        write_snapshot(replace(whole, pages=shown), {}, other_files(whole), work)
        for page, run in runs.items():
            old_run = stored.passed(page, records[page].digest)
            notebook = marked_notebook(
                page, run, records[page], old_run, whole, records
            )
            (work / "source" / f"{page.name}.md").unlink()  # its stand-in
            write_notebook(page, notebook, work / "source")
        replace_site(site, render(renderer, book.root, work, is_quiet=True))
    for page in pages:
        print(f"Read {os.path.relpath(site / page.name)}.html")


def _end(book: Book, chosen: Sequence[Path]) -> None:
    """Note in each chapter's record that it has been read as it now stands."""
    if not chosen:
        raise BookError(Problem(book.root, 1, "name each chapter that you have read"))
    stored, pages = StoredRuns(book), Contents.read(book, chosen).chapters
    records = {page: read_record(book.record_path(page.path)) for page in pages}
    for page, record in records.items():
        raise_if_any(record.misfits(page, accept_quick=True))
        if stored.current(page, REFUSED):
            message = "its latest run was refused; mend it, and record it first"
            raise BookError(Problem(page.path, 1, message))
    for page, record in records.items():
        write_record(replace(record, review=Review()), book.record_path(page.path))
        verdict = "reviewed" if record.review else "it awaited no review"
        print(f"{page.relative_path}: {verdict}")


def _latest_runs(
    book: Book, records: dict[Page, Record], stored: StoredRuns
) -> dict[Page, Run]:
    runs = {
        page: run
        for page, record in records.items()
        if (run := stored.current(page, REFUSED) or stored.current(page, record.digest))
    }

    def run_one(page: Page) -> str:
        [runs[page]] = pool.run(page, [seed_shift()])
        return "ran"

    with Pool(book, [page for page in records if page not in runs]) as pool:
        raise_if_any(pool.each(run_one))
    return runs
