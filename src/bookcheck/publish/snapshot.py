"""A checked copy of the book's sources, which is all that Sphinx is shown."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

import yaml

from bookcheck.checking import Checked, read_recorded, run_against_records
from bookcheck.disk import (
    content_digest,
    digest,
    file_digest,
    read_text,
    visible_files,
    write_if_changed,
)
from bookcheck.problems import BookError, Problem, raise_if_any
from bookcheck.publish.files import as_download
from bookcheck.publish.layout import Layout
from bookcheck.publish.notebooks import Exporter, unexportable
from bookcheck.publish.render import DOWNLOADS, LAYOUT
from bookcheck.publish.sources import stand_in, write_page
from bookcheck.run.environment import installed_versions, unmet_pins
from bookcheck.run.stored import StoredRuns
from bookcheck.source.cells import is_notebook
from bookcheck.source.page import conflict_markers
from bookcheck.source.settings import Book


def take_snapshot(book: Book, folder: Path, chosen: Sequence[Path] = ()) -> Checked:
    """Check a book, and write what passed into ``folder / "source"``.

    With ``chosen`` chapters, the others are left empty. Whatever else is in ``folder``
    stays only if no page can have changed but in its own wording.
    """
    raise_if_any(p for name in book.pins for p in unmet_pins(book.root / name))
    stored = StoredRuns(book)
    checked, problems = read_recorded(book, chosen, accept_quick=bool(chosen))
    files = _other_files(checked)
    problems += _unpublishable(checked, files)
    raise_if_any([*problems, *unexportable(checked.contents)])
    run_against_records(checked, stored, reuse=True)
    # A page may show a picture that its code saved.
    written = {
        Path(p): run.reads[p] for run in checked.runs.values() for p in run.writes
    }
    files = _other_files(checked) if written else files
    raise_if_any(
        Problem(path, 1, "another run has written over this file")
        for path, was in written.items()
        if file_digest(path) != was
    )

    exporter = Exporter(checked.contents) if book.notebooks and not chosen else None
    downloads = dict(_downloads(exporter, checked)) if exporter else {}
    code = map(file_digest, visible_files(Path(__file__).parents[1]))
    contents = [(name, content_digest(content)) for name, content in files.items()]
    common = digest([*code, installed_versions(), contents, list(downloads)])
    labels = exporter.targets.labels if exporter else {}
    layout = Layout(common, {}, {}, labels).with_pages(checked)
    if not layout.matches(Layout.read(folder / LAYOUT)):
        shutil.rmtree(folder, ignore_errors=True)
    for path in checked.contents.listed.keys() - checked.contents.paths:
        name = path.relative_to(book.root).with_suffix(".md").as_posix()
        files[name] = stand_in(path).encode()
    _write(checked, files | downloads, layout, folder)
    return checked


def reword_snapshot(book: Book, folder: Path, edited: Sequence[Path]) -> Checked | None:
    """Check and renew only the ``edited`` pages, if only their wording has changed.

    The caller vouches that nothing else has changed since the snapshot was taken. What
    is wrong is left for a whole snapshot to find, since other chapters may bear on it.
    """
    try:
        return _reworded(book, folder, edited)
    except BookError:
        return None


def _reworded(book: Book, folder: Path, edited: Sequence[Path]) -> Checked | None:
    if (last := Layout.read(folder / LAYOUT)) is None:
        return None
    stored = StoredRuns(book)
    checked, problems = read_recorded(book, edited=edited)
    raise_if_any([*problems, *_unpublishable(checked, {})])
    if not checked.contents.paths.issuperset(edited) or checked.reuse(stored):
        return None
    layout = last.with_pages(checked)
    if not layout.matches(last):
        return None
    exporter = Exporter(checked.contents, last.labels) if book.notebooks else None
    downloads = dict(_downloads(exporter, checked)) if exporter else {}
    # With its first picture, a notebook becomes an archive.
    if not all((folder / "source" / name).is_file() for name in downloads):
        return None
    _write(checked, downloads, layout, folder)
    return checked


def _write(
    checked: Checked, files: dict[str, bytes], layout: Layout, folder: Path
) -> None:
    for name, content in files.items():
        write_if_changed(folder / "source" / name, content)
    for page in checked.contents.pages:
        if page.path in checked.contents.listed:
            write_page(page, checked.runs.get(page), folder / "source")
    layout.write(folder / LAYOUT)


def _other_files(checked: Checked) -> dict[str, bytes]:
    book = checked.contents.book
    pages = {path.with_suffix("") for path in checked.contents.listed}
    files = {
        path.relative_to(book.root).as_posix(): path.read_bytes()
        for path in book.files()
        if path.with_suffix("") not in pages or not _is_source(path)
    }
    path = book.root / "_config.yml"
    try:
        config = yaml.safe_load(read_text(path) if path.is_file() else "") or {}
    except yaml.YAMLError as error:
        raise BookError(Problem(path, 1, f"broken settings: {error}")) from None
    sphinx = config["sphinx"] = config.get("sphinx") or {}
    sphinx["extra_extensions"] = [
        *(sphinx.get("extra_extensions") or []),
        "bookcheck.sphinx",
    ]
    return files | {"_config.yml": yaml.safe_dump(config).encode()}


def _is_source(path: Path) -> bool:
    return path.suffix in (".md", ".rst") or is_notebook(path)


def _unpublishable(checked: Checked, files: dict[str, bytes]) -> Iterator[Problem]:
    book = checked.contents.book
    if not checked.contents.listed:
        yield Problem(book.root / "_toc.yml", 1, "the site needs a table of contents")
        return
    for page in checked.contents.pages:
        if page.code and page.path not in checked.contents.listed:
            yield Problem(page.path, 1, "list this chapter in _toc.yml")
        for path in page.prose.shown_files:  # Sphinx reads these for itself
            if file_digest(path) != page.sources[path]:
                yield Problem(path, 1, "this changed while it was checked; build again")
    for name, content in files.items():
        yield from conflict_markers(book.root / name, content.decode(errors="replace"))


def _downloads(exporter: Exporter, checked: Checked) -> Iterator[tuple[str, bytes]]:
    for page in exporter.filenames:
        name, content = as_download(exporter.notebook(page, checked.records[page]))
        yield f"{DOWNLOADS}/{page.name}/{name}", content
