"""Fixtures: the built site, a browser that blocks external requests, and a minimal book."""

import functools
import os
import re
import shutil
import subprocess
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from occamlit.publish.book import Book

ROOT = Path(__file__).parents[2]
BOOK = Book(ROOT)
SCRIPT_DIRECTORY = Path(sys.executable).parent
LOCAL_URL_PATTERN = re.compile(r"file:|data:|blob:|http://127\.0\.0\.1:")
DESKTOP_WIDTH = 1280
VIEWPORT_HEIGHT = 900
BROWSER_TIMEOUT_MS = 90_000


def pytest_generate_tests(metafunc):
    """Run a test once for each page or chapter, if it takes ``page_name`` or ``chapter``."""
    for parameter, names in (("page_name", BOOK.pages), ("chapter", BOOK.chapters)):
        if parameter in metafunc.fixturenames:
            metafunc.parametrize(parameter, names)


class SilentRequestHandler(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


@pytest.fixture(scope="session")
def book():
    return BOOK


@pytest.fixture(scope="session")
def require_program():
    """Return the path of the first program on PATH. If there is none, skip, or fail in CI."""

    def find_program(*programs, reason):
        for program in programs:
            if path := shutil.which(program):
                return path
        if os.environ.get("CI"):
            pytest.fail(reason)
        pytest.skip(reason)

    return find_program


@pytest.fixture(scope="session")
def build_book():
    """Build the site of a directory, with warnings as errors, and return the process."""

    def run_build(root, **environment):
        command = [SCRIPT_DIRECTORY / "jupyter-book", "build", root, "-W", "-n", "--keep-going"]
        return subprocess.run(
            command,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            env=os.environ | {"PYTHONUTF8": "1"} | environment,
        )

    return run_build


@pytest.fixture(scope="session")
def site(build_book):
    """The directory of the built site."""
    result = build_book(ROOT)
    assert result.returncode == 0, result.stdout
    return ROOT / "_build" / "html"


@pytest.fixture(scope="session")
def site_url(site):
    """The site's URL on a local server, under the sub-path /html/."""
    handler = functools.partial(SilentRequestHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/html"
        server.shutdown()


@pytest.fixture(scope="module")
def browser(require_program):
    path = require_program(
        os.environ.get("OCCAMLIT_BROWSER", "chromium"),
        "chromium-browser",
        "google-chrome",
        reason="no Chromium on PATH: install it, or set OCCAMLIT_BROWSER to its path",
    )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def open_page(browser):
    """Open a URL. The page's ``errors`` lists script errors and blocked external requests."""
    contexts = []

    def open_url(url, width=DESKTOP_WIDTH, **options):
        viewport = {"width": width, "height": VIEWPORT_HEIGHT}
        context = browser.new_context(viewport=viewport, **options)
        contexts.append(context)
        page = context.new_page()
        page.set_default_timeout(BROWSER_TIMEOUT_MS)
        page.errors = []

        def block_request(route):
            page.errors.append(f"external request: {route.request.url}")
            route.abort()

        def record_console_error(message):
            if message.type == "error":
                page.errors.append((message.text, message.location))

        context.route(lambda request_url: not LOCAL_URL_PATTERN.match(request_url), block_request)
        page.on("pageerror", lambda error: page.errors.append(str(error)))
        page.on("console", record_console_error)
        page.goto(url)
        if options.get("java_script_enabled", True):
            page.evaluate("window.MathJax?.startup?.promise")
            page.wait_for_function("!document.querySelector('.explorer:not(.ready)')")
        return page

    yield open_url
    for context in contexts:
        context.close()


@pytest.fixture
def write_minimal_book(tmp_path):
    """Write a book of two pages, with the real configuration and a copy of the package."""
    for directory_name in ("occamlit", "course"):
        shutil.copytree(ROOT / directory_name, tmp_path / directory_name)
    (tmp_path / "book").mkdir()
    for name in ("_config.yml", "pyproject.toml", "README.md", "book/logo.svg"):
        shutil.copy(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "book/references.bib", tmp_path / "book")
    (tmp_path / "book/one.md").write_text("# One\n\n## A heading, here\n", encoding="utf-8")
    (tmp_path / "_toc.yml").write_text(
        "format: jb-book\nroot: book/index\n"
        "parts:\n- caption: Part\n  chapters:\n  - file: book/one\n",
        encoding="utf-8",
    )

    def write_index_page(code="pass", text=""):
        (tmp_path / "book/index.md").write_text(
            "---\nfile_format: mystnb\nkernelspec: {name: python3, display_name: Python 3}\n---\n"
            f"# Title\n\n```{{code-cell}} python\n{code}\n```\n\n{text}\n",
            encoding="utf-8",
        )
        return tmp_path

    return write_index_page
