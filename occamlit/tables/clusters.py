"""Find rows that are near copies of each other, as repeated measurements of one person are."""

from collections.abc import Iterator

import numpy as np

from occamlit._typing import FloatArray, IndexArray
from occamlit.tables import agreement
from occamlit.tables.columns import Column
from occamlit.tables.copies import (
    GROUPS_REMEDY,
    INDEPENDENCE_REMEDY,
)
from occamlit.tables.problems import Problem
from occamlit.tables.shuffling import compute_fixed_permutation

#: A column is continuous if it has this many distinct values for each row.
MIN_CONTINUOUS_FRACTION = 0.5
PROBE_COUNT = 100
MAX_CLUSTER_SIZE = 50
MIN_CLUSTER_COUNT = 15
#: A row is in a tight cluster if one neighbour is this many times as far as the one before. For
#: independent draws from a density that has probability 1/4 on a line, and less in a plane.
TIGHT_DISTANCE_RATIO = 5
#: In two or more dimensions this ratio is enough, if the class changes between nearby clusters at
#: least MIN_CLUSTER_DISAGREEMENT times as often as by chance.
LOOSE_DISTANCE_RATIO = 2.5
MIN_CLUSTER_DISAGREEMENT = 0.7
PROBE_BATCH_SIZE = 10
MIN_CLUSTERED_FRACTION = 0.6


def find_clusters(columns: list[Column], labels: IndexArray) -> Iterator[Problem]:
    """Find many small, tight clusters of rows with the same class, such as repeated visits."""
    n = len(labels)
    columns = [column for column in columns if _is_continuous(column)]
    neighbour_count = min(MAX_CLUSTER_SIZE, n // MIN_CLUSTER_COUNT)
    if not columns or neighbour_count < 2:
        return
    points = np.array([_standardize_values(column.convert_to_floats()) for column in columns])
    probes = compute_fixed_permutation(n)[:PROBE_COUNT]
    max_unclustered_count = (1 - MIN_CLUSTERED_FRACTION) * len(probes)
    ratios = np.full(len(probes), np.inf)
    is_different = np.empty((len(probes), neighbour_count), dtype=bool)
    for index, (rows, distances) in enumerate(_find_neighbours(points, probes, neighbour_count)):
        is_different[index] = labels[rows] != labels[probes[index]]
        distances = distances[distances > 0]
        ratios[index] = (distances[1:] / distances[:-1]).max(initial=1)
        if np.count_nonzero(ratios < LOOSE_DISTANCE_RATIO) > max_unclustered_count:
            return
    probability = agreement.compute_disagreement_probability(labels)
    is_erratic = is_different[:, -1].mean() >= MIN_CLUSTER_DISAGREEMENT * probability
    min_ratio = LOOSE_DISTANCE_RATIO if is_erratic and len(columns) > 1 else TIGHT_DISTANCE_RATIO
    if np.count_nonzero(ratios < min_ratio) > max_unclustered_count:
        return
    if agreement.has_few_disagreements(
        is_different[:, 0], probability, agreement.MAX_DISAGREEMENT_RATIO
    ):
        yield Problem(
            "most rows have near copies with the same class, as repeated measurements of one "
            "person would; these are not independent evidence",
            GROUPS_REMEDY,
            INDEPENDENCE_REMEDY,
        )


def _find_neighbours(
    points: FloatArray, probes: IndexArray, count: int
) -> Iterator[tuple[IndexArray, FloatArray]]:
    """Yield each probe's ``count`` nearest other columns of ``points``, and their distances."""
    half_norms = np.einsum("ij,ij->j", points, points) / 2
    for batch in np.split(probes, range(PROBE_BATCH_SIZE, len(probes), PROBE_BATCH_SIZE)):
        for probe, products in zip(batch, points[:, batch].T @ points, strict=True):
            scores = half_norms - products
            scores[probe] = np.inf
            nearest = np.argpartition(scores, count)[:count]
            distances = np.linalg.norm(points[:, nearest] - points[:, [probe]], axis=0)
            order = distances.argsort()
            yield nearest[order], distances[order]


def _is_continuous(column: Column) -> bool:
    """Return whether a column holds numbers with many distinct values."""
    min_levels = MIN_CONTINUOUS_FRACTION * len(column.values)
    return column.kind == "numbers" and column.distinct_count >= min_levels


def _standardize_values(values: FloatArray) -> FloatArray:
    """Scale ``values`` to unit variance, with a missing cell at the mean."""
    is_present = ~np.isnan(values)
    values = values / np.abs(values[is_present]).max()  # the variance could overflow
    present = values[is_present]
    return np.where(is_present, (values - present.mean()) / present.std(), 0)
