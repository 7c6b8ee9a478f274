"""Grade a class: find the submissions, run them on every core, and write the reports.

This module needs the ``course`` extra.
"""

import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

import joblib
from tqdm import tqdm

from occamlit.course.authoring.masters import read_masters
from occamlit.course.execution.limits import DEFAULT_LIMITS, ResourceLimits
from occamlit.course.execution.runner import NotebookTimeoutError
from occamlit.course.lms.submissions import Submission, find_submissions
from occamlit.course.marking.autograding import Autograder, AutogradeResult
from occamlit.course.marking.manual_grading import MarksFile
from occamlit.course.marking.reports import MARKS_FILE_NAME, format_summary, write_reports
from occamlit.course.marking.results import combine_scores, get_written_answers

__all__ = ["ResourceLimits", "grade"]

_CACHE_DIRECTORY_NAME = "runs"


def grade(
    submissions: Path, out: Path, masters: Path, limits: ResourceLimits = DEFAULT_LIMITS
) -> str:
    """Grade the notebooks of a class, as the command ``occamlit grade`` does.

    Parameters
    ----------
    submissions : pathlib.Path
        A directory with one subdirectory of notebooks for each student. It is only read.
    out : pathlib.Path
        The output directory, which must be outside `submissions`. It receives ``grades.csv``,
        ``feedback/<student>.html``, ``marking.html``, ``marks.csv`` and the cache ``runs/``.
    masters : pathlib.Path
        The directory of masters, with one ``<assignment>.md`` for each assignment.
    limits : ResourceLimits, optional
        The time and memory that each notebook may use: by default 30 seconds a cell and 2,000 MB.

    Returns
    -------
    str
        A summary for the instructor: every warning, the count of each status, and the next step.

    Raises
    ------
    ValueError
        If `out` is inside `submissions`, `submissions` has no subdirectories, a master is invalid
        or fails its own checks, or ``marks.csv`` is invalid.
    OSError
        If `submissions` is not a directory, `masters` has no master, or `out` is not writable.

    Notes
    -----
    Call it again with the same `out` to resume, to grade late submissions, or to add the marks
    entered in ``marks.csv`` to the totals. Completed runs of unchanged code are not repeated.

    Each notebook runs in its own process and temporary directory, with the caller's permissions.
    That contains accidents, but not malicious code.

    Examples
    --------
    Grade a class of one student, who answered 3 where the hidden test expects 4.

    >>> import json, tempfile
    >>> from pathlib import Path
    >>> from occamlit.course.grading import grade
    >>> master = '''
    ... ```{code-cell} ipython3
    ... :answer: bits
    ... bits = 4  # SOLUTION
    ... ```
    ... ```{code-cell} ipython3
    ... :check: bits
    ... :points: 2
    ... ### BEGIN HIDDEN TESTS
    ... assert bits == 4
    ... ### END HIDDEN TESTS
    ... ```'''
    >>> cell = {"cell_type": "code", "id": "answer-bits", "source": "bits = 3"}
    >>> with tempfile.TemporaryDirectory() as directory:
    ...     root = Path(directory)
    ...     _ = (root / "quiz.md").write_text(master)
    ...     (root / "class" / "ada").mkdir(parents=True)
    ...     _ = (root / "class" / "ada" / "quiz.ipynb").write_text(json.dumps({"cells": [cell]}))
    ...     print(grade(root / "class", root / "grades", masters=root))
    ada / quiz (graded): no check passed
    1 graded.
    Grades are in ...grades.csv, and feedback in ...feedback.
    """
    if out.resolve().is_relative_to(submissions.resolve()):
        raise ValueError(f"{out} is inside {submissions}; choose an output directory outside it")
    class_submissions, warnings = find_submissions(submissions, read_masters(masters))
    MarksFile(out / MARKS_FILE_NAME)  # an invalid file raises before the notebooks run
    autograde_results = _autograde_all(class_submissions, limits, out / _CACHE_DIRECTORY_NAME)

    marks_file = MarksFile(out / MARKS_FILE_NAME)  # it may have been edited during the runs
    results = [
        combine_scores(submission, autograde_results.get(index), marks_file)
        for index, submission in enumerate(class_submissions)
    ]
    written_answers = [
        answer for submission in class_submissions for answer in get_written_answers(submission)
    ]
    marks_file.append_missing_rows(written_answers)
    write_reports(out, results)
    warnings += marks_file.describe_unmatched_grades(written_answers)
    return format_summary(out, results, warnings)


def _autograde_all(
    submissions: list[Submission], limits: ResourceLimits, cache_directory: Path
) -> dict[int, AutogradeResult]:
    """Return the results by index in ``submissions``. One that times out gets a note instead."""
    masters = {
        submission.assignment: submission.master
        for submission in submissions
        if submission.master and submission.notebook
    }
    autograder = Autograder(limits, cache_directory, cancel_event=threading.Event())
    executor = ThreadPoolExecutor(joblib.cpu_count())
    results = {}
    try:
        list(executor.map(autograder.validate_master, masters.values()))  # raises the first error
        indices_by_future = {
            executor.submit(autograder.grade_steps, submission.notebook.steps): index
            for index, submission in enumerate(submissions)
            if submission.notebook
        }
        futures = as_completed(indices_by_future)
        for future in tqdm(futures, desc="Grading", total=len(indices_by_future), unit="notebook"):
            index = indices_by_future[future]
            try:
                results[index] = future.result()
            except NotebookTimeoutError as error:
                submissions[index].notes.append(f"{error}; raise --seconds to grade it")
    finally:
        autograder.cancel_event.set()
        executor.shutdown(cancel_futures=True)
    return results
