import itertools
from dataclasses import FrozenInstanceError

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from occamlit import Sample, risk, worlds
from occamlit.families import Polynomials, Powers, Step, Steps, least_risk

examples = st.lists(
    st.tuples(st.floats(0, 1), st.integers(-3, 3), st.integers(1, 4)), min_size=1, max_size=12
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(examples, st.integers(1, 4), st.sampled_from([None, (-1, 0.5)]))
def test_fit_minimises_empirical_risk(rows, k, levels):
    x, y, weights = np.transpose(rows)
    for loss, targets, grid in (
        (risk.zero_one, y > 0, [0, 1]),
        (risk.squared, y, np.linspace(*(levels or (-3, 3)), 13)),
        (risk.absolute, y, np.linspace(*(levels or (-3, 3)), 13)),
    ):
        sample = Sample(x, targets, weights)
        fitted = Steps(k, loss, None if loss is risk.zero_one else levels).fit(sample)
        candidates = Step(list(itertools.product(grid, repeat=k)))
        assert risk.risk(fitted, sample, loss) <= risk.risk(candidates, sample, loss).min() + 1e-12
        assert min(grid) <= fitted.levels.min() <= fitted.levels.max() <= max(grid)


def test_step_assigns_edge_to_right_cell():
    for k in range(1, 120):
        edges, model = np.arange(k + 1) / k, Step(np.arange(k))
        assert model(edges).tolist() == [*range(k), k - 1]
        assert model(np.nextafter(edges[1:], 0)).tolist() == list(range(k))


def test_least_risk_can_be_higher_for_generating_family():
    world = worlds.finite(
        [(x, 0.5 + e) for x in (0.25, 0.75) for e in (-0.01, 0.09)], [0.45, 0.05] * 2
    )
    pair = Steps(1, risk.absolute, (0.5, 1)), Steps(2, risk.absolute, (0, 0.49))
    assert [least_risk(f, world.population) for f in pair] == pytest.approx([0.018, 0.010])


def test_loss_range_uses_declared_bounds_only():
    assert Steps(2, levels=(0, 1)).loss_range(Sample([0.5], [0.5])) == np.inf
    bounded = Sample([0.5], [0.5], y_range=(-1, 2))
    assert Steps(2).loss_range(bounded) == 9
    assert Steps(2, levels=(0, 0.5)).loss_range(bounded) == 4
    assert Steps(2, risk.absolute, (0, 7)).loss_range(bounded) == 8


@pytest.mark.parametrize("task", ["classification", "regression"])
@pytest.mark.parametrize("seed", range(4))
def test_largest_deviation_matches_grid_search(task, seed):
    world, (family,) = worlds.standard(f"{task} plateau", cells=(2,))
    sample = world.sample(9, seed)
    grid = [0, 1] if task == "classification" else np.linspace(0, 1, 201)
    models = Step(list(itertools.product(grid, repeat=2)))
    expected, empirical = (risk.risk(models, s, family.loss) for s in (world.population, sample))
    actual = family.largest_deviation(sample, world.population)
    assert -1e-12 < actual - abs(expected - empirical).max() < 1e-5


@pytest.mark.parametrize(
    ("create", "message"),
    [
        (lambda: Steps(0), "at least 1"),
        (lambda: Steps(10**6), "at most 10,000"),
        (lambda: Steps(3, "squared"), "risk.squared"),
        (lambda: Steps(3, risk.zero_one, (0, 1)), "omit levels"),
        (lambda: Steps(3, levels=(1, 0)), "low, high"),
        (lambda: Steps(3).fit(Sample([2], [0])), r"x in \[0, 1\]"),
        (lambda: Steps(3, risk.zero_one).fit(Sample([0], [-1])), "labels 0 and 1"),
        (lambda: Steps(3).largest_deviation(*[Sample([0], [0])] * 2), "levels="),
        (lambda: Polynomials(2.5), "integer"),
        (lambda: Polynomials(10**4), "at most 200"),
        (lambda: Powers([]), "at least one power"),
    ],
)
def test_family_rejects_invalid_arguments(create, message):
    with pytest.raises(ValueError, match=message):
        create()


def test_step_rejects_empty_levels():
    with pytest.raises(ValueError, match="each cell"):
        Step([])


@pytest.mark.parametrize(
    ("family", "attribute"),
    [
        *((Steps(3), name) for name in ("levels", "cells", "loss", "vc_dim")),
        (Polynomials(2), "degree"),
        (Powers([1, 3]), "centre"),
    ],
)
def test_family_is_immutable(family, attribute):
    with pytest.raises(FrozenInstanceError):
        setattr(family, attribute, 1)


def test_steps_rejects_subclass_that_overrides_loss():
    class Absolute(Steps):
        loss = risk.absolute

    with pytest.raises(TypeError, match="overrides loss"):
        Absolute(3)
