"""The counting bounds: published values, rounding, and comparisons with mpmath."""

import mpmath
import numpy as np
import pytest
from mpmath import log, mpf

from occamlit.bounds import occam, pac_bayes

pytestmark = pytest.mark.filterwarnings("error")


def test_sample_sizes_published_values():
    bits = np.log2([1, 10, 100])
    assert occam.hoeffding_sample_size(bits, 0.05, 0.03).tolist() == [840, 1301, 1761]
    assert occam.simple_sample_size(np.log2(3**10), 0.1, 0.05) == 140
    assert occam.simple_sample_size(8000, 0.01, 0.01) == 554_979


def test_sample_size_and_epsilon_match_mpmath(draw_log_uniform):
    for bits, epsilon, delta in draw_log_uniform(300, (-1, 6), (-10, -0.01), (-300, -0.01)):
        cost = bits * log(2) - log(delta)
        assert occam.sample_size(bits, epsilon, delta) == mpmath.ceil(cost / -log(1 - mpf(epsilon)))
        expected = -mpmath.expm1(-cost * epsilon)
        assert abs(occam.epsilon(bits, 1 / epsilon, delta) / expected - 1) < 1e-14


def test_sample_size_exact_and_near_ties():
    bits = np.arange(1, 200)
    assert (occam.sample_size(bits, 0.5, 0.25) == bits + 2).all()
    assert (occam.sample_size(bits, 0.5, np.nextafter(0.25, 0)) == bits + 3).all()
    assert (occam.sample_size(bits, 0.5, np.nextafter(0.25, 1)) == bits + 2).all()


def test_sample_size_rounds_up_above_exact_integers(draw_log_uniform):
    for bits, epsilon in draw_log_uniform(100, (6, 9), (-14, -11)):
        exact = (bits * log(2) - log(0.05)) / -log(1 - mpf(epsilon))
        assert 1 <= occam.sample_size(bits, epsilon, 0.05) / exact < 1 + 1e-15


@pytest.mark.parametrize("sides", [1, 2])
def test_hoeffding_sample_size_inverts_hoeffding_epsilon(sides):
    n = occam.hoeffding_sample_size(12, 0.02, 0.05, sides=sides)
    previous_epsilon, epsilon = occam.hoeffding_epsilon(12, [n - 1, n], 0.05, sides=sides)
    assert epsilon <= 0.02 < previous_epsilon
    assert sides * 2**12 * np.exp(-2 * n * epsilon**2) == pytest.approx(0.05)


def test_failure_bound_known_values():
    assert occam.failure_bound(3, 20, 0.25) == pytest.approx(8 * 0.75**20)
    assert occam.failure_bound(8000, 552_199, 0.01) <= 0.01
    assert occam.failure_bound(8000, 552_198, 0.01) > 0.01
    assert occam.failure_bound(8000, 10, 0.01) == 1


@pytest.mark.parametrize("risk", [0, 0.1, 1.5])
def test_mcallester_bound_minimises_linear_bound(risk):
    divergence = pac_bayes.divergence(np.eye(32)[7], np.full(32, 1 / 32))
    lam = 0.5 + np.geomspace(1e-3, 1e3, 100_000)
    linear_bounds = pac_bayes.linear_bound(risk, divergence, 500, 0.05, lam, loss_range=2)
    assert occam.mcallester_bound(risk, 5, 500, 0.05, 2) == pytest.approx(linear_bounds.min())
