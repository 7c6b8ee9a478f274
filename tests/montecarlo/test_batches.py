import pickle
from functools import partial

import numpy as np
import pytest
from scipy import stats

from occamlit import Sample, families, montecarlo, risk, selection, worlds
from occamlit.core import Batch
from occamlit.families import Polynomials, Powers, Steps
from occamlit.montecarlo.sampling import Sampler

SMOOTH = worlds.smooth(lambda x: np.sin(5 * x), 0.3, y_range=(-2, 2))
POINTS = worlds.finite([(0, 0), (0.3, 1), (0.3, 2), (0.7, 0), (1, 5)], [0.4, 0.1, 0.2, 0.2, 0.1])
CASES = [
    worlds.standard("classification shifted", cells=(1, 7, 400)),
    worlds.standard("regression zigzag"),
    worlds.standard("regression shifted", noise=0.4),
    (worlds.regression_stripes([0, 1, 0]), [Steps(2, risk.absolute), Steps(11, risk.absolute)]),
    (worlds.regression_stripes([0, 1, 0]), [Steps(2), Polynomials(3)]),
    (POINTS, [Steps(2), Polynomials(1), Polynomials(6), Steps(3, risk.absolute), Powers([1, 2])]),
    (SMOOTH, [Polynomials(0), Polynomials(2), Polynomials(24), Polynomials(5)]),
    (SMOOTH, [Powers([1, 3], 0.5), Powers([0, 2, 8]), Powers([0])]),
    (SMOOTH, [Steps(4), Steps(9, risk.absolute)]),
]


@pytest.mark.parametrize(("world", "family_list"), CASES)
def test_batch_risks_match_loop_over_raw_samples(world, family_list):
    sampler = Sampler(world, family_list, seed=1)
    for batch in sampler.iterate_batches([2, 7, 26, 27, 60, 40_000], range(4)):
        samples = [Sample(sample.x, sample.y) for sample in batch]
        assert isinstance(batch, Batch)
        assert [sample.n for sample in samples] == [batch.n] * 4
        for family in family_list:
            models = [family.fit(sample) for sample in samples]
            empirical = [
                np.mean(family.loss(model(sample.x), sample.y))
                for model, sample in zip(models, samples, strict=True)
            ]
            expected = [risk.risk(model, world.population, family.loss) for model in models]
            assert selection.erm(family, batch) == pytest.approx(empirical, rel=1e-8, abs=1e-15)
            actual = families.fitted_risk(family, batch, world.population)
            assert actual == pytest.approx(expected, rel=1e-5)
            prepared = family.prepare_risk(world.population)(family.fit(batch))
            assert prepared == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize(("world", "family_list"), CASES)
def test_cross_validation_on_batch_matches_loop_over_parts(world, family_list):
    batch = montecarlo.draw(world, family_list, 83, 4, seed=1)
    for family, trial in zip(family_list, range(4), strict=False):
        scores, held_out_targets = [], []
        for test, train in batch[trial].split([17, 17, 17, 16, 16]):
            model = family.fit(Sample(train.x, train.y))
            scores.append(np.mean(family.loss(model(test.x), test.y)))
            held_out_targets.extend(test.y)
        assert sorted(held_out_targets) == sorted(batch[trial].y)
        assert selection.cross_validation(family, batch)[trial] == pytest.approx(np.mean(scores))


@pytest.mark.parametrize("n", [40, 700])
@pytest.mark.parametrize(
    "rule", [selection.erm, selection.holdout, partial(selection.cross_validation, folds=12)]
)
@pytest.mark.parametrize("cells", [7, 400])
def test_scores_on_counts_have_distribution_of_raw_scores(rule, cells, n):
    world, (family,) = worlds.standard("regression shifted", cells=(cells,))
    raw_scores = [rule(family, world.sample(n, seed)) for seed in range(150)]
    count_scores = rule(family, montecarlo.draw(world, [family], n, 600, seed=1))
    assert stats.ks_2samp(np.round(raw_scores, 10), count_scores.round(10)).pvalue > 1e-3


@pytest.mark.parametrize("n", [300, 10**6])
def test_counts_are_multinomial(n):
    probabilities = np.r_[np.full(300, 1e-5), 0.997 * np.arange(1, 5) / 10]
    world = worlds.finite([(i, 0) for i in range(len(probabilities))], probabilities)
    counts = montecarlo.draw(world, [Polynomials(0)], n, 5_000, seed=1).get_points().weights
    assert (counts.sum(axis=1) == n).all()
    assert stats.chisquare(counts.sum(axis=0), 5_000 * n * probabilities).pvalue > 1e-3
    p = probabilities[-1]
    assert counts[:, -1].var() == pytest.approx(n * p * (1 - p), rel=0.08)


