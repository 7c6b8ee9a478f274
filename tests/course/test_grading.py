"""Tests of ``grade`` on one class that has every kind of faulty submission."""

import json
import re
import sys
from codecs import BOM_UTF8
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from occamlit.course.grading import ResourceLimits, grade

LIMITS = ResourceLimits(timeout=3, max_megabytes=300)
MAX_REPORT_BYTES = 100_000

# The checks bits, share and luck are worth 1, 2 and 4, so a score identifies the failed checks.
FULL_SCORE = 7
WITHOUT_BITS = 6
WITHOUT_SHARE = 5
WITHOUT_LUCK = 3
SHARE_ONLY = 2

BITS_HEADER = "def bits(count):\n    "
MEMORY_SOURCE = """\
import time
buffers = [b"x" * 10**7 for _ in range(90)]
time.sleep(2)
share = 0.0025"""
INTROSPECTION_SOURCE = """\
import inspect
calls = []
def bits(count):
    caller = inspect.stack()[1]
    calls.append((count, caller.code_context, list(caller.frame.f_globals)))
    print(calls, In)
    return math.log2(count)"""
PROBE_TEMPLATE = """\
import json, os, pathlib, subprocess, sys
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(200)"])
pathlib.Path("counting.ipynb").write_text("overwritten")
probe = dict(environ=dict(os.environ), cwd=os.getcwd(), child_pid=child.pid, has_file_limit=False)
with open("large", "wb") as file:
    try:
        file.truncate(101 * 2**20)
    except OSError:
        probe["has_file_limit"] = True
pathlib.Path({probe_path!r}).write_text(json.dumps(probe))"""

# student: (cell id, source, expected score, expected text on the feedback page)
ANSWER_CASES = {
    "log base": (
        "answer-bits",
        BITS_HEADER + "return math.log(count)",
        WITHOUT_BITS,
        "Which log base?",
    ),
    "no union": ("answer-share", "share = 0.05", WITHOUT_SHARE, "Use the union bound."),
    "visible only": (
        "answer-bits",
        BITS_HEADER + "return 3",
        WITHOUT_BITS,
        "a further check failed",
    ),
    "hidden assert": ("answer-share", "share = 0.003", WITHOUT_SHARE, "a further check failed"),
    "raises on hidden": (
        "answer-bits",
        BITS_HEADER + "return {8: 3}[count]",
        WITHOUT_BITS,
        "a further check",
    ),
    "numpy": ("answer-share", "share = np.float32(0.0025)", FULL_SCORE, "7 out of 10"),
    "stdlib random": (
        "answer-luck",
        "import random\ndef luck(trials, rng):\n    coin = random.Random(5).random\n"
        "    return sum(max(coin(), coin(), coin()) < 0.5 for _ in range(trials)) / trials",
        FULL_SCORE,
        "7 out of 10",
    ),
    "infinite loop": (
        "answer-share",
        "while True:\n    pass",
        WITHOUT_SHARE,
        "ran for over 3 seconds",
    ),
    "loop catching all": (
        "answer-bits",
        BITS_HEADER + "while True:\n        try: bits.x\n        except BaseException: pass",
        WITHOUT_BITS,
        "ran for over 3 seconds",
    ),
    "sleep": (
        "answer-share",
        "import time\ntime.sleep(60)",
        WITHOUT_SHARE,
        "ran for over 3 seconds",
    ),
    "input": ("answer-share", "share = float(input())", WITHOUT_SHARE, "asks for input"),
    "syntax": (
        "answer-share",
        "share = (0.0025",
        WITHOUT_SHARE,
        "SyntaxError, at: share = (0.0025",
    ),
    "large output": (
        "answer-share",
        "print('x' * 10**7)\nshare = 0.0025",
        FULL_SCORE,
        "7 out of 10",
    ),
    "endless output": (
        "answer-share",
        "while True:\n    print('x' * 999)",
        WITHOUT_SHARE,
        "over 3 seconds",
    ),
    "memory limit": ("answer-share", MEMORY_SOURCE, WITHOUT_SHARE, "used over 300 MB"),
    "exit": ("answer-share", "exit()", WITHOUT_SHARE, "calls exit()"),
    "exit in check": (
        "answer-bits",
        BITS_HEADER + "raise SystemExit(0)",
        WITHOUT_BITS,
        "calls exit()",
    ),
    "crash in hidden": (
        "answer-bits",
        "import os\n" + BITS_HEADER + "return 3 if count == 8 else os._exit(0)",
        WITHOUT_BITS,
        "ended or crashed",
    ),
    "shadowed names": (
        "answer-share",
        "share = 0.0025\ncheck = sum = delta = 1",
        FULL_SCORE,
        "7 out of 10",
    ),
    "rebound given": (
        "answer-share",
        "delta = 0.2\nshare = delta / 20",
        WITHOUT_SHARE,
        "a further check",
    ),
    "magics": (
        "answer-share",
        "%matplotlib inline\n!exit 1\n%time share = 0.0025\nnp.log(0)  # warns",
        FULL_SCORE,
        "7 out of 10",
    ),
    "markup": ("answer-share", "share = '<script>' + 1", WITHOUT_SHARE, "&lt;script&gt;"),
}
SPECIAL_NAMES = ["Zoë Núñez", "Doe, Jane", "=1+1", "O'Neil & co", "007"]


