"""Tests of reading and appending to the marks file, in the forms that spreadsheets save."""

from codecs import BOM_UTF8

import pytest

from occamlit.course.marking.manual_grading import MarksFile, WrittenAnswer

ANSWER = WrittenAnswer("Zoë", "counting", "why", 3, "Because.")
LATE_ANSWER = WrittenAnswer("=late", "counting", "why", 3, "@home")
HEADER = "student,question,mark,comment,id\n"


def create_marks_file(directory, text, encoding="utf-8"):
    """Write ``text``, with the id of ``ANSWER`` substituted for ``ID``, and parse it."""
    path = directory / "marks.csv"
    path.write_bytes(text.replace("ID", ANSWER.id).encode(encoding))
    return MarksFile(path)


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "Zoë,why,2.5,Good,ID",
        "\ufeffstudent;mark;comment;id\r\nZoë;2,5;Good;ID\r\n;;;\r\n",
        HEADER + 'Zoë,why,"2,50",Good,ID\n',
        "Id\t Mark \tComment\tmine\nID\t 2.5 \tGood\tx\n",
        "sep=;\nMy marks\n\nid;mark;comment\nID;2.5;Good\n",
        "id,mark,comment\rID,2.5E+00,Good\r",
        HEADER + "Zoë,why,2.5,Good,ID\nTotal,,2.5,,\n",
    ],
)
def test_append_missing_rows_preserves_existing_content(tmp_path, text):
    marks_file = create_marks_file(tmp_path, text)
    original_content = marks_file.path.read_bytes().removeprefix(BOM_UTF8)
    marks_file.append_missing_rows([ANSWER, LATE_ANSWER])
    content = marks_file.path.read_bytes()
    assert content.startswith(BOM_UTF8 + original_content)
    assert content.count(ANSWER.key.encode()) == 1
    assert content.count(LATE_ANSWER.key.encode()) == 1

    reloaded_file = MarksFile(marks_file.path)
    grade = reloaded_file.find_grade(ANSWER)
    assert (grade.score, grade.comment) == (2.5, "Good")
    assert reloaded_file.find_grade(LATE_ANSWER) is None
    reloaded_file.append_missing_rows([ANSWER, LATE_ANSWER])
    assert marks_file.path.read_bytes() == content


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        (HEADER + "Zoë,why,2/3,,ID", "line 2: '2/3' is not a mark"),
        (HEADER + "Zoë,why,nan,,ID", "is not a mark"),
        (HEADER + "Zoë,why,-1,,ID", "is not a mark"),
        (HEADER + "Zoë,why,25,,ID", "line 2: 25 is above the maximum of 3"),
        (HEADER + "Zoë,why,2,5,,ID", "too many fields"),
        (HEADER + "Zoë,why,2,ID", "not in the id column"),
        (HEADER + "Zoë,why,2,,", "no valid id"),
        (HEADER + "Zoë,why,2,,ID\nZoë,why,1,,ID", "line 2 marks the same answer"),
        (HEADER + 'Zoë,why,2,"open,ID', "check its quotes"),
        ("student,grade,comment,id\nZoë,2,,ID", "needs the columns"),
    ],
)
def test_marks_file_invalid_content(tmp_path, text, expected_message):
    with pytest.raises(ValueError, match=expected_message):
        create_marks_file(tmp_path, text).find_grade(ANSWER)


def test_marks_file_invalid_encoding(tmp_path):
    with pytest.raises(ValueError, match="CSV UTF-8"):
        create_marks_file(tmp_path, HEADER + "Zoë,why,2,,ID", "cp1252")


def test_find_grade_prefers_current_answer_version(tmp_path):
    revised_answer = WrittenAnswer("Zoe\u0308", "counting", "why", 3, "Revised.")
    marks_file = create_marks_file(tmp_path, f"id,mark,comment\n{revised_answer.id},0,\nID,3,\n")
    assert marks_file.find_grade(revised_answer).score == 0
    assert marks_file.find_grade(ANSWER).score == 3
    assert revised_answer.key == ANSWER.key
