"""Gram matrices of a batch: sums of products of the basis polynomials and y.

Each has shape (columns, columns, trials), with y as the last column. They come from a few running
sums, which all the polynomial families and sample sizes of a run share.
"""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from occamlit._running_sums import RunningSums
from occamlit._typing import FloatArray, Interval
from occamlit.core import Points
from occamlit.families._linalg import bases

#: The size of the working buffer, chosen to fit the CPU cache, and its least number of examples.
BUFFER_ELEMENTS = 10**5
MIN_TILE_SIZE = 1_024


def compute_chebyshev_gram(points: Points, sums: RunningSums, degree: int) -> FloatArray:
    """Return the Gram matrices of Chebyshev's T[0], ..., T[degree] on ``sums.x_range``.

    Since 2 T[i] T[j] = T[i + j] + T[∣i − j∣], the sums of T[0] to T[2 degree] determine them.
    """
    sums.max_degree = max(sums.max_degree, degree)
    sum_products = partial(_sum_products, sums.max_degree, sums.x_range)
    key = "chebyshev", sums.max_degree
    plain_sums, target_sums, product_sums = sums.compute_sum(key, sum_products, points.x, points.y)
    moments = np.concatenate([plain_sums[:-1], 2 * product_sums[1:-1] - plain_sums[-3::-1]])
    i = np.arange(degree + 1)
    gram = np.empty((degree + 2, degree + 2, len(points.x)))
    gram[:-1, :-1] = (moments[i + i[:, None]] + moments[abs(i - i[:, None])]) / 2
    gram[-1] = gram[:, -1] = target_sums[[*i, -1]]
    return gram


def compute_gram(
    points: Points, sums: RunningSums, basis: FloatArray, degrees: Sequence[int]
) -> FloatArray:
    """Return the Gram matrices of the polynomials of these degrees in another basis."""
    degree = degrees[-1]
    low, high = sums.x_range
    nodes = np.polynomial.chebyshev.chebpts1(degree + 1)
    x = (low + high) / 2 + nodes * ((high - low) / 2 or 1.0)
    values = bases.evaluate_terms(basis, x)[list(degrees)]
    vandermonde = np.polynomial.chebyshev.chebvander(nodes, degree)
    change_of_basis = np.zeros((len(degrees) + 1, degree + 2))
    change_of_basis[:-1, :-1] = np.linalg.solve(vandermonde, values.T).T
    change_of_basis[-1, -1] = 1
    chebyshev_gram = compute_chebyshev_gram(points, sums, degree)
    gram: FloatArray = change_of_basis @ np.tensordot(change_of_basis, chebyshev_gram, 1)
    return gram


def _sum_products(degree: int, x_range: Interval, x: FloatArray, y: FloatArray) -> FloatArray:
    """Sum T[0], ..., T[degree] and y, times each of 1, y and T[degree]: (3, degree + 2, trials)."""
    low, high = x_range
    tile_size = max(BUFFER_ELEMENTS // (degree + 3), MIN_TILE_SIZE)
    buffer = np.empty((degree + 3, tile_size))
    buffer[0] = 1
    totals = np.zeros((3, len(x), degree + 2, 1))
    for tile in _iterate_tiles(len(x), x.shape[1], tile_size):
        columns = buffer[:, : x[tile].size].reshape(-1, *x[tile].shape)
        *terms, target, doubled_x = columns
        np.subtract(x[tile], (low + high) / 2, out=doubled_x)
        doubled_x *= 4 / (high - low or 2.0)
        np.multiply(doubled_x, 0.5, out=terms[1])
        for j in range(2, degree + 1):
            np.multiply(doubled_x, terms[j - 1], out=terms[j])
            terms[j] -= terms[j - 2]
        target[:] = y[tile]
        for total, factor in zip(totals, (terms[0], target, terms[degree]), strict=True):
            total[tile[0]] += columns[:-1].transpose(1, 0, 2) @ factor[..., None]
    return totals[..., 0].transpose(0, 2, 1)


def _iterate_tiles(trials: int, n: int, tile_size: int) -> Iterator[tuple[slice, slice]]:
    """Cover an array of shape (trials, n) with tiles of at most ``tile_size`` elements."""
    for start in range(0, n, tile_size):
        stop = min(start + tile_size, n)
        tile_trials = tile_size // (stop - start)
        for first_trial in range(0, trials, tile_trials):
            yield slice(first_trial, first_trial + tile_trials), slice(start, stop)
