from functools import partial

import numpy as np
import pytest

from occamlit import Sample, risk, selection, worlds
from occamlit.bounds import vc
from occamlit.families import Polynomials, Steps, least_risk

SAMPLE = worlds.smooth(lambda x: np.sin(4 * x)).sample(43, 1)


class Lines:
    loss = risk.squared

    def fit(self, sample):
        self.coefficients = np.polyfit(sample.x, sample.y, 1)
        return self

    def __call__(self, x):
        return np.polyval(self.coefficients, x)


class Thresholds:
    loss = risk.zero_one

    def fit(self, sample):
        order = np.argsort(sample.x)
        added_errors = np.r_[0, np.cumsum(2 * sample.y[order] - 1)]
        is_boundary = np.r_[True, np.diff(sample.x[order]) > 0, True]
        threshold = np.r_[sample.x[order], 2][np.where(is_boundary, added_errors, np.inf).argmin()]
        return lambda x: x >= threshold


def create_outlier_world(probability):
    outcomes = [(0, 0), (1, 1), (2, 0), (1_000, 1_000)]
    return worlds.finite(outcomes, [0.5, 0.25, 0.25 - probability, probability])


def test_srm_shares_delta_among_compared_families():
    world, family_list = worlds.standard("classification zigzag", cells=(1, 2, 3, 4, 5))
    sample, penalties = world.sample(100, 1), []

    def record_penalty(family, sample):
        penalties.append(selection.srm(family, sample, delta=0.1) - selection.erm(family, sample))
        return 0

    selection.choose(record_penalty, family_list, sample)
    assert penalties == pytest.approx(vc.epsilon([1, 2, 3, 4, 5], 100, 2 * 0.1 / 5))
    assert selection.penalty(family_list[2], sample) == vc.epsilon(3, 100, 0.05)


def test_srm_requires_bounded_loss_or_stated_range():
    for family in Polynomials(1), Steps(2, levels=(0, 1)):
        with pytest.raises(ValueError, match="bounded loss.*loss_range=1.0"):
            selection.srm(family, SAMPLE)
    assert selection.penalty(Polynomials(1), SAMPLE, loss_range=4) == vc.epsilon(10, 43, 0.05, 4)


@pytest.mark.parametrize(
    ("rule", "sample", "message"),
    [
        (partial(selection.srm, delta=5, loss_range=1), SAMPLE, "delta must lie"),
        (partial(selection.srm, loss_range=1), Sample([0], [0]), "n must exceed"),
        (partial(selection.holdout, fraction=25), SAMPLE, "fraction must lie"),
        (partial(selection.cross_validation, folds=44), SAMPLE, "at most 43"),
        (selection.holdout, Sample([0], [0]), "training size"),
        (selection.holdout, Sample([0, 1], [0, 1], [4, 4]), "weighted"),
        (lambda family, sample: np.nan, SAMPLE, "NaN"),
    ],
)
def test_rule_rejects_invalid_arguments(rule, sample, message):
    with pytest.raises(ValueError, match=message):
        selection.choose(rule, [Steps(2)], sample)


def test_penalty_family_count_is_explicit_and_passes_to_parts():
    world, family_list = worlds.standard("classification zigzag", cells=(1, 2, 3, 4, 5))
    expected = vc.epsilon(3, 100, 2 * 0.05 / 5)
    assert selection.penalty(family_list[2], world.sample(100, 1), family_count=5) == expected
    penalties = set()

    def record_penalty(family, sample):
        part, _ = next(sample.split([100]))
        penalties.add(selection.penalty(family_list[2], part))
        return 0

    selection.choose(record_penalty, family_list, world.sample(150, 1))
    for rule_world in world, worlds.smooth(np.sin):
        selection.simulate(rule_world, family_list, {"r": record_penalty}, [150, 5_000], 3, seed=1)
    assert penalties == {expected}


def test_gap_is_exactly_zero_for_nested_families():
    world, pair = worlds.standard("regression plateau", cells=(3, 24))
    assert selection.gap(world, *pair) == 0


@pytest.mark.parametrize(
    "world",
    [
        worlds.finite([(0, 0), (1, 1), (2, 0), (3, 5)], [0.7, 0.1, 0.15, 0.05]),
        worlds.finite(
            [(0, 0), (1, 1), (2, 0), (3, 5)], np.random.default_rng(1).dirichlet([1] * 4)
        ),
        worlds.stripes([0, 1, 1], 0.1),
        worlds.stripes([0, 1, 1], 1 / np.pi),
        worlds.smooth(np.exp),
        create_outlier_world(1e-6),
    ],
)
def test_gap_of_unweighted_family_matches_built_in_family(world):
    expected = selection.gap(world, Polynomials(1), Polynomials(3))
    assert selection.gap(world, Lines(), Polynomials(3)) == pytest.approx(expected, abs=1e-7)
    assert selection.gap(world, Lines(), Polynomials(1)) == 0


@pytest.mark.parametrize("noise", [0, 0.01, 0.25])
def test_gap_of_unweighted_family_is_zero_for_linear_truth(noise):
    assert selection.gap(worlds.smooth(lambda x: 2 * x - 0.3, noise), Lines(), Polynomials(5)) == 0


@pytest.mark.parametrize("probability", [1e-7 * np.pi, 1e-8 * np.pi])
def test_gap_rejects_outlier_that_plain_examples_cannot_represent(probability):
    world = create_outlier_world(probability)
    with pytest.raises(ValueError, match="cannot be determined.*fit_batch"):
        selection.gap(world, Lines(), Polynomials(1))
    with pytest.raises(ValueError, match="rare outcomes.*fit_batch"):
        least_risk(Lines(), world.population)


def test_gap_of_discontinuous_family_is_estimated_or_rejected():
    world = worlds.stripes([0, 0, 0, 1, 1, 1, 1])
    gap = selection.gap(world, Steps(2, risk.zero_one), Thresholds())
    assert gap == pytest.approx(-(1 / 2 - 3 / 7) / 2, abs=2e-4)
    with pytest.raises(ValueError, match="cannot be determined"):
        selection.gap(world, Steps(7, risk.zero_one), Thresholds())


def test_gap_is_exact_for_many_rational_probabilities():
    x = np.arange(1, 1_201)
    world = worlds.finite(np.column_stack([x, x % 7]), x / x.sum())
    expected = least_risk(Polynomials(1), world.population)
    assert least_risk(Lines(), world.population) == pytest.approx(expected, rel=1e-13)
