import subprocess
import sys

import pytest

RECORD = "tests/recorded/one.ipynb"
# Between 0.490 and 0.512 while it is measured.
DRAWN = "drawn = 0.49 + turn / 500"


def test_an_exact_number_fails_beside_draws_that_pass(book, recorded, monkeypatch):
    recorded(f"{DRAWN}\nprint(f'exact {{60 + 0.02}}, draws {{drawn:.3f}}')")
    monkeypatch.setenv("BOOK_SEED", "30")
    assert "[1/1] one: ok" in book.passes("check")
    book.edit(RECORD, "exact 60.02", "exact 60.03")
    said = book.fails("check")
    assert "one.md:11: after 'exact': recorded 60.03, now 60.02; it is exact" in said
    assert "run `bookcheck record chapters/one.md`" in said


def test_a_value_beyond_its_spread_fails_on_its_line(book, recorded, monkeypatch):
    recorded(DRAWN, text="Words.\nIt is {eval}`round(drawn, 3)`.")
    monkeypatch.setenv("BOOK_SEED", "50")
    assert "one.md:15: `round(drawn, 3)`: recorded 0.49, now 0.59" in book.fails(
        "check"
    )


@pytest.mark.parametrize(("seed", "runs"), [(50, [50, 0]), (5, [5])])
def test_a_number_that_only_rounding_kept_constant_may_flip(
    book, recorded, seeds, monkeypatch, seed, runs
):
    recorded("print(f'{1 + turn / 5000:.2f}', 9 + turn % 2)")
    monkeypatch.setenv("BOOK_SEED", str(seed))
    book.passes("check")
    assert seeds == runs
    monkeypatch.setenv("BOOK_SEED", "100")
    assert "recorded 1.00, now 1.02" in book.fails("check")


def test_a_second_opinion_must_be_fit_to_show(book, recorded, monkeypatch):
    monkeypatch.setenv("BAD", "none")
    code = "import os; bad = os.environ['BAD']; print(f'{1 + turn / 5000:.2f}')"
    recorded(
        f"{code}; print(9 + turn % 2)", text="So.\n<!-- holds: bad != str(seed) -->"
    )
    monkeypatch.setenv("BAD", "0")
    monkeypatch.setenv("BOOK_SEED", "50")
    assert "`bad != str(seed)` is false" in book.fails("check")


def test_a_second_opinion_is_never_an_old_run(book, recorded, monkeypatch):
    monkeypatch.setenv("OUTSIDE", "0.04")
    recorded("import os; print(os.environ['OUTSIDE'])")
    monkeypatch.setenv("OUTSIDE", "0.12")
    monkeypatch.setenv("BOOK_SEED", "1")
    assert "recorded 0.04, now 0.12" in book.fails("check")


def test_nothing_runs_while_the_text_is_wrong(book, recorded, seeds):
    recorded("1", text="It is 12.")
    for command in ("check", "record"):
        assert "12 is not held" in book.fails(command)
    assert seeds == []


def test_a_condition_must_be_true_in_this_run(book, recorded, monkeypatch):
    recorded("x = turn", text="It is small.\n<!-- holds: x < 20 -->")
    monkeypatch.setenv("BOOK_SEED", "20")
    assert "one.md:15: `x < 20` is false" in book.fails("check")


def test_an_output_that_comes_or_goes_fails(book, recorded, monkeypatch):
    recorded("if seed == 5: print('new')", "if seed != 6: print('old')")
    for seed, said in (("5", "+ new"), ("6", "- old")):
        monkeypatch.setenv("BOOK_SEED", seed)
        assert said in book.fails("check")


def test_a_cell_may_be_held_by_a_condition_alone(book, recorded, monkeypatch):
    recorded(":holds: seed != 7\nprint('word' * turn, 2**turn)")
    assert "Held by a condition alone:\n  chapters/one.md:10: seed" in book.passes(
        "audit"
    )
    monkeypatch.setenv("BOOK_SEED", "99")
    book.passes("check")
    monkeypatch.setenv("BOOK_SEED", "7")
    assert "one.md:10: `seed != 7` is false" in book.fails("check")


def test_rewording_needs_no_record_but_a_new_value_does(book, recorded):
    recorded("x = 1", text="It is {eval}`x`.\n\nMore.")
    book.chapter("x = 1", text="More.\n\nWe find {eval}`x`, yes, {eval}`x`.")
    book.passes("prose")
    book.chapter("x = 1", text="{eval}`x + 1`")
    assert "one.md:14: `x + 1` is new at this place" in book.fails("prose")


def test_the_audit_counts_how_numbers_are_held(book, recorded):
    text = (
        "{eval}`x` in 2019, 7 {cite}`a`\n<!-- typed: 2019 -->\n"
        "<!-- quoted from a: 7 -->\n<!-- holds: x > 0 -->"
    )
    recorded("x = 3\nprint(1, 2, turn, 1000 + turn)", text=text)
    said = book.passes("audit")
    assert "Wide for their value:\n  chapters/one.md:11: 0 by 37\n" in said
    [row] = (line.split() for line in said.splitlines() if line.startswith("one "))
    assert row == ["one", "3", "2", "1", "1", "1", "1", "0", "1", "0", "0"]


@pytest.mark.parametrize("target", ["chapters", "chapters/one.md"])
def test_pytest_runs_the_real_check(book, recorded, target):
    def pytest_says():
        command = [sys.executable, "-m", "pytest", "--nbval", target]
        return subprocess.run(command, capture_output=True, encoding="utf-8").stdout

    recorded("print(6 * 7)")
    assert "1 passed" in pytest_says()
    book.edit(RECORD, '"42"', '"99"')
    assert "chapters/one.md:11: recorded 99, now 42" in pytest_says()
