"""Run notebooks, with a cache of completed runs, and classify their failures."""

import functools
import json
import threading
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

import occamlit
from occamlit.course.authoring.masters import Master
from occamlit.course.execution.limits import ResourceLimits
from occamlit.course.execution.runner import TERMINATED_PREFIX, NotebookTimeoutError, run_steps
from occamlit.course.execution.steps import ExecutionStep
from occamlit.course.formats.cell_ids import compute_digest
from occamlit.course.formats.files import write_atomically
from occamlit.course.formats.notebooks import SubmittedCell, SubmittedNotebook
from occamlit.course.lms.alignment import align_notebook

_MISSING_MODULE_PREFIX = ModuleNotFoundError.__name__
_MAX_REPORTED_FAILURES = 3


@dataclass(frozen=True)
class AutogradeResult:
    """The outcome of running one notebook.

    Attributes
    ----------
    check_failures : dict of str to str
        The failure message of each check, by question name. It is empty if the check passed.
    errors : list of str
        The errors in the student's cells.
    notes : list of str
        The failures that the grading machine may have caused: exceeded limits, crashes and
        missing modules.
    """

    check_failures: dict[str, str]
    errors: list[str]
    notes: list[str]


@dataclass(frozen=True)
class Autograder:
    """The settings that all runs of one grading session share. The methods are thread-safe.

    Attributes
    ----------
    limits : ResourceLimits
        The limits on each notebook.
    cache_directory : pathlib.Path
        The directory of completed runs, keyed by the steps, the limits and the package source.
    cancel_event : threading.Event
        Set to interrupt every run.
    """

    limits: ResourceLimits
    cache_directory: Path
    cancel_event: threading.Event

    def grade_steps(self, steps: Sequence[ExecutionStep]) -> AutogradeResult:
        """Run the steps of a submission, or load their cached run.

        A run that failed to import a module is not cached, since the instructor may install it.

        Parameters
        ----------
        steps : sequence of ExecutionStep
            The steps of an aligned notebook.

        Returns
        -------
        AutogradeResult
            The failures.

        Raises
        ------
        NotebookTimeoutError
            If the steps exceed their total timeout.
        """
        cache_path = self._get_cache_path(steps)
        try:
            failures = json.loads(cache_path.read_text(encoding="utf-8"))
        except (FileNotFoundError, ValueError):
            failures = run_steps(steps, self.limits, self.cancel_event)
            if not any(failure.startswith(_MISSING_MODULE_PREFIX) for failure in failures):
                write_atomically(cache_path, json.dumps(failures))
        return _classify_failures(steps, failures)

    def validate_master(self, master: Master) -> None:
        """Run the solution of a master, unless a successful run of it is cached.

        Parameters
        ----------
        master : Master
            The assignment.

        Raises
        ------
        ValueError
            If a step fails, since it would then fail for every student.
        """
        cells = [SubmittedCell(cell.source, cell.is_code, cell.grade_id) for cell in master.cells]
        steps = align_notebook(master, SubmittedNotebook(tuple(cells))).steps
        cache_path = self._get_cache_path(steps)
        if cache_path.exists():
            return
        try:
            failures = run_steps(steps, self.limits, self.cancel_event)
        except NotebookTimeoutError as error:
            raise _create_solution_error(master, [str(error)]) from None
        messages = [
            f"{step.label}: {failure}"
            for step, failure in zip(steps, failures, strict=True)
            if failure
        ]
        if messages:
            raise _create_solution_error(master, messages)
        write_atomically(cache_path, json.dumps(failures))

    def _get_cache_path(self, steps: Sequence[ExecutionStep]) -> Path:
        """Return the file that stores the run of ``steps``."""
        key = compute_digest(
            [astuple(step) for step in steps],
            float(self.limits.timeout),
            float(self.limits.max_megabytes),
            _compute_package_digest(),
        )
        return self.cache_directory / f"{key}.json"


def _classify_failures(steps: Sequence[ExecutionStep], failures: list[str]) -> AutogradeResult:
    """Sort the failure of each step into check failures, student errors and notes."""
    result = AutogradeResult(check_failures={}, errors=[], notes=[])
    for step, failure in zip(steps, failures, strict=True):
        if step.role == "check":
            result.check_failures[step.label] = failure
        if failure.startswith((TERMINATED_PREFIX, _MISSING_MODULE_PREFIX)):
            result.notes.append(f"{step.label}: {failure}")
        elif failure and step.role == "student":
            result.errors.append(f"{step.label}: {failure}")
    return result


def _create_solution_error(master: Master, messages: list[str]) -> ValueError:
    """Create the error for a master whose solution fails with ``messages``."""
    causes = "; ".join(messages[:_MAX_REPORTED_FAILURES])
    return ValueError(
        f"nothing was graded, because the solution of {master.name} fails here ({causes}). "
        "Run the notebook from 'handouts --solutions' to see why, or raise --seconds or --megabytes"
    )


@functools.cache
def _compute_package_digest() -> str:
    """Compute a digest of the source of the whole package, which notebooks import."""
    source_paths = sorted(Path(occamlit.__file__).parent.rglob("*.py"))
    return compute_digest(*(path.read_bytes() for path in source_paths))