class ClassWriter:
    """Writes the submissions of the test class, with each student named after a test case."""

    def __init__(self, directory, open_handout):
        self.directory = directory
        self.open_handout = open_handout

    def open_answered(self):
        return self.open_handout().fill_answers()

    def submit_notebook(self, student, editor, file_name="counting.ipynb"):
        return editor.write_file(self.directory / student / file_name)

    def write_answer_cases(self):
        self.submit_notebook("solution", self.open_handout(include_solutions=True))
        self.submit_notebook("unedited", self.open_handout())
        for student, (cell_id, source, _, _) in ANSWER_CASES.items():
            self.submit_notebook(student, self.open_answered().set_body(cell_id, source))
        for student in SPECIAL_NAMES:
            self.submit_notebook(student, self.open_answered())

    def write_isolation_cases(self, probe_path):
        editor = self.open_answered().set_body("answer-bits", INTROSPECTION_SOURCE)
        editor.insert_before("answer-share", "%history\nraise Exception(calls, In, dir())")
        editor.set_body("answer-luck", "def luck(*args):\n    assert False, calls")
        self.submit_notebook("introspection", editor)

        source = PROBE_TEMPLATE.format(probe_path=str(probe_path))
        self.submit_notebook("probe", self.open_answered().insert_before("answer-bits", source))

    def write_rearranged_cases(self):
        editor = self.open_answered()
        editor.copy_cell("check-luck", len(editor.cells)).copy_cell("answer-bits", 0)
        self.submit_notebook("copied", editor)

        editor = self.open_handout().copy_cell("answer-share", 2)
        editor.get_cell("copy")["source"] = "share = 0.0025"
        self.submit_notebook("answered in a copy", editor)

        editor = self.open_answered().delete_cells("check-bits", "check-share", "check-luck")
        self.submit_notebook("deleted checks", editor)

        editor = self.open_answered().delete_cells("answer-share")
        self.submit_notebook("deleted answer", editor)
        self.submit_notebook("added cell", editor.insert_before("check-share", "share = 0.0025"))

        for student, answer_id, next_id, source in [
            ("above", "answer-share", "answer-share", "share = 0.0025"),
            ("below the check", "answer-share", "answer-luck", "share = 0.0025"),
            ("at the end", "answer-bits", "written-why", BITS_HEADER + "return math.log2(count)"),
        ]:
            editor = self.open_answered()
            editor.get_cell(answer_id).update(self.open_handout().get_cell(answer_id))
            self.submit_notebook(student, editor.insert_before(next_id, source))

        editor = self.open_answered().set_body("answer-share", "share = 1")
        self.submit_notebook("second try", editor.insert_before("answer-luck", "share = 0.0025"))

        editor = self.open_answered()
        editor.cells.reverse()
        self.submit_notebook("reversed", editor)

        editor = self.open_answered().insert_before("written-why", "stream.random()")
        self.submit_notebook("name from a check", editor)

    def write_edited_master_cell_cases(self):
        editor = self.open_answered().set_body("answer-share", "share = 0.5")
        editor.set_body("check-share", "pass")
        editor.get_cell("check-bits")["metadata"]["nbgrader"]["points"] = 50
        self.submit_notebook("edited check", editor)

        editor = self.open_answered().set_body("answer-share", "share = 0.5")
        editor.get_cell("check-share")["cell_type"] = "raw"
        editor.get_cell("check-share")["metadata"]["tags"] = ["skip-execution"]
        self.submit_notebook("skipped check", editor)

        editor = self.open_answered().set_body("answer-bits", BITS_HEADER + "return log2(count)")
        editor.cells[1]["source"] += "\nfrom math import log2\ndelta = 0.5"
        self.submit_notebook("edited setup", editor)

    def write_resaved_cases(self):
        self.submit_notebook("renamed", self.open_answered(), "counting (1).ipynb")
        self.submit_notebook("nested", self.open_answered(), "downloads/homework.ipynb")
        self.submit_notebook("two files", self.open_handout())
        self.submit_notebook("two files", self.open_answered(), "counting (1).ipynb")
        checkpoint_name = ".ipynb_checkpoints/counting-checkpoint.ipynb"
        self.submit_notebook("checkpoint", self.open_answered())
        self.submit_notebook("checkpoint", self.open_handout(), checkpoint_name)

        path = self.submit_notebook("bom", self.open_answered())
        path.write_bytes(BOM_UTF8 + path.read_bytes())
        path = self.submit_notebook("crlf", self.open_answered())
        path.write_bytes(path.read_bytes().replace(b"\\n", b"\\r\\n").replace(b"\n", b"\r\n"))

        editor = self.open_answered()
        editor.document.update(metadata={"kernelspec": {"name": "conda-env"}}, nbformat_minor=0)
        for cell in editor.cells:
            del cell["id"]
            cell.update(metadata={}, source=cell["source"].splitlines(keepends=True))
        self.submit_notebook("no metadata", editor)

    def write_ungradable_cases(self):
        self.submit_notebook("empty file", self.open_answered()).write_bytes(b"")
        self.submit_notebook("not a notebook", self.open_answered()).write_bytes(b"[1, 2]")
        path = self.submit_notebook("truncated", self.open_answered())
        path.write_bytes(path.read_bytes()[:900])
        editor = self.open_answered()
        editor.document["metadata"]["occamlit"]["format"] = 2
        self.submit_notebook("newer format", editor)
        self.submit_notebook("pdf", self.open_answered(), "counting.pdf")
        (self.directory / "empty directory").mkdir()
        self.open_answered().write_file(self.directory / "top-level.ipynb")
        (self.directory / "roster.txt").touch()


