"""Run the Python examples of the README files and of each page in ``docs/``."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "course" / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PAGE_TIMEOUT_SECONDS = 600


def extract_script(markdown):
    """Return the ``python`` blocks as one script, in which each line keeps its line number."""
    lines = [""] * len(markdown.splitlines())
    for token in MarkdownIt().parse(markdown):
        if token.type == "fence" and token.info.split()[:1] == ["python"]:
            code_lines = token.content.splitlines()
            first_line = token.map[0] + 1
            lines[first_line : first_line + len(code_lines)] = code_lines
    return "\n".join(lines)


def read_script(path):
    return extract_script(path.read_text(encoding="utf-8"))


def test_extract_script_selects_python_blocks():
    markdown = (
        "```python\nx = 1\n```\n"
        "```sh\nls\n```\n"
        "````markdown\n```python\nnested\n```\n````\n"
        "- item\n  ```python\n  y = x\n  ```\n"
    )
    lines = extract_script(markdown).splitlines()
    assert {number: line for number, line in enumerate(lines, 1) if line} == {
        2: "x = 1",
        14: "y = x",
    }


@pytest.mark.parametrize(
    "path",
    [path for path in PAGES if read_script(path).strip()],
    ids=lambda path: path.relative_to(ROOT).as_posix(),
)
def test_page_examples_run(path, tmp_path):
    script_path = tmp_path / f"{path.stem}_examples.py"
    script_path.write_text(read_script(path), encoding="utf-8")
    result = subprocess.run(
        [sys.executable, script_path],
        cwd=tmp_path,
        env=os.environ | {"PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
        timeout=PAGE_TIMEOUT_SECONDS,
    )
    assert result.returncode == 0, result.stderr
