"""Fixtures for the comparisons with mpmath."""

import mpmath
import numpy as np
import pytest


@pytest.fixture(autouse=True)
def set_mpmath_precision():
    with mpmath.workdps(60):
        yield


@pytest.fixture
def draw_log_uniform():
    """Return a function that draws rows whose base-10 logarithms are uniform on given ranges."""

    def draw_rows(row_count, *ranges):
        low, high = np.transpose(ranges)
        exponents = np.random.default_rng(0).uniform(low, high, (row_count, len(ranges)))
        return (10**exponents).tolist()

    return draw_rows
