"""A small master, an editor that fills in its handout, and parsers for CSV and Markdown."""

import copy
import csv
import json
import re
from pathlib import Path

import pytest

from occamlit.course.authoring.handouts import generate_handout
from occamlit.course.authoring.masters import read_master

MASTERS_DIRECTORY = Path(__file__).parent / "masters"
CORRECT_ANSWERS = {
    "answer-bits": "def bits(count):\n    return math.log(count, 2)",
    "answer-share": "share = delta / 20",
    "answer-luck": "def luck(trials, rng):\n    return (rng.random(trials) < 0.5**3).mean()",
    "written-why": "Otherwise the union bound misses most of them.",
}


class NotebookEditor:
    """A handout as a JSON document. Each edit returns the editor, so calls can be chained."""

    def __init__(self, notebook):
        self.document = json.loads(json.dumps(notebook))
        self.cells = self.document["cells"]

    def get_cell(self, cell_id):
        return next(cell for cell in self.cells if cell["id"] == cell_id)

    def set_body(self, cell_id, source):
        """Replace the text below the cell's heading."""
        cell = self.get_cell(cell_id)
        heading = cell["source"].partition("\n")[0]
        cell["source"] = f"{heading}\n{source}"
        return self

    def fill_answers(self):
        for cell_id, source in CORRECT_ANSWERS.items():
            self.set_body(cell_id, source)
        return self

    def insert_before(self, cell_id, source, cell_type="code"):
        cell = {"cell_type": cell_type, "id": "added", "metadata": {}, "source": source}
        self.cells.insert(self.cells.index(self.get_cell(cell_id)), cell)
        return self

    def copy_cell(self, cell_id, index):
        """Insert a copy with the id ``copy`` at ``index``."""
        self.cells.insert(index, copy.deepcopy(self.get_cell(cell_id)) | {"id": "copy"})
        return self

    def delete_cells(self, *cell_ids):
        self.cells[:] = [cell for cell in self.cells if cell["id"] not in cell_ids]
        return self

    def write_file(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(self.document, indent=1, ensure_ascii=False), encoding="utf-8")
        return path


@pytest.fixture(scope="session")
def masters_directory():
    return MASTERS_DIRECTORY


@pytest.fixture(scope="session")
def master():
    return read_master(MASTERS_DIRECTORY / "counting.md")


@pytest.fixture(scope="session")
def master_text():
    return (MASTERS_DIRECTORY / "counting.md").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def open_handout(master):
    """Return a function that creates an editor for an unedited handout of ``master``."""
    return lambda **options: NotebookEditor(generate_handout(master, **options))


@pytest.fixture(scope="session")
def read_csv():
    def read_rows(path, delimiter=","):
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file, delimiter=delimiter))

    return read_rows


@pytest.fixture(scope="session")
def read_sections():
    """Return a function that maps a page's title and second-level headings to their text."""

    def split_page(path):
        parts = re.split(r"(?m)^(?:\A---[\s\S]*?^#|##) (.+)$", path.read_text(encoding="utf-8"))
        return dict(zip(parts[1::2], parts[2::2], strict=True))

    return split_page


@pytest.fixture(scope="session")
def extract_numbers():
    """Return a function that finds every match of a pattern in which ``#`` denotes a number."""

    def find_numbers(text, pattern):
        matches = re.findall(pattern.replace("#", r"(\d+(?:,\d{3})*(?:\.\d+)?)"), text)
        return [float(match.replace(",", "")) for match in matches]

    return find_numbers
