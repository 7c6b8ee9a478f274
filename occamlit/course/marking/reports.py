"""Write the table of grades, the students' feedback pages and the instructor's marking page."""

from collections import Counter, defaultdict
from pathlib import Path

import jinja2

from occamlit.course.formats.files import BYTE_ORDER_MARK, CsvValue, format_csv, write_atomically
from occamlit.course.marking.results import SubmissionResult, get_written_answers

MARKS_FILE_NAME = "marks.csv"
_GRADES_FILE_NAME = "grades.csv"
_FEEDBACK_DIRECTORY_NAME = "feedback"
_MARKING_PAGE_NAME = "marking.html"

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("occamlit.course.marking"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
)
_TEMPLATES.filters["format_score"] = lambda score: "–" if score is None else f"{score:g}"


def write_reports(output_directory: Path, results: list[SubmissionResult]) -> None:
    """Write ``grades.csv``, ``feedback/<student>.html`` and ``marking.html``.

    Parameters
    ----------
    output_directory : pathlib.Path
        The directory to write to. Existing reports are replaced.
    results : list of SubmissionResult
        The result of every submission.
    """
    _write_grades(output_directory / _GRADES_FILE_NAME, results)
    _write_feedback(output_directory / _FEEDBACK_DIRECTORY_NAME, results)
    _write_marking_page(output_directory / _MARKING_PAGE_NAME, results)


def format_summary(
    output_directory: Path, results: list[SubmissionResult], warnings: list[str]
) -> str:
    """Format the notes, the count of each status and the instructor's next step.

    Parameters
    ----------
    output_directory : pathlib.Path
        The directory that contains the reports.
    results : list of SubmissionResult
        The result of every submission.
    warnings : list of str
        The warnings that belong to no submission.

    Returns
    -------
    str
        Lines of printable characters.
    """
    lines = [_format_notes(result) for result in results if result.notes]
    lines += warnings
    status_counts = sorted(Counter(result.status for result in results).items())
    lines.append(", ".join(f"{count} {status}" for status, count in status_counts) + ".")
    lines.append(
        f"Grades are in {output_directory / _GRADES_FILE_NAME}, "
        f"and feedback in {output_directory / _FEEDBACK_DIRECTORY_NAME}."
    )
    if unmarked_count := sum(result.unmarked_count for result in results):
        lines.append(
            f"Written answers to mark: {unmarked_count}. "
            f"Read {output_directory / _MARKING_PAGE_NAME}, "
            f"enter marks in {output_directory / MARKS_FILE_NAME}, and run this command again."
        )
    return "\n".join(map(_replace_unprintable, lines))


def _format_notes(result: SubmissionResult) -> str:
    """Format the status and the notes of one submission on one line."""
    submission = result.submission
    label = " / ".join(filter(None, [submission.student, submission.assignment]))
    return f"{label} ({result.status}): {'; '.join(result.notes)}"


def _replace_unprintable(line: str) -> str:
    """Replace control characters, since a student's file name may contain a terminal escape."""
    return "".join(character if character.isprintable() else "?" for character in line)


def _write_grades(path: Path, results: list[SubmissionResult]) -> None:
    """Write one row for each submission, with a column for each question."""
    records = [_create_record(result) for result in results]
    columns = list(dict.fromkeys(column for record in records for column in record))
    rows = [[record.get(column) for column in columns] for record in records]
    write_atomically(path, BYTE_ORDER_MARK + format_csv([columns, *rows]))


def _create_record(result: SubmissionResult) -> dict[str, CsvValue]:
    """Return the fields of one row of ``grades.csv``, by column name."""
    submission = result.submission
    return {
        "status": result.status,
        "student": submission.student,
        "assignment": submission.assignment,
        "score": result.code_score,
        "max_score": result.max_code_score,
        "written": result.written_score,
        "max_written": result.max_written_score,
        "total": result.score,
        "max_total": result.max_score,
        "unmarked": result.unmarked_count,
        "file": submission.path.name if submission.path else "",
        "notes": "; ".join(result.notes + result.errors),
        **{f"{submission.assignment}/{grade.name}": grade.score for grade in result.grades},
    }


def _write_feedback(directory: Path, results: list[SubmissionResult]) -> None:
    """Write one page for each student, covering all their assignments."""
    results_by_student = defaultdict(list)
    for result in results:
        results_by_student[result.submission.student].append(result)
    template = _TEMPLATES.get_template("feedback.html")
    for student, student_results in results_by_student.items():
        page = template.render(student=student, results=student_results)
        write_atomically(directory / f"{student}.html", page)


def _write_marking_page(path: Path, results: list[SubmissionResult]) -> None:
    """Write each written question with its marking scheme and every student's answer."""
    masters = {}
    answers = defaultdict(list)
    for result in results:
        if master := result.submission.master:
            masters[master.name] = master
        for answer in get_written_answers(result.submission):
            answers[answer.assignment, answer.question].append(answer)
    questions = [
        {
            "assignment": master.name,
            "cell": cell,
            "prompt": master.cells[index - 1].release_source if index else "",
            "answers": answers[master.name, cell.name],
        }
        for master in masters.values()
        for index, cell in enumerate(master.cells)
        if cell.kind == "written"
    ]
    write_atomically(path, _TEMPLATES.get_template("marking.html").render(questions=questions))
