"""The binomial bounds: coverage, accuracy against mpmath and SciPy, and direction of rounding."""

import mpmath
import numpy as np
import pytest
from mpmath import log, mpf
from scipy import special, stats

from occamlit.bounds import _tails, binomial, occam

pytestmark = pytest.mark.filterwarnings("error")

#: A limit must be valid, and must become invalid when moved inward by this relative amount.
TIGHTNESS = 1e-11
DELTAS = [1e-300, 0.05, 0.15, 0.4, 0.5, 0.6, 0.99, 1 - 1e-6, 1 - 1e-12]


def compute_exact_kl(q, p):
    q = mpf(q)
    p = mpf(p)
    return q * log(q / p) + (1 - q) * log((1 - q) / (1 - p))


def sum_lower_tail(k, n, p):
    """Return P(X ≤ k), by summing the probabilities downward from k."""
    p = mpf(p)
    term = mpmath.binomial(n, k) * p**k * (1 - p) ** (n - k)
    total = term
    while k > 0 and term > total * 1e-40:
        term *= k * (1 - p) / ((n - k + 1) * p)
        total += term
        k -= 1
    return total


def sum_upper_tail(k, n, p):
    """Return P(X ≥ k), with enough digits to represent 1 − p."""
    with mpmath.workdps(60 - int(mpmath.log10(p))):
        return sum_lower_tail(n - k, n, 1 - mpf(p))


def integrate_lower_tail(k, n, p):
    """Return P(X ≤ k) for a large k and n − k, by integrating the beta density from p."""
    with mpmath.workdps(40):
        log_constant = log(n - k) + log(mpmath.binomial(n, k))
        deviation = mpmath.sqrt(mpf(k) * (n - k) / n**3)
        return mpmath.quad(
            lambda t: mpmath.exp(log_constant + k * log(t) + (n - k - 1) * log(1 - t)),
            [p + multiple * deviation for multiple in (0, 1, 4, 10, 24)],
            method="gauss-legendre",
            maxdegree=4,
        )


def test_kl_degenerate_distributions():
    assert binomial.kl([0, 1, 0.5, 0.5, 0], [0, 1, 0, 1, 1]).tolist() == [0, 0] + [np.inf] * 3


def test_kl_subnormal_probability():
    assert abs(binomial.kl(0.5, 1e-320) / compute_exact_kl(0.5, 1e-320) - 1) < 1e-14


def test_kl_close_probabilities(draw_log_uniform):
    for q, relative_difference in draw_log_uniform(300, (-12, -0.31), (-12, 0)):
        for p in (q * (1 + relative_difference), q / (1 + relative_difference)):
            assert abs(binomial.kl(q, p) / compute_exact_kl(q, p) - 1) < 1e-12


def test_kl_inverse_infinite_budget():
    assert binomial.kl_inverse([0, 0.5, 1], np.inf).tolist() == [1, 1, 1]


def test_kl_inverse_rounds_up_tightly(draw_log_uniform):
    for frequency, budget in draw_log_uniform(300, (-12, 0), (-20, 2)):
        for q in (frequency, 1 - frequency):
            p = binomial.kl_inverse(q, budget)
            assert p == 1 or compute_exact_kl(q, p) >= budget
            assert compute_exact_kl(q, max(q, p * (1 - TIGHTNESS))) < budget


def test_tail_bound_below_kl_bound_below_closed_forms():
    n = 50_000
    errors = np.array([0, 1, 500, 20_000])
    bits = np.array([[0], [30], [5000]])
    tail_bound = binomial.tail_bound(errors, bits, n, 0.05)
    kl_bound = binomial.kl_bound(errors / n, bits, n, 0.05)
    assert (tail_bound[:, 1:] < kl_bound[:, 1:]).all()
    assert tail_bound[:, :1] == pytest.approx(occam.epsilon(bits, n, 0.05), rel=1e-11)
    assert (kl_bound < errors / n + occam.hoeffding_epsilon(bits, n, 0.05, sides=1)).all()
    assert (kl_bound < occam.mcallester_bound(errors / n, bits, n, 0.05)).all()


@pytest.mark.parametrize("bit_range", [(-9, -8), (0, 3), (2.5, 5)])
def test_tail_bound_rounds_up_tightly(draw_log_uniform, bit_range):
    rows = draw_log_uniform(100, (-1, 4), (0, 12), bit_range, (-12, -0.01))
    for errors, successes, bits, delta in rows:
        k = int(errors)
        n = int(errors + successes)
        level = delta * mpf(2) ** -bits
        p = binomial.tail_bound(k, bits, n, delta)
        assert p == 1 or sum_lower_tail(k, n, p) <= level
        assert sum_lower_tail(k, n, p * (1 - TIGHTNESS)) > level


@pytest.mark.parametrize("delta", DELTAS)
@pytest.mark.parametrize(
    ("k", "n"),
    [(0, 1), (0, 10), (3, 10), (9, 10), (40, 1000), (2, 1_452_172_152), (11, 651_332_680)]
    + [(0, 2**53), (4, 2**53), (70, 2**53)],
)
def test_tail_inverse_few_errors(k, n, delta):
    p = binomial.tail_inverse(k, n, delta)
    assert sum_lower_tail(k, n, p) <= delta < sum_lower_tail(k, n, p * (1 - TIGHTNESS))


