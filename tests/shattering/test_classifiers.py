"""Labellings and growth functions, against brute force."""

import itertools
import math

import numpy as np
import pytest

from occamlit.shattering import HalfPlanes, Intervals, Steps, Thresholds, sauer_sum

pytestmark = pytest.mark.filterwarnings("error")


def get_unique_rows(labels):
    return sorted(set(map(tuple, np.asarray(labels, dtype=int).tolist())))


def assert_labellings(family, points, expected):
    assert family.labellings(points) == expected
    assert family.shatters(points) == (len(expected) == 2 ** len(points))
    for labels in itertools.product((0, 1), repeat=len(points)):
        witness = family.witness(points, labels)
        assert (witness is not None) == (labels in expected)
        assert witness is None or tuple(family.predict(witness, points)) == labels


@pytest.mark.parametrize("seed", range(12))
def test_labellings_repeated_points(seed):
    x = np.random.default_rng(seed).integers(0, 8, 1 + seed % 6) / 8
    thresholds = np.arange(-1, 17) / 16
    assert_labellings(Thresholds(), x, get_unique_rows([x > t for t in thresholds]))
    interval_labels = [(a <= x) & (x <= b) for a in thresholds for b in thresholds]
    assert_labellings(Intervals(), x, get_unique_rows(interval_labels))
    levels = np.array(list(itertools.product((0, 1), repeat=3)))
    assert_labellings(Steps(3), x, get_unique_rows(levels[:, np.digitize(x, [1 / 3, 2 / 3])]))


@pytest.mark.parametrize("seed", range(21))
def test_half_planes_labellings_collinear_grid(seed):
    points = np.random.default_rng(seed).integers(0, 4, (1 + seed % 7, 2))
    projections = np.array(list(itertools.product(range(-6, 7), repeat=2))) @ points.T
    expected = get_unique_rows(np.vstack([projections > c for c in range(-37, 37)]))
    assert_labellings(HalfPlanes(), points, expected)
    assert HalfPlanes().labellings(points * [0.1, 1 / 3] + 0.7) == expected


def test_half_planes_shatters_nearly_collinear_points():
    assert not HalfPlanes().shatters([(0.1, 0.3), (0.2, 0.6), (0.3, 0.9)])
    assert HalfPlanes().shatters([(0.1, 0.3), (0.2, 0.6 + 1e-9), (0.3, 0.9)])


def test_intervals_labellings_adjacent_floats():
    x = [0.3, np.nextafter(0.3, 1), np.nextafter(np.nextafter(0.3, 1), 1)]
    assert len(Intervals().labellings(x)) == 7


def test_steps_shatters_left_edges():
    assert Steps(100).shatters(np.arange(100) / 100)


@pytest.mark.parametrize("family", [Thresholds(), Intervals(), HalfPlanes(), Steps(4)], ids=repr)
def test_growth_attained_and_below_sauer_sum(family):
    sizes = np.arange(9)
    for n, growth in zip(sizes, family.growth(sizes), strict=True):
        x = (np.arange(n) + 0.5) / max(n, 1)
        points = np.column_stack([x, x**2]) if isinstance(family, HalfPlanes) else x
        assert len(family.labellings(points)) == growth == family.growth(n)
        assert family.shatters(points) == (n <= family.vc_dim)
    assert (family.growth(sizes) <= sauer_sum(family.vc_dim, sizes)).all()


def test_growth_large_counts():
    n = 10**17 + 1
    assert Thresholds().growth(n) == n + 1
    assert Intervals().growth(n) == math.comb(n + 1, 2) + 1
    assert HalfPlanes().growth(n) == n * n - n + 2
    assert Steps(100).growth(np.int8(100)) == 2**100


def test_repr_shows_constructor_call():
    assert repr([Thresholds(), Steps(4)]) == "[Thresholds(), Steps(4)]"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Thresholds().witness([1, 2], [1]), "2 points but 1 labels"),
        (lambda: Thresholds().witness([1, 2], [1, -1]), "0 or 1; got -1"),
        (lambda: Thresholds().shatters([(1, 2)]), "1-D list"),
        (lambda: Intervals().shatters([1, np.nan]), "NaN"),
        (lambda: Intervals().shatters([1, np.inf]), "within"),
        (lambda: HalfPlanes().shatters([1, 2, 3]), "list of pairs"),
        (lambda: Steps(3).shatters([0.5, 1]), r"\[0, 1\); got 1"),
        (lambda: Steps(25).labellings(np.arange(25) / 25), "fewer points"),
    ],
)
def test_invalid_argument_messages(call, message):
    with pytest.raises(ValueError, match=message):
        call()
