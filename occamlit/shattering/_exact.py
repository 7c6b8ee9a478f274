"""Evaluation of counting formulas in Python's unbounded integers."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from occamlit._typing import IntArray, Integers
from occamlit._validation import check_count, require_all

_MAX_FLOAT = 1e308


def evaluate_exactly(formula: Callable[..., int], **counts: ArrayLike) -> Integers:
    """Apply ``formula`` elementwise. An array result is of int64 if that fits, else of floats."""
    for name, value in counts.items():
        check_count(name, value)
    vectorized = np.vectorize(lambda *values: formula(*map(int, values)), otypes=[object])
    exact = vectorized(*counts.values())
    if exact.ndim == 0:
        return int(exact.item())
    require_all(exact < _MAX_FLOAT, "a count is too large for an array; pass one n at a time")
    result: IntArray = exact.astype(np.int64 if np.all(exact < 2**63) else np.float64)
    return result
