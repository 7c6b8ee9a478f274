"""Combine the automatic and the manual scores of a submission."""

from dataclasses import dataclass

from occamlit.course.lms.submissions import Submission
from occamlit.course.marking.autograding import AutogradeResult
from occamlit.course.marking.manual_grading import MarksFile, WrittenAnswer


@dataclass(frozen=True)
class QuestionGrade:
    """The grade of one check or written question.

    Attributes
    ----------
    name : str
        The name of the question.
    is_written : bool
        Whether the instructor scores it manually.
    max_score : float
        The points of the question.
    score : float or None
        The points earned, or None if the question is not graded yet.
    comment : str
        The text for the student's feedback page.
    """

    name: str
    is_written: bool
    max_score: float
    score: float | None
    comment: str


@dataclass(frozen=True)
class SubmissionResult:
    """The data that the reports show for one submission.

    Attributes
    ----------
    submission : Submission
        The submission.
    is_graded : bool
        Whether its notebook was run to the end.
    grades : list of QuestionGrade
        The grade of each question, in the master's order.
    errors : list of str
        The errors in the student's cells.
    notes : list of str
        Warnings for the instructor.
    """

    submission: Submission
    is_graded: bool
    grades: list[QuestionGrade]
    errors: list[str]
    notes: list[str]

    @property
    def code_score(self) -> float | None:
        """The score of the checks, or None if the submission was not graded."""
        return self._sum_scores(is_written=False) if self.is_graded else None

    @property
    def max_code_score(self) -> float | None:
        """The points of the checks, or None if the assignment is unknown."""
        return self._sum_max_scores(is_written=False) if self.submission.master else None

    @property
    def written_score(self) -> float | None:
        """The score of the written answers so far, or None if there is no notebook."""
        return self._sum_scores(is_written=True) if self.submission.notebook else None

    @property
    def max_written_score(self) -> float | None:
        """The points of the written questions, or None if the assignment is unknown."""
        return self._sum_max_scores(is_written=True) if self.submission.master else None

    @property
    def score(self) -> float | None:
        """The total score so far, or None if the submission was not graded."""
        return sum(grade.score or 0 for grade in self.grades) if self.is_graded else None

    @property
    def max_score(self) -> float | None:
        """The points of all questions, or None if the assignment is unknown."""
        return sum(grade.max_score for grade in self.grades) if self.submission.master else None

    @property
    def unmarked_count(self) -> int:
        """The number of written answers that need a manual score."""
        if not self.submission.notebook:
            return 0
        return sum(grade.is_written and grade.score is None for grade in self.grades)

    @property
    def status(self) -> str:
        """One of ``graded``, ``awaiting marks``, ``not graded`` and ``missing``."""
        if not self.is_graded:
            return "not graded" if self.submission.path else "missing"
        return "awaiting marks" if self.unmarked_count else "graded"

    def _sum_scores(self, is_written: bool) -> float:
        """Sum the scores of the written questions or of the checks."""
        return sum(grade.score or 0 for grade in self.grades if grade.is_written == is_written)

    def _sum_max_scores(self, is_written: bool) -> float:
        """Sum the points of the written questions or of the checks."""
        return sum(grade.max_score for grade in self.grades if grade.is_written == is_written)


def get_written_answers(submission: Submission) -> list[WrittenAnswer]:
    """Return the written answers of a submission, including the empty ones.

    Parameters
    ----------
    submission : Submission
        The submission.

    Returns
    -------
    list of WrittenAnswer
        One for each written question, or an empty list if there is no notebook.
    """
    if not (submission.master and submission.notebook):
        return []
    texts = submission.notebook.written_answers
    return [
        WrittenAnswer(
            submission.student, submission.assignment, cell.name, cell.points, texts[cell.name]
        )
        for cell in submission.master.get_cells("written")
    ]


def combine_scores(
    submission: Submission, autograde_result: AutogradeResult | None, marks_file: MarksFile
) -> SubmissionResult:
    """Combine the automatic and the manual scores of a submission.

    Parameters
    ----------
    submission : Submission
        The submission.
    autograde_result : AutogradeResult or None
        The outcome of its run, or None if it was not run to the end.
    marks_file : MarksFile
        The manual scores. An empty written answer scores 0 unless it has one.

    Returns
    -------
    SubmissionResult
        The scores so far, with the errors and notes.
    """
    notes = list(submission.notes)
    if autograde_result:
        notes += autograde_result.notes
        failures = autograde_result.check_failures.values()
        if failures and all(failures):
            is_blank = submission.notebook and not submission.notebook.answered_count
            notes.append("no answer cell was filled in" if is_blank else "no check passed")

    answers = {answer.question: answer for answer in get_written_answers(submission)}
    question_cells = submission.master.get_cells("check", "written") if submission.master else []
    grades = []
    for cell in question_cells:
        score: float | None = None
        comment = ""
        if cell.kind == "check" and autograde_result:
            comment = autograde_result.check_failures[cell.name]
            score = 0 if comment else cell.points
        elif answer := answers.get(cell.name):
            if manual_grade := marks_file.find_grade(answer):
                score = manual_grade.score
                comment = manual_grade.comment
                if manual_grade.answer_id != answer.id:
                    notes.append(f"the answer to {cell.name} has changed since it was marked")
            elif answer.text:
                comment = "not marked yet"
            else:
                score = 0
                comment = "no answer was found"
                notes.append(f"no written answer to {cell.name}")
        grades.append(QuestionGrade(cell.name, cell.kind == "written", cell.points, score, comment))
    errors = autograde_result.errors if autograde_result else []
    return SubmissionResult(submission, autograde_result is not None, grades, errors, notes)
