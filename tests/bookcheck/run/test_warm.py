"""Kernels that are forked from a warm-up, beside those that start afresh."""

import shutil
import sys
from pathlib import Path

import pytest

from bookcheck.hold.outputs import seen_in
from bookcheck.problems import BookError
from bookcheck.run.pool import Pool
from bookcheck.source.settings import Book

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")

OUR_WARM_UP = Path(__file__).parents[3] / "scripts/warm_up.py"
MARK = "import builtins; builtins.warmed = True\n"
IS_WARM = "print(hasattr(__builtins__, 'warmed'))"


@pytest.fixture
def warm(book, monkeypatch):
    """Return what some cells show afresh, and in two kernels after a warm-up."""
    monkeypatch.setenv("BOOK_CORES", "1")
    book.configure('warm_up = "warm.py"')

    def warm(script, *cells):
        book.write("warm.py", script)
        page = book.page(*cells)
        with Pool(Book.find(book.root), [page], runs=3) as pool:
            runs = [*pool.run(page, [0], afresh=True), *pool.run(page, [1, 2])]
        return [list(seen_in(run).values()) for run in runs]

    return warm


def test_kernels_share_the_warm_up_and_nothing_else(warm):
    fresh, first, second = warm(
        MARK + "import numpy.random, random, tempfile; tempfile.gettempdir()",
        IS_WARM,
        "import numpy as np, os, random, tempfile\nprint(os.environ['BOOK_SEED'])",
        "print(getattr(os, 'left', None)); os.left = 1",
        "print(np.random.rand())",
        "print(random.random())",
        "print(tempfile.gettempdir())",
    )
    assert fresh[:3] == ["False", "0", "None"]
    assert (first[:3], second[:3]) == (["True", "1", "None"], ["True", "2", "None"])
    assert all(a != b for a, b in zip(first[3:], second[3:], strict=True))


def test_this_book_s_warm_up_changes_nothing_that_a_chapter_shows(warm):
    fresh, first, _ = warm(
        OUR_WARM_UP.read_text("utf-8"),
        "import arviz as az, matplotlib.pyplot as plt, pandas as pd, xarray as xr",
        "import os, warnings\nos.system('echo child'); warnings.warn('seen')",
        "plt.plot([1, 2]);",
        "import pprint; pprint.pp(pd.options.d)",
        "print(az.rcParams, dict(xr.get_options()), plt.rcParams, os.getcwd())",
    )
    assert "\n".join(first) == "\n".join(fresh).replace("UTF-8", "utf-8")
    assert first[0] == "child"
    assert "2 points" in first[1]


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("import warnings; warnings.warn('on import')", "on import"),
        ("import absent", "No module named 'absent'"),
        ("import threading as t; t.Timer(30, print).start()", "left a thread"),
    ],
)
def test_a_warm_up_can_hide_nothing(warm, script, said):
    with pytest.raises(BookError, match=f"(?s)warm.py:1: the warm-up must.*{said}"):
        warm(script, "1")


def test_a_warm_up_that_hangs_is_ended(warm, book):
    book.configure('warm_up = "warm.py"\ncell_seconds = 4')
    with pytest.raises(BookError, match="the warm-up ran for more than 4 s"):
        warm("import time; time.sleep(30)", "1")


def test_a_warm_process_that_is_killed_is_named(book, monkeypatch):
    monkeypatch.setenv("BOOK_CORES", "2")
    book.configure('warm_up = "warm.py"')
    book.write("warm.py", "")
    page = book.page("import psutil; psutil.Process().parent().parent().kill()")
    with (
        Pool(Book.find(book.root), [page], runs=3) as pool,
        pytest.raises(BookError, match="a warm process died"),
    ):
        pool.run(page, [1])


def test_a_changed_library_is_tried_without_the_warm_up(book, monkeypatch):
    monkeypatch.setenv("BOOK_CORES", "1")
    book.configure('warm_up = "warm.py"')
    book.write("warm.py", "import wsgiref.util")
    book.write("helper.py", "import wsgiref.util")
    for name in ("one", "two"):
        code = "import sys; sys.path.append('..'); import helper, wsgiref; wsgiref.util"
        book.chapter(f"{code};", name=name)
    book.passes("record")
    book.write("helper.py", "")
    assert "this cell raised AttributeError" in book.fails("check")

    shutil.rmtree(book.root / "_build")
    monkeypatch.setenv("BOOKCHECK_AFRESH", "1")
    assert "this cell raised AttributeError" in book.fails("check")


def test_a_record_comes_from_a_kernel_like_the_reader_s(book, monkeypatch):
    monkeypatch.setenv("BOOK_CORES", "1")
    book.configure('warm_up = "warm.py"')
    book.write("warm.py", "import wsgiref.util")
    book.chapter("import wsgiref\nwsgiref.util.is_hop_by_hop('a')")
    assert "this cell raised AttributeError" in book.fails("record")

    book.write("warm.py", MARK)
    book.chapter(IS_WARM)
    assert "- False\n    + True" in book.fails("record")
