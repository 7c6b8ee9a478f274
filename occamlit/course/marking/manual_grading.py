"""``marks.csv``, the file in which the instructor scores written answers. It is append-only.

Rows are matched by id, because a spreadsheet rewrites names such as 007 or 1-2.
"""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from occamlit.course.formats.cell_ids import compute_digest
from occamlit.course.formats.files import BYTE_ORDER_MARK, format_csv, write_atomically

_DEFAULT_COLUMNS = [
    "student",
    "assignment",
    "question",
    "answer",
    "out_of",
    "mark",
    "comment",
    "id",
]
_REQUIRED_COLUMNS = ("id", "mark", "comment")
_DELIMITERS = (",", ";", "\t")
_EXCERPT_LENGTH = 60
_ID_PREFIX = "m1"
_KEY_DIGITS = 12
_TEXT_DIGITS = 6
_ID_PATTERN = re.compile(rf"{_ID_PREFIX}-[0-9a-f]{{{_KEY_DIGITS}}}-[0-9a-f]{{{_TEXT_DIGITS}}}")
_SCORE_PATTERN = re.compile(r"\+?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")


@dataclass(frozen=True)
class WrittenAnswer:
    """One student's answer to a written question.

    Attributes
    ----------
    student, assignment, question : str
        The names that identify the answer.
    max_score : float
        The points of the question.
    text : str
        The answer, which is empty if the student wrote none.

    Examples
    --------
    >>> text = "Otherwise the union bound misses most of them."
    >>> WrittenAnswer("ada", "counting", "why", 3, text).id
    'm1-ba7a4300cdb1-6e8cf7'
    """

    student: str
    assignment: str
    question: str
    max_score: float
    text: str

    @property
    def key(self) -> str:
        """The prefix of `id` that every version of this answer shares."""
        student = unicodedata.normalize("NFC", self.student)  # macOS may decompose accents
        digest = compute_digest(student, self.assignment, self.question)
        return f"{_ID_PREFIX}-{digest[:_KEY_DIGITS]}"

    @property
    def id(self) -> str:
        """The id of the row for this version of the answer."""
        return f"{self.key}-{compute_digest(self.text)[:_TEXT_DIGITS]}"


@dataclass(frozen=True)
class ManualGrade:
    """One row of the marks file.

    Attributes
    ----------
    line_number : int
        The last line of the row, counted from 1.
    answer_id : str
        The id of the answer.
    score : float or None
        The value in the ``mark`` column, or None if that is empty.
    comment : str
        The instructor's comment.
    """

    line_number: int
    answer_id: str
    score: float | None
    comment: str