@pytest.mark.parametrize("delta", [1e-20, 0.05, 0.5, 0.999])
@pytest.mark.parametrize(
    ("k", "n"), [(10**5, 10**6), (10**7, 2**53), (2**52, 2**53), (2**53 - 10**9, 2**53)]
)
def test_tail_inverse_many_errors(k, n, delta):
    p = binomial.tail_inverse(k, n, delta)
    inner_p = p * (1 - TIGHTNESS / 4)
    assert integrate_lower_tail(k, n, p) <= delta < integrate_lower_tail(k, n, inner_p)


def test_tail_inverse_matches_scipy():
    rng = np.random.default_rng(0)
    n = np.ceil(10 ** rng.uniform(0, 6, 5000))
    k = np.floor(n * rng.random(n.shape) ** 3)
    delta = rng.random(n.shape)
    expected = special.betainccinv(k + 1, n - k, delta)
    np.testing.assert_allclose(binomial.tail_inverse(k, n, delta), expected, rtol=1e-9)


def test_tail_inverse_unconverged_quadrature_raises(monkeypatch):
    monkeypatch.setattr(_tails, "_FINE_RULE", np.polynomial.legendre.leggauss(8))
    with pytest.raises(ArithmeticError, match="did not converge"):
        binomial.tail_inverse(50, 1000, 0.05)


def test_interval_extreme_arguments():
    rng = np.random.default_rng(0)
    n = np.floor(2 ** (53 * rng.random(3000)))
    k = np.floor(n ** rng.random(n.shape)) - rng.integers(0, 2, n.shape)
    k = np.where(rng.random(n.shape) < 0.5, k, n - k)
    delta = np.array([[5e-324], [1e-200], [0.05], [1 - 2**-53]])
    low, high = binomial.interval(k, n, delta)
    assert ((low >= 0) & (low <= k / n) & (k / n <= high) & (high <= 1)).all()
    assert (np.diff(low, axis=0) >= 0).all()
    assert (np.diff(high, axis=0) <= 0).all()


def test_interval_one_success_in_billion():
    low, high = binomial.interval(1, 10**9)
    expected_low = -mpmath.expm1(log(1 - mpf(0.05) / 2) / 10**9)
    assert 1 - TIGHTNESS < low / expected_low <= 1
    assert f"{low:.3e} {high:.3e}" == "2.532e-11 5.572e-09"


@pytest.mark.parametrize("delta_range", [(-2, -0.001), (-290, -2)])
def test_interval_rounds_outward_tightly(draw_log_uniform, delta_range):
    for few, many, delta in draw_log_uniform(60, (0, 2.5), (0, 15.9), delta_range):
        n = int(few) + int(many)
        for k in (int(few), int(many)):
            low, high = binomial.interval(k, n, delta)
            assert sum_upper_tail(k, n, low) <= delta / 2
            assert high == 1 or sum_lower_tail(k, n, high) <= delta / 2
            if k < 10**11:  # otherwise a step of TIGHTNESS passes the mode, where the sums are long
                assert sum_upper_tail(k, n, low * (1 + TIGHTNESS)) > delta / 2
                assert sum_lower_tail(k, n, high * (1 - TIGHTNESS)) > delta / 2


@pytest.mark.parametrize("n", [1, 10, 2**53])
def test_interval_no_successes_or_no_failures(n):
    assert binomial.interval(0, n)[0] == 0
    low, high = binomial.interval(n, n)
    assert high == 1
    assert 1 - TIGHTNESS < low / (mpf(0.05) / 2) ** (1 / mpf(n)) <= 1


@pytest.mark.parametrize(("k", "n"), [(0, 10), (10, 10), (3, 10), (1900, 2000)])
def test_interval_matches_scipy(k, n):
    expected = stats.binomtest(k, n).proportion_ci(0.9)
    assert binomial.interval(k, n, 0.1) == pytest.approx(tuple(expected), abs=1e-9)


def test_interval_array_matches_scalars():
    counts = np.random.default_rng(0).integers(0, 11, (5, 8))
    expected = [[binomial.interval(k, 10) for k in row] for row in counts]
    assert np.array_equal(np.stack(binomial.interval(counts, 10), axis=-1), expected)


def test_bounds_exact_coverage():
    n = 60
    p = np.linspace(0.001, 0.999, 999)[:, None]
    k = np.arange(n + 1)
    low, high = binomial.interval(k, n, 0.05)

    def compute_max_failure_rate(is_failure):
        return (stats.binom.pmf(k, n, p) * is_failure).sum(axis=1).max()

    assert 0.045 < compute_max_failure_rate(p > binomial.tail_inverse(k, n, 0.05)) <= 0.05
    assert 0.04 < compute_max_failure_rate((p < low) | (p > high)) <= 0.05
    assert compute_max_failure_rate(p > binomial.kl_bound(k / n, 0, n, 0.05)) <= 0.05
