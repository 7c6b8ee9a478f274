"""Find serial numbers and dates, which describe a row's position in the table and not the row.

Assigned after sorting by class, they reveal the class of each row in the table and of no new row.
"""

import re
from collections.abc import Hashable, Iterator

import numpy as np
from scipy import special

from occamlit._typing import FloatArray, IndexArray
from occamlit.tables.agreement import argsort_with_random_ties, has_long_runs
from occamlit.tables.columns import MAX_EXACT_INTEGER, Column
from occamlit.tables.problems import Problem, Remedy

MIN_IDENTIFIER_VALUES = 20
#: A column is nearly unique if it has this many distinct values for each cell.
MIN_DISTINCT_FRACTION = 0.75
#: In a short table, a sorted measurement is often nearly unique, so the limit is higher.
SHORT_TABLE_ROWS = 100
MIN_SHORT_DISTINCT_FRACTION = 0.9
#: The level of the test for fewer equal pairs than independent draws would give.
SIGNIFICANCE_LEVEL = 1e-4
#: Pairs up to this many grid steps apart estimate how many equal pairs to expect.
NEIGHBOURHOOD_STEPS = 4
#: A column is in table order if this fraction of its steps do not go against its direction.
MIN_MONOTONE_FRACTION = 0.95
#: A column in table order is rejected if the class changes along it at most this often, relative
#: to chance. The limit for integers is strict, as a table may be sorted by a measurement.
MAX_CHANGE_RATIOS = {"numbers": 0.15, "dates": 0.5}
#: In a table that is sorted by class, a column in any order is rejected at this ratio.
MAX_SEPARATION_RATIO = 0.03
#: A tail is the outer tenth of the values, if its median gap is this multiple of the others'.
MIN_TAIL_GAP_RATIO = 1.8
MIN_TAIL_GAPS = 5

IDENTIFIER_WORDS = {"id", "identifier", "serial", "rowid", "rownames", "uid"}
DATE_WORDS = {"date", "datetime", "day", "time", "timestamp"}


def split_words(name: Hashable) -> list[str]:
    """Split a column name such as ``PatientID`` or ``patient_id`` into lower-case words."""
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", str(name))]


def find_identifier(column: Column, labels: IndexArray) -> Iterator[Problem]:
    """Find a column of serial numbers, or of dates that follow the class indices ``labels``."""
    if column.kind not in MAX_CHANGE_RATIOS:
        return
    words = set(split_words(column.name))
    is_date = column.kind == "dates" or not words.isdisjoint(DATE_WORDS)
    values = column.convert_to_floats()
    if not is_date and (values[:MIN_IDENTIFIER_VALUES] % 1 > 0).any():
        return
    n = len(values) - np.count_nonzero(column.is_missing)
    is_nearly_unique = column.distinct_count >= MIN_DISTINCT_FRACTION * n
    if n < MIN_IDENTIFIER_VALUES or not (is_date or is_nearly_unique):
        return
    values, labels = values[~column.is_missing], labels[~column.is_missing]
    if not is_date and (values % 1).any():
        return

    removal = {"leave_out": [column.name]}
    leave_out = Remedy("A model that used it could get a false bound. To leave it out", removal)
    subject = f"column {column.name!r} appears to be a row identifier"
    is_number = column.kind == "numbers" and is_nearly_unique
    if is_number and has_too_few_repeats(values):
        reason = f"its {n:,} integers repeat far less often than independent draws would"
        yield Problem(f"{subject}: {reason}", leave_out)
    elif is_number and not words.isdisjoint(IDENTIFIER_WORDS):
        reason = f"it is named like one, and has {column.distinct_count:,} distinct values"
        yield Problem(
            f"{subject}: {reason}", leave_out, Remedy("If it is a measurement, rename it")
        )
    elif _follows_classes(column, values, labels, is_date):
        reason = "its values are serial, and the classes come in blocks along them"
        condition = "If it is a measurement, and the rows are independent but sorted"
        shuffle = [] if has_too_few_repeats(values) else [Remedy(condition, {"shuffle": True})]
        yield Problem(f"{subject}: {reason}", leave_out, *shuffle)


def _follows_classes(column: Column, values: FloatArray, labels: IndexArray, is_date: bool) -> bool:
    """Return whether the classes come in blocks along ``values``, which look assigned in order."""
    min_count = MIN_SHORT_DISTINCT_FRACTION * len(values)
    if not is_date and len(values) < SHORT_TABLE_ROWS and column.distinct_count < min_count:
        return False
    if not is_date and _has_tails(values):
        return False
    steps = np.diff(values)
    is_monotone = max(np.mean(steps >= 0), np.mean(steps <= 0)) >= MIN_MONOTONE_FRACTION
    if is_monotone or (is_date and has_too_few_repeats(values)):
        max_ratio = MAX_CHANGE_RATIOS[column.kind]
    elif has_long_runs(labels, MAX_CHANGE_RATIOS["numbers"]):
        max_ratio = MAX_SEPARATION_RATIO
    else:
        return False
    return has_long_runs(labels[argsort_with_random_ties(values)], max_ratio)


def _has_tails(values: FloatArray) -> bool:
    """Return whether ``values`` thin out at both ends, as measurements do and serials do not."""
    gaps = np.diff(np.sort(values))
    tail_size = len(gaps) // 10
    if tail_size < MIN_TAIL_GAPS:
        return False
    tail_gap = min(np.median(gaps[:tail_size]), np.median(gaps[-tail_size:]))
    return bool(tail_gap > MIN_TAIL_GAP_RATIO * max(np.median(gaps[tail_size:-tail_size]), 1))


def has_too_few_repeats(values: FloatArray) -> bool:
    """Test whether integers have fewer equal pairs than independent draws from any distribution.

    On a grid of k points, two independent draws are equal with probability at least 1/k. They are
    also equal with at least 1/(2w + 1) of the probability that they are within w steps.
    """
    levels, counts = np.unique(values, return_counts=True)
    if len(levels) < 2 or (levels % 1).any() or np.abs(levels).max() >= MAX_EXACT_INTEGER:
        return False
    offsets = (levels - levels[0]).astype(np.int64)
    positions = np.repeat(offsets // np.gcd.reduce(offsets), counts)
    n = len(positions)
    window_ends = np.searchsorted(positions, positions + NEIGHBOURHOOD_STEPS, side="right")
    close_pair_count = (window_ends - np.arange(1, n + 1)).sum()
    expected_count = max(
        n * (n - 1) / 2 / (positions[-1] + 1), close_pair_count / (2 * NEIGHBOURHOOD_STEPS + 1)
    )
    equal_pair_count = (counts * (counts - 1) // 2).sum()
    return bool(special.pdtr(equal_pair_count, expected_count) < SIGNIFICANCE_LEVEL)
