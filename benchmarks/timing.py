"""Timers and formats shared by the benchmarks."""

import timeit
from collections.abc import Callable


def measure_best_time(job: Callable[[], object], repeats: int = 3) -> float:
    """Return the shortest wall time, in seconds, of several runs of ``job``."""
    return min(timeit.repeat(job, number=1, repeat=repeats))


def format_duration(seconds: float) -> str:
    """Format a duration with three significant figures, in s, ms or µs."""
    for unit, scale in (("s", 1.0), ("ms", 1e-3)):
        if seconds >= scale:
            return f"{seconds / scale:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"
