"""The entry point of a worker process, which ``process.start_worker`` starts in its own group.

Each line of standard input is a JSON request ``[request_id, step]``, and each line of standard
output is a reply ``[request_id, failure]``.
"""

import json
import os
import queue
import signal
import sys
import threading
from typing import NoReturn, TextIO

from occamlit.course.execution.session import NotebookSession
from occamlit.course.execution.steps import ExecutionStep

_STDIN_DESCRIPTOR = 0
_STDOUT_DESCRIPTOR = 1


def main(max_file_bytes: int, max_cpu_seconds: int) -> NoReturn:
    """Serve requests until the grader kills this process or closes its standard input.

    Parameters
    ----------
    max_file_bytes : int
        The operating system's limit on the size of a file that this process writes.
    max_cpu_seconds : int
        The operating system's limit on the CPU time of this process.
    """
    _set_resource_limits(max_file_bytes, max_cpu_seconds)
    request_stream, reply_stream = _detach_standard_streams()
    requests: queue.Queue[str] = queue.Queue()
    threading.Thread(target=_read_requests, args=(request_stream, requests), daemon=True).start()
    session = NotebookSession()
    while True:
        request_id, step_fields = json.loads(requests.get())
        failure = session.run_step(ExecutionStep(**step_fields))
        reply_stream.write(json.dumps([request_id, failure]) + "\n")
        reply_stream.flush()


def _set_resource_limits(max_file_bytes: int, max_cpu_seconds: int) -> None:
    """Set each POSIX resource limit that has no hard limit yet, and disable core dumps."""
    if sys.platform != "win32":
        import resource

        for limit, value in (
            (resource.RLIMIT_FSIZE, max_file_bytes),
            (resource.RLIMIT_CPU, max_cpu_seconds),
            (resource.RLIMIT_CORE, 0),
        ):
            _, hard_limit = resource.getrlimit(limit)
            if hard_limit == resource.RLIM_INFINITY:
                resource.setrlimit(limit, (value, value))


def _detach_standard_streams() -> tuple[TextIO, TextIO]:
    """Return duplicates of stdin and stdout, and redirect the originals to the null device."""
    request_stream = os.fdopen(os.dup(_STDIN_DESCRIPTOR), "r", encoding="utf-8")
    reply_stream = os.fdopen(os.dup(_STDOUT_DESCRIPTOR), "w", encoding="utf-8")
    for descriptor in (_STDIN_DESCRIPTOR, _STDOUT_DESCRIPTOR):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    return request_stream, reply_stream


def _read_requests(stream: TextIO, requests: queue.Queue[str]) -> NoReturn:
    """Queue each line of ``stream``. At end of file the grader has exited, so exit too."""
    for line in stream:
        requests.put(line)
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)  # the process group that the grader created for this worker
    os._exit(1)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
