import re

import jupytext
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook


def test_windows_line_endings_and_a_byte_order_mark_change_nothing(book, recorded):
    record = recorded("x = 0.6109; print('perché')", text="È {eval}`x`.")
    for path in (book.root / "chapters/one.md", record, book.root / "pyproject.toml"):
        book.write(path, path.read_text("utf-8"), encoding="utf-8-sig", newline="\r\n")
    book.passes("prose")


def test_a_chapter_saved_back_by_jupytext_still_fits_its_record(book, recorded):
    recorded("x = 0.6109", "print('0.8188')", text="It is {eval}`x`.")
    path = book.root / "chapters/one.md"
    book.edit(path, "print('0.8188')", "---\ntags: [hide-input]\n---\nprint('0.8188')")
    notebook = jupytext.read(path)
    notebook.cells.append(new_markdown_cell("A new cell."))
    jupytext.write(notebook, path, fmt="md:myst")
    assert "+++" in path.read_text()
    book.passes("prose")


def test_another_encoding_is_named(book):
    path = book.chapter("1", text="perché")
    book.write(path, path.read_text("utf-8"), encoding="cp1252")
    assert "one.md:14: this is not UTF-8 text" in book.fails("check")


def test_broken_front_matter_is_named(book):
    book.edit(book.chapter("1"), "jupytext:", "jupytext: [")
    assert "one.md:1: this notebook or its metadata is broken" in book.fails("check")


@pytest.mark.parametrize(
    ("cell", "said"),
    [
        ("# NBVAL_SKIP\n1", "remove the NBVAL_SKIP marker"),
        (":tags: [nbval-ignore-output]\n1", "remove the nbval-ignore marker"),
        (":tags: [raises-exception]\n1", "remove the raises-exception marker"),
        (":warns: ''\n1", "give a fragment"),
        ("---\ntags: [a\n---\n1", "metadata is broken"),
    ],
)
def test_no_cell_escapes_the_check(book, cell, said):
    book.chapter(cell)
    message = book.fails("check")
    assert message.startswith("chapters/one.md:10: ")
    assert said in message


@pytest.mark.parametrize(
    ("text", "line"),
    [("````{note}\n```{code-cell}\n2\n```\n````", 15), (":::{code-cell}\n2\n:::", 14)],
)
def test_a_cell_that_jupyter_would_not_run_is_refused(book, text, line):
    book.chapter("1", text=text)
    assert f"one.md:{line}: Jupyter would not run this cell" in book.fails("prose")


@pytest.mark.parametrize("name", ["chapters/one.md", "index.md", "part.md"])
def test_a_merge_conflict_is_refused(book, recorded, name):
    book.contents("chapters/one")
    book.write("part.md", "")
    recorded("1", text="```{include} ../part.md\n```\n")
    book.write(name, book.read(name) + "<<<<<<< HEAD\nA\n=======\nB\n>>>>>>> main\n")
    assert re.match(rf"{name}:\d+: a merge conflict", book.fails("prose"))


def test_files_that_include_each_other_are_refused(book):
    book.write("chapters/part.md", "```{include} part.md\n```")
    book.chapter("1", text="```{include} part.md\n```")
    assert "in a circle" in book.fails("prose")


@pytest.mark.parametrize("form", ["ipynb", "py:percent", "py:light", "Rmd", "md"])
def test_any_format_of_jupytext_is_read_with_its_lines(book, seeds, form):
    cells = [new_code_cell("x = 7"), new_markdown_cell("It is {eval}`x`,\nnot 12.")]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    name = f"chapters/one.{form.partition(':')[0]}"
    notebook = new_notebook(cells=cells, metadata={"kernelspec": kernel})
    book.write(name, jupytext.writes(notebook, fmt=form))
    book.write("chapters/module.py", "print(12)")
    line = next(n for n, x in enumerate(book.read(name).split("\n"), 1) if "t 12" in x)
    assert book.fails("record").startswith(f"{name}:{line}: 12 is not held")
    book.configure("text = false")
    book.passes("record")
    assert "[1/1] one: ok" in book.passes("check")


def test_a_path_that_is_no_chapter_is_refused(book, recorded):
    recorded("1")
    assert "two.md:1: not a chapter" in book.fails("check", "chapters/two.md")


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ("pages = ['gone.md']", "'gone.md', which is missing"),
        ("typo = 1", "typo"),
        ("pages = 'index.md'", "pages must be list"),
    ],
)
def test_wrong_settings_are_named(book, recorded, settings, said):
    recorded("1")
    book.configure(settings)
    assert said in book.fails("check")


def test_a_chapter_in_a_subfolder_is_not_passed_over(book, recorded):
    recorded("1")
    book.chapter("2", name="part/two")
    assert "two.md:1: it has no record" in book.fails("prose")
