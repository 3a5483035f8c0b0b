"""What a reader waits for, on a slow phone with nothing in its cache."""

import contextlib
import gzip
import re
import threading
from collections.abc import Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.timing import Row, Rows
from bookcheck.site.browser import find_browser

# Lighthouse's slow 4G: 1.6 Mbit/s, 150 ms, and a processor four times as slow.
_NETWORK = {"latency": 150, "downloadThroughput": 200_000, "uploadThroughput": 93_750}
_SLOWDOWN = 4
_QUERIES = ("credible interval", "verosimiglianza", "the", "pb.read_table", "shrink")
_LOADED = """async () => {
    await window.MathJax?.startup?.promise;
    const entries = performance.getEntries();
    const bytes = entries.reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0);
    const painted = entries.find((entry) => entry.name === "first-contentful-paint");
    return [painted.startTime / 1000, performance.now() / 1000, bytes / 1e6];
}"""
_SEARCHED = """(query) => {
    const started = performance.now();
    showResults(query);
    return performance.now() - started;
}"""


class _Compressing(SimpleHTTPRequestHandler):
    """Sends files as a web host does."""

    def do_GET(self) -> None:
        path = Path(self.translate_path(self.path))
        if not path.is_file():
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Type", self.guess_type(path))
        self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        self.wfile.write(gzip.compress(path.read_bytes(), compresslevel=5))


def phone(clone: Path, _scratch: Path) -> Rows:
    site = clone / "_build/html"
    heaviest = max(site.glob("chapters/*.html"), key=_weight)
    with _visit(site, f"chapters/{heaviest.name}") as page:
        shown = "text in {:.1f} s, all in {:.1f} s, {:.1f} MB"
        work = f"The heaviest page, `{heaviest.stem}`, on a slow phone"
        yield Row(work, shown.format(*page.evaluate(_LOADED)))
    with _visit(site, "search.html") as page:
        _, ready, size = page.evaluate(_LOADED)
        slowest = max(page.evaluate(_SEARCHED, query) for query in _QUERIES)
        shown = f"ready in {ready:.1f} s, {size:.1f} MB; then at most {slowest:.0f} ms"
        yield Row("Search on that phone", shown)


def _weight(page: Path) -> int:
    images = set(re.findall(r'<img [^>]*src="([^":]+)"', page.read_text("utf-8")))
    sizes = ((page.parent / name).stat().st_size for name in images)
    return len(gzip.compress(page.read_bytes())) + sum(sizes)


@contextlib.contextmanager
def _visit(site: Path, path: str) -> Iterator[Page]:
    handler = partial(_Compressing, directory=str(site))
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), handler) as server,
        sync_playwright() as p,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = p.chromium.launch(executable_path=find_browser())
        page = browser.new_page(viewport={"width": 390, "height": 800}, is_mobile=True)
        tools = page.context.new_cdp_session(page)
        tools.send("Network.enable")
        tools.send("Network.emulateNetworkConditions", {"offline": False, **_NETWORK})
        tools.send("Emulation.setCPUThrottlingRate", {"rate": _SLOWDOWN})
        page.goto(f"http://127.0.0.1:{server.server_port}/{path}", timeout=0)
        yield page
        server.shutdown()
