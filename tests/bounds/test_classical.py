"""The textbook forms of the VC bound, against published values."""

import numpy as np
import pytest

from occamlit.bounds import classical, search

pytestmark = pytest.mark.filterwarnings("error")


def test_learning_from_data_published_sample_size():
    def compute_bound(n):
        return classical.learning_from_data(lambda m: 10 * np.log(m), n, 0.05)

    assert search.least_size(compute_bound, 0.05) == 452_957


@pytest.mark.parametrize(
    ("bound", "expected"),
    [(classical.parrondo_van_den_broeck, 0.223698), (classical.devroye, 0.215228)],
)
def test_implicit_bounds_published_values(bound, expected):
    assert round(bound(lambda m: 50 * np.log(m), 10_000, 0.05), 6) == expected
