"""Elementwise bisection that starts from an estimate. Arguments are not checked here."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from occamlit._typing import FloatArray, Floats, IntArray, Integers

#: The largest sample size, about 9e15. Above it, floats cannot represent every integer.
MAX_SAMPLE_SIZE = 2**53
#: Probabilities are searched on a grid of floats whose last bits, this many, are 0.
_IGNORED_BITS = 12
#: The relative step in n over which a slope is measured, large enough to exceed rounding error.
_SLOPE_STEP = 1e-6


def find_first_integer(
    predicate: Callable[[IntArray], ArrayLike],
    estimate: Floats | Integers,
    low: Floats | Integers,
    high: int = MAX_SAMPLE_SIZE,
) -> IntArray:
    """Return the least integer from ``low`` at which ``predicate`` is true, or else ``high``.

    Once true, the predicate must stay true. Steps away from ``estimate`` double until they bracket
    the result, and bisection follows. A poor estimate costs time, never correctness.
    """
    probe = np.asarray(np.minimum(np.maximum(estimate, low), np.int64(high)), dtype=np.int64)
    last_false = np.asarray(low, dtype=np.int64) - 1
    first_true = np.asarray(high, dtype=np.int64)
    max_step = 1
    while True:
        is_true = np.asarray(predicate(probe[()]), dtype=np.bool_)
        first_true = np.where(is_true, probe, first_true)
        last_false = np.where(is_true, last_false, probe)
        width = first_true - last_false
        if (width <= 1).all():
            return first_true
        step = np.minimum(np.int64(max_step), width // 2)
        probe = np.where(is_true, first_true - step, last_false + step)
        max_step = min(2 * max_step, high)


def find_peak(curve: Callable[[FloatArray], Floats], start: Floats) -> FloatArray:
    """Return the integer n ≥ ``start``, as a float, at which a unimodal ``curve`` is highest."""

    def is_decreasing(n: IntArray) -> ArrayLike:
        return curve(n + np.ceil(_SLOPE_STEP * n)) < curve(n.astype(np.float64))

    return find_first_integer(is_decreasing, start, start).astype(np.float64)


def bracket_probability(
    predicate: Callable[..., ArrayLike], estimate: ArrayLike, *arguments: ArrayLike
) -> tuple[FloatArray, FloatArray]:
    """Bound, from below and above, the p at which ``predicate(p, *arguments)`` becomes true.

    Positive floats are ordered like their bit patterns, so the search runs on those. Each limit
    moves outward by one more grid step, about 1 part in 10**12, to cover rounding error in the
    predicate. If the predicate is never true, the upper limit is 1.
    """
    max_index = int(_get_grid_index(1.0))
    index = np.minimum(_get_grid_index(estimate) + 1, np.int64(max_index))
    is_true_below = np.asarray(predicate(_get_grid_value(index - 1), *arguments), dtype=np.bool_)
    is_true = np.asarray(predicate(_get_grid_value(index), *arguments), dtype=np.bool_)
    needs_search = is_true_below | ((index < max_index) & ~is_true)
    if needs_search.any():  # only these elements, so that one poor estimate cannot slow the rest
        index = np.array(index)
        subset = [np.broadcast_to(array, index.shape)[needs_search] for array in arguments]
        index[needs_search] = find_first_integer(
            lambda probe: predicate(_get_grid_value(probe), *subset),
            index[needs_search],
            low=0,
            high=max_index,
        )
    return _get_grid_value(np.maximum(index - 2, 0)), np.minimum(_get_grid_value(index + 1), 1.0)


def _get_grid_index(p: ArrayLike) -> IntArray:
    """Return the index of the last grid value that is at most ``p``."""
    return np.asarray(p, dtype=np.float64).view(np.int64) >> _IGNORED_BITS


def _get_grid_value(index: IntArray) -> FloatArray:
    """Return the probability at a grid index."""
    return (index << _IGNORED_BITS).view(np.float64)
