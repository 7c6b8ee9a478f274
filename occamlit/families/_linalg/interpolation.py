"""Interpolants of least mean square, for stacks of samples with fewer points than parameters.

The interpolant has least norm in Legendre's basis, and QR finds it unless it is very large. Then
it is written as p + ωq, where p is Newton's interpolant and ω vanishes at every input. That sum
meets the points whatever q is, so rounding in q cannot spoil the fit.
"""

from functools import cache

import numpy as np

from occamlit._typing import BoolArray, FloatArray
from occamlit.families._linalg import bases, least_squares

#: Misfits relative to the size of y: one that is accepted at once, and the worst that is accepted.
TARGET_MISFIT = 1e-8
MAX_MISFIT = 1e-4
#: p + ωq is only rounding error if it is smaller than this fraction of p.
MIN_CANCELLATION_RATIO = 1e-12
#: Inputs in [0, 1] use that interval if their span or their design's condition number allows it.
MIN_UNIT_SPAN = 0.5
MAX_UNIT_CONDITION = 1e9

_get_gauss_rule = cache(np.polynomial.legendre.leggauss)


@np.errstate(all="ignore")
def compute_interpolants(
    x: FloatArray, y: FloatArray, degree: int
) -> tuple[FloatArray, FloatArray]:
    """Return coefficients (degree + 1, trials) and a basis (3, degree, trials).

    x and y have shape (trials, points), with at most ``degree`` distinct inputs in each row.
    """
    low, high = _choose_intervals(x, degree)
    basis = bases.create_legendre_basis(degree, low, high)
    designs = bases.evaluate_terms(basis, x).transpose(1, 0, 2)
    orthonormal, upper = np.linalg.qr(designs)
    rotated = least_squares.solve_triangular(upper.mT, y, is_lower=True)
    coefficients = (orthonormal @ rotated[..., None])[..., 0]

    inaccurate = np.flatnonzero(~(_compute_misfit(designs, coefficients, y) <= TARGET_MISFIT))
    if inaccurate.size:
        large_coefficients, large_basis, is_minimal = _interpolate_newton(
            x[inaccurate], y[inaccurate], degree, low[inaccurate], high[inaccurate]
        )
        is_usable = np.isfinite(large_coefficients).all(axis=1)
        for index in np.flatnonzero(~(is_usable & is_minimal)):
            trial = inaccurate[index]
            design = np.column_stack([designs[trial].T, y[trial]])
            coefficients[trial] = least_squares.solve_blocks([design])[0]
            misfit = _compute_misfit(designs[trial], coefficients[trial], y[trial])
            is_usable[index] &= misfit > MAX_MISFIT
        coefficients[inaccurate[is_usable]] = large_coefficients[is_usable]
        basis[..., inaccurate[is_usable]] = large_basis[..., is_usable]
    return coefficients.T, basis


def _choose_intervals(x: FloatArray, degree: int) -> tuple[FloatArray, FloatArray]:
    """Return where each mean square is taken: [0, 1] if floating point allows, else x's range."""
    low, high = x.min(axis=1), x.max(axis=1)
    is_unit = (low >= 0) & (high <= 1)
    is_narrow = is_unit & (high - low <= MIN_UNIT_SPAN)
    if is_narrow.any():
        designs = bases.evaluate_terms(bases.create_legendre_basis(degree, 0, 1), x[is_narrow])
        is_unit[is_narrow] = np.linalg.cond(designs.transpose(1, 0, 2)) < MAX_UNIT_CONDITION
    return np.where(is_unit, 0.0, low), np.where(is_unit, 1.0, high)


def _compute_misfit(designs: FloatArray, coefficients: FloatArray, y: FloatArray) -> FloatArray:
    predictions = (coefficients[..., None, :] @ designs)[..., 0, :]
    scale = np.maximum(np.abs(y).max(axis=-1), np.finfo(float).tiny)
    misfit: FloatArray = np.abs(predictions - y).max(axis=-1) / scale
    return misfit


def _interpolate_newton(
    x: FloatArray, y: FloatArray, degree: int, low: FloatArray, high: FloatArray
) -> tuple[FloatArray, FloatArray, BoolArray]:
    """Return p + ωq as coefficients (trials, terms) and a basis, and whether it is the minimum."""
    trials, point_count = x.shape
    basis = np.zeros((3, degree, trials))
    basis[:, :point_count] = bases.create_newton_basis(point_count, x)
    newton_basis = basis[:, : point_count - 1]
    lower = bases.evaluate_terms(newton_basis, x).transpose(1, 2, 0)
    leja_order = (x[:, None, :] == basis[0, :point_count].T[..., None]).argmax(axis=2)
    rows = np.arange(trials)[:, None], leja_order
    newton_coefficients = least_squares.solve_triangular(lower[rows], y[rows], is_lower=True)

    # Polynomials are held as their values at Gauss nodes, scaled so that norms are mean squares.
    unit_nodes, node_weights = _get_gauss_rule(2 * degree)
    nodes = low[:, None] + (high - low)[:, None] * (unit_nodes + 1) / 2
    root_weights = np.sqrt(node_weights / 2)
    interpolant = np.zeros(nodes.shape)
    newton_terms = bases.iterate_terms(newton_basis, nodes)
    for coefficient, term in zip(newton_coefficients.T, newton_terms, strict=True):
        interpolant += coefficient[:, None] * term
    interpolant *= root_weights

    # Stieltjes' procedure continues the basis with orthonormal multiples of ω.
    previous = term = term * root_weights
    a, b = basis[0, point_count - 1], np.zeros(trials)
    columns = []
    for j in range(point_count - 1, degree):
        previous, term = term, (nodes - a[:, None]) * term - b[:, None] * previous
        c = np.linalg.norm(term, axis=1)
        basis[:, j] = a, b, c
        term /= c[:, None]
        columns.append(term)
        a = np.vecdot(nodes, term**2)
        b = c if j >= point_count else b

    designs = np.array([*columns, -interpolant]).transpose(1, 2, 0)
    solutions = least_squares.solve_designs(designs)
    coefficients = np.hstack([newton_coefficients, solutions.coefficients.T])
    coefficients[~np.isfinite(designs).all(axis=(1, 2))] = np.nan
    least_norm = MIN_CANCELLATION_RATIO * np.linalg.norm(interpolant, axis=1)
    return coefficients, basis, solutions.is_accurate & (solutions.residuals**0.5 >= least_norm)
