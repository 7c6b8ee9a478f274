"""Tests of the links and the schedule in the instructor's pages."""

import re
from pathlib import Path

import pytest

COURSE_DIRECTORY = Path(__file__).parents[2] / "course"
SESSION_COUNT = 6
SESSION_MINUTES = 90


def create_anchor(heading):
    return re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")


@pytest.mark.parametrize("file_name", ["README.md", "sessions.md", "routes.md", "exam.md"])
def test_links_resolve_to_files_and_explorers(file_name, read_sections):
    text = (COURSE_DIRECTORY / file_name).read_text(encoding="utf-8")
    for target, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", text):
        path = COURSE_DIRECTORY / target
        assert path.exists()
        if anchor:
            sections = {create_anchor(title): body for title, body in read_sections(path).items()}
            assert "@show.explorer" in sections[anchor]


def test_session_plans_sum_to_session_length(read_sections):
    sections = read_sections(COURSE_DIRECTORY / "sessions.md")
    plans = [body for title, body in sections.items() if title[0].isdigit()]
    total_minutes = [sum(map(int, re.findall(r"(?m)^\| (\d+) \|", plan))) for plan in plans]
    assert total_minutes == [SESSION_MINUTES] * SESSION_COUNT
