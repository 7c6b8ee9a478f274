"""Tests of parsing and validating masters."""

import re

import pytest

from occamlit.course.authoring.masters import read_master


@pytest.mark.parametrize(
    ("original", "replacement", "expected_message"),
    [
        ("### BEGIN HIDDEN TESTS", "### BEGIN HIDEN TESTS", "end the cell with one block"),
        ("HIDDEN TESTS", "hidden tests", "end the cell with one block"),
        ("### END SOLUTION", "", "put each solution between"),
        ("0.0025  # SOLUTION", "0.0025", "put each solution between"),
        ("0.0025  # SOLUTION", "0.0025  # SOLUTION\na, b = 1, 2  # SOLUTION", "put each solution"),
        ("0.0025  # SOLUTION", "(  # SOLUTION\n    0.0025)", "must fit on its line"),
        (":answer: bits\n", "", "belongs in an answer cell"),
        (":answer: bits", ":anser: bits", "found ['anser']"),
        (":points: 1\n", "", "found ['check']"),
        (":points: 1", ":points: -1", "points must be"),
        (":check: luck", ":check: bits", "duplicate name 'bits'"),
        (":check: luck", ":check: Good luck", "name must start with"),
        ('+++ {"written"', '++ {"written"', "is mistyped"),
        ('"points": 3}', '"points": 3', "not a MyST notebook"),
        ("delta = 0.05", "delta = (", "cell 2"),
    ],
)
def test_read_master_invalid_cell(tmp_path, master_text, original, replacement, expected_message):
    path = tmp_path / "invalid.md"
    path.write_text(master_text.replace(original, replacement), encoding="utf-8")
    with pytest.raises(ValueError, match=f"invalid.md.*{re.escape(expected_message)}"):
        read_master(path)


def test_read_master_ignores_bom_and_crlf(tmp_path, master_text, master):
    path = tmp_path / "counting.md"
    path.write_text(master_text, encoding="utf-8-sig", newline="\r\n")
    assert read_master(path) == master
