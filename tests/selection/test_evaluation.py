from fractions import Fraction
from functools import partial, wraps

import numpy as np
import pytest

from occamlit import Sample, montecarlo, risk, selection, worlds
from occamlit.families import Polynomials, Steps
from occamlit.selection import erm, simulate, srm

SAMPLE = worlds.smooth(lambda x: np.sin(4 * x)).sample(43, 1)
SHIFTED = worlds.standard("classification shifted")


class Lines:
    n_params, vc_dim, loss_range = 2, 10, 1.0

    def __init__(self, loss=risk.squared):
        self.loss = loss

    def fit(self, sample):
        return np.polynomial.Polynomial.fit(sample.x, sample.y, 1)


def half_srm(family, sample):
    return erm(family, sample) + selection.penalty(family, sample) / 2


@pytest.mark.parametrize("rule", [selection.erm, selection.aic, selection.cross_validation])
def test_perfect_fits_tie(rule):
    for world, pair in (
        (worlds.smooth(lambda x: 0.1 + x / 3, noise=0), [Polynomials(1), Polynomials(4)]),
        (worlds.regression_stripes([0.1, 0.7], noise=0), [Steps(2), Steps(4)]),
    ):
        curve = selection.simulate(world, pair, {"r": rule}, [200, 1_000], 30, seed=1)["r"]
        assert not curve.choices.any()


def test_choose_distinguishes_rounding_from_small_differences():
    def return_score(score, sample):
        return score

    assert selection.choose(return_score, [0.1 + 0.2, 0.3], SAMPLE) == 0
    assert selection.choose(return_score, [2e-30, 1e-30], SAMPLE) == 1
    assert selection.choose(return_score, [np.inf, 5, -np.inf, -np.inf], SAMPLE) == 2
    assert selection.choose(selection.aicc, [Polynomials(42), Polynomials(41)], SAMPLE) == 0


def test_ties_match_integer_arithmetic():
    errors = np.rint(30 * montecarlo.least_risks(*SHIFTED, 30, 3_000, seed=1))
    choices = simulate(*SHIFTED, {"erm": erm}, [30], 3_000, seed=1)["erm"].choices[0]
    assert (errors[:, 0] == errors[:, 1]).sum() > 10
    assert np.array_equal(choices, errors.argmin(axis=1))


@pytest.mark.parametrize("other", [Steps(4), Steps(9_998), Polynomials(1), Polynomials(5)])
def test_true_ties_at_huge_sizes_choose_first(other):
    world = worlds.finite([(0.1, 0.3), (0.1, 0.7), (0.9, 0.1), (0.9, 1.3)], [0.1, 0.2, 0.3, 0.4])
    for pair in [Steps(2), other], [other, Steps(2)]:
        assert not simulate(world, pair, {"erm": erm}, [10**12], 50, seed=1)["erm"].choices.any()


def test_ties_survive_rounding_in_running_sums():
    world = worlds.smooth(lambda x: 5 * x, noise=0.02)
    for pair in [Lines(), Polynomials(1)], [Polynomials(1), Lines()]:
        assert not simulate(world, pair, {"erm": erm}, [200], 100, seed=1)["erm"].choices.any()


@pytest.mark.parametrize("n", [10**8, 10**10, 10**12])
@pytest.mark.parametrize("cells", [(1, 2), (2, 3)])
def test_erm_at_huge_sizes_matches_rational_arithmetic(cells, n):
    pair = [Steps(k) for k in cells]
    batch = montecarlo.draw(worlds.regression_stripes([0]), pair, n, 600, seed=1)
    explained = []
    for k in cells:
        counts = batch.sum_by_cell(k, lambda y: 1).astype(np.int64).tolist()
        totals = batch.sum_by_cell(k, lambda y: 2 * y).astype(np.int64).tolist()
        explained.append(
            [
                sum(Fraction(t * t, c) for t, c in zip(*row, strict=True))
                for row in zip(totals, counts, strict=True)
            ]
        )
    expected = [int(second > first) for first, second in zip(*explained, strict=True)]
    for rule in erm, lambda family, sample: erm(family, sample):
        assert selection.choose(rule, pair, batch).tolist() == expected
    assert not selection.choose(lambda family, sample: 1 / 16, pair, batch).any()


