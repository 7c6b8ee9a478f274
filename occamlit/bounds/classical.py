"""Textbook forms of the VC bound, for one family of classifiers under the 0/1 loss.

Each gives an ε such that, with probability at least 1 − δ over an i.i.d. sample, empirical and
expected risk differ by at most ε throughout the family. ``log_growth`` maps a number of points to
the logarithm of the growth function Π, or of a bound on it, as does
``lambda m: shattering.log_sauer_bound(h, m)``. The forms are those of Abu-Mostafa, Magdon-Ismail
and Lin, *Learning from Data*.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from occamlit._typing import Floats
from occamlit._validation import (
    Checks,
    check_at_least,
    check_callable,
    check_fraction,
    validate_arguments,
)

__all__ = ["devroye", "learning_from_data", "parrondo_van_den_broeck"]


def _check_log_growth(
    name: str, function: Callable[[Floats], Floats]
) -> Callable[[Floats], Floats]:
    """Require a function, and wrap it so that its values must be finite and at least 0."""
    check_callable(name, function)
    return lambda m: check_at_least(f"{name}(n)", function(m), 0)


_CHECKS: Checks = {
    "delta": check_fraction,
    "log_growth": _check_log_growth,
    "n": partial(check_at_least, minimum=1),
}


@validate_arguments(_CHECKS)
def learning_from_data(
    log_growth: Callable[[Floats], Floats],
    n: Floats,
    delta: Floats,
) -> Floats:
    """Compute Vapnik and Chervonenkis's ε = √((8/n) ln(4 Π(2n)/δ)).

    Parameters
    ----------
    log_growth : callable
        Maps a number of points m to ln Π(m), or to an upper bound on it. It must accept an array if
        ``n`` is one.
    n : float or array_like
        The sample size, at least 1.
    delta : float or array_like
        The failure probability δ, in (0, 1).

    Returns
    -------
    float or numpy.ndarray
        ε, which bounds the uniform deviation with probability at least 1 − δ.

    Examples
    --------
    >>> round(learning_from_data(lambda m: 50 * np.log(m), 10_000, 0.05), 4)
    0.6322
    """
    cost = np.log(4) + log_growth(2 * n) - np.log(delta)
    return np.sqrt(8 * cost / n)


@validate_arguments(_CHECKS)
def parrondo_van_den_broeck(
    log_growth: Callable[[Floats], Floats], n: Floats, delta: Floats
) -> Floats:
    """Solve ε² = (2ε + ln(6 Π(2n)/δ)) / n for its positive root.

    Parameters
    ----------
    log_growth : callable
        Maps a number of points m to ln Π(m), or to an upper bound on it. It must accept an array if
        ``n`` is one.
    n : float or array_like
        The sample size, at least 1.
    delta : float or array_like
        The failure probability δ, in (0, 1).

    Returns
    -------
    float or numpy.ndarray
        ε, which bounds the uniform deviation with probability at least 1 − δ.

    Examples
    --------
    >>> round(parrondo_van_den_broeck(lambda m: 50 * np.log(m), 10_000, 0.05), 4)
    0.2237
    """
    cost = np.log(6) + log_growth(2 * n) - np.log(delta)
    return (1 + np.sqrt(1 + n * cost)) / n


@validate_arguments(_CHECKS, n=partial(check_at_least, minimum=3))
def devroye(
    log_growth: Callable[[Floats], Floats],
    n: Floats,
    delta: Floats,
) -> Floats:
    """Solve ε² = (4ε(1 + ε) + ln(4 Π(n²)/δ)) / (2n) for its positive root.

    Parameters
    ----------
    log_growth : callable
        Maps a number of points m to ln Π(m), or to an upper bound on it. It must accept an array if
        ``n`` is one.
    n : float or array_like
        The sample size, at least 3.
    delta : float or array_like
        The failure probability δ, in (0, 1).

    Returns
    -------
    float or numpy.ndarray
        ε, which bounds the uniform deviation with probability at least 1 − δ.

    Examples
    --------
    >>> round(devroye(lambda m: 50 * np.log(m), 10_000, 0.05), 4)
    0.2152
    """
    cost = np.log(4) + log_growth(n**2) - np.log(delta)
    return (1 + np.sqrt(1 + (n - 2) * cost / 2)) / (n - 2)
