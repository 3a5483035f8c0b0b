"""`bookcheck preview`, on a small book, as its author sees it in a browser."""

import shutil
import socket
import subprocess
import sys
from http.client import HTTPConnection

import psutil
import pytest
from playwright.sync_api import expect

from bookcheck.site.preview import _Rebuilder
from bookcheck.source.settings import Book

COMMAND = [sys.executable, "-m", "bookcheck"]
CHAPTER = "# One\n\n```{code-cell}\nx = 0.25\n```\n\n%s, {eval}`x`.\n"
PATIENCE = 60_000


def recorded_book(root, chapter):
    (root / "chapters").mkdir()
    (root / "pyproject.toml").write_text("[tool.bookcheck]")
    (root / "_toc.yml").write_text("format: jb-book\nroot: chapters/one")
    (root / "chapters/one.md").write_text(chapter)
    subprocess.run([*COMMAND, "record"], cwd=root, check=True)
    return root


@pytest.fixture(scope="module")
def preview(tmp_path_factory):
    root = recorded_book(tmp_path_factory.mktemp("preview"), CHAPTER % "First words")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [*COMMAND, "preview", "--port", str(port)]
    with psutil.Popen(command, cwd=root, stderr=subprocess.PIPE, text=True) as server:
        next(line for line in server.stderr if "Start watching" in line)
        yield root, port, server
        server.terminate()
        assert "Traceback" not in server.communicate()[1]


def test_a_save_reloads_the_page_or_shows_what_failed(preview, browser):
    root, port, _ = preview
    with browser.new_page() as page:
        page.goto(f"http://127.0.0.1:{port}/chapters/one.html")
        for words, shown in [
            ("First words", "First words, 0.25."),
            ("Other words", "Other words, 0.25."),
            ("It is 0.99", "<!-- typed: 0.99 -->"),
            ("Mended", "Mended, 0.25."),
        ]:
            (root / "chapters/one.md").write_text(CHAPTER % words)
            expect(page.locator("body")).to_contain_text(shown, timeout=PATIENCE)
            page.wait_for_function("window.LiveReload?.connector.protocol")


def test_a_failing_chapter_s_own_file_does_not_rebuild_for_ever(tmp_path, monkeypatch):
    code = "import os; print(1, file=open('out.txt', 'a')); x = os.environ['X']"
    monkeypatch.setenv("X", "0.25")
    root = recorded_book(tmp_path, CHAPTER.replace("x = 0.25", code) % "Words")
    shutil.rmtree(root / "_build")
    monkeypatch.setenv("X", "0.5")
    monkeypatch.chdir(root)
    rebuilder = _Rebuilder(Book.find(root), [])
    assert builds_until_quiet(rebuilder) == 1
    assert "recorded 0.25, now 0.5" in rebuilder.notice


def test_a_file_that_is_saved_during_several_builds_is_still_followed(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(recorded_book(tmp_path, CHAPTER % "Words"))
    (tmp_path / "_static").mkdir()
    colours = ["red", "green", "blue"]

    def save():
        if colours:
            (tmp_path / "_static/a.css").write_text(f"a {{color: {colours.pop(0)}}}")

    assert builds_until_quiet(_Rebuilder(Book.find(tmp_path), []), save) == 4
    assert "blue" in (tmp_path / "_build/html/_static/a.css").read_text()


def builds_until_quiet(rebuilder, as_each_ends=lambda: None):
    builds = 0
    while rebuilder.examine() != (None, None) or rebuilder._build:
        if rebuilder._build:
            rebuilder._said.result()
            as_each_ends()
            builds += 1
        assert builds < 5
    return builds


def test_it_serves_this_computer_only(preview):
    _, port, server = preview
    listening = [c.laddr for c in server.net_connections() if c.status == "LISTEN"]
    assert listening == [("127.0.0.1", port)]
    connection = HTTPConnection("127.0.0.1", port)
    connection.request("GET", "/", headers={"Host": "elsewhere.example"})
    assert connection.getresponse().status == 403
    connection.close()


def test_a_port_that_is_taken_is_named(preview):
    root, port, _ = preview
    command = [*COMMAND, "preview", "--port", str(port)]
    result = subprocess.run(command, cwd=root, capture_output=True, text=True)
    assert result.returncode == 1
    assert f"cannot serve on port {port}" in result.stderr
