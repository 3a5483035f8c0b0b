"""Samplers' progress in a notebook: there while they run, and no error afterwards."""

import logging
import sys
import traceback
import uuid
from functools import cache
from typing import Any

_BAR_MAKERS = {"tqdm.notebook", "rich.live"}
_WIDGET = "application/vnd.jupyter.widget-view+json"


@cache  # once for each kernel
def tidy_progress(shell: Any) -> None:
    _clear_bars_after_each_cell(shell)
    _print_routine_messages()


def _clear_bars_after_each_cell(shell: Any) -> None:
    """A bar is a widget, and a widget that is saved reopens as an error message."""
    bars: list[dict[str, str]] = []

    def name_bar(message: dict[str, Any]) -> dict[str, Any]:
        if _WIDGET in message["content"].get("data", {}) and _is_called_by_a_bar():
            bars.append({"display_id": uuid.uuid4().hex})
            message["content"]["transient"] = bars[-1]
        return message

    def clear(_result: object) -> None:
        while bars:
            nothing = {"text/plain": ""}
            shell.display_pub.publish(nothing, transient=bars.pop(), update=True)

    shell.display_pub.register_hook(name_bar)
    shell.events.register("post_run_cell", clear)


def _is_called_by_a_bar() -> bool:
    frames = (frame for frame, _ in traceback.walk_stack(sys._getframe()))
    return any(frame.f_globals.get("__name__") in _BAR_MAKERS for frame in frames)


def _print_routine_messages() -> None:
    """Jupyter colours all of stderr like an error, so keep that for warnings."""
    routine, warning = logging.StreamHandler(sys.stdout), logging.StreamHandler()
    routine.addFilter(lambda record: record.levelno < logging.WARNING)
    warning.setLevel(logging.WARNING)
    for name in ("pymc", "bambi"):
        logging.getLogger(name).handlers = [routine, warning]
