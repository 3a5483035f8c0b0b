"""Citations and references in the author-year form that psychologists know."""

import re

from pybtex.backends import markdown
from pybtex.database import Entry
from pybtex.richtext import Text
from pybtex.style.formatting import plain
from pybtex.style.labels.number import LabelStyle
from pybtex.style.names.lastfirst import NameStyle
from pybtex.style.sorting import BaseSortingStyle
from pybtex.style.template import (
    Node,
    field,
    first_of,
    href,
    join,
    names,
    optional,
    optional_field,
    sentence,
    tag,
    words,
)


class SortingStyle(BaseSortingStyle):  # type: ignore[misc]
    """In the order of the citations, so that a reader finds one where they look."""

    def sorting_key(self, entry: Entry) -> tuple[str, str]:
        authors, year = citation(entry)
        return authors.casefold(), year


class AuthorYearStyle(plain.Style):  # type: ignore[misc]
    """Authors (year). Title. Where it appeared. The site uses this style too."""

    def __init__(self) -> None:
        # Given as classes, since Pybtex scans every installed package for a name.
        super().__init__(LabelStyle, NameStyle, SortingStyle, abbreviate_names=True)

    def get_article_template(self, entry: Entry) -> Node:
        return _entry(field("title"), _periodical())

    def get_book_template(self, entry: Entry) -> Node:
        edition = optional[" (", field("edition"), " edition)"]
        return _entry(join[tag("em")[field("title")], edition], _publisher())

    def get_incollection_template(self, entry: Entry) -> Node:
        book = words["In", tag("em")[field("booktitle")]]
        return _entry(
            field("title"), sentence[book, optional_field("pages")], _publisher()
        )

    get_inproceedings_template = get_incollection_template
    get_manual_template = get_book_template
    get_misc_template = get_book_template
    get_phdthesis_template = get_book_template
    get_techreport_template = get_book_template
    get_unpublished_template = get_book_template


def citation(entry: Entry) -> tuple[str, str]:
    """Return the authors and the year by which the text cites a work."""
    people = entry.persons.get("author") or entry.persons["editor"]
    surnames = [
        str(Text.from_latex(" ".join(person.prelast_names + person.last_names)))
        for person in people
    ]
    authors = f"{surnames[0]} et al." if len(surnames) > 2 else " and ".join(surnames)
    return authors, entry.fields["year"]


def reference(entry: Entry) -> str:
    """Return the entry of a reference list, in Markdown."""
    text = AuthorYearStyle().format_entry("", entry).text.render(markdown.Backend())
    # Pybtex escapes all punctuation, and some front ends read \( as a formula.
    return re.sub(r"\\([-.()])", r"\1", text)


def _entry(title: Node, *source: Node) -> Node:
    people = [
        names(role, sep=", ", sep2=", and ", last_sep=", and ")
        for role in ("author", "editor")
    ]
    doi = join["https://doi.org/", field("doi", raw=True)]
    url = field("url", raw=True)
    return words[
        first_of[[optional[group] for group in people]],
        join["(", field("year"), ")."],
        sentence[title],
        *source,
        sentence[optional_field("note")],
        first_of[optional[href(doi)[doi]], optional[href(url)[url]]],
    ]


def _periodical() -> Node:
    volume = optional[field("volume"), optional["(", field("number"), ")"]]
    return sentence[tag("em")[field("journal")], volume, optional_field("pages")]


def _publisher() -> Node:
    kinds = ("publisher", "institution", "school", "organization", "howpublished")
    return sentence[[optional_field(kind) for kind in kinds]]
