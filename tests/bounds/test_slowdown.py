"""The sample sizes for step families, against known values and linear searches."""

import numpy as np
import pytest
from scipy import stats

from occamlit.bounds import slowdown, vc

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    ("loss", "gap", "erm_size", "srm_wrong_range", "srm_size"),
    [
        ("squared", -39 / 625, 1_563, (51, 22_452), 58_658),
        ("squared", -4 / 625, 146_511, (51, 4_388_161), 8_580_782),
        ("zero_one", -1 / 75, 61_769, (186, 124_116), 1_116_767),
    ],
)
def test_sizes_standard_worlds(loss, gap, erm_size, srm_wrong_range, srm_size):
    assert slowdown.erm_right_from(loss, 3, gap, 0.05) == erm_size
    assert slowdown.srm_wrong_between(loss, 3, 25, gap, 0.05) == srm_wrong_range
    assert slowdown.srm_right_from(loss, 3, 25, gap, 0.05) == srm_size


@pytest.mark.parametrize("delta", [0.9, 0.05, 1e-6])
@pytest.mark.parametrize("cells", [(1, 2), (3, 4), (3, 12), (3, 25), (30, 200)])
@pytest.mark.parametrize(("loss", "dimension_per_cell"), [("zero_one", 1), ("squared", 2)])
def test_srm_sizes_match_linear_search(loss, dimension_per_cell, cells, delta):
    h_simple, h_complex = dimension_per_cell * np.array(cells)
    n = np.arange(h_complex + 1, 150_000)
    g = vc.penalty_gap(h_simple, h_complex, n, delta)
    t = slowdown.margin(n, delta)
    simple_bias = slowdown.bias(loss, cells[0], n)
    complex_bias = slowdown.bias(loss, cells[1], n)
    for gap in (-0.05, -0.1, -0.5):
        expected_sizes = n[-gap + complex_bias + t < g]
        first, last = slowdown.srm_wrong_between(loss, *cells, gap, delta)
        assert np.array_equal(np.arange(first, min(last, n[-1]) + 1), expected_sizes)
        srm_size = slowdown.srm_right_from(loss, *cells, gap, delta)
        assert np.array_equal(g + simple_bias + t < -gap, n >= srm_size)


@pytest.mark.parametrize(("cells", "n"), [(1, 1), (3, 30), (25, 30), (25, 1000)])
def test_bias_bounds_exact_bias_on_fair_coins(cells, n):
    cell_size = np.arange(n + 1)[:, None]
    ones = np.arange(n + 1)
    zeros = cell_size - ones
    probability = stats.binom.pmf(cell_size, n, 1 / cells) * stats.binom.pmf(ones, cell_size, 0.5)
    zero_one_risk = cells * np.sum(probability * np.minimum(ones, zeros)) / n
    squared_risk = cells * np.sum(probability * ones * zeros / np.maximum(cell_size, 1)) / n
    assert 0.5 < (0.5 - zero_one_risk) / slowdown.bias("zero_one", cells, n) <= 1 + 1e-9
    assert 0.5 < (0.25 - squared_risk) / slowdown.bias("squared", cells, n) <= 1 + 1e-9
