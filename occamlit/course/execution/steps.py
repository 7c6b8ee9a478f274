"""The unit of work that the grader sends to a worker."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class ExecutionStep:
    """One cell to run.

    Attributes
    ----------
    role : {"student", "given", "check"}
        Whether the code is the student's, a given cell of the master or a check of the master.
    label : str
        The name of the step in reports. For a check, it is the name of the question.
    source : str
        IPython code. For a check, it is the visible tests.
    hidden_tests : str
        The code that a check runs after `source` has passed.
    protected_names : sequence of str
        The names that later checks resolve to their values after this step, even if student code
        rebinds them.
    """

    role: Literal["student", "given", "check"]
    label: str
    source: str
    hidden_tests: str = ""
    protected_names: Sequence[str] = ()