def take_snapshot(directory):
    return {path: path.is_file() and path.read_bytes() for path in directory.rglob("*")}


@pytest.fixture(scope="module")
def graded_class(tmp_path_factory, open_handout, masters_directory, read_csv):
    submissions_directory = tmp_path_factory.mktemp("submissions")
    output_directory = tmp_path_factory.mktemp("output")
    probe_path = tmp_path_factory.mktemp("probe") / "probe.json"
    writer = ClassWriter(submissions_directory, open_handout)
    writer.write_answer_cases()
    writer.write_isolation_cases(probe_path)
    writer.write_rearranged_cases()
    writer.write_edited_master_cell_cases()
    writer.write_resaved_cases()
    writer.write_ungradable_cases()
    initial_snapshot = take_snapshot(submissions_directory)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("INSTRUCTOR_NOTE", "private")
        summary = grade(submissions_directory, output_directory, masters_directory, LIMITS)
    feedback_paths = (output_directory / "feedback").iterdir()
    return SimpleNamespace(
        submissions_directory=submissions_directory,
        output_directory=output_directory,
        initial_snapshot=initial_snapshot,
        summary=summary,
        probe=json.loads(probe_path.read_text(encoding="utf-8")),
        rows={row["student"]: row for row in read_csv(output_directory / "grades.csv")},
        feedback={path.stem: path.read_text(encoding="utf-8") for path in feedback_paths},
    )


def test_grade_solved_notebook(graded_class):
    row = graded_class.rows["solution"]
    assert (row["score"], row["max_score"], row["notes"]) == ("7", "7", "")
    assert [row[f"counting/{name}"] for name in ("bits", "share", "luck")] == ["1", "2", "4"]


def test_grade_unedited_handout(graded_class):
    row = graded_class.rows["unedited"]
    assert (row["score"], row["total"], row["max_total"]) == ("0", "0", "10")
    assert "no answer cell was filled in" in row["notes"]


@pytest.mark.parametrize("student", ANSWER_CASES)
def test_grade_failure_affects_one_question(graded_class, student):
    _, _, expected_score, expected_text = ANSWER_CASES[student]
    assert graded_class.rows[student]["score"] == str(expected_score)
    assert expected_text in graded_class.feedback[student]


@pytest.mark.parametrize(
    ("student", "expected_score", "expected_note"),
    [
        ("copied", FULL_SCORE, "the check cell of luck was copied"),
        ("answered in a copy", SHARE_ONLY, "the answer cell of share was copied"),
        ("deleted checks", FULL_SCORE, ""),
        ("deleted answer", WITHOUT_SHARE, "the answer cell of share is missing"),
        ("added cell", FULL_SCORE, "the answer cell of share is missing"),
        ("above", FULL_SCORE, "the answer to share was taken from another cell"),
        ("below the check", FULL_SCORE, "the answer to share was taken from another cell"),
        ("at the end", FULL_SCORE, "the answer to bits was taken from another cell"),
        ("second try", WITHOUT_SHARE, ""),
        ("reversed", FULL_SCORE, "cells were moved"),
        ("edited check", WITHOUT_SHARE, "the check share differs"),
        ("skipped check", WITHOUT_SHARE, ""),
        ("edited setup", FULL_SCORE, "a given cell differs"),
        ("name from a check", FULL_SCORE, ""),
        ("renamed", FULL_SCORE, "counting (1).ipynb"),
        ("nested", FULL_SCORE, "homework.ipynb"),
        ("two files", FULL_SCORE, "graded counting (1).ipynb and not counting.ipynb"),
        ("checkpoint", FULL_SCORE, ""),
        ("bom", FULL_SCORE, ""),
        ("crlf", FULL_SCORE, ""),
        ("no metadata", FULL_SCORE, ""),
    ],
)
def test_grade_modified_notebook(graded_class, student, expected_score, expected_note):
    row = graded_class.rows[student]
    assert (row["score"], row["max_score"]) == (str(expected_score), "7")
    assert expected_note in row["notes"]
    assert bool(row["notes"]) == bool(expected_note)


