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


def test_recording_says_what_to_reread(book, recorded):
    text = (
        "Below the output.\n\n## Next\n\nUntouched, in 2019.\n<!-- typed: 2019 -->\n\n"
        "Of them, {eval}`y` are young.\n\nIn week 14.\n<!-- typed: 14 -->\n\n"
        "```{exercise}\nSuppose 14.\n```"
    )
    recorded(*CELLS, text=text)
    book.edit("chapters/one.md", "y = 14", "y = 17")
    assert "this cell's code differs" in book.fails("check")
    said = book.passes("record")
    assert "one.md:15: recorded 14, now 17" in said
    assert said.partition("Reread:\n")[2].splitlines() == [
        '  chapters/one.md:8: "Title": the code of line 11 was edited',
        '  chapters/one.md:18: "Below the output.": the output of line 15 moved',
        '  chapters/one.md:25: "Of them, 17 are young.": 14 → 17',
        "  chapters/one.md:27: 14 is typed, and equals a value that moved",
        "  chapters/one.md:31: 14 is typed, and equals a value that moved",
        "",
        "Before and after: _build/changes.html",
    ]


def test_a_changed_figure_is_shown_before_and_after(book):
    book.chapter(
        "import matplotlib.pyplot as plt\nplt.plot([1, 2], 'red');", text="Red."
    )
    book.passes("record", "--quick")
    book.edit("chapters/one.md", "'red'", "'blue'")
    said = book.passes("record", "--quick")
    assert "- Line2D rgb_ff0000" in said
    assert '"Red.": the figure of line 11 moved' in said
    before, after = book.read("_build/changes.html").split("data:image/png;base64,")[1:]
    assert before[:2000] != after[:2000]
