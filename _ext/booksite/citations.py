"""Citations and references as the exported notebooks have them: (Author, year)."""

from dataclasses import dataclass, field

import pybtex.plugin
import sphinxcontrib.bibtex.plugin
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata
from sphinxcontrib.bibtex.style.referencing import BracketStyle
from sphinxcontrib.bibtex.style.referencing.author_year import AuthorYearReferenceStyle

from bookcheck.notebooks.references import AuthorYearStyle


def _round_brackets() -> BracketStyle:
    return BracketStyle(left="(", right=")", sep="; ")


@dataclass
class RoundBracketStyle(AuthorYearReferenceStyle):
    bracket_parenthetical: BracketStyle = field(default_factory=_round_brackets)
    bracket_textual: BracketStyle = field(default_factory=_round_brackets)


def drop_labels(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Make each reference a plain paragraph, since nothing cites it by number."""
    for citation in list(doctree.findall(nodes.citation)):
        entry = next(citation.findall(nodes.paragraph))
        entry["classes"].append("cited-work")
        citation.replace_self(entry)  # which hands on the ids that links point to


def setup(app: Sphinx) -> ExtensionMetadata:
    pybtex.plugin.register_plugin("pybtex.style.formatting", "book", AuthorYearStyle)
    sphinxcontrib.bibtex.plugin.register_plugin(
        "sphinxcontrib.bibtex.style.referencing", "book", RoundBracketStyle
    )
    app.connect("doctree-resolved", drop_labels)
    return {"parallel_read_safe": True}
