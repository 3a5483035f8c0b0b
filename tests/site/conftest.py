"""The built site, and a real browser to read it with."""

import os
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import yaml
from playwright.sync_api import sync_playwright

from bookcheck.site.browser import find_browser

ROOT = Path(__file__).parents[2]


def pytest_generate_tests(metafunc):
    """Run a test that asks for ``page_name`` on each page of the contents."""
    if "page_name" in metafunc.fixturenames:
        toc = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))
        pages = [entry["file"] for part in toc["parts"] for entry in part["chapters"]]
        metafunc.parametrize("page_name", [toc["root"], *pages])


@pytest.fixture(scope="session")
def site():
    folder = ROOT / "_build" / "html"
    if not (folder / "index.html").is_file():
        pytest.fail("there is no site to test; run `make book` first", pytrace=False)
    return folder


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="session")
def served_site(site):
    """The address of the site under a sub-path, as on a project's web pages."""
    handler = partial(QuietHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{site.name}"
        server.shutdown()


@pytest.fixture(params=["file", "sub-path"])
def address(request, site, served_site):
    return site.as_uri() if request.param == "file" else served_site


@pytest.fixture(scope="session")
def chromium():
    try:
        return find_browser()
    except OSError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))


# Not for the session: Playwright's event loop would run under other folders' tests.
@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium)
        yield launched
        launched.close()


@pytest.fixture(scope="module")
def visit(browser):
    """Return a context manager that opens a page and fails if the browser complains."""
    context = browser.new_context(
        viewport={"width": 1280, "height": 800},
        permissions=["clipboard-read", "clipboard-write"],
    )
    return partial(_visit, context)


@pytest.fixture(scope="module")
def visit_by_phone(browser):
    size = {"width": 390, "height": 800}
    return partial(
        _visit, browser.new_context(viewport=size, has_touch=True, is_mobile=True)
    )


@contextmanager
def _visit(context, address, path):
    complaints = []

    def on_console(message):
        if message.type == "error":
            complaints.append(f"{message.text} ({message.location['url']})")

    def on_request(request):
        if not request.url.startswith((f"{address}/", "data:", "blob:")):
            complaints.append(f"a request left the site: {request.url}")

    with context.new_page() as page:
        page.on("console", on_console)
        page.on("request", on_request)
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.goto(f"{address}/{path}")
        page.evaluate("async () => { await window.MathJax?.startup?.promise }")
        yield page
    assert not complaints
