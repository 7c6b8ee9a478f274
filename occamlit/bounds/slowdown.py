"""Sample sizes at which ERM and SRM are provably right, or wrong, between two step families.

The families are the step functions on ``simple_cells`` and ``complex_cells`` fixed cells, and the
world is complex: the gap Δ is negative. ``loss`` is ``"zero_one"``, or ``"squared"`` with targets
and levels in [0, 1]. The empirical risk difference D is the simple family's least empirical risk
minus the complex family's. ERM chooses the complex family when D > 0, and SRM when D > g(n). Each
claim holds, at any one n, with probability at least 1 − δ; SRM's penalty uses the same δ.
"""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from occamlit._typing import FloatArray, Floats, IntArray, Integers
from occamlit._validation import (
    Checks,
    check_at_least,
    check_count,
    check_fraction,
    check_numbers,
    check_option,
    require_all,
    validate_arguments,
)
from occamlit.bounds import search, vc
from occamlit.bounds._bisection import find_first_integer, find_peak

__all__ = ["bias", "erm_right_from", "margin", "srm_right_from", "srm_wrong_between"]

#: The VC dimension that each cell contributes to the loss class.
_DIMENSION_PER_CELL = {"zero_one": 1, "squared": 2}


def _check_negative_gap(name: str, value: ArrayLike) -> FloatArray:
    """Require values in [−1, 0)."""
    gap = check_numbers(name, value)
    message = name + " must lie in [-1, 0), since these results are about complex worlds; got {}"
    require_all((gap >= -1) & (gap < 0), message, gap)
    return gap


_CHECKS: Checks = {
    "cells": partial(check_count, minimum=1),
    "complex_cells": partial(check_count, minimum=1),
    "delta": check_fraction,
    "gap": _check_negative_gap,
    "loss": partial(check_option, options=tuple(_DIMENSION_PER_CELL)),
    "n": partial(check_at_least, minimum=1),
    "simple_cells": partial(check_count, minimum=1),
}


@validate_arguments(_CHECKS)
def margin(n: Floats, delta: Floats) -> Floats:
    """Bound the deviation of D from its mean by t = √(2 ln(1/δ) / n).

    Parameters
    ----------
    n : float or array_like
        The sample size, at least 1.
    delta : float or array_like
        The failure probability δ, in (0, 1).

    Returns
    -------
    float or numpy.ndarray
        t. D exceeds its mean by t with probability at most δ, and likewise falls short of it.

    Notes
    -----
    This is McDiarmid's inequality: for a loss in [0, 1], one example changes D by at most 2/n.

    Examples
    --------
    >>> round(margin(100_000, 0.05), 4)
    0.0077
    """
    return np.sqrt(-2 * np.log(delta) / n)


@validate_arguments(_CHECKS)
def bias(loss: str, cells: Floats, n: Floats) -> Floats:
    """Bound the mean optimism of a step family's least empirical risk.

    Parameters
    ----------
    loss : {"zero_one", "squared"}
        The loss. For squared loss, targets and levels lie in [0, 1].
    cells : int or array_like
        The number of cells, at least 1.
    n : float or array_like
        The sample size, at least 1.

    Returns
    -------
    float or numpy.ndarray
        b, an upper bound on the least expected risk minus the mean of the least empirical risk.

    Examples
    --------
    >>> round(bias("zero_one", cells=25, n=100_000), 4)
    0.0079
    """
    if loss == "squared":
        return cells / (4 * n)
    return np.sqrt(cells / n) / 2


@validate_arguments(_CHECKS)
def erm_right_from(loss: str, simple_cells: Floats, gap: Floats, delta: Floats) -> Integers:
    """Find the least n from which b_S + t < −Δ, so that ERM chooses the complex family.

    Parameters
    ----------
    loss : {"zero_one", "squared"}
        The loss. For squared loss, targets and levels lie in [0, 1].
    simple_cells : int or array_like
        The simple family's number of cells, at least 1.
    gap : float or array_like
        Δ, the complex family's least expected risk minus the simple family's, in [−1, 0).
    delta : float or array_like
        The failure probability δ, in (0, 1).

    Returns
    -------
    int or numpy.ndarray
        A sufficient sample size: at each n from it on, ERM is right with probability at least 1 −
        δ.

    Examples
    --------
    >>> erm_right_from("zero_one", 3, gap=-1 / 75, delta=0.05)
    61769
    """
    return search.least_size(lambda n: bias(loss, simple_cells, n) + margin(n, delta), -gap)


