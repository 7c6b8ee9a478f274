"""Execute the steps of one notebook inside a worker process.

A failure message never includes a cell's output or the message of a student's exception, because
student code that a hidden test calls could repeat its arguments there. It quotes only the student's
source and the hints of visible tests.
"""

import builtins
import linecache
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FunctionType
from typing import NoReturn

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from occamlit._rebinding import copy_function
from occamlit.course.execution.steps import ExecutionStep

type Namespace = dict[str, object]

_MAX_HINT_LENGTH = 500
_MAX_QUOTED_LINE_LENGTH = 200
# The prefix of a code object's file name identifies the author of a traceback frame.
_STUDENT_PREFIX = "<student "
_MASTER_PREFIX = "<master "
_HIDDEN_PREFIX = "<hidden "
_BUILTIN_NAMES = {name for name in dir(builtins) if not name.startswith("_")}
_DISABLED_MAGICS = ("matplotlib", "pip", "conda", "mamba", "micromamba", "uv")
_ERROR_DESCRIPTIONS: dict[type[BaseException], str] = {
    NotImplementedError: "it is not answered",
    EOFError: "it asks for input, which grading cannot give",
    SystemExit: "it calls exit()",
    MemoryError: "it ran out of memory",
}


class _HeadlessShell(InteractiveShell):
    """An IPython shell that ignores GUI requests and shell commands such as ``!pip install``."""

    def ignore_call(self, *args: object, **kwargs: object) -> None:
        """Accept any arguments, and do nothing."""

    def ask_exit(self) -> NoReturn:
        """Raise ``SystemExit``. IPython's ``exit()`` calls this method."""
        raise SystemExit

    enable_gui = system = ignore_call


class NotebookSession:
    """The namespace of one notebook, and the protected values that its given cells defined."""

    def __init__(self) -> None:
        self._shell = _HeadlessShell.instance(config=Config(HistoryManager={"enabled": False}))
        for magic in _DISABLED_MAGICS:
            self._shell.register_magic_function(self._shell.ignore_call, "line", magic)
        self._protected_values: Namespace = {}
        self._execution_count = 0

    def run_step(self, step: ExecutionStep) -> str:
        """Run one step.

        Parameters
        ----------
        step : ExecutionStep
            The cell to run.

        Returns
        -------
        str
            The failure message, which is empty if the step succeeded.
        """
        if step.role == "check":
            with self._create_check_namespace() as check_namespace:
                return self._run_check(step, check_namespace)
        namespace = self._shell.user_ns
        prefix = _STUDENT_PREFIX if step.role == "student" else _MASTER_PREFIX
        error = self._execute_source(step.source, namespace, prefix)
        for name in step.protected_names:
            if name in namespace:
                self._protected_values[name] = namespace[name]
        return _describe_error(error, step.source) if error else ""

    def _run_check(self, step: ExecutionStep, namespace: Namespace) -> str:
        """Run the visible tests and, if they pass, the hidden tests."""
        initial_values = dict(namespace)
        error = self._execute_source(step.source, namespace, _MASTER_PREFIX)
        # As in a notebook, later cells can use the names that the visible tests bind.
        for name, value in namespace.copy().items():
            if name not in initial_values or value is not initial_values[name]:
                self._shell.user_ns[name] = value
        if error:
            return _describe_error(error, step.source)
        if step.hidden_tests and self._execute_source(step.hidden_tests, namespace, _HIDDEN_PREFIX):
            return "the checks in the notebook passed, but a further check failed"
        return ""

    @contextmanager
    def _create_check_namespace(self) -> Iterator[Namespace]:
        """Yield a copy of the namespace in which built-ins and protected names are restored."""
        user_namespace = self._shell.user_ns
        check_namespace: Namespace = {
            name: value
            for name, value in user_namespace.copy().items()
            if name not in _BUILTIN_NAMES
        }
        check_namespace |= self._protected_values
        replaced_functions = {}
        for name, value in self._protected_values.items():
            if isinstance(value, FunctionType) and value.__globals__ is user_namespace:
                check_namespace[name] = copy_function(value, check_namespace)
                if user_namespace.get(name) is value:  # student functions may call it too
                    replaced_functions[name] = value
                    user_namespace[name] = check_namespace[name]
        yield check_namespace
        user_namespace.update(replaced_functions)

    def _execute_source(
        self, source: str, namespace: Namespace, prefix: str
    ) -> BaseException | None:
        """Execute IPython code, and return the exception that it raised, if any."""
        self._execution_count += 1
        filename = f"{prefix}{self._execution_count}>"
        try:
            python_source = self._shell.transform_cell(source)  # type: ignore[no-untyped-call]
            if prefix == _STUDENT_PREFIX:  # student code must not read other source in a traceback
                lines = python_source.splitlines(keepends=True)
                linecache.cache[filename] = (len(python_source), None, lines, filename)
            exec(compile(python_source, filename, "exec"), namespace)
        except BaseException as error:
            return error
        return None


def _describe_error(error: BaseException, source: str) -> str:
    """Return the hint of a visible test, or the error type and the student line that raised it."""
    student_lines = [
        frame.line or ""
        for frame in traceback.extract_tb(error.__traceback__)
        if frame.filename.startswith(_STUDENT_PREFIX)
    ]
    if isinstance(error, AssertionError) and not student_lines:
        return str(error)[:_MAX_HINT_LENGTH] or "a check in the notebook failed"
    if isinstance(error, SyntaxError) and str(error.filename).startswith(_STUDENT_PREFIX):
        student_lines = [linecache.getline(str(error.filename), error.lineno or 0).strip()]
    builtin_type = next(base for base in type(error).__mro__ if base.__module__ == "builtins")
    description = _ERROR_DESCRIPTIONS.get(builtin_type, builtin_type.__name__)
    visible_source = "".join([source, *student_lines])
    if isinstance(error, NameError) and error.name and error.name in visible_source:
        description = f"{error.name} is not defined"
    if student_lines and builtin_type is not NotImplementedError:
        description += f", at: {student_lines[-1][:_MAX_QUOTED_LINE_LENGTH]}"
    return description
