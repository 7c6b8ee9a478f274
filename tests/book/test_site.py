"""Tests of the files of the built site, and of the PDF."""

import re
import subprocess
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup
from pypdf import PdfReader

MIN_ALT_TEXT_WORDS = 5
MAX_PAGE_BYTES = 1_000_000


def parse_html(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def test_site_links_resolve(site):
    pages = {path.resolve(): parse_html(path) for path in site.glob("book/*.html")}
    anchors = {path: {tag["id"] for tag in page.select("[id]")} for path, page in pages.items()}
    broken_links = []
    link_count = 0
    for path, page in pages.items():
        for tag in page.select("[href], [src]"):
            link = urlsplit(tag.get("href") or tag.get("src") or "")
            if not link.scheme:
                link_count += 1
                target = (path.parent / unquote(link.path)).resolve() if link.path else path
                fragment = unquote(link.fragment)
                is_anchor_missing = fragment and fragment not in anchors.get(target, ())
                if is_anchor_missing or not target.exists():
                    broken_links.append((path.name, link.geturl()))
    assert link_count
    assert not broken_links


def test_page_has_notebook_link_alt_text_and_bounded_size(site, page_name):
    path = site / "book" / f"{page_name}.html"
    page = parse_html(path)
    assert page.select_one(f'a[href="../notebooks/{page_name}.ipynb"]')
    images = page.select("article img")
    assert all(len(image["alt"].split()) >= MIN_ALT_TEXT_WORDS for image in images)
    files = [path, *(path.parent / image["src"] for image in images)]
    assert sum(file.stat().st_size for file in files) < MAX_PAGE_BYTES


def test_page_prose_has_no_raw_markup(site, page_name):
    article = parse_html(site / "book" / f"{page_name}.html").article
    for literal in article.select("pre, code, script, .math"):
        literal.extract()
    assert not re.findall(r".{0,30}[`$].{0,30}", article.get_text())


def test_collapsed_cells_are_complete_and_merged(site, book, page_name):
    page = parse_html(site / "book" / f"{page_name}.html")
    cells = [
        cell for cell in book.read_cells(page_name) if "hide-input" in cell.metadata.get("tags", ())
    ]
    displayed_sources = [code.text.strip() for code in page.select("details.hide pre")]
    assert displayed_sources == [cell.source.strip() for cell in cells]
    assert not page.select(".tag_hide-input:not(:has(.cell_output)) + .tag_hide-input")


def test_pdf_contains_every_figure_proof_and_solution(site, book, require_program):
    for program in ("make", "latexmk", "xelatex"):
        require_program(
            program, reason=f"{program} is not installed; `make pdf` names the TeX packages"
        )
    result = subprocess.run(["make", "pdf"], cwd=book.root, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-3000:]
    latex_directory = book.root / "_build/latex"
    assert "Missing character" not in (latex_directory / "occamlit.log").read_text(
        "utf-8", "replace"
    )
    pdf_pages = PdfReader(latex_directory / "occamlit.pdf").pages
    text = "\n".join(pdf_page.extract_text() for pdf_page in pdf_pages)
    pages = [parse_html(site / "book" / f"{page_name}.html") for page_name in book.pages]

    def count_on_site(selector):
        return sum(len(page.select(selector)) for page in pages)

    assert len(re.findall(r"Fig\. ?[\d.]+:", text)) == count_on_site("figure.book-figure") > 0
    assert re.sub(r"[\s-]", "", text).count("Shownatthese") == count_on_site(".explorer")
    assert len(re.findall(r"^\W*Solution", text, re.MULTILINE)) == count_on_site("div.solution")
    assert len(re.findall(r"^\W*Proof\b", text, re.MULTILINE)) >= count_on_site("div.proof") > 0
