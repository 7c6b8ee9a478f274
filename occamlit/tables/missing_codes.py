"""Find numbers such as -200 or 99999 that stand for a missing value."""

import re
from collections.abc import Collection, Hashable, Iterator
from dataclasses import replace

import numpy as np

from occamlit._typing import FloatArray
from occamlit.tables.columns import Column
from occamlit.tables.problems import Problem, Remedy, format_names

#: The usual codes: runs of one digit, 997 and 998, and -1, -9 or a negative round number.
CODE_PATTERN = re.compile(r"-?(9+(\.9+)?9|9+[78]|99+\.9+|7{2,}|8{2,})|-[1789]|-[1-9]0{2,}")
#: The number of extreme values, at each end of a column, that may be codes.
MAX_CODES = 3
MIN_OTHER_VALUES = 3
#: A code is this far from the other values, as a multiple of their range, if it occurs once...
MIN_SINGLE_DISTANCE = 2
#: ...or if it occurs repeatedly.
MIN_REPEATED_DISTANCE = 0.5
#: A code is also this far from them as a multiple of the median gap between them.
MIN_GAP_RATIO = 3
#: With this many other values, none negative, a repeated negative code need not be far from them.
MIN_POSITIVE_VALUES = 10
#: A number is real if more of the other values than this have the same decimals.
MAX_SHARED_FRACTION = 0.3


def find_missing_codes(
    columns: list[Column], keep_values: Collection[float] = (), *, min_count: int = 1
) -> tuple[list[Column], list[Problem]]:
    """Return ``columns`` with the likely codes missing, and one problem for each code.

    A code is reported if it occurs at least ``min_count`` times in a column.
    """
    numeric = [column for column in columns if column.kind == "numbers"]
    names_by_code: dict[float, list[Hashable]] = {}
    for column in numeric:
        for code in _find_column_codes(column.values):
            if code not in keep_values and np.count_nonzero(column.values == code) >= min_count:
                names_by_code.setdefault(code, []).append(column.name)

    problems = []
    for code, names in names_by_code.items():
        holders = [column for column in numeric if (column.values == code).any()]
        # A code of one column is a code in every column where it is the extreme value.
        select_extreme = np.nanmin if code < 0 else np.nanmax
        if len(names) > 1:
            names[:] = [
                c.name for c in holders if c.name in names or select_extreme(c.values) == code
            ]
        cell_count = sum(int((c.values == code).sum()) for c in holders if c.name in names)
        value = int(code) if code.is_integer() else code
        na_values = [value] if len(holders) == len(names) else {name: [value] for name in names}
        problems.append(
            Problem(
                f"{value} appears to be a missing-value code: it is far from the other values, in "
                f"{cell_count:,} of the cells of column {format_names(names)}",
                Remedy("To read it as missing", {"na_values": na_values}),
                Remedy("If it is a real value", {"keep_values": [value]}),
            )
        )

    def mask_codes(column: Column) -> Column:
        codes = [code for code, names in names_by_code.items() if column.name in names]
        if not codes:
            return column
        return replace(
            column, values=np.where(np.isin(column.values, codes), np.nan, column.values)
        )

    return [mask_codes(column) for column in columns], problems


def _is_code(value: float) -> bool:
    """Return whether ``value`` has the form of a missing-value code."""
    return bool(CODE_PATTERN.fullmatch(f"{value:.15g}"))


def _find_column_codes(values: FloatArray) -> Iterator[float]:
    """Yield the extreme values that have the form of a code, and are far from the others."""
    extremes = np.fmin.reduce(values, initial=np.nan), np.fmax.reduce(values, initial=np.nan)
    if not any(_is_code(float(extreme)) for extreme in extremes):
        return
    levels, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    low_count, high_count = (_count_leading_codes(side) for side in (levels, levels[::-1]))
    for low, high in np.ndindex(low_count + 1, high_count + 1):
        start, stop = low_count - low, len(levels) - high_count + high
        others = levels[start:stop]
        if len(others) < MIN_OTHER_VALUES:
            continue
        indices = [*range(start), *range(stop, len(levels))]
        if all(_is_far(levels[index], counts[index], others) for index in indices):
            yield from map(float, levels[indices])
            return


def _count_leading_codes(levels: FloatArray) -> int:
    """Count the consecutive values at the start of ``levels`` that have the form of a code."""
    return [*map(_is_code, levels[:MAX_CODES]), False].index(False)


def _is_far(code: float, count: int, others: FloatArray) -> bool:
    """Return whether ``code``, which occurs ``count`` times, is far from the sorted ``others``."""
    if code % 1 and np.isclose(others % 1, code % 1).mean() > MAX_SHARED_FRACTION:
        return False  # 99.99 among other prices
    distance = max(others[0] - code, code - others[-1])
    is_separate = distance > MIN_GAP_RATIO * np.median(np.diff(others))
    is_only_negative = code < 0 <= others[0] and len(others) >= MIN_POSITIVE_VALUES
    if count > 1 and is_only_negative and (is_separate or others[0] > 0):
        return True
    min_distance = MIN_REPEATED_DISTANCE if count > 1 else MIN_SINGLE_DISTANCE
    return bool(is_separate and distance > min_distance * (others[-1] - others[0]))
