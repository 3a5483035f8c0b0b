"""MyST's citations, glossary terms and cross-references, as plain Markdown."""

import posixpath
import re
from dataclasses import dataclass, field
from typing import Any

from pybtex.exceptions import PybtexError

from bookcheck.notebooks.references import citation, reference
from bookcheck.source.page import Page

# Code is matched only so that it is passed over.
CODE = r"^[> ]*```.*?^[> ]*```|``[^\n]+?``"
_ROLE = re.compile(rf"{CODE}|\{{(?P<name>[\w:-]+)\}}`(?P<content>[^`]+)`", re.S | re.M)
_LINK = re.compile(
    rf"{CODE}|(?<!!)\[(?P<text>[^][]*)\]\((?P<page>[\w./-]+\.md)?(?:#(?P<label>\S+?))?\)",
    re.S | re.M,
)
_CITED = re.compile(r"(?:\{(.*?)\})?([\w:.+/-]+)(?:\{(.*?)\})?")

type Labels = dict[str, tuple[str, str | None]]


@dataclass
class Targets:
    """All that a chapter's text can refer to."""

    labels: Labels = field(default_factory=dict)  # words and notebook, if any
    # Each term and its meaning, under the term in lower case.
    glossary: dict[str, tuple[str, str]] = field(default_factory=dict)
    works: dict[str, Any] = field(default_factory=dict)  # Pybtex's entries


def glued(name: str) -> str:
    return f"*(Here the book shows what the code glues as `{name}`.)*"


class RoleResolver:
    """Resolve the roles of one notebook, and remember what they point to."""

    def __init__(self, targets: Targets, page: Page, filename: str) -> None:
        self.faults: dict[str, str] = {}  # why each unresolved role is so
        self._targets, self._page, self._filename = targets, page, filename
        self._terms: set[str] = set()
        self._works: dict[str, str] = {}

    def resolve(self, text: str) -> str:
        """Return ``text`` with each role replaced by the words that it stands for."""
        return _ROLE.sub(self._replace, _LINK.sub(self._markdown_link, text))

    def back_matter(self) -> list[str]:
        """Return a glossary and a list of references for the text resolved so far."""
        terms = [self._targets.glossary[term] for term in sorted(self._terms)]
        glossary = [f"**{term}**: {self.resolve(text)}" for term, text in terms]
        works = self._works.values()
        sections = {"Glossary": glossary, "References": sorted(works, key=str.casefold)}
        return [
            f"## {title}\n\n" + "\n".join(f"- {entry}" for entry in entries)
            for title, entries in sections.items()
            if entries
        ]

    def _replace(self, found: re.Match[str]) -> str:
        if not found["name"]:
            return found[0]
        content = " ".join(found["content"].replace("\n>", " ").split())
        try:
            return self._role(found["name"], content)
        except ValueError as error:
            self.faults[found[0]] = str(error)
            return content

    def _markdown_link(self, found: re.Match[str]) -> str:
        label = (found["label"] or "").lower()
        if label in self._targets.labels:
            return self._link(found["text"], label)
        if found["page"] and self._page_label(found["page"]) in self._targets.labels:
            return self._link(found["text"], self._page_label(found["page"]))
        return found[0]

    def _page_label(self, target: str) -> str:
        path = posixpath.join("/", posixpath.dirname(self._page.name), target)
        return posixpath.normpath(path).removesuffix(".md").lower()

    def _role(self, name: str, content: str) -> str:
        text, bracket, target = content.rpartition("<")
        text, target = text.strip(), target.removesuffix(">") if bracket else content
        match name:
            case "cite" | "cite:p":
                return f"({'; '.join(self._cite(content, '{}, {}'))})"
            case "cite:t":
                return "; ".join(self._cite(content, "{} ({})"))
            case "term":
                if target.lower() not in self._targets.glossary:
                    raise ValueError(f"the glossary has no term {target!r}")
                self._terms.add(target.lower())
                return text or target
            case "ref" | "numref" | "eq":
                return self._link(text, target.lower())
            case "doc":
                return self._link(text, self._page_label(target))
            case "glue" | "glue:any":
                return glued(content)
            case "math":
                return f"${content}$"
            case "kbd" | "sub" | "sup":
                return f"<{name}>{content}</{name}>"
            case "abbr" | "guilabel":
                return content
            case "code" | "file":
                return f"`{content}`"
        raise ValueError(f"{{{name}}} has no form in a notebook; use another role")

    def _cite(self, content: str, form: str) -> list[str]:
        citations = []
        for before, key, after in _CITED.findall(content):
            if key not in self._targets.works:
                raise ValueError(f"the bibliography has no entry {key!r}")
            try:
                authors, year = citation(self._targets.works[key])
                if key not in self._works:
                    self._works[key] = reference(self._targets.works[key])
            except (KeyError, PybtexError) as error:
                raise ValueError(f"the entry {key!r} lacks a field: {error}") from None
            when = f"{year}, {after}" if after else year
            citations.append(f"{before} {form.format(authors, when)}".strip())
        return citations

    def _link(self, text: str, label: str) -> str:
        name, filename = self._targets.labels.get(label, (label, None))
        words = re.sub(r"%s|\{number\}", name.split()[-1], text or name)
        if filename is None:
            return f"*{words}* (in the book)"
        return words if filename == self._filename else f"[{words}]({filename})"
