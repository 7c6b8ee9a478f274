import math

import numpy as np
import pytest
from scipy import integrate

from occamlit import Sample, families, risk, worlds


def test_stripes_resolves_x_for_polynomials():
    world = worlds.regression_stripes([0, 1], noise=0)
    assert families.least_risk(families.Polynomials(1), world.population) == pytest.approx(1 / 64)


def test_risk_of_discontinuous_model_is_approximate():
    population = worlds.stripes([0, 1], flip=0).population
    for t in np.linspace(0.01, 0.99, 37):
        expected = risk.risk(lambda x, t=t: x > t, population, risk.zero_one)
        assert expected == pytest.approx(abs(t - 0.5), abs=2e-4)


def test_quadrature_matches_adaptive_integration():
    world = worlds.smooth(lambda x: np.sin(9 * x), noise=0.3)
    for family in families.Polynomials(4), families.Steps(7):
        model = family.fit(world.sample(20, 1))
        area, _ = integrate.quad(
            lambda x, f=model: (f(x) - math.sin(9 * x)) ** 2, 0, 1, points=np.arange(1, 7) / 7
        )
        assert risk.risk(model, world.population, risk.squared) == pytest.approx(area + 0.03)
    assert risk.risk(world.truth, world.population, risk.absolute) == pytest.approx(0.15)


def test_quadrature_is_accurate_at_maximum_degree():
    # The sum of the orthonormal Legendre polynomials has a spike at 1, and a mean square of 201.
    legendre = np.polynomial.Legendre(np.sqrt(2 * np.arange(201) + 1), domain=[0, 1])
    x = (1 + np.polynomial.chebyshev.chebpts1(201)) / 2
    model = families.Polynomials(200).fit(Sample(x, legendre(x)))
    population = worlds.smooth(lambda x: 0 * x, noise=1).population
    assert risk.risk(model, population, risk.squared) == pytest.approx(201 + 1 / 3, rel=1e-5)


def test_population_follows_changes_in_truth():
    amplitude = 1
    population = worlds.smooth(lambda x: amplitude, noise=0).population
    assert risk.risk(np.zeros_like, population, risk.squared) == pytest.approx(1)
    amplitude = 3
    assert risk.risk(np.zeros_like, population, risk.squared) == pytest.approx(9)
