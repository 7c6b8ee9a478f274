"""Least-squares solvers. The last column of every design or Gram matrix is the target."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from occamlit._typing import BoolArray, FloatArray

EPSILON = float(np.finfo(float).eps)
#: The most that rounding may move a residual from the normal equations, relative to its size.
GRAM_TOLERANCE = 1e-9
#: The least pivot of a Gram matrix, and the least diagonal of a QR factor, relative to the largest.
MIN_GRAM_PIVOT = 1e-7
MIN_QR_DIAGONAL = 1e-6


class Solutions(NamedTuple):
    """Coefficients (terms, trials), residual sums of squares, and which trials are accurate."""

    coefficients: FloatArray
    residuals: FloatArray
    is_accurate: BoolArray


def solve_blocks(blocks: Iterable[FloatArray]) -> tuple[FloatArray, float, int]:
    """Return the minimum-norm coefficients, the residual and the rank for one design, by SVD."""
    blocks = iter(blocks)
    design = next(blocks)
    for block in blocks:
        design = np.vstack([np.linalg.qr(design, mode="r"), block])
    terms, target = design[:, :-1], design[:, -1]
    cutoff = 4 * EPSILON * np.sqrt(len(terms))
    coefficients, residuals, rank, _ = np.linalg.lstsq(terms, target, rcond=cutoff)
    if rank == len(terms):  # the fit interpolates
        return coefficients, 0.0, int(rank)
    residual = residuals[0] if residuals.size else np.sum((terms @ coefficients - target) ** 2)
    return coefficients, float(residual), int(rank)


@np.errstate(all="ignore")
def solve_designs(designs: FloatArray) -> Solutions:
    """Solve designs of shape (trials, rows, columns) by QR, where rows >= columns - 1."""
    term_count = designs.shape[2] - 1
    factors = np.linalg.qr(np.nan_to_num(designs, posinf=0, neginf=0), mode="r")
    upper = factors[:, :term_count, :term_count]
    coefficients = solve_triangular(upper, factors[:, :term_count, -1], is_lower=False)
    residuals = (factors[:, term_count:, -1] ** 2).sum(axis=1)
    diagonal = np.abs(np.diagonal(upper, axis1=1, axis2=2))
    is_accurate = diagonal.min(axis=1) > MIN_QR_DIAGONAL * diagonal.max(axis=1)
    return Solutions(coefficients.T, residuals, is_accurate)


@np.errstate(all="ignore")
def solve_normal_equations(gram: FloatArray) -> Solutions:
    """Solve Gram matrices of shape (columns, columns, trials) by Gaussian elimination.

    The normal equations square the condition number, so only some trials are accurate.
    """
    term_count = len(gram) - 1
    reduced = gram.copy()
    for j in range(term_count):
        multipliers = reduced[j, j + 1 :] / reduced[j, j]
        reduced[j + 1 :, j + 1 :] -= reduced[j + 1 :, j, None] * multipliers
    pivots = np.einsum("iit->it", reduced)
    coefficients = reduced[:-1, -1].copy()
    for j in reversed(range(term_count)):
        coefficients[j] /= pivots[j]
        coefficients[:j] -= reduced[:j, j] * coefficients[j]

    residuals = pivots[-1].copy()
    term_scale = np.einsum("iit->it", gram)[:-1].max(axis=0)
    fit_scale = term_count * term_scale * (coefficients**2).sum(axis=0)
    is_accurate = EPSILON * (gram[-1, -1] + fit_scale) < GRAM_TOLERANCE * residuals
    is_accurate &= (pivots[:-1] > MIN_GRAM_PIVOT * term_scale).all(axis=0)
    return Solutions(coefficients, residuals, is_accurate)


def solve_triangular(matrices: FloatArray, targets: FloatArray, *, is_lower: bool) -> FloatArray:
    """Solve (trials, size, size) systems by substitution. A singular one gives inf or NaN."""
    solutions = np.zeros(targets.shape)
    rows = range(targets.shape[1])
    for row in rows if is_lower else reversed(rows):
        known = np.vecdot(matrices[:, row], solutions)
        solutions[:, row] = (targets[:, row] - known) / matrices[:, row, row]
    return solutions
