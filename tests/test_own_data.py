"""The notebook for a student's own data, run with settings other than its example's."""

import re

import arviz as az
import jupytext
import matplotlib.pyplot as plt
import pytest

from psybayes.locations import book_folder
from psybayes.teaching.notebook import ignore_upstream_warnings

# PyTensor filters this notice when it is imported, and pytest drops that filter.
pytestmark = pytest.mark.filterwarnings(
    'ignore:.*Cannot cache compiled function "numba_funcified_fgraph"'
)


def code_cells(name):
    page = jupytext.read(book_folder() / f"chapters/{name}.md")
    return [cell.source for cell in page.cells if cell.cell_type == "code"]


CELLS = code_cells("own-data")
TO_CHANGE = next(i for i, code in enumerate(CELLS) if "study = pb." in code)
FIT = next(i for i, code in enumerate(CELLS) if "model.fit(" in code)
DESIGNS = [code for code in code_cells("own-designs") if code.startswith("study = ")]


@pytest.fixture
def notebook(monkeypatch):
    """The variables of a kernel that has run the imports."""
    monkeypatch.setenv("BOOK_QUIET", "1")
    monkeypatch.chdir(book_folder() / "chapters")
    monkeypatch.setattr(plt, "show", plt.close)
    # Its plot style would outlast the test.
    monkeypatch.setattr("psybayes.setup_notebook", ignore_upstream_warnings)
    variables = {}
    with az.rc_context():
        exec(CELLS[0], variables)
        yield variables


def run(variables, settings, until=None):
    kept = CELLS[TO_CHANGE].partition("study = pb.")[0]
    for code in [kept + settings, *CELLS[TO_CHANGE + 1 : until]]:
        exec(code, variables)


@pytest.mark.parametrize("settings", DESIGNS, ids=lambda code: code.split("(")[0][11:])
def test_each_designs_settings_can_be_pasted_in(settings, notebook, capsys):
    run(notebook, settings, until=FIT)
    assert f"Formula: {notebook['study'].formula.main}" in capsys.readouterr().out


def test_the_paragraph_is_of_the_last_file_or_absent(notebook, capsys):
    run(notebook, DESIGNS[0])
    paragraph = " ".join(capsys.readouterr().out.split())
    reported = re.search(r"The mean difference, .*? was (\S+), 94% HDI", paragraph)
    change = notebook["study"].overview()["mean"].diff().iloc[1]
    assert float(reported[1]) == pytest.approx(change, abs=0.1)

    with pytest.raises(FileNotFoundError):
        run(notebook, DESIGNS[0].replace(".csv", ".xlsx"))
    for code in CELLS[TO_CHANGE + 1 :]:
        with pytest.raises(AttributeError, match="None"):
            exec(code, notebook)
    assert capsys.readouterr().out == ""
