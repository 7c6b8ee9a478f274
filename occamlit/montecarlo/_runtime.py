"""Estimate the duration of a run from a few of its trials."""

import time
from collections.abc import Callable

from occamlit._typing import IntArray
from occamlit.montecarlo.limits import MAX_RUNTIME

#: A measurement is reliable from this many seconds, if it takes this many times as long as one
#: trial did: fixed overheads are then at most half of it.
MIN_RELIABLE_DURATION = 0.3
MIN_DURATION_RATIO = 2
#: A measurement of this many seconds is accepted in any case, so that the error comes quickly.
MAX_MEASUREMENT_DURATION = 5
#: Each measurement uses this many times the trials of the last.
TRIAL_GROWTH_FACTOR = 4
SECONDS_PER_HOUR = 3_600


def check_runtime(
    process_trials: Callable[[int, int], None], sizes: IntArray, trials: int, block_trials: int
) -> None:
    """Raise if ``process_trials(n, trials)`` at every size would take longer than the limit."""
    process_trials(int(sizes.max()), 1)  # warms caches, and raises if the largest size is invalid
    timed_trials = 1
    durations = []
    while True:
        start = time.process_time()
        process_trials(int(sizes.mean()), timed_trials)
        duration = time.process_time() - start
        durations.append(duration)
        estimate = duration * len(sizes) * trials / timed_trials
        if estimate <= MAX_RUNTIME:
            return
        reliable_duration = max(MIN_RELIABLE_DURATION, MIN_DURATION_RATIO * durations[0])
        is_reliable = duration > min(reliable_duration, MAX_MEASUREMENT_DURATION)
        if is_reliable or timed_trials >= block_trials:
            raise ValueError(
                f"this run would take about {estimate / SECONDS_PER_HOUR:,.1f} hours, and the "
                f"limit is {MAX_RUNTIME / SECONDS_PER_HOUR:g}; request at most "
                f"{int(trials * MAX_RUNTIME / estimate):,} trials, or fewer or smaller sizes"
            )
        timed_trials = min(TRIAL_GROWTH_FACTOR * timed_trials, block_trials)
