"""Each chapter's last accepted run, which the site reuses while nothing changed."""

import json
import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
from nbformat import NotebookNode

from book_variables import seed_shift
from bookcheck.disk import digest, file_digest, visible_files, write_if_changed
from bookcheck.run.environment import installed_versions
from bookcheck.source.contents import chapter_paths
from bookcheck.source.page import Key, Page
from bookcheck.source.settings import Book

_PACKAGE = Path(__file__).parents[1]
_TEXT_SUFFIXES = (".md", ".rst", ".bib", ".ipynb")
_PUBLISHING = (
    "pyproject.toml",
    "_config.yml",
    "_toc.yml",
    "_ext",
    "_static",
    "_templates",
)


@dataclass(frozen=True)
class Run:
    """What one run of a chapter gave.

    Attributes
    ----------
    sources, outputs : list
        Each cell's code, and what stands below it.
    results : dict
        The text of each value and condition.
    reads : dict
        The digest of each of the book's files, as it was when Python opened it or
        as the run left it.
    witnesses : dict
        If asked for, the digest of what lies behind each output, value and condition.
        A cell's outputs share one, under an empty name.
    """

    seed: int
    seconds: float
    sources: list[str]
    outputs: list[list[NotebookNode]]
    results: dict[Key, str]
    reads: dict[str, str | None]
    writes: list[str]
    witnesses: dict[Key, str] = field(default_factory=dict)


class _Basis(NamedTuple):
    """Digests of the record that a run met, all that it ran on, and its imports."""

    record: str
    inputs: str
    imports: str


class StoredRuns:
    """The stored runs of a book. Make this first, so that no later edit is missed."""

    def __init__(self, book: Book) -> None:
        self._book = book
        checker = [*visible_files(_PACKAGE / "run"), *visible_files(_PACKAGE / "hold")]
        # What a chapter writes is checked with its own run, and is no input to all.
        lists = (book.work_folder / "writes").rglob("*.json")
        written = {
            Path(name) for path in lists for name in json.loads(path.read_bytes())
        }
        inputs = (path for path in _possible_inputs(book) if path not in written)
        files = [*inputs, *book.watched_files()]
        digests = {str(path): file_digest(path) for path in [*files, *checker]}
        modules = [digests[str(path)] for path in files if path.suffix == ".py"]
        self._imports = digest([installed_versions(), modules])
        self._fingerprint = digest([self._imports, digests])

    def save(self, page: Page, run: Run, record: str) -> None:
        """Keep a run that passed against the record with the digest ``record``."""
        results = [[*key, text] for key, text in run.results.items()]
        stored = {**vars(run), "results": results, "key": self._basis(page, record)}
        del stored["witnesses"]
        write_if_changed(self._path(page, "writes"), json.dumps(run.writes).encode())
        write_if_changed(self._path(page), json.dumps(stored).encode())

    def current(self, page: Page, record: str) -> Run | None:
        """Return the run that passed against this record, if nothing changed since."""
        run = self.under_any_seed(page, record)
        return run if run and run.seed == seed_shift() else None

    def under_any_seed(self, page: Page, record: str) -> Run | None:
        basis, run = self._load(page)
        is_current = (
            run is not None
            and basis == self._basis(page, record)
            and page.expressions.keys() <= run.results.keys()
            and all(file_digest(Path(path)) == was for path, was in run.reads.items())
        )
        return run if is_current else None

    def passed(self, page: Page, record: str) -> Run | None:
        """Return the run that passed against this record, whatever changed since."""
        basis, run = self._load(page)
        return run if basis and basis.record == record else None

    def has_new_imports(self, page: Page) -> bool:
        """Tell whether a package or one of the book's modules changed since it ran."""
        basis, _ = self._load(page)
        return basis is not None and basis.imports != self._imports

    def last(self, page: Page) -> Run | None:
        return self._load(page)[1]

    def longest_first(self, pages: list[Page]) -> list[Page]:
        """Rank chapters by their last run's duration, the settings or their code."""
        slowest = {self._book.root / name for name in self._book.slowest}

        def effort(page: Page) -> tuple[float, bool, int]:
            run, length = self.last(page), sum(len(c.source) for c in page.code)
            return run.seconds if run else math.inf, page.path in slowest, length

        return sorted(pages, key=effort, reverse=True)

    def _path(self, page: Page, folder: str = "runs") -> Path:
        return self._book.work_folder / folder / f"{page.name}.json"

    def _basis(self, page: Page, record: str) -> _Basis:
        code = [(cell.source, cell.warns, cell.holds) for cell in page.code]
        return _Basis(record, digest([self._fingerprint, code]), self._imports)

    def _load(self, page: Page) -> tuple[_Basis | None, Run | None]:
        try:
            stored: dict[str, Any] = json.loads(self._path(page).read_bytes())
            stored["outputs"] = nbformat.from_dict(stored["outputs"])
            stored["results"] = {Key(*key): text for *key, text in stored["results"]}
            return _Basis(*stored.pop("key")), Run(**stored)
        except (FileNotFoundError, KeyError, TypeError, ValueError):
            return None, None  # whatever the cause, the chapter runs again


def _possible_inputs(book: Book) -> list[Path]:
    """List what a chapter may read unseen, from C or from a child process."""
    chapters = set(chapter_paths(book))
    return [
        path
        for path in book.files()
        if path.suffix not in _TEXT_SUFFIXES
        and path not in chapters
        and path.relative_to(book.root).parts[0] not in _PUBLISHING
    ]
