"""A family with one parameter and infinite VC dimension."""

import numpy as np
from numpy.typing import ArrayLike

from occamlit._typing import FloatArray
from occamlit._validation import check_count, check_labels, require_all

__all__ = ["MAX_SINE_POINTS", "sine_points", "sine_witness"]

#: Above this many points, a float has too few digits to hold the sine family's frequency.
MAX_SINE_POINTS = 50


def sine_points(n: int) -> FloatArray:
    """Return the points ½, ¼, ⅛, …, which the one-parameter family sin(ωx) > 0 shatters.

    Parameters
    ----------
    n : int
        The number of points, from 0 to 50. The limit is that of floats, not of the family.

    Returns
    -------
    numpy.ndarray, shape (n,)
        The points, in decreasing order.

    Examples
    --------
    >>> sine_points(3).tolist()
    [0.5, 0.25, 0.125]
    """
    message = f"a float holds the frequency for up to {MAX_SINE_POINTS} points; got {{}}"
    require_all(check_count("n", n) <= MAX_SINE_POINTS, message, n)
    return 0.5 ** np.arange(1, n + 1, dtype=np.float64)


def sine_witness(labels: ArrayLike) -> float:
    """Find ω such that sin(ωx) > 0 at exactly the points labelled 1.

    Parameters
    ----------
    labels : array_like, shape (n,)
        A 0 or 1 for each of the first n :func:`sine_points`, with n at most 50.

    Returns
    -------
    float
        The frequency ω. The binary digits of ω/π encode the labels.

    Examples
    --------
    >>> omega = sine_witness([0, 1, 0])
    >>> (np.sin(omega * sine_points(3)) > 0).tolist()
    [False, True, False]
    """
    y = check_labels("labels", labels)
    x = sine_points(len(y))
    return float(np.pi * (1 + np.sum((1 - y) / x)))
