"""The canonical permutation starts from the lexicographic order of the rows."""

import numpy as np

from occamlit.tables.shuffling import compute_canonical_permutation

ROW_COUNT = 200


def test_canonical_permutation_matches_lexsort_when_keys_overflow():
    rng = np.random.default_rng(2)
    constant_columns = [np.zeros(ROW_COUNT)] * 9
    random_columns = list(rng.integers(-1, 2, size=(60, ROW_COUNT)) * 20.0)
    columns = [
        column[rng.integers(ROW_COUNT, size=ROW_COUNT) // 2]
        for column in constant_columns + random_columns
    ]
    labels = np.arange(ROW_COUNT) % 2
    sorted_rows = np.lexsort([labels, *columns[::-1]])
    sort_keys = np.argsort(sorted_rows) + 0.5
    expected = compute_canonical_permutation([sort_keys, labels])
    np.testing.assert_array_equal(compute_canonical_permutation([*columns, labels]), expected)
