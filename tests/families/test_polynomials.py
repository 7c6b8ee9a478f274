import mpmath
import numpy as np
import pytest

from occamlit import Sample, montecarlo, risk, worlds
from occamlit.families import Polynomials, Powers, least_risk

UNIFORM = np.random.default_rng(1).random(30)


def compute_exact_least_risk(x, y, powers):
    with mpmath.workdps(700):
        a = mpmath.matrix([[mpmath.mpf(v) ** p for p in powers] for v in x.tolist()])
        b = mpmath.matrix(y.tolist())
        return float(mpmath.norm(a * mpmath.lu_solve(a.T * a, a.T * b) - b) ** 2 / len(x))


@pytest.mark.parametrize(
    ("x", "degree"),
    [
        (UNIFORM[:26], 24),
        (UNIFORM * 1e-30, 8),
        (UNIFORM * 3e6, 2),
        (1e9 + np.arange(30.0), 6),
        (np.geomspace(1, 1e9, 30), 12),
        (np.r_[UNIFORM[1:], 1e4], 8),
    ],
)
def test_fit_is_accurate_for_any_spread_of_x(x, degree):
    y = np.random.default_rng(2).random(len(x))
    sample, family = Sample(x, y), Polynomials(degree)
    exact = compute_exact_least_risk(x, y, range(degree + 1))
    assert least_risk(family, sample) == pytest.approx(exact, rel=1e-10)
    assert risk.risk(family.fit(sample), sample, risk.squared) == pytest.approx(exact, rel=1e-10)


def test_powers_fit_about_centre():
    x, y = 1e3 * UNIFORM, np.sin(5 * UNIFORM)
    exact = compute_exact_least_risk(x - 400, y, [1, 3, 6])
    assert least_risk(Powers([6, 1, 3], 400), Sample(x, y)) == pytest.approx(exact, rel=1e-10)


def test_fit_long_sample_matches_numpy():
    sample = worlds.smooth(np.exp).sample(10_000, 1)
    expected = np.polynomial.Polynomial.fit(sample.x, sample.y, 3)
    assert Polynomials(3).fit(sample)(UNIFORM) == pytest.approx(expected(UNIFORM))


def test_fit_underdetermined_has_least_norm():
    def create_design(x):
        return np.polynomial.legendre.legvander(2 * x - 1, 60) * np.sqrt(2 * np.arange(61) + 1)

    sample, grid = Sample(UNIFORM[:10], UNIFORM[10:20]), np.linspace(0, 1, 50)
    expected = create_design(grid) @ np.linalg.pinv(create_design(sample.x)) @ sample.y
    assert Polynomials(60).fit(sample)(grid) == pytest.approx(expected)
    assert least_risk(Polynomials(60), sample) == 0


@pytest.mark.parametrize("x", [UNIFORM, UNIFORM * 1e-9, UNIFORM + 1e6])
def test_fit_underdetermined_interpolates_at_any_scale(x):
    sample = Sample(x[:8], UNIFORM[10:18])
    assert Polynomials(12).fit(sample)(sample.x) == pytest.approx(sample.y)


def test_least_risk_is_zero_for_ill_conditioned_interpolation():
    assert least_risk(Polynomials(160), worlds.smooth(np.exp).sample(150, 1)) == 0


def test_fit_repeated_inputs_gives_mean():
    assert least_risk(Polynomials(5), Sample([3, 3, 3, 7], [1, 2, 3, 9])) == pytest.approx(0.5)
    assert Polynomials(2).fit(Sample([3, 3], [1, 2]))(3) == pytest.approx(1.5)


@pytest.mark.parametrize(("n", "degree"), [(40, 40), (40, 43), (60, 70), (100, 125), (150, 199)])
@pytest.mark.parametrize("seed", range(3))
def test_fit_near_threshold_interpolates(n, degree, seed):
    sample = worlds.smooth(np.exp).sample(n, seed)
    assert Polynomials(degree).fit(sample)(sample.x) == pytest.approx(sample.y, rel=1e-4)


def test_fit_near_threshold_has_least_mean_square():
    sample, degree = worlds.smooth(np.exp).sample(40, 1), 42
    with mpmath.workdps(100):
        t = np.array([2 * mpmath.mpf(x) - 1 for x in sample.x.tolist()])
        columns = [t**0, t]
        for j in range(1, degree):
            columns.append(((2 * j + 1) * t * columns[j] - j * columns[j - 1]) / (j + 1))
        a = mpmath.matrix([list(c * mpmath.sqrt(2 * j + 1)) for j, c in enumerate(columns)])
        exact = float(mpmath.fdot(mpmath.lu_solve(a.T * a, sample.y.tolist()), sample.y.tolist()))
    zero = worlds.smooth(lambda x: 0, noise=0).population
    assert risk.risk(Polynomials(degree).fit(sample), zero, risk.squared) == pytest.approx(exact)


def test_powers_rejects_indistinguishable_terms():
    offset_sample = Sample(1e9 + UNIFORM, np.sin(5 * UNIFORM))
    with pytest.raises(ValueError, match="move the centre"):
        least_risk(Powers(range(4)), offset_sample)
    assert least_risk(Powers(range(4), 1e9), offset_sample) == pytest.approx(
        least_risk(Polynomials(3), offset_sample)
    )
    mirrored = Sample([-2, -1, 0, 1, 2], [1, 1, 1, 1, 1])  # too few values of x², not rounding
    assert least_risk(Powers([2, 4, 6]), mirrored) == pytest.approx(0.2)


@pytest.mark.parametrize(("n", "degree"), [(1, 3), (2, 12), (12, 12), (13, 12), (30, 33), (45, 60)])
def test_fit_underdetermined_batch_matches_single_fits(n, degree):
    world, family = worlds.smooth(np.exp), Polynomials(degree)
    batch = montecarlo.draw(world, [family], n, 25, seed=1)
    expected = [family.fit(Sample(sample.x, sample.y))(UNIFORM) for sample in batch]
    assert family.fit(batch)(UNIFORM) == pytest.approx(np.array(expected), rel=1e-4)
    assert not least_risk(family, batch).any()
