"""The files that a chapter's code names, which a library in C may open unseen."""

import ast
import os
import re
from collections.abc import Iterator
from pathlib import Path

from bookcheck.disk import visible_files
from bookcheck.source.page import Page
from bookcheck.source.settings import Book

_FILE_NAME = re.compile(r"[\w./ ()'+,&-]{1,80}")
_WRITER = re.compile(r"(save|write|dump|to_)\w*")


def files_read(page: Page) -> list[str]:
    """List the files that the code names and does not write, as relative paths."""
    folder, written = page.path.parent, set(files_written(page))
    names = {name for cell in page.code for name in _strings(cell.tree)}
    folders = [".", *(name for name in names if (folder / name).is_dir())]
    paths = {os.path.normpath(Path(inner, name)) for inner in folders for name in names}
    return sorted(
        path
        for path in paths
        if (folder / path).is_file() and os.path.normpath(folder / path) not in written
    )


def files_written(page: Page) -> Iterator[str]:
    """Yield the path of each file whose name is handed to a function that saves."""
    for call in _calls(page):
        name = ast.unparse(call.func).rpartition(".")[2]
        arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
        if name in ("write_text", "write_bytes"):
            arguments = [call.func]
        elif name == "open" and {"w", "wb", "a", "x"} & {*_strings(call)}:
            arguments = [call.func, *call.args[:1]]
        elif not _WRITER.fullmatch(name):
            continue
        for argument in arguments:
            if parts := _path_parts(argument):
                yield os.path.normpath(page.path.parent.joinpath(*parts))


def named_programs(book: Book, page: Page) -> dict[str, bytes]:
    """Return each of the book's ``programs`` whose name a function is called with."""
    names = {name for c in _calls(page) for x in c.args[:1] for name in _path_parts(x)}
    return {
        path.relative_to(book.root).as_posix(): path.read_bytes()
        for folder in book.programs
        for path in visible_files(book.root / folder)
        if path.stem in names
    }


def _calls(page: Page) -> Iterator[ast.Call]:
    nodes = (node for cell in page.code for node in ast.walk(cell.tree))
    return (node for node in nodes if isinstance(node, ast.Call))


def _strings(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant):
            yield from _path_parts(node)


def _path_parts(node: ast.AST) -> list[str]:
    """Read ``"a/b"`` or ``Path("a") / "b"``, but not a call that reads such a file."""
    match node:
        case ast.Constant(str(name)) if _FILE_NAME.fullmatch(name):
            return [] if Path(name).is_absolute() else [name]
        case ast.BinOp(left, ast.Div(), right):
            return _path_parts(left) + _path_parts(right)
        case ast.Call(function, parts) if ast.unparse(function).endswith("Path"):
            return [name for part in parts for name in _path_parts(part)]
        case ast.Attribute(owner, "open" | "write_text" | "write_bytes"):
            return _path_parts(owner)
    return []
