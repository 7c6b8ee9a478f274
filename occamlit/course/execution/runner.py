"""Run the steps of one notebook, and restart its worker after a step is terminated."""

import threading
from collections.abc import Sequence
from dataclasses import replace

from occamlit.course.execution.limits import NOTEBOOK_TIMEOUT_FACTOR, ResourceLimits
from occamlit.course.execution.process import StepTerminatedError, start_worker
from occamlit.course.execution.steps import ExecutionStep

#: The start of the failure message of a step that exceeded a limit or crashed its worker.
TERMINATED_PREFIX = "stopped, as "


class NotebookTimeoutError(Exception):
    """The steps of a notebook exceeded their total timeout."""


def run_steps(
    steps: Sequence[ExecutionStep], limits: ResourceLimits, cancel_event: threading.Event
) -> list[str]:
    """Run steps in order, in one namespace in a worker process.

    After a step is terminated, a new worker replays the earlier steps, without their hidden tests
    and without any terminated step, and then continues.

    Parameters
    ----------
    steps : sequence of ExecutionStep
        The cells to run.
    limits : ResourceLimits
        The limits on time and memory.
    cancel_event : threading.Event
        Set by another thread to stop the run.

    Returns
    -------
    list of str
        The failure message of each step, which is empty if the step succeeded.

    Raises
    ------
    NotebookTimeoutError
        If the total time, replays included, exceeds the notebook's timeout.
    InterruptedError
        If `cancel_event` is set.
    """
    notebook_timeout = NOTEBOOK_TIMEOUT_FACTOR * limits.timeout
    failures: list[str] = []
    terminated_indices: set[int] = set()
    total_seconds = 0.0
    while len(failures) < len(steps):
        with start_worker(limits, cancel_event) as worker:
            for index, step in enumerate(steps):
                if index in terminated_indices:
                    continue
                is_replay = index < len(failures)
                try:
                    failure = worker.run_step(replace(step, hidden_tests="") if is_replay else step)
                except StepTerminatedError as error:
                    failure = f"{TERMINATED_PREFIX}{error}"
                    terminated_indices.add(index)
                if not is_replay:
                    failures.append(failure)
                total_seconds += worker.step_seconds
                if total_seconds > notebook_timeout:
                    raise NotebookTimeoutError(
                        f"its cells took over {notebook_timeout:g} seconds in all"
                    )
                if index in terminated_indices:
                    break
    return failures
