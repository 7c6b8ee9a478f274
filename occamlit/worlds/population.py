"""The population of a world with x uniform on [0, 1), by quadrature suited to each model."""

import math
from collections.abc import Callable, Iterable
from functools import cache, partial

import numpy as np

from occamlit._typing import FloatArray, Interval
from occamlit.core import Points, Resolution, Sample

#: Maps x of shape (points,) to the possible y, (points, values), and their probabilities.
type Conditional = Callable[[FloatArray], tuple[FloatArray, FloatArray]]

MAX_TOTAL_CELLS = 200_000
#: Gauss–Legendre nodes in each interval on which the model is known to be smooth.
SMOOTH_NODE_COUNT = 8
#: Intervals, and nodes in each, for a model that may jump anywhere. 1,200 has many divisors.
UNKNOWN_MODEL_CELLS = 1_200
UNKNOWN_MODEL_NODE_COUNT = 4
#: Further edges, dense near 0 and 1, where polynomials oscillate fastest.
CHEBYSHEV_EDGES = np.sin(np.linspace(0, np.pi / 2, 129)) ** 2
#: The least number of points in each equally spaced grid.
GRID_SIZES = {"fine grid": 4_800, "coarse grid": 1_200}

_get_gauss_rule = cache(np.polynomial.legendre.leggauss)


def create_population(
    conditional: Conditional, y_range: Interval | None, constant_cells: int | None = None
) -> Sample:
    """Create the population. ``conditional`` is smooth, or constant on ``constant_cells`` cells.

    It is called at each use, so the population always matches the world's samples.
    """
    source = partial(_compute_points, conditional, constant_cells)
    return Sample._from_source(source, 1.0, y_range, is_weighted=True)


def merge_edges(cell_counts: Iterable[int]) -> FloatArray:
    """Return the sorted edges of all these partitions of [0, 1] into equal cells."""
    cell_counts = set(cell_counts)
    if sum(cell_counts) > MAX_TOTAL_CELLS:
        raise ValueError(
            f"the families of one run may have {MAX_TOTAL_CELLS:,} cells in total; "
            f"got {sum(cell_counts):,}"
        )
    return np.unique(np.concatenate([np.arange(k + 1) / k for k in cell_counts]))


def compute_quadrature(edges: FloatArray, node_count: int) -> tuple[FloatArray, FloatArray]:
    """Return Gauss–Legendre nodes and weights, ``node_count`` between each two edges."""
    nodes, weights = _get_gauss_rule(node_count)
    half_widths = np.diff(edges)[:, None] / 2
    x = edges[:-1, None] + half_widths * (1 + nodes)
    return x.ravel(), (half_widths * weights).ravel()


def _compute_points(
    conditional: Conditional, constant_cells: int | None, *resolutions: Resolution
) -> Points:
    x, x_weights = _compute_nodes(constant_cells, resolutions)
    y, y_probabilities = conditional(x)
    weights = np.outer(x_weights, y_probabilities)
    return Sample(np.repeat(x, y.shape[1]), y.ravel(), weights.ravel()).get_points()


def _compute_nodes(
    constant_cells: int | None, resolutions: tuple[Resolution, ...]
) -> tuple[FloatArray, FloatArray]:
    world_cells = constant_cells or 1
    if resolutions[0] in GRID_SIZES:
        grid_size = world_cells * math.ceil(GRID_SIZES[str(resolutions[0])] / world_cells)
        return (np.arange(grid_size) + 0.5) / grid_size, np.full(grid_size, 1 / grid_size)
    model_cells = [k for k in resolutions if k is not None and not isinstance(k, str)]
    if constant_cells and len(model_cells) == len(resolutions):
        return compute_quadrature(merge_edges([world_cells, *model_cells]), 1)
    node_count = SMOOTH_NODE_COUNT
    if None in resolutions:
        model_cells.append(UNKNOWN_MODEL_CELLS)
        node_count = UNKNOWN_MODEL_NODE_COUNT
    edges = np.union1d(merge_edges([world_cells, *model_cells]), CHEBYSHEV_EDGES)
    return compute_quadrature(edges, node_count)
