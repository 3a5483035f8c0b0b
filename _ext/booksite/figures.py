"""Figures load as a reader nears them, so that formulas come first on a slow line."""

import re
from typing import Any

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

_SIZED = re.compile(r'(<img [^>]*)style="width: (\d+)px; height: (\d+)px;"')


def defer(
    app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any
) -> None:
    if "body" in context:
        # As attributes, the sizes keep a figure's place before it has arrived.
        lazy = r'\1width="\2" height="\3" loading="lazy"'
        context["body"] = _SIZED.sub(lazy, context["body"])


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("html-page-context", defer)
    return {"parallel_read_safe": True}
