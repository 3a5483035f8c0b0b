"""A change of wording redoes one page, and gives the site that a whole build would."""

import re
import shutil

import pytest

from bookcheck.source.page import Page

FIGURE = """\
---
mystnb:
  figure: {caption: First caption, name: fig-%s}
---
print('a')"""
ONE = "First words, {eval}`x`, and {ref}`sec-two`.\n\n(sec-one)=\n## First heading"
TWO = "See {ref}`sec-one` and {numref}`tab-two`.\n\n(sec-two)=\n## Other\n\n"
TABLE = "```{table} Scores\n:name: tab-two\n| a |\n|---|\n| b |\n```"


@pytest.fixture
def parsed(book, recorded, monkeypatch):
    """Build a book of two chapters, and list the pages that are read from then on."""
    book.chapter("print(2)", text=TWO + TABLE, name="two")
    recorded("x = 0.849", FIGURE % "one", text=ONE)
    recorded("print(2)", text=TWO + TABLE, name="two")
    book.contents("chapters/one", "chapters/two")
    book.passes("build")
    names, read = [], Page.__init__

    def noted(page, root, path):
        names.append(path.stem)
        read(page, root, path)

    monkeypatch.setattr(Page, "__init__", noted)
    return names


def published(book):
    site = book.root / "_build/html"
    pages = [*site.glob("chapters/*"), *site.glob("notebooks/*")]
    # MyST-NB's style sheet gets its checksum only from the second build on.
    return {p.name: re.sub(r"\?v=\w+", "", p.read_text("utf-8")) for p in pages}


@pytest.mark.parametrize(
    ("old", "new", "is_local"),
    [
        ("First words", "New words on {numref}`tab-two`", True),
        ("First caption", "New caption", True),
        ("First heading", "New heading", False),
    ],
)
def test_the_site_is_that_of_a_whole_build(book, parsed, seeds, old, new, is_local):
    book.edit("chapters/one.md", old, new)
    book.passes("build")
    assert ("two" not in parsed) == is_local
    assert seeds == []
    site = published(book)
    assert new[:8] in site["one.ipynb"]
    for folder in ("html", "bookcheck/html"):
        shutil.rmtree(book.root / "_build" / folder)
    book.passes("build")
    assert published(book) == site


def test_a_caption_that_another_page_may_show_is_not_local(book, parsed):
    book.edit("chapters/two.md", "See ", "See `fig-one`, ")
    book.passes("build")
    parsed.clear()
    book.edit("chapters/one.md", "First caption", "New caption")
    book.passes("build")
    assert "two" in parsed


def test_what_changes_a_label_s_meaning_is_not_local(book, parsed):
    first = "```{code-cell}\nx = 0.849\n```\n\n"
    diagram = "```{graphviz}\n:caption: Drawn\n\ndigraph { a }\n```\n\n"
    text = book.read("chapters/one.md")
    for moved in (text.replace(first, first + diagram), f"{text}\n\n{diagram}"):
        book.write("chapters/one.md", moved)
        parsed.clear()
        book.passes("build")
        assert "two" in parsed
    book.edit("chapters/one.md", "(sec-one)=\n", "(sec-one)=\nBetween.\n\n")
    assert "sec-one" in book.fails("build")


def test_a_page_that_ceases_to_be_a_notebook_is_renewed(book, parsed):
    book.chapter(text="Planned.", name="three")
    book.contents("chapters/one", "chapters/two", "chapters/three")
    book.passes("build")
    book.write("chapters/three.md", "# Title\n\nWritten.")
    book.passes("build")
    assert "Written." in published(book)["three.html"]


def test_no_check_is_left_out(book, parsed):
    text, site = book.read("chapters/one.md"), published(book)
    for old, new, said in [
        ("First words", "It is 0.99", "0.99 is not held"),
        ("First words", "{eval}`x + 1`", "is new at this place"),
        ("x = 0.849", "x = 0.5", "this cell's code differs"),
        ("`sec-two`", "`sec-absent`", "no page has the label 'sec-absent'"),
        ("(sec-one)=", "", "two.md:14: no page has the label 'sec-one'"),
    ]:
        book.write("chapters/one.md", text.replace(old, new))
        assert said in book.fails("build")
    book.write("chapters/one.md", text.replace("First words", "New words"))
    book.edit("tests/recorded/two.ipynb", '"2"', '"3"')
    assert "recorded 3, now 2" in book.fails("build")
    assert published(book) == site


def test_a_chapter_that_another_includes_from_renews_both(book, parsed):
    part = "```{include} one.md\n:start-after: OPEN\n:end-before: SHUT\n```"
    book.edit("chapters/one.md", "First words", "OPEN\n\nShared\n\nSHUT\n\nFirst words")
    book.edit("chapters/two.md", "See ", f"{part}\n\nSee ")
    book.passes("build")
    book.edit("chapters/one.md", "Shared", "Renewed")
    book.passes("build")
    assert "Renewed" in published(book)["two.html"]
