"""What runs inside a chapter's kernel, without touching the chapter's names."""

import json
import logging
import os
import select
import sys
import tempfile
import time
import warnings
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from IPython.core.formatters import BaseFormatter
from IPython.core.interactiveshell import InteractiveShell

from bookcheck.disk import file_digest
from bookcheck.hold.figures import FIGURE_TYPE, describe
from bookcheck.run.expressions import evaluated
from bookcheck.run.witness import witness
from bookcheck.startup import collect_garbage_seldom

_WRITING = os.O_WRONLY | os.O_RDWR
_reads: dict[str, str | None] = {}
_writes: set[str] = set()


class _FigureFormatter(BaseFormatter):
    """Sends a figure's description along with its picture, however it is shown."""

    def __call__(self, shown: Any) -> str | None:
        if hasattr(type(shown), "_figure_and_words_"):
            figure, words = shown._figure_and_words_()
            return "\n".join([describe(figure), *words])
        module = sys.modules.get("matplotlib.figure")
        return describe(shown) if module and isinstance(shown, module.Figure) else None


def install(root: str) -> str:
    collect_garbage_seldom()
    shell: Any = InteractiveShell.instance()
    shell.display_formatter.formatters[FIGURE_TYPE] = _FigureFormatter()
    shell.events.register("post_run_cell", _await_child_output)
    # Samplers announce themselves on stderr, where they would pass for warnings.
    logging.disable(logging.INFO)
    inside = root + os.sep
    # The temporary folder is this run's own, and is gone before the next.
    no_inputs = sys.prefix + os.sep, os.path.realpath(tempfile.gettempdir()) + os.sep

    def watch(event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or isinstance(arguments[0], int):
            return
        given = os.fsdecode(arguments[0])
        path = os.path.abspath(given)  # noqa: PTH100 (a link keeps its own name)
        is_ours = path.startswith(inside) or not Path(given).is_absolute()
        if is_ours and not path.startswith(no_inputs):
            _note(path, is_written=bool(arguments[2] & _WRITING))

    sys.addaudithook(watch)
    return "null"


def _note(path: str, is_written: bool) -> None:
    if "__pycache__" in path:
        if path.endswith(".pyc"):
            _note(source_from_cache(path), is_written=False)
    elif is_written:
        _writes.add(path)
    elif path not in _reads and path not in _writes:
        _reads[path] = None  # first, because digesting opens the file again
        _reads[path] = file_digest(Path(path))


def files() -> str:
    """Name the book's files that were read, as they were then, and those written."""
    return json.dumps({"reads": _reads, "writes": sorted(_writes)})


def witnesses(codes: list[str]) -> str:
    shell = InteractiveShell.instance()
    names, ipythons_own = shell.user_ns, shell.user_ns_hidden
    with warnings.catch_warnings(action="ignore"):  # from pickling, not the chapter
        return json.dumps([witness(code, names, ipythons_own) for code in codes])


def evaluate(requests: list[tuple[str, str]]) -> str:
    names = InteractiveShell.instance().user_ns
    return json.dumps([evaluated(kind, code, names) for kind, code in requests])


def _await_child_output(_result: object) -> None:
    """Keep what a child process printed with its cell: a thread is still reading it."""
    for stream in (sys.stdout, sys.stderr):
        if pipe := getattr(stream, "_fid", None):
            while select.select([pipe], [], [], 0)[0]:
                time.sleep(0.001)
    time.sleep(0.002)
