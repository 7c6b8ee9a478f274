"""Tests of the assertions that check cells call."""

import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from occamlit.course import check


@pytest.mark.parametrize(
    "value",
    [0.25, np.float32(0.25), np.array(0.25), np.array([0.25]), Fraction(1, 4), Decimal(0.25)],
)
def test_number_and_close_accept_numeric_types(value):
    assert check.number(value, 0, 1) == 0.25
    check.close(value, 0.25)


@pytest.mark.parametrize(
    "value", [[1, 0], (True, False), np.array([True, False]), range(1, -1, -1)]
)
def test_close_accepts_sequence_types(value):
    check.close(value, [1, 0])
    with pytest.raises(check.CheckError):
        check.close(value, [0, 1])


@pytest.mark.parametrize(
    ("value", "expected_hint"),
    [
        (..., "three dots"),
        (None, "return"),
        ("0.25", "quotation marks"),
        ((0, 25), "point for decimals"),
        ([], "one number"),
        (np.nan, "NaN"),
        (len, "made of numbers"),
        (2, "between 0 and 1"),
        (0.6931, "Which base"),
    ],
)
def test_number_invalid_answer_gives_hint(value, expected_hint):
    with pytest.raises(check.CheckError, match=expected_hint):
        check.number(value, 0, 1, mistakes={np.log(2): "Which base?"})


def test_close_known_mistake_gives_hint():
    with pytest.raises(check.CheckError, match="Reversed") as error_info:
        check.close([2, 71], [71, 2], mistakes={(2, 71): "Reversed.", 0: "Unused."})
    assert error_info.value._render_traceback_() == [
        "Not yet. Reversed.",
        check.HIDDEN_TESTS_NOTICE,
    ]


def test_close_message_omits_expected_value():
    with pytest.raises(check.CheckError, match=r"^\D*$"):
        check.close(3_748_102, 3_748_103)


@pytest.mark.parametrize("value", [1, [], [[1, 1]], [1, [1]], [1, 1, 1]])
def test_close_does_not_broadcast(value):
    with pytest.raises(check.CheckError):
        check.close(value, [1, 1])


def test_choice_ignores_case_and_whitespace():
    assert check.choice(np.str_(" Srm "), ["ERM", "SRM"]) == "SRM"


def test_choice_invalid_answer_lists_options():
    with pytest.raises(check.CheckError, match='one of "ERM", "SRM"'):
        check.choice(1, ["ERM", "SRM"])


def test_choice_known_mistake_gives_hint():
    with pytest.raises(check.CheckError, match="Penalty"):
        check.choice("erm", ["ERM", "SRM"], mistakes={"ERM": "Penalty?"})


@pytest.mark.parametrize("condition", [False, None, [], np.array([True, False])])
def test_that_rejects_false_or_empty_condition(condition):
    with pytest.raises(check.CheckError, match="hint"):
        check.that(condition, "hint")


def test_check_imports_with_numpy_alone():
    script = """
import sys

class ImportBlocker:
    def find_spec(self, name, path, target=None):
        if name.partition(".")[0] not in {*sys.stdlib_module_names, "numpy", "occamlit"}:
            raise ModuleNotFoundError(name)

sys.meta_path.insert(0, ImportBlocker())
from occamlit.course import check

check.close([1, 2], [1, 2])
"""
    subprocess.run([sys.executable, "-c", script], check=True)
