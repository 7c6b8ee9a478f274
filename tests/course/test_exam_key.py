"""Tests that the exam paper, its marking scheme and ``exam_key.py`` agree."""

import math
import re
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

COURSE_DIRECTORY = Path(__file__).parents[2] / "course"
QUESTION_COUNT = 6


@pytest.fixture(scope="module")
def exam_key():
    return SimpleNamespace(**runpy.run_path(str(COURSE_DIRECTORY / "exam_key.py")))


@pytest.fixture(scope="module")
def questions(read_sections):
    """The text of each question at the index of its number. Index 0 is the instructions."""
    return read_sections(COURSE_DIRECTORY / "exam.md")["The paper"].split("### Question ")


@pytest.fixture(scope="module")
def marking_scheme(read_sections):
    return read_sections(COURSE_DIRECTORY / "exam.md")["Marking scheme"]


@pytest.fixture(scope="module")
def answers(exam_key):
    return {answer.quantity: answer.value for answer in exam_key.compute_key()}


def test_paper_states_key_parameters(exam_key, questions, extract_numbers):
    assert rf"$\delta = {exam_key.DELTA}$" in questions[0]
    assert f"labels {', '.join(map(str, exam_key.PATTERN))}, from" in questions[1]
    assert f"is {', '.join(map(str, exam_key.EXAMPLES))}." in questions[1]
    for number, parameters in exam_key.PARAMETERS.items():
        body = questions[number].partition("\n")[2]
        assert set(parameters.values()) <= set(extract_numbers(body, r"(?<![\[\d.,])#"))


def test_format_key_matches_marking_scheme(exam_key, marking_scheme):
    assert f"\n\n{exam_key.format_key()}\n\n" in marking_scheme


@pytest.mark.parametrize(("family", "parameter"), [("S", "h_simple"), ("C", "h_complex")])
def test_compute_key_matches_printed_vc_bound(exam_key, answers, family, parameter):
    h = exam_key.PARAMETERS[3][parameter]
    n = exam_key.PARAMETERS[3]["n"]
    expected = math.sqrt((h * math.log(2 * math.e * n / h) + math.log(8 / exam_key.DELTA)) / n)
    assert answers[f"Radius of {family}"] == pytest.approx(expected)


def test_compute_key_matches_printed_occam_bounds(exam_key, answers):
    given = SimpleNamespace(**exam_key.PARAMETERS[4])
    delta = exam_key.DELTA
    assert answers["Examples"] == math.ceil(math.log(given.rule_count / delta) / given.epsilon)
    epsilon = math.sqrt(math.log(2**given.bits / delta) / (2 * given.n))
    assert answers["Certificate"] == pytest.approx(given.error_count / given.n + epsilon)


def test_compute_key_supports_scheme_conclusions(answers):
    assert 0 < answers["Lead of C"] < answers["Handicap"]  # ERM chooses C, and SRM chooses S
    assert answers["Lower end for the gap"] < 0 < answers["Upper end for the gap"]


def test_marking_scheme_points_match_paper(questions, marking_scheme, extract_numbers):
    expected_points = {}
    for number in range(1, QUESTION_COUNT + 1):
        total_points = extract_numbers(questions[number], "# marks")[0]
        parts = re.findall(r"- \((\w)\) .*\[(\d+)\]", questions[number])
        part_points = {f"{number}{letter}": int(points) for letter, points in parts}
        if part_points:
            assert sum(part_points.values()) == total_points
        expected_points |= part_points or {str(number): total_points}
    rows = re.findall(r"(?m)^\| (\d\w?) \| (\d+) \| ", marking_scheme)
    assert {part: int(points) for part, points in rows} == expected_points
