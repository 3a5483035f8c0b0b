"""The check that every numeral in the text is computed, or says why it is not."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from bookcheck.hold.numbers import numerals
from bookcheck.problems import Problem
from bookcheck.source.marks import Mark
from bookcheck.source.page import Page
from bookcheck.text.claims import Claim, claims

# A MyST substitution, and reStructuredText's include.
_UNSEEN = re.compile(r"\{\{.*?\}\}|\.\. include::")


class Typed(NamedTuple):
    """A numeral that no code computes.

    ``excuse`` is "typed", "quoted", "notation", "given", "convention" or None.
    """

    claim: Claim
    excuse: str | None
    marks: list[Mark]


def typed_numerals(page: Page, conventions: Sequence[str]) -> Iterator[Typed]:
    usual = {(size, "%" in text) for text in conventions for size in _sizes(text)}
    quoted = defaultdict(list)
    for section, mark in page.prose.quotations:
        quoted[section].append(mark)
    for passage in page.prose.passages:
        marks = [mark for mark in passage.marks if mark.kind == "typed"]
        marks += quoted[passage.section]
        for claim in claims(passage):
            size = abs(claim.numeral.value)
            naming = [mark for mark in marks if size in _sizes(mark.content)]
            excuses = {
                "notation": claim.is_notation,
                **{mark.kind: True for mark in naming},
                "given": passage.is_task,
                "convention": (size, claim.is_percentage) in usual,
            }
            yield Typed(claim, next(filter(excuses.get, excuses), None), naming)


def unmarked(page: Page, conventions: Sequence[str]) -> Iterator[Problem]:
    for passage in page.prose.passages:
        for setting, text in passage.spans:
            if setting == "text" and (found := _UNSEEN.search(text)):
                yield passage.line_with(re.escape(found[0])).problem(
                    f"what {found[0]} brings in cannot be checked; "
                    "use {eval} or {include}"
                )
    for claim, excuse, _ in typed_numerals(page, conventions):
        if excuse is None:
            yield claim.line.problem(
                f"{claim} is not held. Compute it with {{eval}}`EXPRESSION`; say it in "
                "words that rest on <!-- holds: CONDITION -->; mark it <!-- quoted "
                f"from KEY: {claim} -->; or, if it is no result, <!-- typed: "
                f"{claim} -->"
            )


def idle_marks(page: Page) -> Iterator[Problem]:
    """Report marks that have outlived their numerals, or that cite nothing."""
    used = {
        (mark, abs(typed.claim.numeral.value))
        for typed in typed_numerals(page, ())
        for mark in typed.marks
    }
    typed = (m for p in page.prose.passages for m in p.marks if m.kind == "typed")
    for mark in dict.fromkeys([*typed, *(mark for _, mark in page.prose.quotations)]):
        scope = "section" if mark.work else "paragraph"
        for numeral in numerals(mark.content):
            if (mark, abs(numeral.value)) not in used:
                yield mark.line.problem(
                    f"{numeral.text} is marked as {mark.kind}, but its {scope} does "
                    "not use it; remove it"
                )
    for section, mark in page.prose.quotations:
        if (section, mark.work) not in page.prose.citations:
            yield mark.line.problem(f"this section does not cite {mark.work}; cite it")


@cache  # a table's mark is read for each of its cells
def _sizes(text: str) -> frozenset[Decimal]:
    # Without signs, since a minus in a formula may be a subtraction.
    return frozenset(abs(numeral.value) for numeral in numerals(text))
