"""Tests that the site publishes no solution, hidden check or marking scheme of an assignment.

Texts are compared as word n-grams, so that highlighting, JSON and line breaks cannot hide a match.
"""

import html
import json
import re
import shutil
from pathlib import Path
from zipfile import ZipFile

import pytest

from occamlit.course.authoring.handouts import write_handouts
from occamlit.course.authoring.masters import read_masters

ASSIGNMENT_DIRECTORY = Path(__file__).parents[2] / "course" / "assignments"
MASTERS = read_masters(ASSIGNMENT_DIRECTORY)
NGRAM_LENGTH = 12  # A chapter may share a shorter formula or phrase with a solution.


def split_words(text):
    return re.findall(r"[^\W_]+", text.casefold())


def normalize_text(text):
    """Return the words of ``text``, each with a space on both sides."""
    return f" {' '.join(split_words(text))} "


def get_ngrams(text):
    words = split_words(text)
    starts = range(len(words) - NGRAM_LENGTH + 1)
    return {" ".join(words[start : start + NGRAM_LENGTH]) for start in starts}


def flatten_json(data):
    if isinstance(data, dict):
        data = list(data.values())
    return " ".join(map(flatten_json, data)) if isinstance(data, list) else str(data)


def extract_text(name, content):
    text = content.decode("utf-8", errors="ignore")
    if name.endswith(".ipynb"):
        return flatten_json(json.loads(text))
    return html.unescape(re.sub(r"<[^>]*>", "", text)) if name.endswith(".html") else text


def iterate_published_files(site):
    """Yield the name and the text of every file of the site, including archive members."""
    files = {path.relative_to(site).as_posix(): path for path in site.rglob("*") if path.is_file()}
    for name, path in files.items():
        if path.suffix == ".zip":
            with ZipFile(path) as archive:
                for member in archive.namelist():
                    yield f"{name}/{member}", extract_text(member, archive.read(member))
        else:
            yield name, extract_text(name, path.read_bytes())


def find_leaks(site):
    """Return one matching text for each file that contains instructor-only content."""
    cells = [cell for master in MASTERS for cell in master.cells]
    private_ngrams = set().union(*(get_ngrams(cell.source) for cell in cells))
    private_ngrams -= set().union(*(get_ngrams(cell.release_source) for cell in cells))
    # A one-line answer is shorter than an n-gram, so the whole line is matched.
    answers = re.findall(r"(?m)^(.*)# SOLUTION$", "\n".join(cell.source for cell in cells))
    answers = [normalize_text(answer) for answer in answers]
    leaks = {}
    for name, text in iterate_published_files(site):
        normalized_text = normalize_text(text)
        matches = get_ngrams(text) & private_ngrams
        matches |= {answer for answer in answers if answer in normalized_text}
        if matches:
            leaks[name] = min(matches)
    return leaks


def test_site_contains_no_solutions(site):
    names = {name for name, _ in iterate_published_files(site)}
    handouts = {f"handouts/{master.name}.ipynb" for master in MASTERS}
    assert {"book/assignments.html", "searchindex.js", *handouts} <= names
    assert {f"occamlit-notebooks.zip/{name}" for name in handouts} <= names
    assert find_leaks(site) == {}


def test_search_index_contains_only_book_pages(site, book):
    """The index stores single words, so ``find_leaks`` would not detect a master in it."""
    text = (site / "searchindex.js").read_text(encoding="utf-8")
    index = json.loads(text[text.index("(") + 1 : text.rindex(")")])
    assert sorted(index["docnames"]) == sorted(f"book/{page}" for page in book.pages)


@pytest.mark.parametrize("kind", ["answer", "check", "written"])
def test_find_leaks_detects_solution_in_html(tmp_path, kind):
    for master in MASTERS:
        for cell in master.get_cells(kind):
            markup = re.sub(r"\S+", r"<span>\g<0></span>", html.escape(cell.source))
            (tmp_path / f"{master.name}-{cell.name}.html").write_text(markup, encoding="utf-8")
    assert set(find_leaks(tmp_path)) == {path.name for path in tmp_path.iterdir()}


def test_find_leaks_detects_solved_notebook_in_archive(tmp_path):
    write_handouts(ASSIGNMENT_DIRECTORY, tmp_path / "in" / "blank")
    write_handouts(ASSIGNMENT_DIRECTORY, tmp_path / "in" / "solved", include_solutions=True)
    shutil.make_archive(tmp_path / "site" / "all", "zip", tmp_path / "in")
    expected = {f"all.zip/solved/{master.name}.ipynb" for master in MASTERS}
    assert set(find_leaks(tmp_path / "site")) == expected
