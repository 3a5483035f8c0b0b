"""What a real kernel shows, beside what Jupyter's does."""

import re
import subprocess
import sys
import time

import nbformat
import pytest
from nbclient import NotebookClient

from bookcheck.hold.outputs import as_text, seen_in
from bookcheck.problems import BookError
from bookcheck.run.pool import Pool
from bookcheck.source.settings import Book

AS_IN_JUPYTER = {
    "import os, time\nos.system('echo child')\ntime.sleep(0.5)": ["child"],
    "os.write(2, b'x')\ntime.sleep(0.5)": ["x"],
    "from IPython.display import clear_output\n6 * 7;": [],
    "shown = display('first', display_id=True)": ["'last'"],
    "shown.update('last')": [],
    "print('a')\nclear_output()\nprint('b')": ["b"],
    "print('10%', end='\\r'); print('100%')": ["100%"],
    "print('a', flush=True)\nprint('b')\ndisplay(1)\nprint('c')": ["a\nb", "1", "c"],
}


def run(book, *cells, text="", seeds=(0,), with_evidence=False):
    page = book.page(*cells, text=text)
    with Pool(Book.find(book.root), [page]) as pool:
        return pool.run(page, seeds, with_evidence)


def texts(outputs):
    return [as_text(output)[1] for output in outputs]


def test_outputs_are_those_of_jupyter(book, monkeypatch):
    [ours] = run(book, *AS_IN_JUPYTER)
    assert list(map(texts, ours.outputs)) == list(AS_IN_JUPYTER.values())

    monkeypatch.delenv("PYTEST_CURRENT_TEST")
    # The last is left out, since nbclient moves all printing to the top.
    sources = list(AS_IN_JUPYTER)[:-1]
    notebook = nbformat.v4.new_notebook(
        cells=[*map(nbformat.v4.new_code_cell, sources)]
    )
    NotebookClient(notebook, coalesce_streams=True).execute()
    assert [texts(c.outputs) for c in notebook.cells] == [*AS_IN_JUPYTER.values()][:-1]


def test_what_a_child_prints_last_stays_with_its_cell(book):
    [ours] = run(book, "import os", *(f"os.write(1, b'{n}');" for n in range(10)))
    assert list(map(texts, ours.outputs[1:])) == [[str(n)] for n in range(10)]


def test_xarray_stylers_and_plots_are_the_same_in_every_run(book):
    first, second = run(
        book,
        "import time, matplotlib.pyplot as plt, pandas as pd, xarray as xr",
        "data = xr.Dataset({'a': ('x', [0.25, 7])}, attrs={'made': time.time()})\ndata",
        "print(data)",
        "pd.DataFrame({'a': [0.125]}).style.format(precision=3)",
        "plt.plot([1, 2]);",
        seeds=(0, 1),
    )
    assert seen_in(first) == seen_in(second)
    dataset, printed, table, figure = seen_in(first).values()
    assert "0.25" in dataset
    assert "0.25" in printed
    assert "0 | 0.125" in table
    assert "2 points" in figure


def test_an_expression_is_evaluated_where_it_stands(book):
    cell = "\n\n```{code-cell}\n%s\n```\n\n"
    text = (
        "{eval}`n`" + cell % "x = 1" + "{eval}`x`" + cell % "x, n = 2, 9" + "{eval}`x`"
    )
    [ours] = run(
        book, text=text + cell % "n = 0\nprint(set(dir()) & {'probe', 'json'})"
    )
    found = {(key.cell, key.name): value for key, value in ours.results.items()}
    assert found == {(0, "n"): "9", (0, "x"): "1", (1, "x"): "2"}
    assert texts(ours.outputs[-1]) == ["set()"]


def test_each_expression_that_fails_is_named(book):
    text = "{eval}`absent`\n\n{eval}`x / 0`\n<!-- holds: x -->\n<!-- holds: [x > 0] -->"
    with pytest.raises(BookError) as caught:
        run(book, "x = 1", text=text)
    assert sorted(f"{p.line} {p.message[:40]}" for p in caught.value.problems) == [
        "14 `absent` raised NameError: name 'absent'",
        "16 `x / 0` raised ZeroDivisionError: divisi",
        "17 `x` raised TypeError: it gives 1, not Tr",
        "18 `[x > 0]` raised TypeError: it gives [Tr",
    ]


def test_warnings_and_machine_details_cannot_be_recorded(book):
    book.chapter(
        ":warns: the lesson\nimport warnings; warnings.warn('the lesson')",
        ":warns: the lesson\nwarnings.warn('the lesson, again')\nwarnings.warn('oh')",
        ":warns: absent\n1",
        "object()",
        "import os; os.getcwd()",
        "import matplotlib.pyplot as plt; plt.subplots();",
        "plt.plot([1, 2]); plt.ylabel('Score')",
        "import pandas as pd; pd.DataFrame({'a': [1, None], 'b': [2, None]})",
        "pd.DataFrame({'a': [1, None], 'b': [2, 3]})",
    )
    said = book.fails("record")
    assert "one.md:12" not in said
    assert "one.md:17: unexpected warning" in said
    assert "one.md:23: no warning contains 'absent'" in said
    assert "one.md:27: shows the memory address" in said
    assert "one.md:31: shows a path" in said
    assert "one.md:35: this figure has empty axes" in said
    assert "one.md:39: shows \"Text(0, 0.5, 'Score')" in said
    assert "one.md:43: a row of this table is all NaN" in said
    assert "one.md:47" not in said
    assert not (book.root / "tests").exists()


def test_the_numbers_behind_rounded_digits_are_noted(book):
    [ours] = run(
        book,
        "import numpy as np, pandas as pd\nformat = 1.25\nprint(f'{format:>{6}.1f}')",
        "print(round(2.25), np.round(np.array([3.25])), pd.Series([4.25]).round())",
        "pd.DataFrame({'a': [5.25]})",
        text="{eval}`f'{format + 5:.0f}'`",
        with_evidence=True,
    )
    assert texts(ours.outputs[0]) == ["   1.2"]
    noted = [set(found.unrounded) for found in ours.evidence.values()]
    expected = [{1.25}, {2.25, 3.25, 4.25}, {5.25}, {6.25}]
    assert all(map(set.issubset, expected, noted))


@pytest.mark.parametrize("form", ["summary", "summary2"])
def test_a_statsmodels_summary_is_held_without_its_date(form):
    import statsmodels.api as sm

    summary = getattr(sm.OLS([1, 3, 2, 5] * 6, [*range(24)]).fit(), form)()
    for data in ({"text/plain": str(summary)}, {"text/html": summary._repr_html_()}):
        _, text = as_text(nbformat.v4.new_output("display_data", data))
        assert "(that of the run)" in text
        assert not re.search(rf"\b{time.strftime('%Y')}\b|\d\d:\d\d", text)


def test_a_kernel_starts_although_its_port_was_taken(tmp_path):
    script = """
import socket
from jupyter_client.connect import LocalPortCache
from bookcheck.run.kernel import WatchedKernel

rival = socket.create_server(("127.0.0.1", 0))
taken, find = [rival.getsockname()[1]], LocalPortCache.find_available_port
LocalPortCache.find_available_port = lambda *given: (
    taken.pop() if taken else find(*given)
)
kernel = WatchedKernel(".", seconds=60, characters=100)
kernel.execute_cell_input("print(6 * 7, end='')")
print(kernel.outputs()[0][0].text, taken)
kernel.stop()
"""
    said = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path)
    assert said.split() == [b"42", b"[]"]
