"""Reproducible permutations of a table's rows."""

import zlib

import numpy as np
import pandas as pd

from occamlit._typing import IndexArray, IntArray
from occamlit.tables.columns import factorize_integers

INT64_LIMIT = 2**63


def compute_fixed_permutation(row_count: int) -> IndexArray:
    """Return a permutation that depends on ``row_count`` alone, so i.i.d. rows stay i.i.d."""
    return np.random.default_rng([row_count, 1]).permutation(row_count)


def compute_canonical_permutation(columns: list[np.ndarray]) -> IndexArray:
    """Return a pseudo-random permutation of the rows of ``columns``, a list of 1-D arrays.

    The rows are sorted lexicographically, then shuffled with a seed derived from the sorted last
    column. The shuffled table is therefore the same for every input order, and the caller has no
    seed to vary in search of a better result.
    """
    sorted_rows = _argsort_rows(columns)
    codes, _ = pd.factorize(columns[-1][sorted_rows])
    seed = zlib.crc32(codes.astype("<i8").tobytes())
    return np.random.default_rng(seed).permutation(sorted_rows)


def _argsort_rows(columns: list[np.ndarray]) -> IndexArray:
    """Sort the rows lexicographically, by packing each row's ranks into one integer key."""
    row_count = len(columns[0])
    keys = np.zeros(row_count, dtype=np.int64)
    key_limit = 1
    for values in columns:
        if key_limit * row_count >= INT64_LIMIT:  # compact the keys before they overflow
            keys, key_limit = _compute_ranks(keys)
            if key_limit == row_count:  # the keys are already unique
                break
        ranks, rank_limit = _compute_ranks(values)
        keys = keys * rank_limit + ranks
        key_limit *= rank_limit
    return np.argsort(keys)


def _compute_ranks(values: np.ndarray) -> tuple[IntArray, int]:
    """Return integers that sort as ``values`` do, and their exclusive limit, at most the length."""
    if values.dtype == object:  # categories of mixed types are comparable only as strings
        codes, categories = pd.factorize(values)
        names = np.array([str(category) for category in categories], dtype="T")
        ranks, rank_limit = _compute_ranks(names)
        return ranks[codes], rank_limit
    levels, ranks = factorize_integers(values) or np.unique(values, return_inverse=True)
    return ranks, len(levels)
