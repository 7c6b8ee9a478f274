"""Start a worker process, monitor its resource usage, and kill it."""

import json
import math
import os
import queue
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import matplotlib.font_manager  # builds the font cache that is copied for each worker
import psutil

from occamlit.course.execution.limits import (
    CPU_RLIMIT_FACTOR,
    MAX_FILE_BYTES,
    NOTEBOOK_TIMEOUT_FACTOR,
    WALL_CLOCK_TIMEOUT_FACTOR,
    ResourceLimits,
)
from occamlit.course.execution.steps import ExecutionStep

_WORKER_MODULE = "occamlit.course.execution.worker"
_POLL_INTERVAL_SECONDS = 0.05
_BYTES_PER_MEGABYTE = 2**20
_DIRECTORY_VARIABLES = (
    "HOME",
    "USERPROFILE",
    "TMPDIR",
    "TEMP",
    "TMP",
    "IPYTHONDIR",
    "MPLCONFIGDIR",
)
_THREAD_COUNT_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_INHERITED_VARIABLES = ("SYSTEMROOT", "WINDIR")


class StepTerminatedError(Exception):
    """A step exceeded a resource limit or ended its process."""


class _ResourceUsage(NamedTuple):
    """The totals over a process tree, and whether every process in it is sleeping."""

    cpu_seconds: float
    megabytes: float
    is_sleeping: bool


class WorkerProcess:
    """The grader's handle on a running worker. Create it with `start_worker`.

    Attributes
    ----------
    step_seconds : float
        The time counted against the timeout of the latest step.
    """

    def __init__(
        self, process: psutil.Popen, limits: ResourceLimits, cancel_event: threading.Event
    ) -> None:
        self._process = process
        self._limits = limits
        self._cancel_event = cancel_event
        self.step_seconds = 0.0

    def run_step(self, step: ExecutionStep) -> str:
        """Send a step to the worker, and enforce the limits until it replies.

        Parameters
        ----------
        step : ExecutionStep
            The cell to run.

        Returns
        -------
        str
            The failure message, which is empty if the step succeeded.

        Raises
        ------
        StepTerminatedError
            If the step exceeds a limit or the process ends. The worker cannot be used again.
        InterruptedError
            If the run is cancelled.
        """
        replies: queue.Queue[str] = queue.Queue()
        start_time = poll_time = time.monotonic()
        initial_cpu_seconds = _measure_usage(self._process).cpu_seconds
        sleep_seconds = 0.0
        self.step_seconds = 0.0
        threading.Thread(target=self._send_request, args=(step, replies), daemon=True).start()
        while not self._cancel_event.is_set():
            try:
                reply = replies.get(timeout=_POLL_INTERVAL_SECONDS)
            except queue.Empty:
                reply = None
            usage = _measure_usage(self._process)
            previous_poll_time = poll_time
            poll_time = time.monotonic()
            if usage.is_sleeping:
                sleep_seconds += poll_time - previous_poll_time
            self.step_seconds = max(
                usage.cpu_seconds - initial_cpu_seconds,
                sleep_seconds,
                (poll_time - start_time) / WALL_CLOCK_TIMEOUT_FACTOR,
            )
            if usage.megabytes > self._limits.max_megabytes:
                raise StepTerminatedError(
                    f"it used over {self._limits.max_megabytes:g} MB of memory"
                )
            if reply is not None:
                return reply
            if self._process.poll() is not None:
                raise StepTerminatedError("it ended or crashed the Python process")
            if self.step_seconds > self._limits.timeout:
                raise StepTerminatedError(f"it ran for over {self._limits.timeout:g} seconds")
        raise InterruptedError

    def _send_request(self, step: ExecutionStep, replies: queue.Queue[str]) -> None:
        """Queue the reply that has this request's id, so that no other output can pass a check."""
        request_id = uuid.uuid4().hex
        with suppress(OSError, ValueError):
            self._process.stdin.write(json.dumps([request_id, asdict(step)]) + "\n")
            self._process.stdin.flush()
            reply = next((line for line in self._process.stdout if request_id in line), "")
            _, failure = json.loads(reply)
            replies.put(failure)


@contextmanager
def start_worker(limits: ResourceLimits, cancel_event: threading.Event) -> Iterator[WorkerProcess]:
    """Start a worker in a temporary directory. On exit, kill its process tree and delete that.

    Parameters
    ----------
    limits : ResourceLimits
        The limits on time and memory.
    cancel_event : threading.Event
        Set by another thread to interrupt the running step.

    Yields
    ------
    WorkerProcess
        The worker.
    """
    max_cpu_seconds = math.ceil(CPU_RLIMIT_FACTOR * NOTEBOOK_TIMEOUT_FACTOR * limits.timeout)
    with tempfile.TemporaryDirectory(prefix="occamlit-", ignore_cleanup_errors=True) as directory:
        for font_cache in Path(matplotlib.get_cachedir()).glob("fontlist-*.json"):
            shutil.copy(font_cache, directory)
        process = psutil.Popen(
            [sys.executable, "-P", "-m", _WORKER_MODULE, str(MAX_FILE_BYTES), str(max_cpu_seconds)],
            cwd=directory,
            env=_build_environment(directory),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        try:
            yield WorkerProcess(process, limits, cancel_event)
        finally:
            _kill_process_tree(process)


def _build_environment(directory: str) -> dict[str, str]:
    """Build an environment with the grader's import path and none of the instructor's variables."""
    return {
        **dict.fromkeys(_DIRECTORY_VARIABLES, directory),
        **dict.fromkeys(_THREAD_COUNT_VARIABLES, "1"),
        **{name: os.environ[name] for name in _INHERITED_VARIABLES if name in os.environ},
        "PATH": os.defpath,
        "PYTHONPATH": os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "MPLBACKEND": "agg",
    }


def _list_process_tree(root: psutil.Popen) -> list[psutil.Process]:
    """Return ``root`` and its descendants, or an empty list if ``root`` no longer exists."""
    try:
        return [root, *root.children(recursive=True)]
    except psutil.Error:
        return []


def _measure_usage(root: psutil.Popen) -> _ResourceUsage:
    """Measure the resource usage of ``root`` and its descendants."""
    cpu_seconds = 0.0
    resident_bytes = 0
    is_sleeping = True
    for process in _list_process_tree(root):
        with suppress(psutil.Error):
            times = process.cpu_times()
            cpu_seconds += times.user + times.system + times.children_user + times.children_system
            resident_bytes += process.memory_info().rss
            is_sleeping &= process.status() == psutil.STATUS_SLEEPING
    return _ResourceUsage(cpu_seconds, resident_bytes / _BYTES_PER_MEGABYTE, is_sleeping)


def _kill_process_tree(root: psutil.Popen) -> None:
    """Kill ``root``, its descendants and its process group, and close its pipes."""
    for process in _list_process_tree(root):
        with suppress(psutil.Error):
            process.kill()
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(root.pid, signal.SIGKILL)
    root.wait()
    for stream in (root.stdin, root.stdout):
        with suppress(OSError):
            stream.close()
