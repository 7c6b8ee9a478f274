"""The VC bound: known values, relations between its forms, and comparisons with mpmath."""

import mpmath
import numpy as np
import pytest
from mpmath import log, mpf, sqrt

from occamlit.bounds import occam, search, vc

pytestmark = pytest.mark.filterwarnings("error")


def compute_exact_epsilon(h, n, delta):
    return sqrt((h * log(2 * mpmath.e * n / h) + log(8 / mpf(delta))) / n)


def test_epsilon_matches_mpmath_and_inverts_delta(draw_log_uniform):
    for h, n_over_h, delta in draw_log_uniform(200, (0, 4), (0.01, 9), (-300, -0.01)):
        n = h * n_over_h
        epsilon = vc.epsilon(h, n, delta)
        assert abs(epsilon / compute_exact_epsilon(h, n, delta) - 1) < 1e-14
        assert vc.delta(h, n, epsilon) == pytest.approx(delta, rel=1e-9, abs=0)


def test_condition_differences_equal_penalty_gap():
    n = np.geomspace(26, 1e9, 50)
    srm_simple_world = vc.condition("srm", 3, 25, n, 0.1, 0.05)
    srm_complex_world = vc.condition("srm", 3, 25, n, -0.1, 0.05)
    erm = vc.condition("erm", 3, 25, n, 0.1, 0.05)
    g = vc.penalty_gap(3, 25, n, 0.05)
    assert (g > 0).all()
    assert erm - srm_simple_world == pytest.approx(g)
    assert srm_complex_world - erm == pytest.approx(g)


@pytest.mark.parametrize(
    ("h_simple", "h_complex", "gap", "expected"),
    [
        (6, 50, 1 / 225, [76_883_597, 21_416_724, 170_471_662]),
        (6, 50, 4 / 625, [35_355_982, 9_874_648, 78_418_965]),
        (3, 25, 1 / 75, [3_748_103, 1_092_864, 8_211_562]),
    ],
)
def test_sample_size_standard_worlds(h_simple, h_complex, gap, expected):
    sizes = [
        vc.sample_size(rule, h_simple, h_complex, signed_gap, 0.05)
        for rule, signed_gap in [("erm", gap), ("srm", gap), ("srm", -gap)]
    ]
    assert sizes == expected


@pytest.mark.parametrize(
    ("rule", "sign", "simple_weight"), [("erm", 1, 1), ("srm", 1, 2), ("srm", -1, 0)]
)
def test_sample_size_is_minimal(draw_log_uniform, rule, sign, simple_weight):
    for h, increment, gap, delta in draw_log_uniform(60, (0, 2), (0, 3), (-4, 0), (-30, -0.1)):
        h_simple = round(h)
        h_complex = round(h + increment)
        n = vc.sample_size(rule, h_simple, h_complex, sign * gap, delta)
        condition, previous_condition = (
            simple_weight * compute_exact_epsilon(h_simple, size, delta)
            + (2 - simple_weight) * compute_exact_epsilon(h_complex, size, delta)
            for size in (n, n - 1)
        )
        assert condition < gap
        assert previous_condition >= gap or n == h_complex + 1


@pytest.mark.parametrize(
    ("h_simple", "h_complex", "gap", "expected"),
    [(6, 50, 39 / 625, 38_969), (6, 50, 4 / 625, 6_328_577), (3, 25, 1 / 75, 618_202)],
)
def test_switch_point_standard_worlds(h_simple, h_complex, gap, expected):
    assert vc.switch_point(h_simple, h_complex, -gap, 0.05) == expected


@pytest.mark.parametrize("delta", [0.9, 0.05, 1e-30])
@pytest.mark.parametrize(("h_simple", "h_complex"), [(1, 2), (3, 25), (24, 25), (900, 1000)])
def test_switch_point_matches_linear_search(h_simple, h_complex, delta):
    n = np.arange(h_complex + 1, 100_000)
    g = vc.penalty_gap(h_simple, h_complex, n, delta)
    gaps = np.array([1.01 * g.max(), g.max(), (g[0] + g.max()) / 2, g[0], g[0] / 2])
    expected = [n[g >= gap].max(initial=h_complex) + 1 for gap in gaps]
    assert vc.switch_point(h_simple, h_complex, -gaps, delta).tolist() == expected


@pytest.mark.parametrize(("h", "n"), [(3, 100), (25, 10**6), (1000, 10**5)])
def test_tuned_epsilon_minimises_ghost_epsilon(h, n):
    candidates = vc.ghost_epsilon(h, n, 0.05, np.geomspace(0.5, 500, 2000))
    assert vc.tuned_epsilon(h, n, 0.05) == pytest.approx(candidates.min(), rel=1e-6)
    assert vc.tuned_epsilon(h, n, 0.05) < vc.epsilon(h, n, 0.05)


@pytest.mark.parametrize(
    ("bound", "expected"),
    [
        (lambda h, n: vc.epsilon(h, n, 0.05), 3_748_103),
        (lambda h, n: vc.ghost_epsilon(h, n, 0.05, np.arange(1, 100)).min(), 2_307_176),
        (lambda h, n: vc.tuned_epsilon(h, n, 0.05), 2_307_172),
        (lambda bits, n: occam.hoeffding_epsilon(bits, n, 0.05 / 2), 145_858),
    ],
)
def test_erm_condition_with_tighter_bounds(bound, expected):
    assert search.least_size(lambda n: bound(3, n) + bound(25, n), 1 / 75, start=26) == expected