@validate_arguments(_CHECKS)
def srm_right_from(
    loss: str, simple_cells: Floats, complex_cells: Floats, gap: Floats, delta: Floats
) -> Integers:
    """Find the least n from which g(n) + b_S + t < −Δ, so that SRM chooses the complex family.

    Parameters
    ----------
    loss : {"zero_one", "squared"}
        The loss. For squared loss, targets and levels lie in [0, 1].
    simple_cells, complex_cells : int or array_like
        The families' numbers of cells, with 1 ≤ ``simple_cells`` < ``complex_cells``.
    gap : float or array_like
        Δ, the complex family's least expected risk minus the simple family's, in [−1, 0).
    delta : float or array_like
        The failure probability δ, in (0, 1).

    Returns
    -------
    int or numpy.ndarray
        A sufficient sample size: at each n from it on, SRM is right with probability at least 1 −
        δ.

    Examples
    --------
    >>> srm_right_from("zero_one", 3, 25, gap=-1 / 75, delta=0.05)
    1116767
    """
    h_simple, h_complex = _get_dimensions(loss, simple_cells, complex_cells)

    def compute_threshold(n: FloatArray) -> FloatArray:
        g = vc.penalty_gap(h_simple, h_complex, n, delta)
        return g + bias(loss, simple_cells, n) + margin(n, delta)

    return search.last_crossing(compute_threshold, -gap, start=h_complex + 1)


@validate_arguments(_CHECKS)
def srm_wrong_between(
    loss: str, simple_cells: Floats, complex_cells: Floats, gap: Floats, delta: Floats
) -> tuple[Integers, Integers]:
    """Find the range of n in which −Δ < g(n) − b_C − t, so that SRM chooses the simple family.

    Parameters
    ----------
    loss : {"zero_one", "squared"}
        The loss. For squared loss, targets and levels lie in [0, 1].
    simple_cells, complex_cells : int or array_like
        The families' numbers of cells, with 1 ≤ ``simple_cells`` < ``complex_cells``.
    gap : float or array_like
        Δ, the complex family's least expected risk minus the simple family's, in [−1, 0).
    delta : float or array_like
        The failure probability δ, in (0, 1).

    Returns
    -------
    first, last : int or numpy.ndarray
        At each n from ``first`` to ``last`` inclusive, SRM is wrong with probability at least
        1 − δ. If no n qualifies, ``range(first, last + 1)`` is empty.

    Examples
    --------
    >>> srm_wrong_between("zero_one", 3, 25, gap=-1 / 75, delta=0.05)
    (186, 124116)
    """
    h_simple, h_complex = _get_dimensions(loss, simple_cells, complex_cells)

    def compute_threshold(n: FloatArray | IntArray) -> FloatArray:
        g = vc.penalty_gap(h_simple, h_complex, n, delta)
        return g - bias(loss, complex_cells, n) - margin(n, delta)

    start = h_complex + 1
    peak = find_peak(compute_threshold, start)
    first = find_first_integer(lambda n: (n >= peak) | (compute_threshold(n) > -gap), start, start)
    first = np.where(compute_threshold(peak) > -gap, first, start).astype(np.int64)
    return first, search.last_crossing(compute_threshold, -gap, start) - 1


def _get_dimensions(
    loss: str, simple_cells: Floats, complex_cells: Floats
) -> tuple[Floats, Floats]:
    """Return the VC dimensions of the two loss classes, which must increase."""
    message = "simple_cells must be below complex_cells; got {} and {}"
    require_all(simple_cells < complex_cells, message, simple_cells, complex_cells)
    return _DIMENSION_PER_CELL[loss] * simple_cells, _DIMENSION_PER_CELL[loss] * complex_cells