class MarksFile:
    """The parsed content of a marks file.

    Parameters
    ----------
    path : pathlib.Path
        The file, which need not exist. Its delimiter may be a comma, a semicolon or a tab, and its
        rows and columns may be in any order.

    Raises
    ------
    ValueError
        If the file is not UTF-8 CSV, lacks a required column or has an invalid row.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._delimiter = ","
        self._columns = _DEFAULT_COLUMNS
        self._grades_by_key: dict[str, list[ManualGrade]] = defaultdict(list)
        try:
            self._text = path.read_bytes().decode("utf-8-sig") if path.exists() else ""
            if self._text:
                self._parse_text()
        except UnicodeDecodeError:
            raise ValueError(f'{path} is not UTF-8. Save it again as "CSV UTF-8"') from None
        except csv.Error as error:
            raise ValueError(f"{path} is not valid CSV ({error}); check its quotes") from None

    def find_grade(self, answer: WrittenAnswer) -> ManualGrade | None:
        """Find the scored row of an answer, or else the last scored row of an earlier version.

        Parameters
        ----------
        answer : WrittenAnswer
            The current version of the answer.

        Returns
        -------
        ManualGrade or None
            The row, or None if no version has a score.

        Raises
        ------
        ValueError
            If the score exceeds ``answer.max_score``.
        """
        scored_grades = [
            grade for grade in self._grades_by_key[answer.key] if grade.score is not None
        ]
        grade = max(
            scored_grades,
            key=lambda grade: (grade.answer_id == answer.id, grade.line_number),
            default=None,
        )
        if grade and grade.score and grade.score > answer.max_score:
            cause = f"{grade.score:g} is above the maximum of {answer.max_score:g}"
            raise self._create_error(grade.line_number, cause)
        return grade

    def describe_unmatched_grades(self, answers: list[WrittenAnswer]) -> list[str]:
        """Describe the scored rows that belong to no answer.

        Parameters
        ----------
        answers : list of WrittenAnswer
            Every written answer of the class.

        Returns
        -------
        list of str
            A warning for each such row.
        """
        answer_keys = {answer.key for answer in answers}
        return [
            f"{self.path.name}, line {grade.line_number}: this mark matches no submission and is "
            "not counted. Was a directory or a question renamed?"
            for key, grades in self._grades_by_key.items()
            for grade in grades
            if key not in answer_keys and grade.score is not None
        ]

    def append_missing_rows(self, answers: list[WrittenAnswer]) -> None:
        """Append a row for each answer that has none, with the file's delimiter and columns.

        Parameters
        ----------
        answers : list of WrittenAnswer
            Every written answer of the class.
        """
        rows = [] if self._text else [self._columns]
        for answer in answers:
            if all(grade.answer_id != answer.id for grade in self._grades_by_key[answer.key]):
                rows.append(self._create_row(answer))
        if not rows:
            return
        text = self._text
        if text and not text.endswith(("\r", "\n")):
            text += "\r\n"
        write_atomically(self.path, BYTE_ORDER_MARK + text + format_csv(rows, self._delimiter))

    def _create_row(self, answer: WrittenAnswer) -> list[str]:
        """Return the fields of an unscored row, in the file's column order."""
        excerpt = " ".join(answer.text.split())[:_EXCERPT_LENGTH]
        values = {
            "student": answer.student,
            "assignment": answer.assignment,
            "question": answer.question,
            "answer": excerpt or "(no answer)",
            "out_of": f"{answer.max_score:g}",
            "id": answer.id,
        }
        return [values.get(column, "") for column in self._columns]

    def _parse_text(self) -> None:
        """Parse the header and every row below it."""
        lines = io.StringIO(self._text, newline="").readlines()
        header_line_number = self._parse_header(lines)
        reader = csv.reader(lines[header_line_number:], delimiter=self._delimiter, strict=True)
        for fields in reader:
            self._parse_row(header_line_number + reader.line_num, fields)

    def _parse_header(self, lines: list[str]) -> int:
        """Set the delimiter and the columns from the first header, and return its line number."""
        for line_number, line in enumerate(lines, start=1):
            for delimiter in _DELIMITERS:
                columns = _normalize_column_names(next(csv.reader([line], delimiter=delimiter), []))
                if all(columns.count(name) == 1 for name in _REQUIRED_COLUMNS):
                    self._delimiter = delimiter
                    self._columns = columns
                    return line_number
        raise ValueError(
            f"{self.path} needs the columns id, mark and comment, once each, separated by commas, "
            "semicolons or tabs. Restore its header row"
        )

    def _parse_row(self, line_number: int, fields: list[str]) -> None:
        """Store a row with a valid id, reject a damaged row, and ignore any other."""
        row = defaultdict(str, zip(self._columns, map(str.strip, fields), strict=False))
        if _ID_PATTERN.fullmatch(row["id"]):
            score = self._parse_score(line_number, row["mark"])
            self._add_grade(ManualGrade(line_number, row["id"], score, row["comment"]))
        elif _ID_PATTERN.search("".join(fields)):
            if any(fields[len(self._columns) :]):
                cause = f"too many fields; quote each field that contains {self._delimiter!r}"
            else:
                cause = "the id is not in the id column; restore the columns"
            raise self._create_error(line_number, cause)
        elif row["mark"] and row["question"] and _normalize_column_names(fields) != self._columns:
            cause = "this mark has no valid id; enter it in the answer's row"
            raise self._create_error(line_number, cause)

    def _parse_score(self, line_number: int, text: str) -> float | None:
        """Parse a non-negative number with a decimal point or comma. An empty field is None."""
        if not text:
            return None
        if not _SCORE_PATTERN.fullmatch(text):
            cause = f"{text!r} is not a mark; write a number such as 2 or 2.5"
            raise self._create_error(line_number, cause)
        return float(text.replace(",", "."))

    def _add_grade(self, grade: ManualGrade) -> None:
        """Store ``grade``, unless another row gives the same answer a different score."""
        key = grade.answer_id.rpartition("-")[0]
        for other in self._grades_by_key[key]:
            distinct_scores = {other.score, grade.score} - {None}
            if other.answer_id == grade.answer_id and len(distinct_scores) > 1:
                cause = f"line {other.line_number} marks the same answer; keep one"
                raise self._create_error(grade.line_number, cause)
        self._grades_by_key[key].append(grade)

    def _create_error(self, line_number: int, cause: str) -> ValueError:
        """Create an error that names the file and the line."""
        return ValueError(f"{self.path}, line {line_number}: {cause}")


def _normalize_column_names(fields: list[str]) -> list[str]:
    """Strip and case-fold each field."""
    return [field.strip().casefold() for field in fields]
