"""Polynomial bases. Raw powers of x lose accuracy, so each computation uses a basis suited to it.

A basis is an array of three rows (a, b, c) that defines polynomials of increasing degree by
p[0] = 1 and p[j + 1] = ((x − a[j]) p[j] − b[j] p[j − 1]) / c[j]. Its shape is (3, degree), or
(3, degree, trials) if each trial has its own.
"""

from collections.abc import Iterator

import numpy as np

from occamlit._typing import FloatArray, Floats


def iterate_terms(basis: FloatArray, x: FloatArray) -> Iterator[FloatArray]:
    """Yield the values at x of p[0], p[1] and so on."""
    if basis.ndim == 3:
        basis = basis[..., None]
        x = np.broadcast_to(x, (basis.shape[2], np.atleast_1d(x).shape[-1]))
    previous = np.zeros_like(x)
    term = np.ones_like(x)
    yield term
    for a, b, c in zip(*basis, strict=True):
        previous, term = term, ((x - a) * term - b * previous) / c
        yield term


def evaluate_terms(basis: FloatArray, x: FloatArray) -> FloatArray:
    """Return all the terms at x, with the degree on the first axis."""
    return np.array([*iterate_terms(basis, x)])


def create_power_basis(degree: int, centre: float, scale: float) -> FloatArray:
    """Return the powers of (x − centre) / scale."""
    return np.outer([centre, 0, scale or 1.0], np.ones(degree))


def create_chebyshev_basis(degree: int, low: float, high: float) -> FloatArray:
    """Return Chebyshev's polynomials on [low, high], whose products are easy to sum."""
    half_width = (high - low) / 2 or 1.0
    basis = np.outer([(low + high) / 2, half_width / 2, half_width / 2], np.ones(degree))
    basis[2, :1] = half_width
    return basis


def create_legendre_basis(degree: int, low: Floats, high: Floats) -> FloatArray:
    """Return Legendre's polynomials, orthonormal for x uniform on [low, high]."""
    j = np.arange(degree + 1)
    half_width = (high - low) / 2
    half_width = np.where(half_width > 0, half_width, 1.0)
    norms = np.multiply.outer(j / np.sqrt(abs(4 * j * j - 1)), half_width)
    centres = np.multiply.outer(np.ones(degree), (low + high) / 2)
    return np.array([centres, norms[:-1], norms[1:]])


@np.errstate(divide="ignore", invalid="ignore")
def create_newton_basis(degree: int, x: FloatArray) -> FloatArray:
    """Return Newton's basis on x in Leja's order, which is well conditioned for any spread of x.

    Each polynomial vanishes where the earlier ones were largest. x has shape (points,) or
    (trials, points). Without ``degree + 1`` distinct values, the last divisors are 0 or NaN.
    """
    basis = np.zeros((3, degree, *x.shape[:-1]))
    rows = (np.arange(len(x)),) if x.ndim == 2 else ()
    term = np.ones(x.shape)
    peak = *rows, x.argmin(axis=-1)
    for j in range(degree):
        basis[0, j] = x[peak]
        term *= x - basis[0, j, ..., None]
        peak = *rows, np.abs(term).argmax(axis=-1)
        basis[2, j] = term[peak]
        term /= basis[2, j, ..., None]
    return basis
