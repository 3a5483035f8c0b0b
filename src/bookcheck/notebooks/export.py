"""The chapters as plain Jupyter notebooks, which need no MyST to be read."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import pybtex.database
from pybtex.exceptions import PybtexError

from bookcheck.disk import read_text
from bookcheck.hold.records import Record
from bookcheck.notebooks.directives import SOLUTION_END, SOLUTION_START, BlockRewriter
from bookcheck.notebooks.pictures import Pictures
from bookcheck.notebooks.roles import CODE, Labels, RoleResolver, Targets
from bookcheck.problems import BookError, Problem, collecting, raise_if_any
from bookcheck.results import Key
from bookcheck.source.blocks import walk
from bookcheck.source.cells import as_json
from bookcheck.source.contents import Contents
from bookcheck.source.named_files import files_read, named_programs
from bookcheck.source.page import PLACEHOLDER, Page
from bookcheck.text.values import fill, filling

_GLOSSARY_ENTRY = re.compile(r"^(\S.*)\n((?: +\S.*\n)+)", re.M)
_SOLUTION_EDGE = re.compile(f"({SOLUTION_START}|{SOLUTION_END})")
_COMMENT = re.compile(rf"({CODE})| *<!--.*?-->", re.S | re.M)
_BLANK_LINES = re.compile(rf"({CODE})|(\n[> ]*)(?:\2)+(?=\n)", re.S | re.M)
SOLUTION_HEADING = "#### Solution"
ANSWER_IN_CODE = "# Your answer"
_ANSWER_IN_WORDS = "*Your answer, in words. Double-click here to write it.*"
# JupyterLab's names for what MyST's tags fold away.
_FOLDED = {
    "source_hidden": {"hide-input", "hide-cell"},
    "outputs_hidden": {"hide-output", "hide-cell"},
}


class Notebook(NamedTuple):
    """A notebook, and the data, programs and images that it needs beside it."""

    filename: str
    content: dict[str, Any]
    files: dict[str, bytes]


class _Draft(NamedTuple):
    """A cell in plain Markdown or Python; roles and values are still to be put in."""

    kind: str
    source: str
    in_solution: bool = False
    tags: Sequence[str] = ()


class Exporter:
    """Turns the chapters of a book's contents into notebooks.

    If some chapters were left unread, ``labels`` may give those of the whole book.
    """

    def __init__(self, contents: Contents, labels: Labels | None = None) -> None:
        self.targets = Targets(dict(labels or {}))
        self._book = contents.book
        self.filenames: dict[Page, str] = {}
        self._drafts: dict[Page, tuple[list[_Draft], BlockRewriter]] = {}
        for path in (path for path in contents.book.files() if path.suffix == ".bib"):
            try:
                works = pybtex.database.parse_string(read_text(path), "bibtex").entries
            except PybtexError as error:
                raise BookError(Problem(path, 1, str(error))) from None
            self.targets.works.update(works)
        is_numbered = any(contents.listed.values())
        for page in (page for page in contents.pages if page.path in contents.listed):
            number = contents.listed[page.path]
            prefix = f"{number:02}-" if number else "appendix-" * is_numbered
            if page.code:
                stem = contents.book.short_name(page.path).replace("/", "-")
                self.filenames[page] = f"{prefix}{stem}.ipynb"
            self._read(page, BlockRewriter(page, number))

    def notebook(self, page: Page, record: Record, solutions: bool = True) -> Notebook:
        """Return a chapter with its record's values, its glossary and its references.

        Each solution is folded under its heading, or left out.
        """
        if page.values or record.files:
            raise_if_any(record.misfits(page, accept_quick=True))
        results = {key: entry.text for key, entry in record.entries.items()}
        return self.draft(page, results, list(record.files), solutions)

    def draft(
        self, page: Page, results: Mapping[Key, str], data: list[str], solutions: bool
    ) -> Notebook:
        drafts, rewriter = self._drafts[page]
        table = filling(page, results)
        roles = RoleResolver(self.targets, page, self.filenames[page])
        diagrams = {name: fill(text, table) for name, text in rewriter.diagrams.items()}
        pictures, cells = Pictures(page, diagrams), list[dict[str, Any]]()

        def add(kind: str, source: str, tags: Sequence[str] = ()) -> None:
            cell = {"cell_type": kind, "id": f"cell-{len(cells)}", "metadata": {}}
            extra: dict[str, Any] = {"execution_count": None, "outputs": []}
            if kind == "markdown":
                source, attachments = pictures.attach(roles.resolve(source))
                source = fill(source, table)
                extra = {"attachments": attachments} if attachments else {}
            if source == SOLUTION_HEADING:
                extra["metadata"] = {"jp-MarkdownHeadingCollapsed": True}
            if folded := {name: True for name, by in _FOLDED.items() if by & {*tags}}:
                extra["metadata"] = {"jupyter": folded}
            cells.append(cell | extra | {"source": source.splitlines(keepends=True)})

        for kind, source, in_solution, tags in drafts:
            if solutions or not in_solution:
                add(kind, source, tags)
            elif source == SOLUTION_HEADING:
                add("code", ANSWER_IN_CODE)
                add("markdown", _ANSWER_IN_WORDS)
        for text in roles.back_matter():
            add("markdown", text)
        faults = roles.faults | pictures.faults
        for name in data:
            if name.startswith(".."):
                faults[name] = (
                    f"{name} cannot travel with the notebook; move it into "
                    f"{page.path.parent.name}/ or a folder there"
                )
        raise_if_any([*rewriter.problems, *(_at(page, *x) for x in faults.items())])
        files = {name: (page.path.parent / name).read_bytes() for name in data}
        files |= named_programs(self._book, page)
        return Notebook(
            self.filenames[page], as_json(cells, {}), files | pictures.files
        )

    def _read(self, page: Page, rewriter: BlockRewriter) -> None:
        self._drafts[page] = list(_drafts(page, rewriter)), rewriter
        blocks = list(walk(block for cell in page.cells for block in cell.blocks))
        titles = (x.children[0].content for x in blocks if x.kind == "heading")
        labels = {f"/{page.name}": next(titles, page.name), **rewriter.labels}
        for label, words in labels.items():
            # A title's computed values belong to its own page.
            words = PLACEHOLDER.sub("…", words)
            self.targets.labels[label.lower()] = words, self.filenames.get(page)
        for block in (block for block in blocks if block.name == "glossary"):
            for term, meaning in _GLOSSARY_ENTRY.findall(_uncommented(block.content)):
                self.targets.glossary[term.lower()] = term, " ".join(meaning.split())


def unexportable(contents: Contents) -> list[Problem]:
    """Report all that would keep a chapter from becoming a notebook."""
    problems: list[Problem] = []
    if contents.book.notebooks:
        exporter = Exporter(contents)
        for page in exporter.filenames:
            with collecting(problems):
                exporter.draft(page, defaultdict(lambda: "0"), files_read(page), True)
    return problems


def _drafts(page: Page, rewriter: BlockRewriter) -> Iterator[_Draft]:
    in_solution = False
    for cell in page.cells:
        if cell.kind == "code":
            tags, figure = cell.metadata.get("tags", ()), cell.figure
            yield _Draft("code", cell.source, in_solution, tags)
            if caption := figure.get("caption"):
                caption = rewriter.caption("Figure", str(caption), figure.get("name"))
                yield _Draft("markdown", caption, in_solution)
            continue
        for piece in _SOLUTION_EDGE.split(rewriter.rewrite(cell.source, cell.blocks)):
            if piece in (SOLUTION_START, SOLUTION_END):
                in_solution = piece == SOLUTION_START
                piece = SOLUTION_HEADING * in_solution
            if text := _uncommented(piece).strip():
                yield _Draft("markdown", text, in_solution)


def _uncommented(text: str) -> str:
    return _BLANK_LINES.sub(r"\1\2", _COMMENT.sub(r"\1", text))


def _at(page: Page, written: str, message: str) -> Problem:
    opening = written.partition("\n")[0]
    lines = (line for cell in page.cells for line in cell.lines if opening in line.text)
    return next(lines, page.cells[0].head).problem(message)
