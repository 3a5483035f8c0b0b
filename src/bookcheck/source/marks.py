"""Marks, the comments that say what a passage rests on, and those that are mistyped."""

import re
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from bookcheck.problems import Problem
from bookcheck.source.blocks import CODE_DIRECTIVES, Block, Line, walk

COMMENT = re.compile(r"<!--(.*?)-->", re.S)
_MARK = re.compile(r"(?:(holds|typed)|quoted from (\S+)):\s*(\S.*)", re.S)
_MEANT_AS_MARK = re.compile(
    r"(<!?[-–— !]+|^[\s>]*%+\s*)(holds\b|typed\b|quoted? from\b|(hold|type|quoted?):)"
    r"|<!--((?!-->).)*\b(holds|typed):",
    re.I,
)
_BROKEN_ROLE = re.compile(
    r"\{ *(eval|ref|numref|eq|term|doc|cite)(:\w+)? *\}|[{(]eval[})]?`|eval\}`", re.I
)
_INLINE_CODE = re.compile(r"(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)")


class Mark(NamedTuple):
    """``kind`` is "holds", "typed" or "quoted", and ``work`` is a citation key."""

    kind: str
    content: str
    line: Line
    work: str = ""


def read_mark(comment: str, line: Line) -> Mark | None:
    if found := _MARK.fullmatch(comment.strip()):
        content = " ".join(found[3].split())
        return Mark(found[1] or "quoted", content, line, found[2] or "")
    return None


def mistyped(
    blocks: Sequence[Block],
    lines: Sequence[Line],
    marked: Container[tuple[object, ...]],
) -> Iterator[Problem]:
    """Report each comment, mark or role that would hide text, do nothing or be printed.

    ``marked`` has the path and the number of each line on which a mark was read.
    """
    code = {
        line[:2]
        for block in walk(blocks)
        if block.kind == "fence" or block.name in (*CODE_DIRECTIVES, "code-cell")
        for line in block.lines
    }
    for line in (x for x in lines if x[:2] not in code and x[:2] not in marked):
        if _MEANT_AS_MARK.search(_INLINE_CODE.sub("", line.text)):
            yield line.problem(
                "this mark would do nothing; below its paragraph, write <!-- holds: "
                "CONDITION -->, <!-- typed: NUMBERS --> or <!-- quoted from KEY: "
                "NUMBERS -->"
            )
    for block in walk(blocks):
        if block.kind == "html_block" or block.name == "raw":
            for comment in re.findall(r"<!--(.*?)(-->|\Z)", block.content, re.S):
                if "<!--" in comment[0] or not comment[1]:
                    message = "this comment would hide what follows; end it with -->"
                    yield block.lines[0].problem(message)


def broken_role(text: str, is_formula: bool) -> str | None:
    """Find what is left of a role in text from which the sound ones have gone."""
    found = re.search(r"\{eval\} *`", text) if is_formula else _BROKEN_ROLE.search(text)
    return found[0] if found else None
