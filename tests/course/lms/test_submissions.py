"""Tests of finding submissions. No submitted code is run."""

import os
from dataclasses import replace

from occamlit.course.formats import notebooks
from occamlit.course.lms.submissions import find_submissions


def test_find_submissions_prefers_expected_name_then_newest(tmp_path, master, open_handout):
    for age, name in enumerate(["b.ipynb", "a.ipynb", "c.ipynb", "counting.ipynb"]):
        path = open_handout().fill_answers().write_file(tmp_path / "ada" / name)
        timestamp = 1e9 - age
        os.utime(path, (timestamp, timestamp))
    for expected_name in ("counting.ipynb", "b.ipynb"):
        (submission,), _ = find_submissions(tmp_path, [master])
        assert submission.path.name == expected_name
        assert f"graded {expected_name} and not a.ipynb" in submission.notes
        submission.path.unlink()


def test_find_submissions_lists_every_student_per_assignment(tmp_path, master, open_handout):
    masters = [master, replace(master, name="second"), replace(master, name="unassigned")]
    open_handout().write_file(tmp_path / "ada" / "second.ipynb")
    editor = open_handout()
    editor.document["metadata"]["occamlit"]["assignment"] = "second"
    editor.write_file(tmp_path / "bob" / "second.ipynb")

    submissions, _ = find_submissions(tmp_path, masters)
    assert [
        (submission.student, submission.assignment, submission.notebook is not None)
        for submission in submissions
    ] == [
        ("ada", "counting", True),
        ("ada", "second", False),
        ("bob", "counting", False),
        ("bob", "second", True),
    ]


def assert_rejected(directory, master, editor, expected_note):
    editor.write_file(directory / "ada" / "counting.ipynb")
    (submission,), _ = find_submissions(directory, [master])
    assert submission.notebook is None
    assert expected_note in submission.notes[0]


def test_find_submissions_unknown_assignment(tmp_path, master, open_handout):
    editor = open_handout()
    editor.document["metadata"]["occamlit"]["assignment"] = "private"
    assert_rejected(tmp_path, master, editor, "no master for 'private'")


def test_find_submissions_unrelated_notebook(tmp_path, master, open_handout):
    editor = open_handout()
    editor.cells[:] = [{"cell_type": "code", "source": "1 + 1"}]
    assert_rejected(tmp_path, master, editor, "none of a handout's answer cells")


def test_find_submissions_oversized_notebook(tmp_path, master, open_handout, monkeypatch):
    monkeypatch.setattr(notebooks, "MAX_NOTEBOOK_MEGABYTES", 0.1)
    editor = open_handout().set_body("written-why", "x" * 200_000)
    assert_rejected(tmp_path, master, editor, "larger than")


def test_find_submissions_truncates_ignored_file_notes(tmp_path, master):
    (tmp_path / "ada").mkdir()
    for index in range(7):
        (tmp_path / "ada" / f"{index}.pdf").touch()
    (submission,), _ = find_submissions(tmp_path, [master])
    assert submission.notes == [
        "no notebook was found",
        *(f"{index}.pdf is not an .ipynb file, and was ignored" for index in range(5)),
        "2 more files were ignored",
    ]
