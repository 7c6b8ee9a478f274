"""Tests of the notebook export."""

import re
import subprocess
import sys

import nbformat
import pytest

from occamlit.cli import main
from occamlit.publish.book import Book
from occamlit.publish.notebooks import create_notebook

SOLVED_EXERCISE = """
```{exercise} Halve
:label: halve
Halve $2$.
```

```{solution-start} halve
:class: dropdown
```

Divide.

```{code-cell} python
2 / 2
```

So it is one.

```{solution-end}
```

Afterwards.
"""


def get_markdown(book, page):
    return "\n".join(
        cell.source for cell in create_notebook(book, page).cells if cell.cell_type == "markdown"
    )


def test_exported_notebooks_pass_nbval(book, tmp_path):
    assert main(["notebooks", str(tmp_path), "--book", str(book.root)]) == 0
    command = [sys.executable, "-m", "pytest", "--nbval-lax", "--nbval-current-env", "-q"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-5000:]
    cell_count = sum(
        cell.cell_type == "code" for page in book.pages for cell in book.read_cells(page)
    )
    assert int(re.search(r"(\d+) passed", result.stdout)[1]) >= cell_count


def test_create_notebook_translates_all_markup_and_links(book, page_name):
    nbformat.validate(create_notebook(book, page_name))
    text = get_markdown(book, page_name)
    assert not re.findall(r"```+\{|:::|\{[\w:]+\}`|^:\w+:|\.md[)#]", text, re.MULTILINE)
    assert text.count("<details>") == text.count("</details>")
    assert set(re.findall(r"\]\(([\w-]+)\.ipynb", text)) <= set(book.pages)


def test_create_notebook_collapses_solution_across_cells(write_minimal_book):
    before, code, after = create_notebook(
        Book(write_minimal_book(text=SOLVED_EXERCISE)), "index"
    ).cells[2:]
    assert "**Exercise 1 (Halve)**" in before.source
    assert re.search(r"<summary>Solution</summary>\s+Divide.\s+</details>$", before.source)
    assert code.metadata.jupyter.source_hidden
    assert re.search(r"^<details>.*one.\s+</details>\s+Afterwards", after.source, re.DOTALL)


def test_create_notebook_translates_citations_and_links(write_minimal_book):
    text = "{cite:t}`vapnik2000`, [there](one.md#a-heading-here), $f[1](x)$."
    assert get_markdown(Book(write_minimal_book(text=text)), "index").endswith(
        "[Vapnik (2000)](bibliography.ipynb), [there](one.ipynb#A-heading,-here), $f[1](x)$."
    )


@pytest.mark.parametrize(
    "text", ["```{tabs}\n```", "{ref}`x`", "- a\n  ```{note}\n  b\n  ```", "[a](one.md#missing)"]
)
def test_create_notebook_rejects_unsupported_markup(write_minimal_book, text):
    with pytest.raises(ValueError, match="index.md"):
        create_notebook(Book(write_minimal_book(text=text)), "index")


def test_export_updates_only_unedited_notebooks(write_minimal_book, capsys):
    root = write_minimal_book("old = 1")
    command = ["notebooks", str(root / "out"), "--book", str(root)]
    main(command)
    edited_path = root / "out/one.ipynb"
    edited_text = edited_path.read_text(encoding="utf-8").replace("A heading", "My notes")
    edited_path.write_text(edited_text, encoding="utf-8")
    write_minimal_book("new = 2")
    main(command)
    assert edited_path.read_text(encoding="utf-8") == edited_text
    assert "one.ipynb, which has been edited" in capsys.readouterr().out
    assert "new = 2" in (root / "out/index.ipynb").read_text(encoding="utf-8")


def test_notebooks_command_outside_clone_names_book_option(tmp_path, capsys):
    assert main(["notebooks", str(tmp_path), "--book", str(tmp_path)]) == 1
    assert "--book" in capsys.readouterr().err
