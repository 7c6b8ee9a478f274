"""Turn a weighted sample into plain examples, for a family whose ``fit`` ignores weights."""

import math
from fractions import Fraction

import numpy as np

from occamlit._typing import FloatArray
from occamlit._validation import MAX_RAW_EXAMPLES
from occamlit.core import Points, Sample

#: The least size of an exact copy of a population.
MIN_EXACT_SIZE = 2**12
#: The sizes of the two approximations, where no exact copy is small enough.
FINE_SIZE = 2**19
COARSE_SIZE = 2**16
WEIGHT_TOLERANCE = 1e-12


def create_unweighted_samples(sample: Sample) -> list[Sample]:
    """Return one exact copy of a weighted sample, or else a fine and a coarse approximation.

    The fine one contains every point, however improbable, and the coarse one drops rare points.
    So fits to the two differ if either the spacing of x or the rounding of weights matters.
    """
    fine = sample.get_points("fine grid")
    coarse = sample.get_points("coarse grid")
    fine_counts = _find_exact_counts(fine.weights)
    if fine_counts is not None and len(fine.x) == len(coarse.x):
        return [_repeat_points(fine, fine_counts, sample)]
    coarse_counts = _find_exact_counts(coarse.weights)
    if fine_counts is None or coarse_counts is None:
        fine_counts = np.maximum(_round_weights(fine.weights, FINE_SIZE), fine.weights > 0)
        coarse_counts = _round_weights(coarse.weights, COARSE_SIZE)
    return [
        _repeat_points(fine, fine_counts, sample),
        _repeat_points(coarse, coarse_counts, sample),
    ]


def _find_exact_counts(weights: FloatArray) -> FloatArray | None:
    """Return integers proportional to ``weights``, if their sum is within the size limit."""
    if not (weights % 1).any() and weights.sum() <= MAX_RAW_EXAMPLES:
        return weights
    probabilities = weights / weights.sum()
    size = 1
    while size <= MAX_RAW_EXAMPLES:
        counts = np.rint(probabilities * size)
        is_exact = np.isclose(counts / size, probabilities, rtol=WEIGHT_TOLERANCE, atol=0)
        if is_exact.all():
            return counts * math.ceil(MIN_EXACT_SIZE / size)
        fraction = Fraction(probabilities[is_exact.argmin()]).limit_denominator(MAX_RAW_EXAMPLES)
        if size % fraction.denominator == 0:  # even the nearest fraction is inexact
            break
        size = math.lcm(size, fraction.denominator)
    return None


def _round_weights(weights: FloatArray, size: int) -> FloatArray:
    """Round the cumulative weights, so that every partial sum is within one example of exact."""
    return np.diff(np.rint(weights.cumsum() * size / weights.sum()), prepend=0)


def _repeat_points(points: Points, counts: FloatArray, sample: Sample) -> Sample:
    repeats = counts.astype(np.intp)
    return Sample(points.x.repeat(repeats), points.y.repeat(repeats), y_range=sample.y_range)
