"""Replacing the site with a new rendering, and knowing how much of that is needed."""

import json
import os
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, Self

from filelock import FileLock

from book_variables import seed_shift
from bookcheck.disk import digest, file_digest, visible_files
from bookcheck.publish.render import render, waiting_renderer
from bookcheck.run.environment import installed_versions
from bookcheck.source.settings import Book
from bookcheck.startup import hasten


class _Stamp(NamedTuple):
    """What a site was made from.

    Attributes
    ----------
    environment, site : str
        The digest of the packages and seed, and the state of the site's own files.
    states : dict
        The state of each of the book's files.
    reads : dict
        For each page's source, the digest of each file that its text or run read.
    """

    environment: str
    site: str
    states: dict[str, str]
    reads: dict[str, dict[str, str | None]]

    @classmethod
    def read(cls, path: Path) -> Self | None:
        try:
            return cls(*json.loads(path.read_bytes()))
        except (FileNotFoundError, TypeError, ValueError):
            return None

    def edited_pages(self, now: Self) -> list[Path] | None:
        """List the pages that were saved since, or None if anything else changed."""
        if self[:2] != now[:2] or self.states.keys() != now.states.keys():
            return None
        edited = {name for name, was in self.states.items() if was != now.states[name]}
        is_all = edited <= self.reads.keys() and all(
            file_digest(Path(path)) == was
            for page, reads in self.reads.items()
            for path, was in reads.items()
            if not (path == page and page in edited)
        )
        return sorted(map(Path, edited)) if is_all else None


def build(book: Book, chosen: Sequence[Path] = ()) -> None:
    """Publish the book to ``_build/html``, or some chapters to ``_build/preview``."""
    site, start = site_folder(book, chosen), "index"
    work = book.work_folder / site.name
    with FileLock(book.work_folder / f"{site.name}.lock"):
        environment = digest([installed_versions(), seed_shift()])
        now = _Stamp(environment, _state(visible_files(site)), file_states(book), {})
        last = None if chosen else _Stamp.read(work / "site.stamp")
        edited = last.edited_pages(now) if last else None
        if edited != []:
            with waiting_renderer(work, is_strict=not chosen) as renderer:
                hasten()
                # Imported late: it takes longer than finding that nothing changed.
                from bookcheck.publish.snapshot import reword_snapshot, take_snapshot

                reworded = reword_snapshot(book, work, edited) if edited else None
                checked = reworded or take_snapshot(book, work, chosen)
                _replace(site, render(renderer, book.root, work))
            reads = (last.reads if last and reworded else {}) | checked.reads()
            stamp = now._replace(site=_state(visible_files(site)), reads=reads)
            (work / "site.stamp").write_text(json.dumps(stamp))
            start = checked.contents.chapters[0].name if chosen else start
    what = "preview" if chosen else "book"
    print(f"The {what} is at {os.path.relpath(site / start)}.html")


def site_folder(book: Book, chosen: Sequence[Path]) -> Path:
    return book.build_folder / ("preview" if chosen else "html")


def file_states(book: Book) -> dict[str, str]:
    """Name each file that a site depends on, with what changes when it is saved."""
    folders = book.root / book.records, Path(__file__).parents[1]
    ours = (path for folder in folders for path in visible_files(folder))
    files = [*book.files(), *book.watched_files(), *ours]
    return {str(path): _state([path]) for path in files}


def _replace(site: Path, rendered: Path) -> None:
    """Put a whole new folder in the site's place."""
    new, old = (site.with_name(f".{site.name}-{age}") for age in ("new", "old"))
    try:
        for leftover in (new, old):
            shutil.rmtree(leftover, ignore_errors=True)
        shutil.copytree(rendered, new)
        if site.exists():
            site.rename(old)
        new.rename(site)
    finally:
        for leftover in (new, old):
            shutil.rmtree(leftover, ignore_errors=True)


def _state(paths: Iterable[Path]) -> str:
    """Unlike the time of modification, that of a file's last change cannot be reset."""
    stats = ((path, path.stat()) for path in paths)
    return digest(
        (path, stat.st_size, stat.st_ctime_ns, stat.st_mtime_ns) for path, stat in stats
    )
