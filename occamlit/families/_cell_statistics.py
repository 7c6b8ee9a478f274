"""Medians and risks of step functions, computed cell by cell."""

from collections.abc import Callable
from functools import partial
from itertools import combinations
from typing import TypeGuard

import numpy as np

from occamlit._typing import FloatArray, Interval
from occamlit.core import Batch, Loss, Points, Sample, get_cell_index
from occamlit.risk import absolute, zero_one

#: Up to this many distinct targets, counting each is faster than computing residuals.
MAX_COUNTED_TARGETS = 4


def has_few_targets(data: Sample | Batch, levels: Interval | None) -> TypeGuard[Batch]:
    """Return whether y takes only a few known values, all of them within ``levels``."""
    targets = None if isinstance(data, Sample) else data._targets
    if targets is None or len(targets) > MAX_COUNTED_TARGETS:
        return False
    return levels is None or levels[0] <= targets[0] <= targets[-1] <= levels[1]


def sum_squares_within_cells(batch: Batch, k: int) -> FloatArray:
    """Return each trial's sum of squares about its cell means, if it has few targets.

    In one cell, it is the sum of (y − y')² over pairs of examples, divided by their number.
    """
    targets = np.asarray(batch._targets)
    counts = [batch.sum_by_cell(k, partial(np.equal, y), compact=True) for y in targets]
    inverse_sizes = 1 / np.maximum(sum(counts[1:], counts[0]), 1)
    total = np.zeros(len(batch))
    for i, j in combinations(range(len(targets)), 2):
        pair_weights = np.einsum("tk,tk,tk->t", counts[i], counts[j], inverse_sizes)
        total += (targets[i] - targets[j]) ** 2 * pair_weights
    return total


def compute_medians(points: Points, cell_weights: FloatArray) -> FloatArray:
    """Return the least y in each cell with half of the cell's weight at or below it.

    ``cell_weights`` has shape (cells,) or (trials, cells). An empty cell gets an arbitrary value.
    """
    cell_count = cell_weights.shape[-1]
    cells = get_cell_index(points.x, cell_count)
    order = np.lexsort((points.y, cells))
    y = np.take_along_axis(points.y, order, axis=-1)
    weights = points.weights[..., order] if order.ndim == 1 else points.weights
    midpoints = cell_weights.cumsum(axis=-1) - cell_weights / 2
    cumulative_weights = weights.cumsum(axis=-1)
    if cumulative_weights.ndim == 1:
        index = cumulative_weights.searchsorted(midpoints)
    else:
        # Complex numbers sort by real part and then by imaginary part: by trial, then by weight.
        trials = np.arange(len(midpoints))[:, None]
        keys = (trials + 1j * cumulative_weights).ravel()
        index = keys.searchsorted(trials + 1j * midpoints) - trials * y.shape[-1]
    if y.ndim == 2:
        return np.take_along_axis(y, index, axis=-1)
    # With fractional weights, rounding can move an index out of a cell of tiny weight.
    cell_limits = cells[order].searchsorted(np.arange(cell_count + 1))
    medians: FloatArray = y[index.clip(cell_limits[:-1], cell_limits[1:] - 1)]
    return medians


def prepare_risk(population: Sample, k: int, loss: Loss) -> Callable[[FloatArray], FloatArray]:
    """Return a function from levels, of shape (models, k), to risks on the population."""
    x, y, weights = population.get_points(k)
    cells = get_cell_index(x, k)
    weights = weights / population.n
    if loss is zero_one:
        risk_of_zero, risk_of_one = (np.bincount(cells, weights * (y != b), k) for b in (0, 1))
        return lambda levels: levels @ risk_of_one + (1 - levels) @ risk_of_zero
    masses = np.bincount(cells, weights, k)
    means = np.bincount(cells, weights * y, k) / np.where(masses > 0, masses, 1)
    residuals = y - means[cells]
    if loss is not absolute:
        variance = weights @ residuals**2
        return lambda levels: (levels - means) ** 2 @ masses + variance

    # Complex numbers sort by real part and then by imaginary part: by cell, then by residual.
    keys = cells + 1j * residuals
    order = keys.argsort()
    keys = keys[order]
    cumulative_mass = np.append(0, weights[order].cumsum())
    cumulative_moment = np.append(0, (weights * residuals)[order].cumsum())
    cell_starts = keys.real.searchsorted(np.arange(k))

    def compute_absolute_risks(levels: FloatArray) -> FloatArray:
        # For residuals r of mean 0, E∣r − d∣ = 2 E[(d − r); r < d] − d.
        offsets = levels - means
        stops = keys.searchsorted(np.arange(k) + 1j * offsets)
        mass_below = cumulative_mass[stops] - cumulative_mass[cell_starts]
        moment_below = cumulative_moment[stops] - cumulative_moment[cell_starts]
        cell_risks = 2 * (offsets * mass_below - moment_below) - offsets * masses
        risks: FloatArray = np.maximum(cell_risks, 0).sum(axis=-1)
        return risks

    return compute_absolute_risks