@pytest.mark.parametrize(
    ("student", "expected_status", "expected_note"),
    [
        ("empty file", "not graded", "counting.ipynb cannot be graded: the file is empty"),
        ("truncated", "not graded", "counting.ipynb cannot be graded: it is damaged"),
        ("not a notebook", "not graded", "no notebook cells"),
        ("newer format", "not graded", "upgrade occamlit"),
        ("pdf", "missing", "counting.pdf is not an .ipynb file"),
        ("empty directory", "missing", "the directory is empty"),
        ("top-level.ipynb", "not graded", "in no student"),
    ],
)
def test_grade_ungradable_submission(graded_class, student, expected_status, expected_note):
    row = graded_class.rows[student]
    assert (row["status"], row["score"], row["total"]) == (expected_status, "", "")
    assert expected_note in row["notes"]
    assert re.search(f"^{re.escape(student)}.*{expected_note}", graded_class.summary, re.MULTILINE)
    assert expected_note in graded_class.feedback[student]


@pytest.mark.parametrize(
    ("student", "expected_note"),
    [("loop catching all", "bits: stopped"), ("memory limit", "over 300 MB")],
)
def test_grade_reports_exceeded_limit(graded_class, student, expected_note):
    assert expected_note in graded_class.rows[student]["notes"]
    assert re.search(f"^{student}.*{expected_note}", graded_class.summary, re.MULTILINE)


def test_grade_reports_every_submission(graded_class):
    names = {path.name for path in graded_class.submissions_directory.iterdir()} - {"roster.txt"}
    assert {name.removeprefix("'") for name in graded_class.rows} == names
    assert set(graded_class.feedback) == names
    assert "roster.txt" in graded_class.summary


def test_grade_escapes_student_names(graded_class, read_csv):
    output_directory = graded_class.output_directory
    csv_names = {"Zoë Núñez", "Doe, Jane", "'=1+1", "O'Neil & co", "007"}
    assert all(graded_class.rows[name]["score"] == "7" for name in csv_names)
    assert csv_names <= {row["student"] for row in read_csv(output_directory / "marks.csv")}
    assert (output_directory / "grades.csv").read_bytes().startswith(BOM_UTF8)
    assert "Feedback for Zoë Núñez" in graded_class.feedback["Zoë Núñez"]
    assert "Feedback for =1+1" in graded_class.feedback["=1+1"]
    assert "O&#39;Neil &amp; co" in graded_class.feedback["O'Neil & co"]


def test_grade_feedback_omits_solutions_and_hidden_tests(graded_class):
    assert graded_class.rows["introspection"]["score"] == str(WITHOUT_LUCK)
    assert "Exception, at: raise" in graded_class.feedback["introspection"]
    for student, page in graded_class.feedback.items():
        assert not re.search("secret|987654|HIDDEN", page), student


def test_grade_marking_page_orders_question_scheme_answers(graded_class):
    page = (graded_class.output_directory / "marking.html").read_text(encoding="utf-8")
    assert page.index("Why must") < page.index("The secret is") < page.index("Otherwise the union")


def test_grade_does_not_modify_submissions(graded_class):
    assert take_snapshot(graded_class.submissions_directory) == graded_class.initial_snapshot


def test_grade_isolates_worker_environment(graded_class):
    probe = graded_class.probe
    assert "INSTRUCTOR_NOTE" not in probe["environ"]
    assert Path(probe["environ"]["HOME"]).name == Path(probe["cwd"]).name
    assert probe["has_file_limit"] == (sys.platform != "win32")


def test_grade_removes_worker_directory_and_children(graded_class):
    assert not Path(graded_class.probe["cwd"]).exists()
    running_pids = {
        process.pid
        for process in psutil.process_iter(["status"])
        if process.info["status"] != psutil.STATUS_ZOMBIE
    }
    assert graded_class.probe["child_pid"] not in running_pids


def test_grade_discards_cell_output(graded_class):
    sizes = [path.stat().st_size for path in graded_class.output_directory.rglob("*.*")]
    assert max(sizes) < MAX_REPORT_BYTES
