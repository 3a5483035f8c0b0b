"""The ``bookcheck`` command."""

import argparse
import contextlib
import io
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from book_variables import BadVariableError
from bookcheck.problems import BookError, raise_if_any
from bookcheck.run.environment import collect_garbage_seldom
from bookcheck.site.build import build
from bookcheck.source.settings import Book

_COMMANDS = {
    "check": "run chapters under nbval against their records, and check the text",
    "prose": "check the text, the records and the notebooks' export, running nothing",
    "record": "run chapters, measure what varies, and accept it",
    "review": "show chapters with their changes marked, or end their review",
    "audit": "count how the numbers are held, and list the wide allowances",
    "build": "check what is out of date and publish the site, or preview chapters",
    "preview": "build whenever a file is saved, and show the result on this computer",
    "pdf": "print the published site",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return the process's exit status."""
    arguments = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    # So that being terminated also tidies up.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        _run(arguments, Book.find(Path.cwd()))
    except BookError as error:
        print(error, file=sys.stderr)
        if os.environ.get("GITHUB_ACTIONS"):
            print(*(problem.annotation() for problem in error.problems), sep="\n")
        return 1
    except (OSError, BadVariableError) as error:
        with contextlib.suppress(OSError):  # stderr may be on the full disk too
            print(f"bookcheck: {str(error)[:1000]}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Interrupted. Unfinished chapters keep their records.", file=sys.stderr)
        return 130
    return 0


def _run(arguments: argparse.Namespace, book: Book) -> None:
    # Each command imports late, so that a build with nothing to do stays quick.
    collect_garbage_seldom()
    match arguments.command:
        case "build":
            build(book, arguments.chapters)
        case "preview":
            from bookcheck.site.preview import serve

            serve(book, arguments.chapters, arguments.port)
        case "check":
            from bookcheck.checking import check

            check(book, arguments.chapters)
        case "record":
            from bookcheck.recording import record

            record(book, arguments.chapters, arguments.quick)
        case "review":
            from bookcheck.site.review import end_review, review

            (end_review if arguments.done else review)(book, arguments.chapters)
        case "prose":
            from bookcheck.checking import read_recorded
            from bookcheck.notebooks.export import unexportable

            checked, problems = read_recorded(
                book, arguments.chapters, accept_quick=True
            )
            raise_if_any([*problems, *unexportable(checked.contents)])
            print(
                "Every number in the text is held." if book.text else "The records fit."
            )
        case "audit":
            from bookcheck.audit import audit

            audit(book, arguments.chapters)
        case "pdf":
            from bookcheck.site.pdf import write_pdf

            write_pdf(book.build_folder / "html", book.build_folder / "book.pdf")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="bookcheck",
        description="Run a book's notebooks, and hold every number that a reader sees.",
        epilog="BOOK_SEED shifts every seed; BOOK_CORES limits the cores used.",
    )
    commands = parser.add_subparsers(dest="command", required=True)
    for name, purpose in _COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        if name != "pdf":
            command.add_argument("chapters", nargs="*", type=Path, help="default: all")
        if name == "preview":
            command.add_argument("--port", type=int, default=8000, help="default: 8000")
        if name == "review":
            command.add_argument(
                "--done", action="store_true", help="you have read these chapters"
            )
        if name == "record":
            command.add_argument(
                "--quick", action="store_true", help="one run, enough for a preview"
            )
    return parser
