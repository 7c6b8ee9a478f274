"""Tests of aligning a notebook with its master. No submitted code is run."""

import pytest

from occamlit.course.authoring.masters import read_master
from occamlit.course.formats.notebooks import read_notebook
from occamlit.course.lms.alignment import align_notebook

TEXT = "My answer."


@pytest.fixture
def align_edited(tmp_path, master):
    """Return a function that saves an editor's notebook, reads it and aligns it."""

    def align_saved_file(editor, master=master):
        path = editor.write_file(tmp_path / "counting.ipynb")
        return align_notebook(master, read_notebook(path))

    return align_saved_file


def add_markdown_below(editor):
    editor.insert_before(editor.cells[-1]["id"], TEXT, "markdown")


def add_code_below(editor):
    editor.insert_before(editor.cells[-1]["id"], TEXT)


def replace_answer_cell(editor):
    editor.insert_before("written-why", TEXT, "markdown").delete_cells("written-why")


def append_to_question(editor):
    editor.cells[-3]["source"] += f"\n{TEXT}"


def convert_to_code(editor):
    editor.set_body("written-why", TEXT).get_cell("written-why")["cell_type"] = "code"


def edit_copy(editor):
    editor.copy_cell("written-why", 0).get_cell("copy")["source"] = TEXT


def append_to_notebook(editor):
    editor.cells.append({"cell_type": "markdown", "source": TEXT})


@pytest.mark.parametrize(
    "apply_edit",
    [
        add_markdown_below,
        add_code_below,
        replace_answer_cell,
        append_to_question,
        convert_to_code,
        edit_copy,
        append_to_notebook,
    ],
)
def test_align_notebook_finds_misplaced_written_answer(open_handout, align_edited, apply_edit):
    editor = open_handout()
    apply_edit(editor)
    assert align_edited(editor).written_answers == {"why": TEXT}


def test_align_notebook_empty_written_answer(open_handout, align_edited):
    assert align_edited(open_handout()).written_answers == {"why": ""}


def test_align_notebook_revised_master(tmp_path, master_text, open_handout, align_edited):
    replacements = {
        "Why must": "Why should",
        "delta = 0.05": "delta = 1 / 20",
        "Which log base?": "Bits are to base 2.",
    }
    for original, replacement in replacements.items():
        master_text = master_text.replace(original, replacement)
    (tmp_path / "counting.md").write_text(master_text, encoding="utf-8")

    notebook = align_edited(open_handout().fill_answers(), read_master(tmp_path / "counting.md"))
    assert notebook.written_answers == {"why": "Otherwise the union bound misses most of them."}
    assert notebook.notes == ("the handout is another version than the one it was graded against",)
    assert not any(original in step.source for step in notebook.steps for original in replacements)
