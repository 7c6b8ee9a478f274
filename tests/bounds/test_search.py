"""The searches that invert bounds."""

import numpy as np
import pytest

from occamlit.bounds import search

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    ("bound", "target", "expected"),
    [
        (lambda n: 1 / n, 0.01, 101),
        (lambda n: 0.5**n, 1e-100, 333),
        (lambda n: 1000.5 - n, 1, 1000),
        (lambda n: 1.0 * (n < 123_456_789), 0.5, 123_456_789),
        (lambda n: 1.0 * (n < 9 * 10**15), 0.5, 9 * 10**15),
        (lambda n: 1 / np.log(n + 1), 0.05, 485_165_195),
        (lambda n: 0 * n, 1, 1),
    ],
)
def test_least_size_various_decay_rates(bound, target, expected):
    assert search.least_size(bound, target) == expected


def test_last_crossing_passes_floats():
    # In int64, n**3 would wrap around at the peak.
    size = search.last_crossing(lambda n: 1e21 * n / (n**3 + 1e21), 1e6, start=1)
    assert 1e21 * size / (size**3 + 1e21) < 1e6 <= 1e21 * (size - 1) / ((size - 1) ** 3 + 1e21)


def test_least_probability_searches_only_poor_guesses():
    roots = np.linspace(0.1, 0.9, 1000)
    evaluation_counts = []

    def exceeds_root(p, root):
        evaluation_counts.append(p.size)
        return p > root

    guesses = np.r_[1.0, 0.0, roots[2:]]
    result = search.least_probability(exceeds_root, guesses, roots)
    assert ((roots < result) & (result < roots * (1 + 2e-12))).all()
    assert sum(evaluation_counts) < 3 * len(roots)


def test_least_probability_predicate_never_true():
    assert search.least_probability(lambda p: p > 2, 0.5) == 1
