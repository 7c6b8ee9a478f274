"""Evaluate a model and a loss on points, with validated results and bounded memory."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from occamlit._capabilities import get_resolution
from occamlit._typing import FloatArray, Floats
from occamlit._validation import unwrap_scalar
from occamlit.core import Batch, Model, Points, Sample

#: A stack of models makes about this many predictions at a time, which fit the CPU cache.
CHUNK_ELEMENTS = 2**15


def sum_over_examples(
    function: Callable[[FloatArray, FloatArray], ArrayLike], sample: Sample | Batch, model: Model
) -> Floats:
    """Return the weighted sum of ``function(x, y)`` over the points that ``model`` needs."""
    if not hasattr(sample, "get_points"):
        raise TypeError(f"pass Sample(x, y) or world.population; got a {type(sample).__name__}")
    points = sample.get_points(get_resolution(model))
    point_count = points.x.shape[-1]
    model_count = getattr(model, "model_count", None)
    chunk_size = max(1, CHUNK_ELEMENTS // model_count) if model_count else point_count
    total = np.zeros(())
    for start in range(0, point_count, chunk_size):
        x, y, weights = (array[..., start : start + chunk_size] for array in points)
        total = total + sum_weighted(function(x, y), weights)
    return unwrap_scalar(total)


def merge_equal_inputs(points: Points) -> tuple[Points, FloatArray]:
    """Merge the points of each x into their mean y and total weight.

    Also return each merged point's weighted sum of squares about its mean. Under squared loss,
    these determine the risk of every model.
    """
    x, y, weights = drop_zero_weights(points)
    inputs, index = np.unique(x, return_inverse=True)
    totals = np.bincount(index, weights)
    means = np.bincount(index, weights * y) / totals
    return Points(inputs, means, totals), np.bincount(index, weights * (y - means[index]) ** 2)


def drop_zero_weights(points: Points) -> Points:
    """Return the points of one sample that have positive weight."""
    if points.weights.all():
        return points
    return Points(*(array[points.weights > 0] for array in points))


def predict(model: Model, x: FloatArray) -> FloatArray:
    """Return ``model(x)``, which must be one number for each input, or one for all of them."""
    predictions = np.asarray(model(x), dtype=float)
    if predictions.shape[-1:] not in ((), x.shape[-1:]):
        raise ValueError(
            f"the model mapped {x.shape[-1]} inputs to an array of shape {predictions.shape}; "
            "return a 1-D array with one prediction for each input"
        )
    if np.isnan(predictions).any():
        raise ValueError("the model predicted NaN; check for a mean of no examples, or 0/0")
    return predictions


def sum_weighted(losses: ArrayLike, weights: FloatArray) -> FloatArray:
    """Sum ``weights * losses`` over the last axis. A point of weight 0 contributes nothing."""
    losses = np.asarray(losses, dtype=float)
    if losses.shape[-1:] != weights.shape[-1:]:
        raise ValueError(
            f"the loss must return one number for each of {weights.shape[-1]} examples; "
            f"got shape {losses.shape}"
        )
    total: FloatArray = np.einsum("...i,...i", weights, losses)
    if np.isnan(total).any():
        total = np.einsum("...i,...i", weights, np.where(weights > 0, losses, 0))
        if np.isnan(total).any():
            raise ValueError("the loss must return a number for each example; got NaN")
    return total
