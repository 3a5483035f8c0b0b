"""nbval's kernel, made to behave as Jupyter's and watched while a cell runs."""

import ast
import json
import os
import re
import time
from collections import deque
from collections.abc import Iterator
from itertools import groupby
from queue import Empty
from typing import Any

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionComplete
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook, new_output
from nbval.kernel import CURRENT_ENV_KERNEL_NAME, RunningKernel

_POLL_SECONDS = 0.2
_STARTS = 3
_WIDGET = "application/vnd.jupyter.widget-view+json"


class CellStoppedError(Exception):
    """A cell did not run to its end."""


class WatchedKernel(RunningKernel):  # type: ignore[misc]
    """Notices at once a cell that kills the kernel, hangs or floods its output.

    nbval alone waits out its whole timeout in each case. It also drops the messages
    that update or clear an output, so nbclient assembles what the reader would see.
    """

    def __init__(self, folder: str, seconds: float, characters: int) -> None:
        self._seconds, self._characters = seconds, characters
        self._received: deque[dict[str, Any]] = deque()
        # Under this variable, ipykernel loses what C code and child processes print.
        os.environ.pop("PYTEST_CURRENT_TEST", None)
        # Jupyter picks free ports and lets them go, so two kernels may pick the same.
        for tries_left in reversed(range(_STARTS)):
            try:
                super().__init__(CURRENT_ENV_KERNEL_NAME, cwd=folder)
                break
            except RuntimeError:
                if not tries_left:
                    raise
        self._screen = NotebookClient(new_notebook(), record_timing=False)
        self._screen.kc = self.kc

    def execute_cell_input(self, cell_input: str, allow_stdin: bool = False) -> str:
        # With its history stored, IPython heeds a final semicolon.
        request: str = self.kc.execute(
            cell_input, allow_stdin=False, stop_on_error=False
        )
        cells = self._screen.nb.cells
        cells.append(new_code_cell())
        index = len(cells) - 1
        self._screen.clear_before_next_output = False
        for message in self._messages(request):
            self._received.append(message)
            try:
                output = self._screen.process_message(message, cells[-1], index)
            except CellExecutionComplete:
                break
            if output and sum(map(_length, cells[-1].outputs)) > self._characters:
                raise CellStoppedError(
                    f"this cell printed more than {self._characters:,} characters; "
                    "print less, or raise cell_characters in [tool.bookcheck]"
                )
        return request

    def get_message(self, stream: str, timeout: float | None = None) -> Any:
        if stream == "iopub" and self._received:
            return self._received.popleft()
        return super().get_message(stream, timeout)

    def ask(self, function: str, *arguments: object) -> Any:
        """Call a function of :mod:`bookcheck.run.probe` in the kernel."""
        probe = "__import__('importlib').import_module('bookcheck.run.probe')"
        call = {"answer": f"{probe}.{function}(*{arguments!r})"}
        request = self.kc.execute("", silent=True, user_expressions=call)
        for message in self._messages(request):
            if message["content"].get("execution_state") == "idle":
                break
        answer = self.kc.get_shell_msg()["content"]["user_expressions"]["answer"]
        if answer["status"] != "ok":
            raise CellStoppedError(f"{answer['ename']}: {answer['evalue']}")
        return json.loads(ast.literal_eval(answer["data"]["text/plain"]))

    def outputs(self) -> list[list[NotebookNode]]:
        """Return what stands below each cell so far, with any warnings last."""
        return [list(_as_seen(cell.outputs)) for cell in self._screen.nb.cells]

    def _messages(self, request: str) -> Iterator[dict[str, Any]]:
        deadline = time.monotonic() + self._seconds
        while time.monotonic() < deadline:
            try:
                message = self.kc.get_iopub_msg(timeout=_POLL_SECONDS)
            except Empty:
                if self.is_alive():
                    continue
                raise CellStoppedError(
                    "the kernel died in this cell; did it crash or run out of memory?"
                ) from None
            is_reply = message["parent_header"].get("msg_id") == request
            if is_reply or message["msg_type"] != "status":
                yield message
        raise CellStoppedError(
            f"this cell ran for more than {self._seconds:g} s; "
            "make it faster, or raise cell_seconds in [tool.bookcheck]"
        )


def _length(output: NotebookNode) -> int:
    data = output.get("data", {})
    texts = (output.get("text", ""), data.get("text/plain", ""))
    # Most of HTML is markup.
    return sum(map(len, texts)) + len(data.get("text/html", "")) // 10


def _as_seen(outputs: list[NotebookNode]) -> Iterator[NotebookNode]:
    # A widget, such as a progress bar, lives only as long as its kernel.
    lasting = (output for output in outputs if _WIDGET not in output.get("data", {}))
    warnings_last = sorted(lasting, key=lambda output: output.get("name") == "stderr")
    for name, run in groupby(warnings_last, key=lambda output: output.get("name")):
        if name is None:
            yield from run
        else:
            lines = "".join(output.text for output in run).split("\n")
            text = "\n".join(map(_overtyped, lines))
            yield new_output("stream", name=name, text=text)


def _overtyped(line: str) -> str:
    """Apply a line's backspaces and carriage returns."""
    while (shorter := re.sub("[^\b\r]\b", "", line)) != line:
        line = shorter
    seen = ""
    for piece in line.split("\r"):
        seen = piece + seen[len(piece) :]
    return seen
