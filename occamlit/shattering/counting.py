"""How many labellings a VC dimension allows: Sauer's lemma, and what follows from it."""

from bisect import bisect
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from occamlit._typing import Floats, Integers
from occamlit._validation import (
    Checks,
    check_at_least,
    check_count,
    check_integer,
    require_all,
    validate_arguments,
)
from occamlit.shattering._exact import evaluate_exactly

__all__ = ["linear_loss_dimension", "log_sauer_bound", "sauer_bound", "sauer_sum"]

_CHECKS: Checks = {
    "h": partial(check_at_least, minimum=1),
    "n": partial(check_at_least, minimum=1),
}
#: Limits that keep the exact sums fast.
_MAX_SUM_DIMENSION = 20_000
_MAX_PARAMETER_COUNT = 10_000
#: The natural logarithm of the largest float, rounded down.
_MAX_LOG_FLOAT = 709


def sauer_sum(h: ArrayLike, n: ArrayLike) -> Integers:
    """Compute C(n, 0) + … + C(n, h), the most labellings of n points at VC dimension h.

    Parameters
    ----------
    h : int or array_like
        The VC dimension, from 0 to 20,000.
    n : int or array_like
        The number of points, at least 0.

    Returns
    -------
    int or numpy.ndarray
        The exact sum. An array is of int64, or of floats if a sum reaches 2**63.

    Examples
    --------
    >>> sauer_sum(h=2, n=10)
    56
    """
    message = f"h must be at most {_MAX_SUM_DIMENSION:,}; got {{}}. Use log_sauer_bound"
    require_all(check_count("h", h) <= _MAX_SUM_DIMENSION, message, h)
    return evaluate_exactly(_sum_binomial_coefficients, h=h, n=n)


@validate_arguments(_CHECKS)
def log_sauer_bound(h: Floats, n: Floats) -> Floats:
    """Compute ln (en/h)**h for n ≥ h, and ln 2**n for smaller n.

    Parameters
    ----------
    h : float or array_like
        The VC dimension, at least 1.
    n : float or array_like
        The number of points, at least 1.

    Returns
    -------
    float or numpy.ndarray
        An upper bound on the logarithm of :func:`sauer_sum`, and so of the growth function.

    Examples
    --------
    >>> round(log_sauer_bound(h=1000, n=10**6))
    7908
    """
    return np.where(n >= h, h * np.log(np.e * n / h), n * np.log(2))


@validate_arguments(_CHECKS)
def sauer_bound(h: Floats, n: Floats) -> Floats:
    """Compute (en/h)**h for n ≥ h, and 2**n for smaller n.

    Parameters
    ----------
    h : float or array_like
        The VC dimension, at least 1.
    n : float or array_like
        The number of points, at least 1.

    Returns
    -------
    float or numpy.ndarray
        An upper bound on :func:`sauer_sum`, and so on the growth function.

    Raises
    ------
    ValueError
        If the bound overflows a float. Use :func:`log_sauer_bound` then.

    Examples
    --------
    >>> round(sauer_bound(h=2, n=10))
    185
    """
    log_bound = log_sauer_bound(h, n)
    require_all(log_bound < _MAX_LOG_FLOAT, "the bound overflows a float; use log_sauer_bound")
    return np.exp(log_bound)


def linear_loss_dimension(d: int) -> int:
    """Bound the VC dimension of a linear family's loss class.

    Parameters
    ----------
    d : int
        The family's number of parameters, from 1 to 10,000. Above that, 5d is a valid bound.

    Returns
    -------
    int
        The largest m with 2**m ≤ ``sauer_sum(d + 1, 2 * m)``.

    Notes
    -----
    The bound holds for squared and absolute loss. Whether a point's loss exceeds a level is
    determined by two hyperplanes in d + 1 coordinates, the parameters and the level. So m points
    are shattered only if 2m hyperplanes cut that space into at least 2**m regions.

    Examples
    --------
    >>> [linear_loss_dimension(d) for d in (1, 2, 3)]
    [6, 10, 14]
    """
    d = _check_parameter_count(d)

    def is_too_many(m: int) -> bool:
        return bool(2**m > sauer_sum(d + 1, 2 * m))

    candidates = range(5 * (d + 1))
    return bisect(candidates, False, key=is_too_many) - 1


def _check_parameter_count(d: int) -> int:
    """Require one integer from 1 to ``_MAX_PARAMETER_COUNT``."""
    d = check_integer("d", d, 1)
    message = f"d must be at most {_MAX_PARAMETER_COUNT:,}; got {{}}. Above that, 5d is safe"
    require_all(d <= _MAX_PARAMETER_COUNT, message, float(d))
    return d


def _sum_binomial_coefficients(h: int, n: int) -> int:
    """Return C(n, 0) + … + C(n, h)."""
    coefficient = 1
    total = 1
    for i in range(min(h, n)):
        coefficient = coefficient * (n - i) // (i + 1)  # C(n, i + 1)
        total += coefficient
    return total
