"""Test whether pairs of rows agree on the class more often than chance explains."""

import numpy as np

from occamlit._typing import IndexArray
from occamlit.tables.shuffling import compute_fixed_permutation

#: Rows agree on the class if they differ in it at most this often, relative to chance.
MAX_DISAGREEMENT_RATIO = 0.6
MIN_Z_SCORE = 3.5


def argsort_with_random_ties(values: np.ndarray) -> IndexArray:
    """Return the sorting indices, in which equal values do not keep their order in the table."""
    order = compute_fixed_permutation(len(values))
    return np.asarray(order[np.argsort(values[order], kind="stable")])


def compute_disagreement_probability(labels: IndexArray) -> float:
    """Return the probability that two different rows, drawn at random, have different classes."""
    counts = np.bincount(labels)
    return float(1 - (counts * (counts - 1)).sum() / (len(labels) * (len(labels) - 1)))


def has_few_disagreements(is_different: np.ndarray, probability: float, max_ratio: float) -> bool:
    """Test whether pairs of rows differ at most ``max_ratio`` times as often as ``probability``."""
    expected_count = probability * len(is_different)
    count = np.count_nonzero(is_different)
    standard_deviation = np.sqrt(expected_count * (1 - probability))
    is_significant = count < expected_count - MIN_Z_SCORE * standard_deviation
    return bool(is_significant and count <= max_ratio * expected_count)


def has_long_runs(labels: IndexArray, max_ratio: float) -> bool:
    """Test whether consecutive classes differ at most ``max_ratio`` times as often as by chance."""
    probability = compute_disagreement_probability(labels)
    return has_few_disagreements(labels[1:] != labels[:-1], probability, max_ratio)
