"""Large runs stay within the documented memory limit."""

import tracemalloc
from functools import partial

import numpy as np
import pytest

from occamlit import families, montecarlo, risk, selection, worlds
from occamlit.families import Polynomials, Steps
from occamlit.selection import simulate

SHIFTED = worlds.standard("classification shifted")
SMOOTH = worlds.smooth(lambda x: np.sin(4 * x)), [Polynomials(2), Polynomials(4)]


def measure_peak_memory(job):
    tracemalloc.start()
    try:
        return job(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("world", "family_list", "n", "trials"),
    [
        (*SHIFTED, 100, 30_000),
        (*worlds.standard("regression zigzag", cells=(10_000,)), 10**8, 20),
        (*SMOOTH, 2_000_000, 3),
        (SMOOTH[0], [families.Steps(3, risk.absolute)], 2_000_000, 1),
        (SMOOTH[0], [Polynomials(30)], 400, 3_000),
    ],
)
def test_simulate_memory_is_bounded(world, family_list, n, trials):
    rules = {"r": selection.holdout}
    risks, peak = measure_peak_memory(
        lambda: simulate(world, family_list, rules, [n], trials, 1)["r"].mean_risk
    )
    assert risks[0] > 0
    assert peak < 400e6


def test_fitted_risk_memory_is_bounded():
    world, family = SMOOTH[0], Polynomials(1)
    batch = montecarlo.draw(world, [family], 30, 1_000, seed=1)
    risks, peak = measure_peak_memory(lambda: families.fitted_risk(family, batch, world.population))
    assert peak < 200e6
    assert risks[-1] == pytest.approx(families.fitted_risk(family, batch[-1], world.population))


def test_risks_of_many_fine_families_memory_is_bounded():
    family_list = [Steps(10_000 - i, risk.absolute) for i in range(4)]
    rules = {i: lambda family, sample, i=i: family is not family_list[i] for i in range(4)}
    curves, peak = measure_peak_memory(lambda: simulate(SMOOTH[0], family_list, rules, [100], 1, 1))
    assert all(curve.mean_risk > 0 for curve in curves.values())
    assert peak < 400e6


def test_cross_validation_memory_is_bounded():
    world, (family, _) = SHIFTED
    batch = montecarlo.draw(world, [family], 10, 30_000, seed=1)
    assert measure_peak_memory(lambda: selection.cross_validation(family, batch, 10))[1] < 250e6


def test_many_families_memory_is_bounded():
    family_list = [Steps(k) for k in range(300, 340)]
    job = partial(montecarlo.least_risks, SMOOTH[0], family_list, 5, 2_000, seed=1)
    assert measure_peak_memory(job)[1] < 200e6