def test_erm_at_huge_sizes_prefers_higher_degree():
    """A slope improves the fit to a symmetric parabola by about 1/n, but it always improves it."""
    world = worlds.finite([(x, x * x + e) for x in (-1, 0, 1) for e in (-1, 1)], [1 / 6] * 6)
    pair = [Polynomials(0), Polynomials(1)]
    assert simulate(world, pair, {"erm": erm}, [10**12], 300, seed=1)["erm"].choices.all()


@pytest.mark.parametrize(
    "pair",
    [
        [Steps(3, risk.zero_one), Steps(25)],
        [Lines(lambda prediction, y: abs(prediction - y)), Steps(3)],
        [Lines(lambda prediction, y: (prediction - y) ** 2), Steps(3, risk.zero_one)],
        [Lines(lambda p, y: (p - y) ** 2), Lines(lambda p, y: (p - y) ** 2 / 2)],
    ],
)
def test_different_losses_are_rejected(pair):
    world = SHIFTED[0]
    jobs = [
        partial(selection.gap, world, *pair),
        partial(selection.stop_when_sure, world, pair, 999),
    ]
    for rule in erm, partial(srm, delta=0.1), half_srm, selection.aic, selection.bic:
        jobs.append(partial(simulate, world, pair, {"rule": rule}, [100]))
        jobs.append(partial(selection.choose, rule, pair, world.sample(100, 1)))
    for job in jobs:
        with pytest.raises(ValueError, match="different losses"):
            job()


def test_equal_losses_written_separately_are_accepted():
    pair = [Lines(lambda prediction, y: prediction**2 - 2 * prediction * y + y**2), Polynomials(3)]
    assert selection.choose(erm, pair, SAMPLE) == 1


def test_rule_receives_batch_only_if_vectorized():
    argument_types = set()

    def record_type(family, sample, offset=0):
        argument_types.add(isinstance(sample, Sample))
        return erm(family, sample) + offset

    vectorized = selection.vectorized(record_type)
    copied = wraps(vectorized)(lambda family, sample: record_type(family, sample))
    for rule, is_sample in (
        (record_type, True),
        (copied, True),
        (vectorized, False),
        (partial(vectorized, offset=1), False),
    ):
        argument_types.clear()
        simulate(*SHIFTED, {"rule": rule}, [100], 20, seed=1)
        assert argument_types == {is_sample}


@pytest.mark.parametrize(
    "rule", [lambda f, batch: erm(f, batch).mean(), lambda f, batch: erm(f, batch)[:, None]]
)
def test_vectorized_rule_must_score_each_trial(rule):
    with pytest.raises(TypeError, match="one number for each trial"):
        simulate(*SHIFTED, {"rule": selection.vectorized(rule)}, [100], 20, seed=1)


def test_simulate_evaluates_reducing_rule_per_sample():
    simple, complex = SHIFTED[1]

    def prefer_complex_in_ties(family, sample):
        is_tie = np.allclose(erm(simple, sample), erm(complex, sample))
        return erm(family, sample) - (0.001 if family is complex and is_tie else 0)

    risks = montecarlo.least_risks(*SHIFTED, 100, 500, seed=1)
    curve = simulate(*SHIFTED, {"rule": prefer_complex_in_ties}, [100], 500, seed=1)["rule"]
    assert (risks[:, 1] == risks[:, 0]).any()
    assert np.array_equal(curve.choices[0], risks[:, 1] <= risks[:, 0])


def test_holdout_ties_when_test_targets_are_zero():
    world, pair = worlds.finite([(0, 0), (1, 0.3)], [0.2, 0.8]), [Polynomials(1), Steps(2)]
    batch = montecarlo.draw(world, pair, 8, 300, seed=1)
    choices = [selection.choose(selection.holdout, pair, Sample(s.x, s.y)) for s in batch]
    assert choices == selection.choose(selection.holdout, pair, batch).tolist()