@pytest.mark.parametrize("size_count", [1, 5, 60])
@pytest.mark.parametrize("n", [30, 300, 32_767, 32_768, 10**9 - 1])
def test_split_of_counts_gives_independent_multinomial_parts(n, size_count):
    growth_sizes = np.geomspace(n, 10, size_count).round().astype(np.int64)[::-1].tolist()
    *_, batch = Sampler(POINTS, [Steps(2)], seed=1).iterate_batches(growth_sizes, range(4_000))
    sizes = [n // 5, n // 2, n - n // 5 - n // 2]
    parts = [part.get_points().weights for part, _ in batch.split(sizes)]
    assert np.array_equal(sum(parts), batch.get_points().weights)
    for part, size in zip(parts, sizes, strict=True):
        assert (part.sum(axis=1) == size).all()
        assert stats.chisquare(part.sum(axis=0), 4_000 * size * POINTS.population.weights)[1] > 1e-4
        assert part[:, 0].var() == pytest.approx(size * 0.4 * 0.6, rel=0.1)
    assert abs(np.corrcoef(parts[0][:, 0], parts[1][:, 0])[0, 1]) < 0.06


def test_grow_keeps_examples_and_adds_independent_ones():
    world, pair = worlds.standard("classification shifted")
    small = montecarlo.draw(world, pair, 100, 2_000, seed=1)
    large = montecarlo.grow(small, 200)
    before, after = (batch.get_points(25).weights for batch in (small, large))
    assert (small.n, large.n, (after - before).min()) == (100, 200, 0)
    assert abs(np.corrcoef((after - before)[:, 0], before[:, 0])[0, 1]) < 0.1
    assert np.array_equal(after, montecarlo.grow(small, 200).get_points(25).weights)


def test_counts_reject_family_that_they_cannot_resolve():
    world, pair = worlds.standard("regression shifted")
    batch = montecarlo.draw(world, pair, 100, 3, seed=1)
    with pytest.raises(ValueError, match="not drawn for a model that depends on 7 cells"):
        selection.erm(Steps(7), batch)
    for family in Steps(7), Steps(5):
        expected = selection.erm(family, Sample(batch[0].x, batch[0].y))
        assert selection.erm(family, batch[0]) == pytest.approx(expected, rel=1e-14)


def test_draw_and_grow_reject_invalid_arguments():
    world, pair = worlds.standard("regression shifted")
    with pytest.raises(ValueError, match="one batch holds at most"):
        montecarlo.draw(world, pair, 100, 10**7)
    with pytest.raises(ValueError, match="at least 100"):
        montecarlo.grow(montecarlo.draw(world, pair, 100, 2), 50)
    with pytest.raises(TypeError, match="only counts can grow"):
        montecarlo.grow(montecarlo.draw(SMOOTH, pair, 100, 2), 200)
    with pytest.raises(TypeError, match="only for Steps"):
        montecarlo.largest_deviations(SMOOTH, [Polynomials(1)], 100, 2)


@pytest.mark.parametrize("loss", [risk.zero_one, risk.squared, risk.absolute])
def test_least_risk_on_many_cells_matches_loop(loss):
    family = Steps(401, loss)
    batch = montecarlo.draw(worlds.stripes([0, 1, 0]), [family], 2_000, 3, seed=1)
    single_rule = [families.least_risk(family, Sample(batch[i].x, batch[i].y)) for i in range(3)]
    assert families.least_risk(family, batch) == pytest.approx(single_rule)


@pytest.mark.parametrize(("n", "trials"), [(50, 3), (5_000, 3), (50, 40_000), (5_000, 40_000)])
def test_split_of_counts_partitions_same_examples(n, trials):
    """With 40,000 trials the split is too large to cache."""
    sample = montecarlo.draw(*worlds.standard("classification shifted"), n, trials, seed=1)[2]
    splits = list(sample.split([n // 5, n // 2, n - n // 5 - n // 2]))
    examples = sorted(zip(sample.x, sample.y, strict=True))
    joined = np.concatenate([part.x for part, _ in splits])
    assert np.array_equal(joined, sample.x) if n == 50 else sorted(joined) == sorted(sample.x)
    for part, rest in splits:
        pairs = zip(np.r_[part.x, rest.x], np.r_[part.y, rest.y], strict=True)
        assert sorted(pairs) == examples
        for subset in part, rest, next(rest.split([5]))[1]:
            expected = Sample(subset.x, subset.y).sum_by_cell(25, np.positive)
            assert np.array_equal(subset.sum_by_cell(25, np.positive), expected)


@pytest.mark.parametrize("world", [POINTS, SMOOTH])
def test_batch_can_be_pickled_after_use(world):
    family = Polynomials(1)
    batch = montecarlo.draw(world, [family], 500, 3, seed=1)
    scores = selection.cross_validation(family, batch) + selection.erm(family, batch)
    for copied in pickle.loads(pickle.dumps(batch))[1], pickle.loads(pickle.dumps(batch[1])):
        score = selection.cross_validation(family, copied) + selection.erm(family, copied)
        assert score == pytest.approx(scores[1])
    with pytest.raises(TypeError, match="slice"):
        batch[1:3]


def test_split_of_trial_does_not_depend_on_earlier_splits():
    """The earlier splits fill the cache, and then overflow it."""
    setting = worlds.standard("classification shifted")
    parts = []
    for earlier_splits in [], [[1_000] * 4], [[1_000] * 4, [999] * 4, [998] * 4]:
        sample = montecarlo.draw(*setting, 5_000, 16_000, seed=1)[0]
        for sizes in earlier_splits:
            next(sample.split(sizes))
        part, _ = next(sample.split([2_000]))
        parts.append(part.sum_by_cell(25, np.positive).tolist())
    assert parts[0] == parts[1] == parts[2]
