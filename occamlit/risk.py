"""Losses, and the risk of a model on a sample or a population."""

import numpy as np
from numpy.typing import ArrayLike

from occamlit._evaluation import predict, sum_over_examples
from occamlit._typing import BoolArray, FloatArray, Floats
from occamlit.core import Batch, Loss, Model, Sample

__all__ = ["absolute", "risk", "squared", "zero_one"]


def zero_one(prediction: ArrayLike, y: ArrayLike) -> FloatArray:
    """Return 1 for a wrong label and 0 for a correct one.

    Parameters
    ----------
    prediction, y : array_like
        Predicted and true labels, broadcast together.

    Returns
    -------
    ndarray
        The loss of each example.

    Examples
    --------
    >>> zero_one([0, 1, 1], [0, 0, 1])
    array([0., 1., 0.])
    """
    is_wrong: BoolArray = np.asarray(prediction) != np.asarray(y)
    return is_wrong.astype(float)


def squared(prediction: ArrayLike, y: ArrayLike) -> FloatArray:
    """Return the squared error, (f(x) − y)².

    Parameters
    ----------
    prediction, y : array_like
        Predictions and targets, broadcast together.

    Returns
    -------
    ndarray
        The loss of each example.

    Examples
    --------
    >>> squared([0.5, 3.0], 1.0)
    array([0.25, 4.  ])
    """
    error: FloatArray = np.asarray(prediction, float) - np.asarray(y, float)
    return error**2


def absolute(prediction: ArrayLike, y: ArrayLike) -> FloatArray:
    """Return the absolute error, ∣f(x) − y∣.

    Parameters
    ----------
    prediction, y : array_like
        Predictions and targets, broadcast together.

    Returns
    -------
    ndarray
        The loss of each example.

    Examples
    --------
    >>> absolute([0.5, 3.0], 1.0)
    array([0.5, 2. ])
    """
    error: FloatArray = np.asarray(prediction, float) - np.asarray(y, float)
    return abs(error)


def risk(model: Model, sample: Sample | Batch, loss: Loss) -> Floats:
    """Return the mean of loss(model(x), y) over the examples.

    Parameters
    ----------
    model : callable
        Maps an array of inputs to predictions. A model fitted to a batch is a stack of models.
    sample : Sample or Batch
        A sample gives the empirical risk, and ``world.population`` the expected risk.
    loss : callable
        ``loss(prediction, y)``, element by element.

    Returns
    -------
    float or ndarray of shape (trials,)
        One risk, or one for each trial of a batch or each model of a stack.

    Notes
    -----
    Where x is continuous, the expected risk comes from quadrature. It is exact for step functions
    in striped worlds, accurate to rounding for polynomials with a smooth truth, and accurate to
    about 1e-4 for each jump of any other model.

    Examples
    --------
    >>> from occamlit import families, worlds
    >>> risk(lambda x: 2 * x, Sample([0, 1], [1, 2]), squared)
    0.5
    >>> world = worlds.stripes([0, 1], flip=0.25)
    >>> risk(families.Step([0, 1]), world.population, zero_one)
    0.25
    """

    def compute_losses(x: FloatArray, y: FloatArray) -> ArrayLike:
        return loss(predict(model, x), y)

    return sum_over_examples(compute_losses, sample, model) / sample.n
