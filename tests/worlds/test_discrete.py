from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from occamlit import families, risk, selection, worlds

GAPS = [1 / 225, -4 / 625, -39 / 625, 1 / 75, -1 / 75, -6 / 25]


@pytest.mark.parametrize(("name", "expected"), list(zip(worlds.STANDARD, GAPS, strict=True)))
def test_standard_has_known_gap_and_loss_range(name, expected):
    world, pair = worlds.standard(name)
    assert selection.gap(world, *pair) == pytest.approx(expected, rel=1e-12)
    assert [family.loss_range(world.sample(5, 1)) for family in pair] == [1, 1]
    assert [family.vc_dim for family in pair] == ([6, 50] if "regression" in name else [3, 25])


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.integers(0, 1), min_size=1, max_size=12), st.integers(1, 60))
def test_least_risk_is_exact_for_any_cell_count(pattern, k):
    fine = np.repeat(pattern, k).reshape(k, -1)
    ones = [Fraction(int(row.sum()), len(row)) for row in fine]
    error_rate = Fraction(1, 4) + sum(min(q, 1 - q) for q in ones) / (2 * k)
    squared = Fraction(1, 16) + sum(q * (1 - q) for q in ones) / (4 * k)
    for world, loss, expected in (
        (worlds.stripes(pattern), risk.zero_one, error_rate),
        (worlds.regression_stripes(pattern), risk.squared, squared),
    ):
        least = families.least_risk(families.Steps(k, loss), world.population)
        assert least == pytest.approx(float(expected), rel=1e-12)


@pytest.mark.parametrize(
    "world",
    [
        worlds.stripes([0, 1, 0], 0.1),
        worlds.regression_stripes([1, 0], 0.4),
        worlds.finite([(0, 1), (0.5, 0), (0.5, 3), (1, 9)], [0.2, 0.7, 0.1, 0]),
        worlds.smooth(np.exp, 0.5),
    ],
)
def test_sample_follows_population_and_seed(world):
    sample = world.sample(200_000, seed=1)
    losses = risk.squared(sample.x**2, sample.y)
    expected = risk.risk(np.square, world.population, risk.squared)
    assert abs(losses.mean() - expected) < 4 * stats.sem(losses)
    assert np.array_equal(sample.y, world.sample(200_000, np.random.default_rng(1)).y)


@pytest.mark.parametrize(
    ("create", "message"),
    [
        (lambda: worlds.stripes([0, 2]), "only 0 and 1"),
        (lambda: worlds.stripes([]), "pattern must list"),
        (lambda: worlds.stripes([0, 1], flip=25), "flip must lie"),
        (lambda: worlds.regression_stripes([0, 1], np.nan), "noise is NaN"),
        (lambda: worlds.finite([(0, 1), (1, 1)], [0.5, 0.4]), "sum to 0.9"),
        (lambda: worlds.finite([0, 1], [0.5, 0.5]), "pairs"),
        (lambda: worlds.smooth(lambda x: x * np.nan), "NaN"),
        (lambda: worlds.smooth(lambda x: x[:3]), "one number for each x"),
        (lambda: worlds.smooth(np.sin, 0.2, y_range=(0, 1)), "outside y_range"),
        (lambda: worlds.standard("plateau"), "classification plateau"),
        (lambda: worlds.stripes([0]).sample(10**9), "2,000,000"),
        (lambda: worlds.stripes([0]).sample(2.5), "integer"),
    ],
)
def test_world_rejects_invalid_arguments(create, message):
    with pytest.raises(ValueError, match=message):
        create()
