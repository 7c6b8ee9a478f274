"""Tests of build failures, caching, launch links and reference warnings, on a minimal book."""

import re

EXAMPLE_MODULE = '''
import numpy as np
from occamlit._typing import FloatArray

__all__ = ["LIMIT", "Result", "compute"]
#: The documented constant.
LIMIT = 3

class Internal: ...

class Result:
    """A result."""

    @property
    def size(self) -> int:
        """The size: a count."""

def compute(x: FloatArray, rng: np.random.Generator) -> Internal:
    """See :func:`missing_function`.

    Parameters
    ----------
    x : array_like of shape (n,), optional
        The values.
    """
'''
FAILING_EXPLORER_CELL = """
from occamlit import show
fig, ax = show.axes(xlim=(0, 1), ylim=(0, 1))
@show.explorer(fig, caption="c", alt="a", k=show.Slider("Cells k", [2, 1, 0]))
def draw(ax, k):
    return f"{1 / k}"
"""


def test_build_fails_on_cell_error(write_minimal_book, build_book):
    result = build_book(write_minimal_book("1 / 0"))
    assert result.returncode != 0
    assert "ZeroDivisionError" in result.stdout


def test_build_fails_on_error_in_last_explorer_state(write_minimal_book, build_book):
    result = build_book(write_minimal_book(FAILING_EXPLORER_CELL))
    assert result.returncode != 0
    assert "Explorer state: Cells k: 0" in result.stdout


def test_build_reruns_pages_after_package_edit(write_minimal_book, build_book):
    root = write_minimal_book("from occamlit.constant import VALUE\nVALUE")
    for value in ("123456", "65432100"):
        (root / "occamlit/constant.py").write_text(f"VALUE = {value}\n", encoding="utf-8")
        result = build_book(root, PYTHONPATH=str(root))
        assert result.returncode == 0, result.stdout
        assert value in (root / "_build/html/book/index.html").read_text(encoding="utf-8")


def test_build_with_repository_url_adds_launch_links_and_install_cell(
    write_minimal_book, build_book
):
    root = write_minimal_book()
    config = (root / "_config.yml").read_text(encoding="utf-8")
    repository_url = "https://github.com/OWNER/NAME"
    (root / "_config.yml").write_text(config.replace('url: ""', f"url: {repository_url}"), "utf-8")
    result = build_book(root)
    assert result.returncode == 0, result.stdout
    page = (root / "_build/html/book/index.html").read_text(encoding="utf-8")
    assert "google.com/github/OWNER/NAME/blob/gh-pages/notebooks/index.ipynb" in page
    assert "mybinder.org/v2/gh/OWNER/NAME/gh-pages?labpath=notebooks/index.ipynb" in page
    notebook = (root / "_build/html/notebooks/index.ipynb").read_text(encoding="utf-8")
    assert f"occamlit[data] @ git+{repository_url}" in notebook


def test_build_reference_reports_only_broken_references(write_minimal_book, build_book):
    text = "```{eval-rst}\n.. automodule:: occamlit.example\n   :members:\n```"
    root = write_minimal_book(text=text)
    (root / "occamlit/example.py").write_text(EXAMPLE_MODULE, encoding="utf-8")
    result = build_book(root, PYTHONPATH=str(root))
    assert result.returncode != 0
    assert set(re.findall(r"target not found: ([\w.]+)", result.stdout)) == {
        "missing_function",
        "occamlit.example.Internal",
    }
    page = (root / "_build/html/book/index.html").read_text(encoding="utf-8")
    assert page.count("The documented constant.") == 1
    assert "The size: a count." in page
