"""Export the pages of the book as Jupyter notebooks."""

# nbformat has no annotations.
# mypy: allow-untyped-calls

import hashlib
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from occamlit.publish.book import Book
from occamlit.publish.markup import MarkdownTranslator

KERNELSPEC = {"name": "python3", "display_name": "Python 3", "language": "python"}
#: The notebook metadata key that stores the checksum of the cells as they were exported.
CHECKSUM_KEY = "occamlit"
INSTALL_CELL_TEMPLATE = """\
from importlib.util import find_spec

if find_spec("occamlit") is None:
    %pip install --quiet "occamlit[data] @ git+{repository_url}"
"""


def create_notebook(book: Book, page: str) -> NotebookNode:
    """Return ``page`` as a notebook, with its tagged cells and its solutions collapsed."""
    translator = MarkdownTranslator(book, page)
    cells = []
    for cell in book.read_cells(page):
        if cell.cell_type == "code":
            is_collapsed = bool(cell.metadata.get("tags")) or translator.is_in_solution
            metadata = {"jupyter": {"source_hidden": True}} if is_collapsed else {}
            cells.append(new_code_cell(cell.source, metadata=metadata))
        elif text := translator.translate_cell(cell.source):
            cells.append(new_markdown_cell(text))
    if book.repository_url and any(cell.cell_type == "code" for cell in cells):
        install_source = INSTALL_CELL_TEMPLATE.format(repository_url=book.repository_url)
        cells.insert(1, new_code_cell(install_source.strip()))
    for index, cell in enumerate(cells):
        cell.id = f"cell-{index}"
    notebook: NotebookNode = new_notebook(
        cells=cells, metadata={"kernelspec": KERNELSPEC, CHECKSUM_KEY: _compute_checksum(cells)}
    )
    return notebook


def export_notebooks(book: Book, output_directory: Path) -> list[Path]:
    """Write a notebook for each page, except over an edited one. Return the edited paths."""
    notebooks = {
        output_directory / f"{page}.ipynb": create_notebook(book, page) for page in book.pages
    }
    output_directory.mkdir(parents=True, exist_ok=True)
    edited_paths = []
    for path, notebook in notebooks.items():
        if path.exists():
            checksum = _read_verified_checksum(path)
            if checksum is None:
                edited_paths.append(path)
                continue
            if checksum == notebook.metadata[CHECKSUM_KEY]:
                continue  # The file is up to date, and may contain the reader's outputs.
        nbformat.write(notebook, path)
    return edited_paths


def _read_verified_checksum(path: Path) -> str | None:
    """Return the checksum of an exported notebook, or None if it is edited or unreadable."""
    try:
        notebook = nbformat.read(path, as_version=4)
    except ValueError:
        return None
    checksum = _compute_checksum(notebook.cells)
    return checksum if notebook.metadata.get(CHECKSUM_KEY) == checksum else None


def _compute_checksum(cells: list[NotebookNode]) -> str:
    """Return a digest of the sources of the non-empty cells."""
    sources = "\0".join(cell.source for cell in cells if cell.source)
    return hashlib.sha256(sources.encode()).hexdigest()
