"""Numerical inversion of a bound: start from an estimate, then verify it on both sides."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from occamlit._typing import FloatArray, Floats, Integers
from occamlit._validation import check_count, check_numbers, check_positive, require_all
from occamlit.bounds._bisection import (
    MAX_SAMPLE_SIZE,
    bracket_probability,
    find_first_integer,
    find_peak,
)

__all__ = ["last_crossing", "least_probability", "least_size"]

_MAX_SECANT_STEPS = 6
#: Slopes on log-log axes: the first is that of 1/√n, and the second limits the length of a step.
_INITIAL_SLOPE = -0.5
_MAX_SLOPE = -0.1


def least_size(
    bound: Callable[[FloatArray], Floats], target: ArrayLike, start: ArrayLike = 1
) -> Integers:
    """Find the least sample size at which a decreasing bound is below a target.

    Parameters
    ----------
    bound : callable
        Maps n to the bound, and must not increase from ``start`` on. It receives floats, or arrays
        of them if its own result, ``target`` or ``start`` is an array.
    target : float or array_like
        The positive value that the bound must fall below.
    start : int or array_like, default 1
        The least n to consider.

    Returns
    -------
    int or numpy.ndarray
        The least integer n ≥ ``start`` with ``bound(n) < target``.

    Raises
    ------
    ValueError
        If no n up to 2**53, about 9e15, qualifies.

    Examples
    --------
    >>> least_size(lambda n: 1 / n, 0.01)
    101
    """
    target = check_positive("target", target)
    start = check_count("start", start, 1)
    message = "no sample size up to 9e15 brings the bound below {}; pass a larger gap or target"
    require_all(start < MAX_SAMPLE_SIZE, message, target)
    estimate = _estimate_size(bound, target, start)
    size = find_first_integer(lambda n: bound(n.astype(np.float64)) < target, estimate, start)
    require_all(size < np.int64(MAX_SAMPLE_SIZE), message, target)
    return size if size.ndim else int(size)


def last_crossing(
    curve: Callable[[FloatArray], Floats], target: ArrayLike, start: ArrayLike
) -> Integers:
    """Find the least sample size from which a unimodal curve stays below a target.

    Parameters
    ----------
    curve : callable
        Maps n to a value, like the bound of :func:`least_size`, but may increase before it
        decreases.
    target : float or array_like
        The positive value that the curve must stay below.
    start : int or array_like
        The least n to consider.

    Returns
    -------
    int or numpy.ndarray
        The least integer n ≥ ``start`` with ``curve(m) < target`` for every m ≥ n.

    Raises
    ------
    ValueError
        If no n up to 2**53, about 9e15, qualifies.

    Examples
    --------
    This curve is below 0.01 at n = 1, but does not stay there until n = 89.

    >>> last_crossing(lambda n: n / (n**2 + 1000), 0.01, start=1)
    89
    """
    target = check_positive("target", target)
    start = check_count("start", start, 1)
    peak = find_peak(curve, start)
    return least_size(curve, target, start=np.where(curve(peak) < target, start, peak))


def least_probability(
    holds: Callable[..., ArrayLike], guess: ArrayLike, *arguments: ArrayLike
) -> Floats:
    """Find the least probability at which a monotone predicate is true.

    Parameters
    ----------
    holds : callable
        An elementwise predicate, called as ``holds(p, *arguments)``. Once true, it must stay true
        as p increases.
    guess : float or array_like
        An estimate in [0, 1], with the shape of the result. A poor one costs only time.
    *arguments : float or array_like
        Further arguments of ``holds``, which broadcast to the shape of ``guess``.

    Returns
    -------
    float or numpy.ndarray
        The least p at which ``holds`` is true, or 1 if there is none. It is rounded up by about
        1 part in 10**12, which covers rounding error in ``holds``.

    Examples
    --------
    >>> p = least_probability(lambda p, level: p**2 > level, 0.3, 0.25)
    >>> print(f"{p:.6f}", p > 0.5)
    0.500000 True
    """
    return bracket_probability(holds, guess, *arguments)[1]


def _estimate_size(
    bound: Callable[[FloatArray], Floats], target: FloatArray, start: FloatArray
) -> FloatArray:
    """Estimate where ``bound`` meets ``target`` by secants on log-log axes."""
    n = start
    ratio = check_numbers("the bound", bound(n)) / target
    slope: Floats = _INITIAL_SLOPE
    for _ in range(_MAX_SECANT_STEPS):
        with np.errstate(all="ignore"):
            root = n * ratio ** (-1 / slope)
        estimate: FloatArray = np.ceil(np.fmin(np.fmax(root, start), float(MAX_SAMPLE_SIZE)))
        if (abs(estimate - n) <= 1).all():
            break
        new_ratio = check_numbers("the bound", bound(estimate)) / target
        with np.errstate(all="ignore"):
            slope = np.fmin(np.log(new_ratio / ratio) / np.log(estimate / n), _MAX_SLOPE)
        n = estimate
        ratio = new_ratio
    return estimate
