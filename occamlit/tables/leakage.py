"""Find a column that was computed from the classes of the same rows."""

from collections.abc import Iterator

import numpy as np

from occamlit._typing import IndexArray
from occamlit.tables.columns import Column
from occamlit.tables.problems import Problem, Remedy

#: A column's values may have been rounded to three decimals.
ROUNDING_TOLERANCE = 6e-4
MIN_FRACTIONAL_LEVELS = 3


def find_target_encoding(column: Column, labels: IndexArray) -> Iterator[Problem]:
    """Find a column in which each value is the frequency of one class among its own rows."""
    if column.kind != "numbers":
        return
    values = column.values
    is_repeated = MIN_FRACTIONAL_LEVELS <= column.distinct_count < len(values)
    if not (is_repeated and values.min() >= 0 and values.max() <= 1):
        return
    counts = np.bincount(column.codes)
    levels = np.bincount(column.codes, values) / counts

    def matches_frequencies(label: int) -> bool:
        frequencies = np.bincount(column.codes, labels == label) / counts
        fractional_count = np.count_nonzero((frequencies > 0) & (frequencies < 1))
        error = np.abs(levels - frequencies).max()
        return bool(fractional_count >= MIN_FRACTIONAL_LEVELS and error <= ROUNDING_TOLERANCE)

    # The column's mean is the frequency of the class that it encodes.
    mean_errors = np.abs(np.bincount(labels) / len(labels) - values.mean())
    if any(map(matches_frequencies, np.flatnonzero(mean_errors <= ROUNDING_TOLERANCE).tolist())):
        yield Problem(
            f"column {column.name!r} was computed from the target: each value is the frequency of "
            "one class among the rows that have it. Use the column that it replaced",
            Remedy("To leave it out", {"leave_out": [column.name]}),
        )
