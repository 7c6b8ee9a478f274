"""Tests of running steps in a worker process."""

import threading

import pytest

from occamlit.course.execution.limits import DEFAULT_LIMITS
from occamlit.course.execution.runner import run_steps
from occamlit.course.execution.steps import ExecutionStep


def test_run_steps_restores_protected_names_in_checks_only():
    given_source = "def bits(): return 9\ndef get_cost(a=1, *, b=2): return max(bits(), a, b)"
    student_source = "def bits(): return 3\ndef get_both(): return get_cost(), bits()"
    steps = [
        ExecutionStep("given", "", given_source, protected_names=("bits", "get_cost")),
        ExecutionStep("student", "", student_source),
        ExecutionStep("check", "", "assert get_cost() == 9", "assert get_both() == (9, 3)"),
        ExecutionStep("student", "", "assert get_cost() == 3"),
    ]
    assert run_steps(steps, DEFAULT_LIMITS, threading.Event()) == [""] * len(steps)


def test_run_steps_cancelled():
    cancel_event = threading.Event()
    cancel_event.set()
    with pytest.raises(InterruptedError):
        run_steps([ExecutionStep("check", "question", "pass")], DEFAULT_LIMITS, cancel_event)
