"""Limits on the time, memory and file size of a submission."""

from dataclasses import dataclass

MAX_FILE_BYTES = 100 * 2**20
#: The timeout of a whole notebook, as a multiple of the timeout of one cell.
NOTEBOOK_TIMEOUT_FACTOR = 20
#: The wall-clock timeout of a cell, as a multiple of its timeout for computing or sleeping.
WALL_CLOCK_TIMEOUT_FACTOR = 10
#: The operating system's limit on CPU time, as a multiple of the timeout of a whole notebook.
CPU_RLIMIT_FACTOR = 2


@dataclass(frozen=True)
class ResourceLimits:
    """The time and memory that a submitted notebook may use.

    Parameters
    ----------
    timeout : float, default 30
        The seconds that one cell may compute or sleep. Time spent waiting for a core is not
        counted, until the wall-clock time reaches 10 times `timeout`.
    max_megabytes : float, default 2000
        The resident memory of the notebook's process and its children, in MiB.

    Notes
    -----
    A cell that exceeds a limit fails, and the remaining cells still run. A notebook whose cells
    take more than 20 times `timeout` in total is not graded.

    Examples
    --------
    >>> from occamlit.course.grading import ResourceLimits
    >>> ResourceLimits(timeout=60)
    ResourceLimits(timeout=60, max_megabytes=2000)
    """

    timeout: float = 30
    max_megabytes: float = 2000


DEFAULT_LIMITS = ResourceLimits()
