"""How each command's time grows with a chapter, or a table, ten times the size."""

from collections.abc import Callable
from pathlib import Path

from benchmarks.timing import Row, Rows, measure

_COMMANDS = ("record", "check", "prose", "audit", "build")
_HEAD = "---\nkernelspec:\n  name: python3\n---\n# Title\n\n"
_SEEDED = "import os, random\nrandom.seed(os.environ['BOOK_SEED'])"


def growth(clone: Path, scratch: Path) -> Rows:
    cases: list[tuple[str, int, Callable[[int], str]]] = [
        ("A chapter of {} and of {} sections", 50, _sections),
        ("Tables of {} and of {} rows", 60, _tables),
    ]
    for work, size, write in cases:
        books = [
            _book(scratch / f"{write.__name__}{n}", write(n)) for n in (size, 10 * size)
        ]
        times = []
        for command in _COMMANDS:
            small, large = (
                measure(clone, "env", "-C", book, "bookcheck", command)
                for book in books
            )
            times.append(f"`{command}` {small.seconds:.1f} and {large}")
        yield Row(work.format(size, 10 * size), "; ".join(times))


def _book(root: Path, text: str) -> Path:
    (root / "chapters").mkdir(parents=True)
    (root / "pyproject.toml").write_text("[tool.bookcheck]")
    (root / "_toc.yml").write_text("format: jb-book\nroot: chapters/one")
    (root / "chapters/one.md").write_text(_HEAD + _cell(_SEEDED) + text)
    return root


def _cell(code: str) -> str:
    return f"```{{code-cell}}\n{code}\n```\n\n"


def _sections(count: int) -> str:
    return "".join(
        "## Section\n\n"
        + _cell(f"x{n} = random.gauss({n})\nprint(round(x{n}, 2))")
        + f"In week {n} it was {{eval}}`round(x{n}, 1)`, which is near.\n"
        + f"<!-- typed: {n} -->\n<!-- holds: abs(x{n} - {n}) < 9 -->\n\n"
        for n in range(count)
    )


def _tables(count: int) -> str:
    """One that the code prints, and one of typed and computed numbers."""
    rows = "".join(
        f"| {n} | {n + 0.5} | {{eval}}`round(x[{n}], 1)` |\n" for n in range(count)
    )
    typed = " ".join(f"{n} {n + 0.5}" for n in range(count))
    return (
        _cell(f"x = [random.gauss() for _ in range({count})]")
        + _cell("for n, y in enumerate(x): print(n, f'{y:.2f} {y / 2:.2f} {n / 2}')")
        + f"| Week | Dose | Score |\n|---|---|---|\n{rows}\n<!-- typed: {typed} -->\n"
    )
