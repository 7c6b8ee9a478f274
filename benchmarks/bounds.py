"""The time of each bound, on one value and on a million.

The million inputs are drawn once, with a fixed seed: n and δ span several orders of magnitude, and
every other argument varies too. The time for one value is the mean over the first 100 inputs,
passed as Python numbers. The baseline for the array call is a loop over scalars, extrapolated from
those 100. Each time is the best of three runs, or of one run if the million takes over a second.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from benchmarks.timing import format_duration, measure_best_time
from occamlit._typing import FloatArray, IntArray
from occamlit.bounds import binomial, classical, occam, pac_bayes, slowdown, vc

ARRAY_SIZE = 1_000_000
SCALAR_CALL_COUNT = 100
#: An array call that takes longer than this many seconds is timed only once.
MAX_REPEATED_SECONDS = 1.0
INTERVAL_TRIALS = 2000

type Bound = Callable[..., object]


def generate_cases() -> Iterator[tuple[str, Bound, tuple[FloatArray | IntArray, ...]]]:
    """Yield each bound's name, the bound, and a column of inputs for each argument."""
    rng = np.random.default_rng(0)
    h = rng.integers(1, 50, ARRAY_SIZE)
    bits = rng.integers(0, 500, ARRAY_SIZE)
    h_complex = h + rng.integers(1, 50, ARRAY_SIZE)
    n = np.rint(10 ** rng.uniform(2, 6, ARRAY_SIZE))
    delta = 10 ** rng.uniform(-6, -1, ARRAY_SIZE)
    rate = rng.uniform(0.005, 0.4, ARRAY_SIZE)
    errors = np.floor(rate * n)
    yield "vc.epsilon", vc.epsilon, (h, n, delta)
    yield "vc.delta", vc.delta, (h, n, rate)
    yield "vc.tuned_epsilon", vc.tuned_epsilon, (h, n, delta)
    yield "vc.sample_size", partial(vc.sample_size, "erm"), (h, h_complex, rate, delta)
    yield "vc.switch_point", vc.switch_point, (h, h_complex, rate, delta)
    yield "classical.devroye", partial(classical.devroye, np.log1p), (n, delta)
    erm_right_from = partial(slowdown.erm_right_from, "squared")
    yield "slowdown.erm_right_from", erm_right_from, (h, -rate, delta)
    yield "occam.epsilon", occam.epsilon, (bits, n, delta)
    yield "occam.sample_size", occam.sample_size, (bits, rate, delta)
    yield "occam.hoeffding_epsilon", occam.hoeffding_epsilon, (bits, n, delta)
    yield "occam.mcallester_bound", occam.mcallester_bound, (rate, bits, n, delta)
    yield "binomial.kl_inverse", binomial.kl_inverse, (rate, bits / n)
    yield "binomial.tail_inverse", binomial.tail_inverse, (errors, n, delta)
    yield "binomial.tail_bound", binomial.tail_bound, (errors, 10 * bits, n, delta)
    interval = partial(binomial.interval, n=INTERVAL_TRIALS)
    successes = np.floor(INTERVAL_TRIALS * rate)
    yield f"binomial.interval, {INTERVAL_TRIALS:,} trials", interval, (successes,)
    yield "pac_bayes.kl_bound", pac_bayes.kl_bound, (rate, bits, n, delta)
    yield "pac_bayes.linear_bound", partial(pac_bayes.linear_bound, lam=2), (rate, bits, n, delta)


def call_on_rows(bound: Bound, rows: list[tuple[float, ...]]) -> None:
    """Call ``bound`` once for each row of scalar arguments."""
    for row in rows:
        bound(*row)


def run_benchmarks() -> Iterator[tuple[str, str, str, str]]:
    """Yield table rows: the case, its time, the baseline and their ratio."""
    for name, bound, columns in generate_cases():
        rows = list(zip(*(column[:SCALAR_CALL_COUNT].tolist() for column in columns), strict=True))
        scalar_seconds = measure_best_time(partial(call_on_rows, bound, rows)) / SCALAR_CALL_COUNT
        yield f"{name}, one value", format_duration(scalar_seconds), "", ""

        array_call = partial(bound, *columns)
        array_seconds = measure_best_time(array_call, repeats=1)
        if array_seconds < MAX_REPEATED_SECONDS:
            array_seconds = min(array_seconds, measure_best_time(array_call, repeats=2))
        loop_seconds = scalar_seconds * ARRAY_SIZE
        yield (
            f"{name}, a million",
            format_duration(array_seconds),
            f"loop: {format_duration(loop_seconds)}",
            f"{loop_seconds / array_seconds:,.0f}× as fast",
        )
