from functools import partial

import numpy as np
import pytest

from occamlit import Sample, montecarlo, risk, selection, worlds
from occamlit.families import Polynomials, Steps, fitted_risk, least_risk

SAMPLE = Sample([0.1, 0.9], [0, 6])


def compute_power_loss(prediction, y, exponent=1):
    return np.abs(prediction - y) ** exponent


class AbsoluteLoss:
    def __call__(self, prediction, y):
        return np.abs(prediction - y)

    def compute_loss(self, prediction, y):
        return np.abs(prediction - y)


def create_family(loss):
    return type("Constant", (), {"loss": loss, "fit": lambda self, sample: lambda x: 1.0})()


@pytest.mark.parametrize(
    "loss",
    [
        risk.absolute,
        compute_power_loss,
        staticmethod(compute_power_loss),
        partial(compute_power_loss, exponent=1),
        partial(lambda exponent, prediction, y: np.abs(prediction - y) ** exponent, 1),
        lambda self, prediction, y: np.abs(prediction - y),
        lambda self, prediction, y, scale=1: scale * np.abs(prediction - y),
        classmethod(lambda cls, prediction, y: np.abs(prediction - y)),
        property(lambda self: compute_power_loss),
        AbsoluteLoss(),
        AbsoluteLoss().compute_loss,
        np.vectorize(lambda prediction, y: abs(prediction - y)),
    ],
)
@pytest.mark.filterwarnings("ignore:functools.partial will be a method descriptor")
def test_least_risk_accepts_every_kind_of_loss(loss):
    assert least_risk(create_family(loss), SAMPLE) == 3


def test_least_risk_rejects_ambiguous_loss_signature():
    with pytest.raises(TypeError, match="staticmethod"):
        least_risk(create_family(lambda *arguments: arguments[-1]), SAMPLE)


def test_least_risk_rejects_plain_arrays():
    with pytest.raises(TypeError, match=r"Sample\(x, y\)"):
        least_risk(Steps(2), (SAMPLE.x, SAMPLE.y))


def test_least_risk_rejects_model_that_returns_matrix():
    class Outer:
        loss = risk.squared

        def fit(self, sample):
            return lambda x: x[:, None] + sample.y

    with pytest.raises(ValueError, match="one prediction for each input"):
        least_risk(Outer(), SAMPLE)


def test_subclass_without_overrides_runs_on_counts():
    class Subclass(Steps):
        pass

    world, pair = worlds.standard("classification shifted")
    subclasses = [Subclass(family.cells, family.loss) for family in pair]
    expected = montecarlo.least_risks(world, pair, 10**7, 20, seed=1)
    assert np.array_equal(montecarlo.least_risks(world, subclasses, 10**7, 20, seed=1), expected)


@pytest.mark.parametrize("method", ["fit", "fit_batch"])
@pytest.mark.parametrize("base", [Polynomials, Steps])
def test_subclass_with_override_uses_own_fit(base, method):
    family = type("Identity", (base,), {method: lambda self, sample: lambda x: x})(3)
    batch = montecarlo.draw(worlds.regression_stripes([0, 1]), [family], 20, 5, seed=1)
    expected = [np.mean((sample.x - sample.y) ** 2) for sample in batch]
    assert least_risk(family, batch) == pytest.approx(expected)
    assert least_risk(family, batch[0]) == pytest.approx(expected[0])


def test_subclass_with_own_loss_uses_it():
    class Absolute(Polynomials):
        loss = risk.absolute

    assert least_risk(Absolute(0), SAMPLE) == pytest.approx(3)


def test_least_risk_follows_mutated_family():
    class Constant:
        loss, level = risk.squared, 0.0

        def fit(self, sample):
            return self.fit_batch(sample)

        def fit_batch(self, data):
            return lambda x: self.level

    family = Constant()
    batch = montecarlo.draw(worlds.finite([(0, 0)], [1]), [family], 10, 3, seed=1)
    assert least_risk(family, batch).tolist() == [0, 0, 0]
    family.level = 2.0
    assert least_risk(family, batch).tolist() == [4, 4, 4]


@pytest.mark.parametrize("family", [Steps(3), Polynomials(2)])
def test_modifying_result_does_not_change_later_results(family):
    world = worlds.smooth(np.sin)
    batch = montecarlo.draw(world, [family], 30, 4, seed=1)
    expected = least_risk(family, batch).copy(), fitted_risk(family, batch, world.population)
    least_risk(family, batch)[:] = 0
    for value in vars(family.fit(batch)).values():
        value[:] = 1
    assert np.array_equal(least_risk(family, batch), expected[0])
    assert np.array_equal(fitted_risk(family, batch, world.population), expected[1])


def test_unobserved_huge_target_does_not_round_risks_to_zero():
    world = worlds.finite([(0.5, 0), (0.5, 1), (0.5, 1e15)], [0.5, 0.5 - 1e-12, 1e-12])
    risks = montecarlo.least_risks(world, [Steps(1)], 1_000, 5, seed=1)
    assert risks == pytest.approx(0.25, abs=0.01)
    assert selection.erm(Steps(1), Sample([0.5] * 3, [1e9 + 0.1] * 3)) == 0
