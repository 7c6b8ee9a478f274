"""Sauer's lemma and its consequences, against direct sums."""

import math

import pytest

from occamlit import shattering

pytestmark = pytest.mark.filterwarnings("error")


def sum_binomial_coefficients(h, n):
    return sum(math.comb(n, i) for i in range(h + 1))


@pytest.mark.parametrize("h", [1, 2, 5, 70])
@pytest.mark.parametrize("n", [1, 2, 5, 64, 1000])
def test_sauer_sum_exact_and_below_sauer_bound(h, n):
    expected = sum_binomial_coefficients(h, n)
    assert shattering.sauer_sum(h, n) == expected
    assert expected <= shattering.sauer_bound(h, n) * (1 + 1e-12)


def test_sauer_sum_large_counts():
    n = 10**17 + 1
    assert shattering.sauer_sum(3, n) == sum_binomial_coefficients(3, n)
    assert shattering.sauer_sum(70, [1, 70]).tolist() == [2, 2.0**70]


def test_sauer_bound_known_value():
    assert shattering.sauer_bound(2, 10) == pytest.approx((5 * math.e) ** 2)


def test_linear_loss_dimension_known_values():
    assert [shattering.linear_loss_dimension(d) for d in (1, 2, 3, 5, 10)] == [6, 10, 14, 23, 45]


def test_linear_loss_dimension_matches_linear_search():
    for d in range(1, 40):
        expected = max(m for m in range(8 * d) if 2**m <= sum_binomial_coefficients(d + 1, 2 * m))
        assert shattering.linear_loss_dimension(d) == expected


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (shattering.sauer_bound, (1000, 10**6), "log_sauer_bound"),
        (shattering.sauer_sum, (20_001, 10**6), "at most 20,000; got 20001"),
        (shattering.linear_loss_dimension, (2.5,), "integer"),
        (shattering.linear_loss_dimension, (10_001,), "at most 10,000; got 10001"),
    ],
)
def test_invalid_argument_messages(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)
