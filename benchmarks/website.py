"""The site: build times, the size of each page, the latency of each slider, and import times.

The book is built in a temporary copy, with an empty cache and again after an edit to a cell of the
chapter with the most explorers. A page's size is its HTML and its images, uncompressed; the theme
and MathJax are shared and not counted. Latency is measured in headless Chromium, from an input
event until the new image is decoded and the next frame has been painted: the 95th percentile of
100 events.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.timing import format_duration, measure_best_time
from occamlit.publish.book import Book

type Row = tuple[str, str, str, str]

ROOT = Path(__file__).parents[1]
INPUT_EVENT_COUNT = 100
LATENCY_PERCENTILE = 95
LATENCY_SCRIPT = """async (explorer, eventCount) => {
    const MIN_DELAY_MS = 5;
    const FRAME_MS = 17;
    const controls = explorer.querySelectorAll("input, select");
    const latencies = [];
    for (let eventIndex = 0; eventIndex < eventCount; eventIndex++) {
        const control = controls[eventIndex % controls.length];
        const valueCount = control.options?.length ?? Number(control.max) + 1;
        // The random delay spreads the events over the frame interval.
        const delay = MIN_DELAY_MS + Math.random() * FRAME_MS;
        await new Promise((resolve) => setTimeout(resolve, delay));
        const startTime = performance.now();
        control.value = (Number(control.value) + 1) % valueCount;
        control.dispatchEvent(new Event("input", {bubbles: true}));
        await explorer.querySelector("img.layer").decode();
        await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
        latencies.push((performance.now() - startTime) / 1000);
    }
    return latencies;
}"""


def run_benchmarks() -> Iterator[Row]:
    """Yield the rows for the imports, the builds and each page."""
    for statement in ("import occamlit", "from occamlit import selection, show"):
        seconds = measure_best_time(partial(run_command, sys.executable, "-c", statement))
        yield f"`{statement}`, with Python's start", format_duration(seconds), "", ""
    with tempfile.TemporaryDirectory() as temporary_directory:
        root = Path(temporary_directory) / "copy"
        shutil.copytree(ROOT, root, ignore=shutil.ignore_patterns(".*", "_build"))
        book = Book(root)
        yield from measure_builds(book)
        yield from measure_pages(
            [root / "_build/html/book" / f"{page}.html" for page in book.pages]
        )


def run_command(*command: str | Path) -> None:
    """Run a command silently, and raise if it fails."""
    subprocess.run(command, check=True, capture_output=True)


def measure_builds(book: Book) -> Iterator[Row]:
    """Yield the time of the first build, and of a rebuild after an edit to one chapter."""
    executable = Path(sys.executable).parent / "jupyter-book"
    build_site = partial(run_command, executable, "build", book.root, "-W")
    seconds = measure_best_time(build_site, repeats=1)
    yield "Site build, cold", format_duration(seconds), "", "goal 300 s"

    page = max(book.pages, key=lambda page: book.read_source(page).count("@show.explorer"))
    source = book.read_source(page).replace("import numpy as np", "import numpy as np  # edited")
    (book.root / "book" / f"{page}.md").write_text(source, encoding="utf-8")
    seconds = measure_best_time(build_site, repeats=1)
    yield f"Site build after an edit to {page}", format_duration(seconds), "", "goal 30 s"


def measure_pages(paths: Sequence[Path]) -> Iterator[Row]:
    """Yield the size of each page, and the latency of each of its explorers."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        for path in paths:
            images = re.findall(r'src="(\.\./_images/[^"]+)"', path.read_text(encoding="utf-8"))
            byte_count = sum((path.parent / name).stat().st_size for name in [path.name, *images])
            yield f"Page {path.stem}", f"{byte_count / 1000:.0f} kB", "", "goal 1,000 kB"
            page.goto(path.as_uri())
            page.evaluate("window.MathJax?.startup?.promise")
            page.wait_for_function("!document.querySelector('.explorer:not(.ready)')")
            for number, explorer in enumerate(page.locator(".explorer").all(), 1):
                explorer.scroll_into_view_if_needed()
                latencies = explorer.evaluate(LATENCY_SCRIPT, INPUT_EVENT_COUNT)
                latency = float(np.percentile(latencies, LATENCY_PERCENTILE))
                yield f"Slider {path.stem} {number}", format_duration(latency), "", "goal 50 ms"
