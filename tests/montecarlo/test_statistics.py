import numpy as np
import pytest

from occamlit import Sample, montecarlo, worlds
from occamlit.bounds import vc
from occamlit.families import Polynomials
from occamlit.montecarlo import _threads

SMOOTH = worlds.smooth(np.sin)


@pytest.mark.parametrize("name", ["classification shifted", "regression zigzag"])
def test_largest_deviations_match_loop_and_respect_delta(name):
    world, pair = worlds.standard(name)
    batch = montecarlo.draw(world, pair, 100, 5, seed=1)
    expected = [
        [
            family.largest_deviation(Sample(trial_sample.x, trial_sample.y), world.population)
            for family in pair
        ]
        for trial_sample in batch
    ]
    assert montecarlo.largest_deviations(world, pair, 100, 5, 1) == pytest.approx(
        np.array(expected)
    )
    sizes = np.array([10**3, 10**8])
    deviations = montecarlo.largest_deviations(world, pair, sizes, 2_000, seed=1)
    epsilon = vc.epsilon([family.vc_dim for family in pair], sizes[:, None, None], 0.05)
    assert (deviations > epsilon).any(axis=2).mean(axis=1).max() <= 0.05
    assert (np.median(deviations / epsilon, axis=1) > 0.02).all()


def test_least_risks_concentrate_at_gap():
    world, pair = worlds.standard("regression shifted")
    risks = montecarlo.least_risks(world, pair, 10**12, 3_000, seed=1)
    assert risks[:, 1] - risks[:, 0] == pytest.approx(-4 / 625, abs=1e-6)
    assert len(np.unique(risks[:, 0])) > 2_990


def test_least_risks_rejects_excessive_runtime():
    with pytest.raises(ValueError, match="hours"):
        montecarlo.least_risks(SMOOTH, [Polynomials(200)], 190, 2 * 10**7)


@pytest.mark.parametrize("size_count", [1, 8, 16, 23])
def test_least_risks_do_not_depend_on_threads(size_count, monkeypatch):
    world, pair = worlds.standard("classification shifted")
    sizes = 10**6 * np.arange(1, size_count + 1)
    threaded = montecarlo.least_risks(world, pair, sizes, 2_700, seed=1)
    monkeypatch.setattr(_threads, "HAS_THREADS", False)
    assert np.array_equal(threaded, montecarlo.least_risks(world, pair, sizes, 2_700, seed=1))
