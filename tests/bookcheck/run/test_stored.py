import os

import pytest

from bookcheck.checking import read_recorded
from bookcheck.run.stored import StoredRuns
from bookcheck.source.page import Page
from bookcheck.source.settings import Book


def is_reused(book):
    """Ask for the stored run under the recorded digest, whatever the code is now."""
    settings = Book.find(book.root)
    page = Page(book.root, book.root / "chapters/one.md")
    return StoredRuns(settings).current(page, book.record_digest) is not None


def remember_record(book):
    [record] = read_recorded(Book.find(book.root), accept_quick=True)[
        0
    ].records.values()
    book.record_digest = record.digest
    assert is_reused(book)


@pytest.fixture
def stored(book, recorded):
    book.configure('ignore = ["docs"]\nwatch = [".env"]')
    for name in ("data/x.parquet", "chapters/module.py", ".env", "docs/a.txt"):
        book.write(name, "old")
    recorded("x = 1", text="Some words, {eval}`x`.")
    remember_record(book)


@pytest.mark.parametrize(
    "name",
    ["docs/a.txt", "README.md", "_config.yml", "_static/a.css", "a/__pycache__/b"],
)
def test_a_run_outlives_wording_and_publishing(book, stored, name):
    book.edit("chapters/one.md", "Some words", "Other words")
    book.write(name, "new")
    assert is_reused(book)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("data/x.parquet", "old", "new"),
        ("chapters/module.py", "old", "new"),
        (".env", "old", "new"),
        ("chapters/one.md", "x = 1", "x = 2"),
        ("chapters/one.md", "x = 1", ":warns: oh\nx = 1"),
        ("chapters/one.md", "`x`", "`-x`"),
        ("_build/bookcheck/runs/chapters/one.json", "{", ""),
    ],
)
def test_a_run_is_stale_after_any_other_change(book, stored, name, old, new):
    times = (book.root / name).stat()
    book.edit(name, old, new)
    os.utime(book.root / name, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert not is_reused(book)


def test_a_run_is_stale_under_another_record(book, stored):
    book.record_digest += "0"
    assert not is_reused(book)


def test_a_run_is_stale_under_another_seed(book, stored, monkeypatch):
    monkeypatch.setenv("BOOK_SEED", "1")
    assert not is_reused(book)


def test_a_run_is_stale_after_an_installation(book, stored, monkeypatch, tmp_path):
    monkeypatch.setattr("sysconfig.get_path", lambda name: str(tmp_path))
    assert not is_reused(book)


def test_a_run_depends_on_whatever_python_opened(book):
    book.configure('ignore = ["lib"]')
    files = [
        book.write(name, "x = 1") for name in (".hidden", "notes.md", "lib/mine.py")
    ]
    book.chapter(
        "import pathlib, sys\nsys.path.append('../lib')\nimport mine\n"
        "for name in ('.hidden', 'notes.md'): pathlib.Path('..', name).read_text()"
    )
    book.passes("record", "--quick")
    remember_record(book)
    for path in files:
        path.write_text("x = 2")
        assert not is_reused(book)
        path.write_text("x = 1")
        assert is_reused(book)


def test_a_run_depends_on_a_file_outside_the_book(book, tmp_path):
    (tmp_path / "outside.txt").write_text("0.04")
    book.chapter(f"print(open({str(tmp_path / 'outside.txt')!r}).read())")
    book.passes("record", "--quick")
    remember_record(book)
    (tmp_path / "outside.txt").write_text("0.12")
    assert not is_reused(book)


def test_a_run_outlives_a_cache_that_a_variable_names(book, tmp_path, monkeypatch):
    monkeypatch.setenv("SOME_FLAGS", f"fast=1,folder={tmp_path / 'built'}")
    index = book.write("../built/index", "old")
    book.chapter(f"open({str(index)!r}).close()")
    book.passes("record", "--quick")
    index.write_text("new")
    remember_record(book)
    assert is_reused(book)


def test_a_run_stands_only_while_the_files_that_it_wrote_do(book):
    book.chapter(
        "import os, pathlib\npathlib.Path('a.svg').write_text(str(os.getpid()));"
    )
    for _ in range(2):
        book.passes("record", "--quick")
    remember_record(book)
    book.write("chapters/a.svg", "from another seed")
    assert not is_reused(book)


def test_a_run_outlives_its_own_temporary_files(book):
    book.chapter(
        "import contextlib, pathlib, tempfile\n"
        "tempfile.TemporaryFile().close()\n"
        "with contextlib.chdir(tempfile.mkdtemp()):\n"
        "    pathlib.Path('a.txt').write_text('a')\n"
        "    print(pathlib.Path('a.txt').read_text())"
    )
    book.passes("record", "--quick")
    remember_record(book)
    assert is_reused(book)
    assert '"writes": []' in book.read("_build/bookcheck/runs/chapters/one.json")
