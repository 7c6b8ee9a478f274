"""Estimate the probability that two independent rows are equal, from a table's distinct rows.

The probability is a product over the columns, of agreement on each given agreement on those
before it. Pairs of distinct rows estimate each factor, so that copies do not explain themselves.
Of several estimates the largest is taken, but the result is not an upper bound.
"""

import math

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from occamlit._typing import FloatArray, IndexArray
from occamlit.tables.columns import Column

MAX_SAMPLE_ROWS = 5_000
#: A conditional probability is estimated only from this many pairs, or from a few that all agree.
MIN_PAIR_COUNT = 30
MIN_UNANIMOUS_PAIRS = 3
MAX_CONDITIONS = 12
#: Some columns determine the rest if at least MIN_PREDICTED_PAIRS pairs of distinct rows should
#: agree on them, and at most MAX_OBSERVED_FRACTION of that number do.
MIN_PREDICTED_PAIRS = 2
MAX_OBSERVED_FRACTION = 0.1
#: A product below this is negligible at any permitted number of rows.
MIN_PROBABILITY = 1e-20
#: A column's grid step at a value is the least of this many gaps on each side.
RESOLUTION_WINDOW = 10
MIN_GRID_LEVELS = 5
ROUNDING_TOLERANCE = 1e-12
#: A column is dense if its values fill this fraction of their grid.
MIN_DENSE_OCCUPANCY = 0.4


def estimate_collision_probability(columns: list[Column], counts: IndexArray) -> float:
    """Return the estimate for distinct rows in a random order, which occur ``counts`` times."""
    occupancies = np.array([_compute_occupancy(column, counts) for column in columns])
    shares = [np.bincount(column.codes, counts) / counts.sum() for column in columns]
    min_rates = occupancies * [np.sum(share**2) for share in shares]
    codes = [column.codes[:MAX_SAMPLE_ROWS] for column in columns]
    ranks = pd.DataFrame(
        {
            index: codes[index] if column.kind == "categories" else column.values[:MAX_SAMPLE_ROWS]
            for index, column in enumerate(columns)
        }
    ).rank(na_option="top")
    with np.errstate(invalid="ignore"):  # a column may be constant in these rows
        correlations = np.abs(np.nan_to_num(np.atleast_2d(np.corrcoef(ranks.T))))

    # A derived column is free only if it comes after its sources, which may be coarser or finer.
    level_counts = np.array([len(share) for share in shares])
    coarse_first = np.argsort(level_counts, kind="stable")
    dense_first = np.lexsort((-level_counts, occupancies < MIN_DENSE_OCCUPANCY))
    products = [
        _multiply_factors(order, codes, min_rates, correlations)
        for order in (coarse_first, dense_first)
    ]
    return max(*products, _extrapolate_near_misses(codes, correlations))


def _extrapolate_near_misses(codes: list[IndexArray], correlations: FloatArray) -> float:
    """Estimate the probability from the pairs that differ in one column.

    They reveal a small, dense region, which the conditional rates average away.
    """
    weights = np.random.default_rng(0).integers(2**62, size=len(codes))
    hashes = weights @ np.array(codes)
    pair_count = 0.0
    for index, weight in enumerate(weights):
        if near_miss_count := _count_pairs(pd.factorize(hashes - weight * codes[index])[0]):
            others = np.delete(np.arange(len(codes)), index)
            rate = _estimate_agreement(index, others, codes, correlations)
            pair_count += near_miss_count * rate
    return pair_count / math.comb(len(hashes), 2)


def _multiply_factors(
    order: IndexArray, codes: list[IndexArray], min_rates: FloatArray, correlations: FloatArray
) -> float:
    """Multiply the conditional probabilities of the columns in ``order``, until they form a key."""
    row_count = len(codes[0])
    cells = np.zeros(row_count, dtype=np.intp)
    probability = 1.0
    for position, index in enumerate(order):
        rate = _estimate_agreement(index, order[:position], codes, correlations)
        rate = max(rate, min_rates[index])
        probability *= rate
        predicted_count = rate * _count_pairs(cells)
        cells = _refine_partition(cells, codes[index])
        is_key = (
            predicted_count >= MIN_PREDICTED_PAIRS
            and _count_pairs(cells) <= MAX_OBSERVED_FRACTION * predicted_count
        )
        if is_key or probability < MIN_PROBABILITY:
            break
    return max(probability, MIN_PROBABILITY)


def _estimate_agreement(
    index: int, others: IndexArray, all_codes: list[IndexArray], correlations: FloatArray
) -> float:
    """Return the greatest rate of agreement on one column, given the most correlated ``others``."""
    codes = all_codes[index]
    others = others[np.argsort(-correlations[index, others], kind="stable")][:MAX_CONDITIONS]
    cells = np.zeros(len(codes), dtype=np.intp)
    rate = 0.0
    for condition in [cells, *(all_codes[other] for other in others)]:
        cells = _refine_partition(cells, condition)
        pair_count = _count_pairs(cells)
        agreement_count = _count_pairs(_refine_partition(cells, codes))
        if pair_count < MIN_PAIR_COUNT:
            if agreement_count == pair_count >= MIN_UNANIMOUS_PAIRS:
                rate = max(rate, pair_count / (pair_count + 1))
            break
        rate = max(rate, agreement_count / pair_count)
    return rate


def _refine_partition(cells: IndexArray, codes: IndexArray) -> IndexArray:
    """Split a partition of the rows by the values of one more column."""
    return np.asarray(pd.factorize(cells * (codes.max() + 1) + codes)[0])


def _count_pairs(cells: IndexArray) -> int:
    """Count the pairs of rows that are in the same cell of a partition."""
    sizes = np.bincount(cells)
    return int((sizes * (sizes - 1)).sum() // 2)


def _compute_occupancy(column: Column, counts: IndexArray) -> float:
    """Return about what fraction of its grid a column fills: 1 for ages, little for weights."""
    if column.kind == "categories":
        return 1
    values = column.convert_to_floats()[~column.is_missing]
    levels, indices = np.unique(values / 2, return_inverse=True)
    # Where most people give round numbers, the repeated values fill a coarser grid.
    repeated_levels = levels[np.bincount(indices, counts[~column.is_missing]) > 1]
    grids = [levels, repeated_levels] if len(repeated_levels) >= MIN_GRID_LEVELS else [levels]
    return max(map(_compare_gaps, grids))


def _compare_gaps(levels: FloatArray) -> float:
    """Return the median ratio of the local grid step to the gap between sorted values."""
    gaps = np.diff(levels)
    gaps = gaps[gaps > ROUNDING_TOLERANCE * np.abs(levels[1:])]
    if not len(gaps):
        return 1
    windows = sliding_window_view(
        np.pad(gaps, RESOLUTION_WINDOW, "edge"), 2 * RESOLUTION_WINDOW + 1
    )
    return float(np.median(windows.min(axis=1) / gaps))
