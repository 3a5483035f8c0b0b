"""MyST Markdown as a tree of blocks, with the insides of its directives."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin
from mdit_py_plugins.myst_role import myst_role_plugin

from bookcheck.problems import BookError, Problem

CODE_DIRECTIVES = ("code", "code-block", "sourcecode")
DIAGRAM_DIRECTIVES = ("graphviz", "digraph", "graph")
_NOT_MARKDOWN = ("math", "raw", *CODE_DIRECTIVES, *DIAGRAM_DIRECTIVES)

_PARSER = (
    MarkdownIt("commonmark")
    .enable("table")
    .use(amsmath_plugin)
    .use(colon_fence_plugin)
    .use(deflist_plugin)
    .use(dollarmath_plugin, double_inline=True)
    .use(footnote_plugin, inline=False, move_to_end=False)
    .use(myst_block_plugin)
    .use(myst_role_plugin)
)
_DIRECTIVE = re.compile(r"\{([\w:-]+)\}\s*(.*)")
_OPTIONS = re.compile(
    r"---\n(?P<yaml>.*?\n)?---\n|(?P<fields>(:[\w-]+:[^\n]*\n(: +[^\n]*\n)*)*)", re.S
)


class Line(NamedTuple):
    """A line of Markdown, and where its author wrote it."""

    path: Path
    number: int
    text: str

    def problem(self, message: str) -> Problem:
        return Problem(self.path, self.number, message)


@dataclass
class Block:
    """A paragraph, list, formula, directive or the like."""

    kind: str  # the parser's name for it, or "directive"
    span: range  # which of the lines that were parsed are its own
    lines: Sequence[Line]
    name: str = ""  # a directive's name, or else an HTML tag
    argument: str = ""  # a directive's argument, or else a label
    options: dict[str, Any] = field(default_factory=dict)
    content: str = ""  # of a directive, its body without the options
    inline: list[Token] = field(default_factory=list)  # the pieces of its text
    children: list["Block"] = field(default_factory=list)


def parse_blocks(lines: Sequence[Line]) -> list[Block]:
    root = SyntaxTreeNode(_PARSER.parse("".join(f"{x.text}\n" for x in lines)))
    return [_block(node, lines, range(len(lines))) for node in root.children]


def parse_inline(text: str) -> list[Token]:
    return _PARSER.parseInline(text)[0].children or []


def walk(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        yield block
        yield from walk(block.children)


def _block(node: SyntaxTreeNode, lines: Sequence[Line], outer: range) -> Block:
    start, stop = node.map or (outer.start, outer.stop)
    span = range(start, max(stop, start + 1))
    block = Block(node.type, span, lines[span.start : span.stop], name=node.tag)
    block.content, block.argument = node.content, node.info.strip()
    if node.token and node.type == "inline":
        block.inline = node.token.children or []
    elif node.type == "colon_fence" or (node.type == "fence" and "{" in node.info[:1]):
        _read_directive(block)
    else:
        block.children = [_block(child, lines, span) for child in node.children]
    return block


def _read_directive(block: Block) -> None:
    found = _DIRECTIVE.match(block.argument)
    block.kind = "directive"
    block.name, block.argument = found.groups() if found else ("div", "")
    options = _OPTIONS.match(block.content)
    assert options, "the pattern matches an empty string"
    try:
        block.options = dict(yaml.safe_load(options["yaml"] or "") or {})
    except (yaml.YAMLError, TypeError, ValueError) as error:
        raise BookError(block.lines[0].problem(f"broken options: {error}")) from None
    # Unlike YAML, MyST lets a value in this spelling hold a colon.
    fields = re.sub(r"\n: +", " ", options["fields"] or "")
    block.options.update(re.findall(r"^:([\w-]+): *(.*?) *$", fields, re.M))
    block.content = block.content[options.end() :]
    if block.name not in _NOT_MARKDOWN:
        origins = block.lines[1 + options[0].count("\n") :]
        body = zip(origins, block.content.split("\n")[:-1], strict=False)
        block.children = parse_blocks([x._replace(text=text) for x, text in body])
