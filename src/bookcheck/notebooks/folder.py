"""A reader's folder of notebooks, kept up to date with nothing of theirs lost."""

import itertools
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from bookcheck.disk import content_digest, file_digest, read_stored, write_if_changed
from bookcheck.hold.records import read_record
from bookcheck.notebooks.export import Exporter, Notebook
from bookcheck.notebooks.stamps import Copy, stamp_of, stamped
from bookcheck.problems import Problem, collecting, raise_if_any
from bookcheck.source.contents import Contents
from bookcheck.source.settings import Book

_NUMBERED = re.compile(r"(?:\d\d|appendix)-(.+?)(?:\.new\d*)?\.ipynb")
_COPIED = ".copied.json"
_KEPT = "kept   {} (it has changes; rename it to get a fresh copy)"


def write_notebooks(book: Book, folder: Path, solutions: bool | None = None) -> None:
    """Write every chapter and what it needs, but nothing over anyone's changes.

    Unless ``solutions`` says otherwise, a chapter has them if it was not a handout.
    """
    exporter, problems = Exporter(Contents.read(book)), list[Problem]()
    handouts = {_chapter(p.name) for p, copy in _copies(folder) if copy.is_handout}
    files: dict[str, bytes] = {}
    for page, filename in exporter.filenames.items():
        with collecting(problems):
            record = read_record(book.record_path(page.path))
            was_whole = _chapter(filename) not in handouts
            wanted = was_whole if solutions is None else solutions
            notebook = exporter.notebook(page, record, wanted)
            print(_write_notebook(notebook, folder))
            files |= notebook.files
    for name, content in files.items():
        print(_write_file(folder, name, content))
    for note in _tidy_renumbered(folder, exporter.filenames.values()):
        print(note)
    if solutions is False:
        message = "this still has its solutions; move it out of the handout's folder"
        copies = (path for path, copy in _copies(folder) if copy.has_solutions)
        problems += (Problem(path, 1, message) for path in copies)
    raise_if_any(problems)


def _write_notebook(notebook: Notebook, folder: Path) -> str:
    own = folder / notebook.filename
    for path in _places(own):
        copy = Copy.at(path)
        if copy.is_unchanged or not path.exists():
            write_if_changed(path, stamped(notebook.content))
            return _written(own, path)
        if copy.stamp == stamp_of(notebook.content):
            break
    return _KEPT.format(path)


def _write_file(folder: Path, name: str, content: bytes) -> str:
    """A data file or a program cannot carry a stamp, so the folder keeps one for it."""
    stamps, newest = folder / _COPIED, content_digest(content)
    copied = read_stored(stamps)
    for path in _places(folder / name):
        key = path.relative_to(folder).as_posix()
        if file_digest(path) in (None, copied.get(key), newest):
            write_if_changed(path, content)
            copied[key] = newest
            write_if_changed(stamps, json.dumps(copied).encode())
            return _written(folder / name, path)
        if copied.get(key) == newest:
            break
    return _KEPT.format(path)


def _places(path: Path) -> Iterator[Path]:
    """Yield a file's own place, then those beside it for newer versions."""
    yield path
    for number in itertools.count(1):
        yield path.with_stem(f"{path.stem}.new{number if number > 1 else ''}")


def _written(own: Path, path: Path) -> str:
    if path == own:
        return f"wrote  {path}"
    return f"kept   {own} (it has changes; a newer version is beside it, {path.name})"


def _tidy_renumbered(folder: Path, filenames: Iterable[str]) -> Iterator[str]:
    """Delete the copies under a chapter's earlier number that nobody needs."""
    now = {_chapter(name): name for name in filenames}
    copies = dict(_copies(folder))
    own = {path: path.read_bytes() for path in copies if not copies[path].is_unchanged}
    for path in (path for path in copies if _NUMBERED.fullmatch(path.name)):
        name = now.get(_chapter(path.name), path.name)
        if path.name.startswith(name.removesuffix("ipynb")):
            continue
        if not (folder / name).exists():
            continue
        if path in own:
            yield f"kept   {path} (it has changes; the chapter is now {name})"
        elif any(path.name.encode() in content for content in own.values()):
            yield f"kept   {path} (yours link to it; the chapter is now {name})"
        else:
            path.unlink()
            yield f"moved  {path} to {name}"


def _copies(folder: Path) -> Iterator[tuple[Path, Copy]]:
    return ((path, Copy.at(path)) for path in sorted(folder.glob("*.ipynb")))


def _chapter(filename: str) -> str:
    numbered = _NUMBERED.fullmatch(filename)
    return numbered[1] if numbered else filename
