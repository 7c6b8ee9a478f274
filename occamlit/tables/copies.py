"""Find exact copies of rows that chance does not explain."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from occamlit._typing import BoolArray, IndexArray
from occamlit.tables.collisions import estimate_collision_probability
from occamlit.tables.columns import Column
from occamlit.tables.problems import Problem, Remedy, format_names

#: The estimated probability that two rows are equal is rough, and is multiplied by this.
PROBABILITY_FACTOR = 3
#: Copies are few up to this multiple of the square root of n. A bound then leaves them out.
FEW_COPIES_FACTOR = 1.5
#: Otherwise the table is rejected if the unexplained copies exceed this multiple.
TOLERANCE_FACTOR = 0.5
#: Some frequent rows, such as a row of zeros, may be atoms of the distribution: this fraction of
#: the distinct rows, within these limits.
ATOM_FRACTION = 0.03
ATOM_COUNT_LIMITS = (4, 20)
#: A column with at most this many distinct values is discrete.
MAX_DISCRETE_LEVELS = 15
#: Fewer distinct rows cannot be told from the levels of one discrete variable.
MIN_DISTINCT_ROWS = 8
MIN_REPEATED_ROWS = 30
MIN_WIDE_COLUMNS = 10
#: A text column with this many distinct values for each row is a label of the rows.
MIN_LABEL_FRACTION = 0.9

_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_HASH_SHIFT = np.uint64(32)

INDEPENDENCE_REMEDY = Remedy(
    "If you know that each row was drawn independently", {"assume_independent": True}
)
GROUPS_REMEDY = Remedy("If a column says whose row it is", {"groups": "COLUMN"})


def find_copies(columns: list[Column]) -> tuple[IndexArray | None, list[Problem]]:
    """Return the first occurrence of each row and a problem, if copies are too frequent.

    ``columns`` include the target. Text that names each row is ignored, as it would hide copies.
    """
    n = len(columns[0].values)
    label_names = [column.name for column in columns if _is_row_label(column)]
    columns = [column for column in columns if not _is_row_label(column)]
    if not columns:
        return None, []
    hashes = hash_rows(columns)
    tolerance = TOLERANCE_FACTOR * math.sqrt(n)
    copy_count = n - len(pd.unique(hashes))
    if copy_count <= FEW_COPIES_FACTOR * math.sqrt(n):
        return None, []
    _, first_rows, counts = np.unique(hashes, return_index=True, return_counts=True)
    distinct_columns = [column.select_rows(first_rows) for column in columns]
    if not any(count > tolerance for count in _count_by_region(distinct_columns, counts)):
        return None, []
    removal = {"leave_out": label_names} if label_names else {}
    exception = f" apart from column {format_names(label_names)}" if label_names else ""
    problem = Problem(
        f"{copy_count:,} of the {n:,} rows are exact copies of other rows{exception}, far more "
        "than chance explains; duplicate rows are not independent evidence",
        Remedy(
            f"If they are not separate observations, to keep {n - copy_count:,} rows",
            removal | {"drop_duplicates": True},
        ),
        GROUPS_REMEDY,
        INDEPENDENCE_REMEDY,
    )
    return np.sort(first_rows), [problem]


def mark_few_copies(columns: list[Column]) -> BoolArray:
    """Mark the rows that equal another row, unless there are more than a few copies.

    A few copies do not show that the rows are dependent, but they may, so they are no evidence.
    """
    n = len(columns[0].values)
    compared_columns = [column for column in columns if not _is_row_label(column)]
    codes, hashes = pd.factorize(hash_rows(compared_columns or columns))
    has_few_copies = n - len(hashes) <= FEW_COPIES_FACTOR * math.sqrt(n)
    return np.asarray((np.bincount(codes)[codes] > 1) & has_few_copies)


def _is_row_label(column: Column) -> bool:
    """Return whether a column is text that names each row."""
    min_count = MIN_LABEL_FRACTION * len(column.values)
    return column.kind == "categories" and column.distinct_count > min_count


def hash_rows(columns: list[Column]) -> np.ndarray:
    """Return a 64-bit hash of each row."""
    hashes = np.zeros(len(columns[0].values), dtype=np.uint64)
    for column in columns:
        if column.kind == "numbers":
            hashes ^= (column.values + 0.0).view(np.uint64)  # -0.0 + 0.0 is 0.0
        elif column.values.dtype == bool:
            hashes ^= column.values
        else:
            hashes ^= column.codes.astype(np.uint64)
        hashes ^= hashes >> _HASH_SHIFT
        hashes += _HASH_MULTIPLIER
        hashes *= _HASH_MULTIPLIER
    return hashes


def _count_by_region(columns: list[Column], counts: IndexArray) -> Iterator[float]:
    """Yield the unexplained copies among all the distinct rows, and among the more unusual half.

    In a wide table, natural repeats of nearly empty rows could hide copies of the other rows.
    """
    yield _count_unexplained_copies(columns, counts)
    if len(columns) >= MIN_WIDE_COLUMNS:
        log_frequencies = np.sum([np.log(np.bincount(c.codes))[c.codes] for c in columns], axis=0)
        rows = np.flatnonzero(log_frequencies <= np.median(log_frequencies))
        yield _count_unexplained_copies([c.select_rows(rows) for c in columns], counts[rows])


def _count_unexplained_copies(columns: list[Column], counts: IndexArray) -> float:
    """Estimate how many more copies there are than independent draws would give.

    ``columns`` hold the distinct rows in a pseudo-random order, and ``counts`` their frequencies.
    """
    columns = [column for column in columns if column.codes.any()]
    level_counts = [int(column.codes.max()) + 1 for column in columns]
    is_discrete = max(level_counts, default=0) <= MAX_DISCRETE_LEVELS
    if len(counts) < MIN_DISTINCT_ROWS or (is_discrete and math.prod(level_counts) <= counts.sum()):
        return 0
    if len(counts) > MAX_DISCRETE_LEVELS and np.gcd.reduce(counts) > 1:  # stacked on itself
        return float(counts.sum() - len(counts))
    plain_rows = np.flatnonzero(~_has_distinctive_cell(columns))
    atom_count = int(np.clip(ATOM_FRACTION * len(counts), *ATOM_COUNT_LIMITS))
    atoms = plain_rows[np.argsort(-counts[plain_rows])[:atom_count]]
    probability = estimate_collision_probability(columns, counts)
    # Where some people round their answers, the rows of the others dilute the estimate.
    repeated = np.flatnonzero(counts > 1)
    if MIN_REPEATED_ROWS <= len(repeated) < len(counts):
        repeated_columns = [column.select_rows(repeated) for column in columns]
        share = counts[repeated].sum() / counts.sum()
        estimate = estimate_collision_probability(repeated_columns, counts[repeated])
        probability = max(probability, share**2 * estimate)
    support_size = 1 / (PROBABILITY_FACTOR * probability)
    n = counts.sum() - counts[atoms].sum()
    # The mean number of distinct rows among n draws from that many equally likely ones.
    expected_distinct_count = -support_size * math.expm1(-n / support_size)
    return float(expected_distinct_count - (len(counts) - len(atoms)))


def _has_distinctive_cell(columns: list[Column]) -> BoolArray:
    """Return whether each row has a measured value that no other row has, and that is no limit."""
    result = np.zeros(len(columns[0].values), dtype=bool)
    for column in columns:
        if column.kind != "categories" and column.distinct_count > MAX_DISCRETE_LEVELS:
            values = column.convert_to_floats()
            is_interior = (np.nanmin(values) < values) & (values < np.nanmax(values))
            result |= is_interior & (values != 0) & (np.bincount(column.codes)[column.codes] == 1)
    return result
