"""Serving the site to its author, rebuilt on each save, or showing why it failed."""

import os
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from html import escape
from pathlib import Path

from livereload import Server
from livereload.handlers import LiveReloadHandler
from livereload.watcher import Watcher
from tornado.web import HTTPError, StaticFileHandler

from bookcheck.problems import BookError
from bookcheck.publish.site import file_states, site_folder
from bookcheck.source.settings import Book

_HOST = "127.0.0.1"
_NOTICE = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><title>{title}</title>
<meta name="color-scheme" content="light dark">
<meta name="viewport" content="width=device-width"></head>
<body style="font-family: sans-serif; margin: 2rem"><h1>{title}</h1><p>{advice}</p>
<pre style="white-space: pre-wrap">{said}</pre>
"""
_STARTING = _NOTICE.format(
    title="Building the book",
    advice="The terminal shows how far it is. This page will reload by itself.",
    said="",
)


class _Rebuilder(Watcher):  # type: ignore[misc]
    """Builds when the book's files change, and has pages reload when that is over.

    Attributes
    ----------
    notice : str
        The page to show while the site is not that of the files.
    """

    def __init__(self, book: Book, chosen: Sequence[Path]) -> None:
        super().__init__()
        self.watch(str(book.root))
        self.notice = _STARTING
        self._root, self._chosen = book.root, chosen
        self._built: object = None
        self._thread = ThreadPoolExecutor(1)
        self._building: Future[str] | None = None

    def examine(self) -> tuple[str | None, None]:
        if self._building and self._building.done():
            self.notice, self._building = self._building.result(), None
            return "*", None
        if not self._building and (files := self._files()) != self._built:
            self._built, self._building = files, self._thread.submit(self._build)
        return None, None

    def _files(self) -> object:
        try:
            return file_states(Book.find(self._root))
        except (BookError, OSError) as error:  # the build will say so, if it lasts
            return str(error)

    def _build(self) -> str:
        # In a new process, so that it heeds new settings and code.
        command = [sys.executable, "-P", "-m", "bookcheck", "build"]
        build = subprocess.run(
            [*command, *self._chosen],
            stderr=subprocess.PIPE,
            encoding="utf-8",
            env=os.environ | {"PYTHONUTF8": "1"},
        )
        print(build.stderr, end="", file=sys.stderr)
        if not build.returncode:
            return ""
        advice = "Mend this and save, and the page will come back."
        title = "The book failed its check"
        return _NOTICE.format(title=title, advice=advice, said=escape(build.stderr))


def serve(book: Book, chosen: Sequence[Path], port: int) -> None:
    """Serve the book, or only the ``chosen`` chapters, until interrupted."""
    rebuilder = _Rebuilder(book, chosen)

    class Pages(StaticFileHandler):
        async def get(self, path: str, include_body: bool = True) -> None:
            # A web site could point its own name at this computer, to read the draft.
            if self.request.host_name not in (_HOST, "localhost"):
                raise HTTPError(403)
            self.set_header("Cache-Control", "no-store")
            if rebuilder.notice and Path(path).suffix in ("", ".html"):
                self.write(rebuilder.notice)
            else:
                await super().get(path, include_body)

        def compute_etag(self) -> None:
            """Tornado would remember each file's digest, which a rebuild outdates."""

    server = Server(watcher=rebuilder)
    server.SFH = Pages
    LiveReloadHandler.DEFAULT_RELOAD_TIME = 0  # or a quick second save would be missed
    try:
        server.serve(port, host=_HOST, root=site_folder(book, chosen), restart_delay=0)
    except (OSError, OverflowError) as error:
        message = f"cannot serve on port {port} ({error}); choose another with --port"
        raise OSError(message) from None
