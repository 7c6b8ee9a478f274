"""Time ``occamlit grade`` against ``nbgrader autograde`` on a class of 30.

Both commands grade the same notebooks for the assignment on risks and shattering, from a cold
start, and must agree on every score. Each student omits a different set of answers. nbgrader runs
with its default settings, which use one core; its preparation of the assignment is not timed, and
it writes no feedback. Pass another class size as the argument for a quick run.
"""

import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import joblib
import nbformat
from nbgrader.api import Gradebook

from benchmarks.timing import format_duration
from occamlit.course.authoring.handouts import generate_handout
from occamlit.course.authoring.masters import Master, read_master

MASTERS_DIRECTORY = Path(__file__).parents[1] / "course" / "assignments"
ASSIGNMENT = "risks-and-shattering"
ANSWER_PROBABILITY = 0.8
MAX_STDERR_LENGTH = 2000
NBGRADER_OPTION = "--CourseDirectory.course_id=benchmark"


def run_benchmarks(student_count: int = 30) -> Iterator[tuple[str, str, str, str]]:
    """Yield the description, time, baseline time and ratio of a first and a cached run."""
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory)
        create_course(directory, student_count)
        baseline_seconds = time_command(
            directory, "nbgrader", "autograde", ASSIGNMENT, NBGRADER_OPTION
        )
        command = "occamlit", "grade", "submitted", "out", "--masters", str(MASTERS_DIRECTORY)
        first_seconds = time_command(directory, *command)
        cached_seconds = time_command(directory, *command)
        require_equal_scores(directory)
    first_description = f"Grade a class of {student_count} on {joblib.cpu_count()} cores"
    for description, seconds, goal in (
        (first_description, first_seconds, " (goal: 2×)"),
        ("Grade it again, against nbgrader's first run", cached_seconds, ""),
    ):
        ratio = f"{baseline_seconds / seconds:.1f}×{goal}"
        yield description, format_duration(seconds), format_duration(baseline_seconds), ratio


def create_course(directory: Path, student_count: int) -> None:
    """Write the assignment and the submissions in nbgrader's layout, and create its gradebook."""
    master = read_master(MASTERS_DIRECTORY / f"{ASSIGNMENT}.md")
    write_notebook(generate_handout(master, include_solutions=True), directory / "source")
    for student_index in range(student_count):
        notebook = create_submission(master, student_index)
        write_notebook(notebook, directory / "submitted" / f"s{student_index}")
    time_command(directory, "nbgrader", "generate_assignment", ASSIGNMENT, NBGRADER_OPTION)


def create_submission(master: Master, student_index: int) -> nbformat.NotebookNode:
    """Fill in a random subset of the answers, with a comment that prevents cache hits."""
    notebook = generate_handout(master)
    rng = random.Random(student_index)
    for node, source_cell in zip(notebook.cells, master.cells, strict=True):
        if source_cell.is_solution and rng.random() < ANSWER_PROBABILITY:
            node.source = f"{source_cell.source}\n# student {student_index}"
    return notebook


def write_notebook(notebook: nbformat.NotebookNode, directory: Path) -> None:
    """Write ``notebook`` to the assignment's subdirectory of ``directory``."""
    path = directory / ASSIGNMENT / f"{ASSIGNMENT}.ipynb"
    path.parent.mkdir(parents=True)
    nbformat.write(notebook, path)  # type: ignore[no-untyped-call]


def time_command(directory: Path, program: str, *arguments: str) -> float:
    """Run one of this environment's commands in ``directory``, and return the wall time."""
    scripts_directory = Path(sys.executable).parent
    environment = os.environ | {"PATH": f"{scripts_directory}{os.pathsep}{os.environ['PATH']}"}
    start_time = time.perf_counter()
    process = subprocess.run(
        [scripts_directory / program, *arguments],
        cwd=directory,
        env=environment,
        capture_output=True,
    )
    if process.returncode:
        stderr = process.stderr.decode(errors="replace")
        raise RuntimeError(f"{program} failed: {stderr[-MAX_STDERR_LENGTH:]}")
    return time.perf_counter() - start_time


def require_equal_scores(directory: Path) -> None:
    """Raise ``RuntimeError`` unless both graders gave each student the same score."""
    with (directory / "out" / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        scores = {row["student"]: float(row["score"]) for row in csv.DictReader(file)}
    with Gradebook(f"sqlite:///{directory / 'gradebook.db'}") as gradebook:
        submissions = gradebook.assignment_submissions(ASSIGNMENT)
        baseline_scores = {entry.student_id: entry.code_score for entry in submissions}
    if scores != baseline_scores:
        raise RuntimeError(f"the scores differ: {scores} against nbgrader's {baseline_scores}")


if __name__ == "__main__":
    for row in run_benchmarks(*map(int, sys.argv[1:])):
        print(*row, sep=" | ")
