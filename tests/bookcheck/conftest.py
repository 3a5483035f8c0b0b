import contextlib
import io

import pytest
from nbformat.v4 import new_output

from bookcheck.cli import main
from bookcheck.results import Evidence, Key, Run
from bookcheck.run.pool import Pool
from bookcheck.run.witness import witness
from bookcheck.source.page import Page

FRONT_MATTER = """\
---
jupytext:
  text_representation:
    format_name: myst
kernelspec:
  name: python3
---
"""


class TinyBook:
    """A book in a temporary folder, with the command run as an author would."""

    def __init__(self, root, capsys):
        self.root, self._capsys = root, capsys
        self.configure()

    def configure(self, settings=""):
        self.write("pyproject.toml", f"[tool.bookcheck]\n{settings}")

    def write(self, name, text, **options):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, **{"encoding": "utf-8", **options})
        return path

    def chapter(self, *cells, text="", name="one"):
        """Write a chapter whose first cell's code starts on line 11."""
        code = "".join(f"```{{code-cell}}\n{cell}\n```\n\n" for cell in cells)
        return self.write(
            f"chapters/{name}.md", f"{FRONT_MATTER}# Title\n\n{code}{text}"
        )

    def page(self, *cells, text=""):
        return Page(self.root, self.chapter(*cells, text=text))

    def contents(self, *names):
        self.write("index.md", "# Book\n")
        entries = ", ".join(f"{{file: {name}}}" for name in names)
        self.write("_toc.yml", f"format: jb-book\nroot: index\nchapters: [{entries}]")

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def edit(self, name, old, new):
        text = self.read(name)
        assert old in text
        self.write(name, text.replace(old, new))

    def run(self, *arguments):
        status = main(arguments)
        return status, "".join(self._capsys.readouterr())

    def passes(self, *arguments):
        status, said = self.run(*arguments)
        assert status == 0, said
        return said

    def fails(self, *arguments):
        status, said = self.run(*arguments)
        assert status == 1, said
        return said


@pytest.fixture
def book(tmp_path, monkeypatch, capsys):
    root = tmp_path / "il libro è qui"
    root.mkdir()
    monkeypatch.chdir(root)
    for variable in ("BOOK_SEED", "BOOK_CORES", "GITHUB_ACTIONS"):
        monkeypatch.delenv(variable, raising=False)
    return TinyBook(root, capsys)


@pytest.fixture
def seeds(monkeypatch):
    """Run chapters that only print in this process, and list the seeds that ran.

    Their code has `seed`, and `turn`, which counts through the seeds that measure.
    """
    ran = []
    monkeypatch.setenv("BOOK_CORES", "1")

    def run(pool, page, seed, cores, with_evidence):
        ran.append(seed)
        names, outputs, results = {"seed": seed, "turn": seed % 1000}, [], {}
        evidence = {}
        for index, cell in enumerate(page.code):
            with (
                contextlib.chdir(page.path.parent),
                contextlib.redirect_stdout(io.StringIO()) as printed,
            ):
                exec(cell.source, names)
            outputs.append([new_output("stream", text=printed.getvalue())])
            for key in (key for key in page.expressions if key.cell == index):
                results[key] = str(eval(key.name, names))
                evidence[key] = Evidence(witness(key.name, names))
            evidence[Key(index, "output", "")] = Evidence(witness(cell.source, names))
        sources = [cell.source for cell in page.code]
        return Run(seed, 1, sources, outputs, results, {}, [], evidence)

    monkeypatch.setattr(Pool, "_run", run)
    return ran


@pytest.fixture
def recorded(book, seeds):
    """Write and record a chapter, whatever numerals its text has."""

    def write(*cells, text="", name="one"):
        book.chapter(*cells, text=text, name=name)
        settings = book.read("pyproject.toml")
        book.write("pyproject.toml", f"{settings}\ntext = false")
        book.passes("record", f"chapters/{name}.md")
        book.write("pyproject.toml", settings)
        seeds.clear()
        return book.root / f"tests/recorded/{name}.ipynb"

    return write
