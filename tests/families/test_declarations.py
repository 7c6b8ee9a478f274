"""Families that declare a fast path, and their subclasses."""

import numpy as np
import pytest

from occamlit import Sample, montecarlo, risk, selection, worlds
from occamlit.families import Step, Steps

STRIPES = worlds.regression_stripes([0, 1, 0])


class CellMeans:
    loss, vc_dim = risk.squared, 2

    def __init__(self, k):
        self.k = self.input_resolution = k

    def fit(self, sample):
        return self.fit_batch(sample)

    def fit_batch(self, data):
        sizes = np.maximum(data.sum_by_cell(self.k, np.ones_like), 1e-300)
        model = Step(data.sum_by_cell(self.k, lambda y: y) / sizes)
        return lambda x: model(x)


class Delegating(Steps):
    def fit(self, sample):
        return super().fit(sample)


@pytest.mark.parametrize("k", [7, np.int64(7)])
def test_declared_family_matches_built_in_family(k):
    assert selection.gap(worlds.smooth(np.sin), Steps(7), CellMeans(k)) == 0
    risks = montecarlo.least_risks(STRIPES, [Steps(7), CellMeans(k)], 10**7, 5, seed=1)
    assert risks[:, 1] == pytest.approx(risks[:, 0], rel=1e-12)


@pytest.mark.parametrize("resolution", [0, 2.5, "steps"])
def test_invalid_resolution_is_rejected(resolution):
    with pytest.raises(ValueError, match="input_resolution must be"):
        montecarlo.draw(STRIPES, [CellMeans(resolution)], 10, 1)


def test_override_disables_resolution_declared_on_instance():
    class Tilted(CellMeans):
        def fit_batch(self, data):
            model = super().fit_batch(data)
            return lambda x: model(x) + x * self.k % 1 - 0.5

    risks = montecarlo.least_risks(STRIPES, [Tilted(3)], 10_000, 2, seed=1)
    assert risks == pytest.approx(1 / 16 + 1 / 12, rel=0.05)


def test_loss_range_that_reads_examples_is_called_per_sample():
    class DataDependent(CellMeans):
        is_immutable = True

        def loss_range(self, sample):
            return np.ptp(sample.y) ** 2

    family = DataDependent(2)
    batch = montecarlo.draw(worlds.smooth(np.sin), [family], 20, 4, seed=1)
    expected = [selection.penalty(family, Sample(sample.x, sample.y)) for sample in batch]
    assert selection.penalty(family, batch) == pytest.approx(expected)


def test_penalty_follows_changed_vc_dimension():
    family = type("Subclass", (Steps,), {})(3)
    batch = montecarlo.draw(STRIPES, [family], 1_000, 3, seed=1)
    assert selection.penalty(family, batch) == selection.penalty(Steps(3), batch)
    family.vc_dim = 30
    assert selection.penalty(family, batch) == selection.penalty(Steps(15), batch)


def test_plain_family_that_returns_steps_gets_exact_risks():
    assert selection.gap(STRIPES, Steps(7), Delegating(7)) == 0
    sample = montecarlo.draw(STRIPES, [Delegating(280)], 500, 1, seed=1)[0]
    curve = selection.simulate(STRIPES, [Delegating(280)], {"erm": selection.erm}, [500], 1, 1)
    expected = risk.risk(Steps(280).fit(sample), STRIPES.population, risk.squared)
    assert curve["erm"].risks.item() == pytest.approx(expected, rel=1e-12)


def test_largest_deviations_rejects_user_method():
    class Overridden(Steps):
        def largest_deviation(self, sample, population):
            return 0.0

    with pytest.raises(TypeError, match="only for Steps"):
        montecarlo.largest_deviations(STRIPES, [Overridden(2)], 50, 6)
