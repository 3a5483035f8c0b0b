"""Serving the site to its author, rebuilt on each save, or showing why it failed."""

import os
import subprocess
import sys
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from html import escape
from pathlib import Path

from livereload import Server
from livereload.handlers import LiveReloadHandler
from livereload.watcher import Watcher
from tornado.web import HTTPError, StaticFileHandler

from bookcheck import current
from bookcheck.problems import BookError
from bookcheck.site.build import site_folder
from bookcheck.source.settings import Book

_HOST = "127.0.0.1"
_BUILD = (sys.executable, "-P", "-m", "bookcheck", "build")
# Nobody saves one file during so many builds in a row.
_MOST_IN_A_ROW = 8
_NOTICE = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><title>{title}</title>
<meta name="color-scheme" content="light dark">{head}
<meta name="viewport" content="width=device-width"></head>
<body style="font-family: sans-serif; margin: 2rem"><h1>{title}</h1><p>{advice}</p>
<pre style="white-space: pre-wrap">{said}</pre>
"""
_STARTING = _NOTICE.format(
    # The build may end before this page has connected to hear of it.
    head='<meta http-equiv="refresh" content="5">',
    title="Building the book",
    advice="The terminal shows how far it is. This page will reload by itself.",
    said="",
)
_FAILED = _NOTICE.format(
    head="",
    title="The book failed its check",
    advice="Mend this and save, and the page will come back.",
    said="{said}",
)


class _Rebuilder(Watcher):  # type: ignore[misc]
    """Builds when the book's files change, and has pages reload when that is over."""

    def __init__(self, book: Book, chosen: Sequence[Path]) -> None:
        super().__init__()
        self.watch(str(book.root))
        self.notice = _STARTING  # shown while the site is not that of the files
        self._root, self._chosen = book.root, chosen
        self._built = {"": "not yet"}
        self._written: set[str] = set()
        self._restless: Counter[str] = Counter()
        self._build: subprocess.Popen[str] | None = None
        self._said: Future[tuple[str, str]] = Future()
        self._listener = ThreadPoolExecutor(1)

    def examine(self) -> tuple[str | None, None]:
        if self._build and self._said.done():
            self._finish(self._build.returncode, self._said.result()[1])
            self._build = None
            return "*", None
        if not self._build and self._saved(files := self._files()):
            self._built = files
            # In a new process, so that it heeds new settings and code.
            self._build = subprocess.Popen(
                [*_BUILD, *map(str, self._chosen)],
                stderr=subprocess.PIPE,
                encoding="utf-8",
                env=os.environ | {"PYTHONUTF8": "1"},
            )
            self._said = self._listener.submit(self._build.communicate)
        return None, None

    def stop(self) -> None:
        if self._build:
            self._build.terminate()

    def _files(self) -> dict[str, str]:
        try:
            book = Book.find(self._root)
            self._written = current.written(book)
            return current.site_inputs(book)
        except (BookError, OSError) as error:  # the build will say so, if it lasts
            return {"": str(error)}

    def _saved(self, files: current.States) -> set[str]:
        """Name what has changed since the last build began, but not what it wrote."""
        return current.saved_between(self._built, files) - self._written

    def _finish(self, status: int, said: str) -> None:
        files = self._files()
        saved = self._saved(files)
        self._restless = Counter({name: self._restless[name] + 1 for name in saved})
        for name in (x for x in saved if self._restless[x] >= _MOST_IN_A_ROW):
            status, self._built = 1, files
            said += (
                f"{name} changes during every build; if it is output, `ignore` it.\n"
            )
        print(said, end="", file=sys.stderr)
        self.notice = _FAILED.replace("{said}", escape(said)) if status else ""


def serve(book: Book, chosen: Sequence[Path], port: int) -> None:
    """Serve the book, or only the ``chosen`` chapters, until interrupted."""
    chosen = chosen or [book.root]  # as a draft, which is never the published site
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
    finally:
        rebuilder.stop()
