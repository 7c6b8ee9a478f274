"""Tests of ``grade`` that each need their own class: repeated runs, and runs that fail."""

import pytest

from occamlit.course.execution import runner
from occamlit.course.grading import ResourceLimits, grade


def test_grade_keeps_manual_scores_across_runs(tmp_path, open_handout, masters_directory, read_csv):
    submissions_directory = tmp_path / "in"
    output_directory = tmp_path / "out"
    notebook_path = submissions_directory / "007" / "counting.ipynb"
    marks_path = output_directory / "marks.csv"

    def grade_class():
        summary = grade(submissions_directory, output_directory, masters_directory)
        return read_csv(output_directory / "grades.csv")[0], summary

    open_handout().fill_answers().write_file(notebook_path)
    row, summary = grade_class()
    assert (row["status"], row["unmarked"], row["counting/why"]) == ("awaiting marks", "1", "")
    assert "Written answers to mark: 1" in summary

    # A spreadsheet saves the mark with semicolons and a decimal comma, and rewrites 007 as 7.
    saved_content = marks_path.read_bytes().replace(b",", b";")
    saved_content = saved_content.replace(b";;;", b";2,5;<b>Good</b>;").replace(b"007;", b"7;")
    marks_path.write_bytes(saved_content)
    open_handout().fill_answers().write_file(submissions_directory / "late" / "counting.ipynb")
    row, _ = grade_class()
    assert (row["score"], row["written"], row["total"]) == ("7", "2.5", "9.5")
    assert marks_path.read_bytes().startswith(saved_content)
    assert [row["student"] for row in read_csv(marks_path, ";")] == ["7", "late"]
    feedback = (output_directory / "feedback" / "007.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;Good" in feedback

    open_handout().fill_answers().set_body("written-why", "Revised.").write_file(notebook_path)
    row, _ = grade_class()
    assert row["total"] == "9.5"
    assert "changed since it was marked" in row["notes"]

    notebook_path.parent.rename(submissions_directory / "renamed")
    _, summary = grade_class()
    assert "line 2: this mark matches no submission" in summary
    assert marks_path.read_bytes().startswith(saved_content)


def test_grade_reruns_after_module_is_installed(
    tmp_path, open_handout, masters_directory, read_csv, monkeypatch
):
    monkeypatch.syspath_prepend(tmp_path)
    editor = open_handout().fill_answers()
    editor.set_body("answer-share", "import extra_module\nshare = 0.0025")
    editor.write_file(tmp_path / "in" / "ada" / "counting.ipynb")
    assert "import extra_module" in grade(tmp_path / "in", tmp_path / "out", masters_directory)
    assert read_csv(tmp_path / "out" / "grades.csv")[0]["score"] == "5"

    (tmp_path / "extra_module.py").touch()
    grade(tmp_path / "in", tmp_path / "out", masters_directory)
    assert read_csv(tmp_path / "out" / "grades.csv")[0]["score"] == "7"


def test_grade_notebook_timeout(tmp_path, open_handout, masters_directory, read_csv, monkeypatch):
    monkeypatch.setattr(runner, "NOTEBOOK_TIMEOUT_FACTOR", 1)
    editor = open_handout().fill_answers().insert_before("answer-bits", "while True: pass")
    editor.write_file(tmp_path / "in" / "ada" / "counting.ipynb")
    grade(tmp_path / "in", tmp_path / "out", masters_directory, ResourceLimits(timeout=4))
    (row,) = read_csv(tmp_path / "out" / "grades.csv")
    assert (row["status"], row["score"], row["unmarked"]) == ("not graded", "", "1")
    assert "4 seconds in all" in row["notes"]


def test_grade_failing_solution(tmp_path, open_handout, master_text):
    (tmp_path / "counting.md").write_text(
        master_text.replace("= 0.0025", "= 0.1"), encoding="utf-8"
    )
    open_handout().fill_answers().write_file(tmp_path / "in" / "ada" / "counting.ipynb")
    with pytest.raises(ValueError, match=r"solution of counting fails here \(share"):
        grade(tmp_path / "in", tmp_path / "out", tmp_path)
    assert not (tmp_path / "out").exists()
