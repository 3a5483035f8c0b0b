import pytest

MEASURING = [0, *range(1001, 1012)]
CELLS = ("y = 14", "print(y, 100 + y + turn / 10)")


@pytest.mark.parametrize(
    ("cells", "text", "runs"),
    [
        (CELLS, "Other words.", 1),
        (("y = 14  # counted", CELLS[1]), "", 1),
        (("z = 0", *CELLS), "", 1),
        ((*CELLS, "print(y / 2)"), "{eval}`y`", 2),
        (CELLS, "Many.\n<!-- holds: y > 9 -->", 2),
        (CELLS, "{eval}`turn`", 12),
        (CELLS, "{eval}`turn // 5`", 12),
        ((*CELLS, "def rounded(): return turn // 5", "print(rounded())"), "", 12),
        (CELLS, "Small.\n<!-- holds: turn < 20 -->", 12),
        ((CELLS[0], "print(y, 100.1 + y + turn / 100)"), "", 12),
    ],
)
def test_only_what_is_sampled_and_new_is_measured(
    book, recorded, seeds, cells, text, runs
):
    recorded(*CELLS)
    book.chapter(*cells, text=text)
    book.passes("record")
    assert seeds == MEASURING[:runs]
    book.passes("review", "--done", "chapters")
    book.passes("check")


def test_another_computer_s_draws_are_not_put_down_to_an_edit(
    book, recorded, seeds, monkeypatch
):
    monkeypatch.setenv("CPU", "0")
    draw = "import os; print(y + turn / 10 + float(os.environ['CPU']))"
    recorded("y = 14", draw)
    monkeypatch.setenv("CPU", "0.1")
    book.passes("check")
    for edit, runs in [("y = 14  # a", 1), ("y = 14  # b", 1), ("y = 14.1", 12)]:
        seeds.clear()
        book.chapter(edit, draw)
        book.passes("record")
        assert seeds == MEASURING[:runs]


def test_a_quick_record_is_one_run_and_cannot_be_published(book, seeds):
    book.contents("chapters/one")
    book.chapter(*CELLS)
    book.passes("record", "--quick")
    assert seeds == [0]
    for command in ("check", "audit", "build"):
        assert "its record has not been measured" in book.fails(command)
    assert "Moved" not in book.passes("record")
    book.passes("check")


def test_words_that_change_with_the_seed_are_refused(book, seeds):
    book.chapter("print(turn, 'rises' if turn < 9 else 'falls')")
    said = book.fails("record")
    assert "one.md:11: this output's words change with the seed" in said
    assert "- 0 rises\n    + 9 falls" in said
    assert not (book.root / "tests").exists()


def test_a_condition_must_hold_under_every_seed(book, seeds):
    book.chapter(*CELLS, text="Small.\n<!-- holds: turn != 11 -->\n\n" * 2)
    said = book.fails("record")
    assert "one.md:19: `turn != 11` is false" in said
    assert "one.md:22: `turn != 11` is false" in said


@pytest.mark.parametrize("name", ["effect.py", "../../outside.txt"])
def test_runs_that_read_different_files_are_not_measured_together(book, name):
    effect = book.write(f"chapters/{name}", "0.20")
    # A child process stands for the author, who saves during the second run.
    book.chapter(
        f"import os, pathlib\nprint(pathlib.Path({str(effect)!r}).read_text())\n"
        f"if os.environ['BOOK_SEED'] == '1001': os.system('echo 0.50 > {name}')"
    )
    assert f"{effect.name} changed while this chapter was running" in book.fails(
        "record"
    )
    assert not (book.root / "tests").exists()


def test_a_file_that_is_read_unseen_and_put_back_counts_too(book, seeds):
    book.write("chapters/x.parquet", "old")
    book.chapter(
        "import os\nprint(turn)\n"
        "if turn == 4: os.system('printf new > x.parquet')\n"
        "if turn == 8: os.system('printf old > x.parquet')"
    )
    assert "x.parquet changed while" in book.fails("record")


def test_a_file_that_every_run_writes_unseen_is_no_edit(book, seeds):
    book.write("chapters/x.db", "")
    book.chapter("import os\nos.system(f'echo {turn} > x.db')\nprint(turn)")
    assert "12 runs" in book.passes("record")


@pytest.mark.parametrize(
    ("cell", "text", "said"),
    [
        ("x = float('inf')", "{eval}`f'{x:.2f}'`", "gives inf"),
        ("x = None", "{eval}`f'{x} points'`", "gives None points"),
        ("x = 2 / 3", "{eval}`x`", "gives 0.6666666666666666; round it"),
        ("import numpy as np; x = [np.float64(1)]", "{eval}`x`", "format it"),
        ("print(\"Text(0, 0.5, 'Score')\")", "", "end a plot with a semicolon"),
        ("print('men   NaN  NaN')", "", "a row of this table is all NaN"),
    ],
)
def test_what_no_author_means_to_publish_is_refused(book, seeds, cell, text, said):
    book.chapter(cell, text=text)
    assert said in book.fails("record")
    assert seeds == [0]


def test_two_pages_of_one_name_have_a_record_each(book, seeds):
    book.write("intro.md", book.chapter("print(1)", name="intro").read_text())
    book.chapter("print(2)", name="intro")
    book.contents("intro", "chapters/intro")
    book.passes("record")
    book.passes("check")
    assert len(list(book.root.glob("tests/recorded/**/intro.ipynb"))) == 2
    book.chapter("3", name="outside-intro")
    assert "another chapter has this name" in book.fails("record")
