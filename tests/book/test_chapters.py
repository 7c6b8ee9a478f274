"""Tests of the conventions that the source of every page follows."""

import re

MIN_CHECKED_DIGITS = 3
MIN_EXERCISE_COUNT = 6
PAPER_EQUATION_COUNT = 40
NUMBERED_NAME = r"(?:Theorems?|Corollary|[Aa]ppendi(?:x|ces)|[Ss]ections?|CC BY|Python)"
NON_QUANTITY_PATTERN = re.compile(
    rf"{NUMBERED_NAME}\s+[\d.]+(?:(?:,\s+|\s+and\s+|\s+to\s+|\s+\()[\d.]+)*"
    r"|\]\([^)]*\)|`[^`]*`|arXiv:[\d.]+"
)
NUMBER_PATTERN = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")


def find_numbers(text):
    return {n.replace(",", "") for n in NUMBER_PATTERN.findall(text.replace("{,}", ","))}


def test_prose_numbers_appear_in_code_cells(book, page_name):
    cells = book.read_cells(page_name)
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    code_numbers = find_numbers(code) | find_numbers(code.replace("_", "").replace(",", " "))
    code_numbers |= {f"{float(n):f}" for n in re.findall(r"\b\d+(?:\.\d+)?e-?\d+", code)}
    prose_numbers = find_numbers(NON_QUANTITY_PATTERN.sub("", re.sub(r"```|:::", "", prose)))
    precise_numbers = {
        n for n in prose_numbers if len(n.replace(".", "").strip("0")) >= MIN_CHECKED_DIGITS
    }
    assert not {float(n) for n in precise_numbers} - {float(n) for n in code_numbers}


def test_chapter_has_explorer_and_solved_exercises(book, chapter):
    text = book.read_source(chapter)
    exercises = re.findall(r"\{exercise\}.*\n:label: (\S+)", text)
    assert len(exercises) >= MIN_EXERCISE_COUNT
    assert re.findall(r"\{solution-start\} (\S+)", text) == exercises
    assert "@show.explorer" in text


def test_sources_page_lists_every_numbered_result(book):
    text = book.read_source("sources")
    spans = re.findall(r"\((\d+)\)(?:–\((\d+)\))?", text)
    equations = {k for first, last in spans for k in range(int(first), int(last or first) + 1)}
    assert equations >= set(range(1, PAPER_EQUATION_COUNT + 1))
    for result in ("Theorem 3.1", "Corollary 3.1", "Theorem 3.2", "Theorem 3.3", "Theorem 4.1"):
        assert re.search(rf"^\| {result}.*\.md", text, re.MULTILINE)
