"""Bounds that count hypotheses.

A family has b = ``bits`` when it holds 2^b hypotheses, and must be fixed before the i.i.d.
sample is seen. With a prefix code fixed in advance, ``bits`` may instead be the length of one
hypothesis's code word, in the functions that take δ and n. The Occam bound is Theorem 2.2 of
Kearns and Vazirani (1994).
"""

from decimal import ROUND_CEILING, Decimal, localcontext
from functools import lru_cache, partial

import numpy as np

from occamlit._typing import FloatArray, Floats, Integers
from occamlit._validation import (
    Checks,
    check_at_least,
    check_empirical_risk,
    check_fraction,
    check_loss_range,
    check_numbers,
    check_option,
    convert_to_integers,
    validate_arguments,
)
from occamlit.bounds._bisection import MAX_SAMPLE_SIZE

__all__ = [
    "cost",
    "epsilon",
    "failure_bound",
    "hoeffding_epsilon",
    "hoeffding_sample_size",
    "mcallester_bound",
    "sample_size",
    "simple_sample_size",
]

_CHECKS: Checks = {
    "bits": partial(check_at_least, minimum=0),
    "delta": check_fraction,
    "empirical_risk": check_numbers,
    "epsilon": check_fraction,
    "loss_range": check_loss_range,
    "n": partial(check_at_least, minimum=1),
    "sides": partial(check_option, options=(1, 2)),
}
#: A bound on the relative rounding error of a sample size computed in floats.
_ROUNDING_ERROR = 5e-16
#: Near-ties are computed with this many digits, and are ties if equal to this many decimals.
_DECIMAL_PRECISION = 100
_TIE_DECIMALS = 50


@validate_arguments(_CHECKS)
def cost(bits: Floats, delta: Floats) -> Floats:
    """Compute b ln 2 + ln(1/δ), the cost of a union bound over the family.

    Parameters
    ----------
    bits : float or array_like
        b, the base-2 logarithm of the number of hypotheses, or the length of the hypothesis's code
        word; at least 0.
    delta : float or array_like
        The failure probability δ, in (0, 1).

    Returns
    -------
    float or numpy.ndarray
        The cost in nats.

    Examples
    --------
    >>> round(cost(bits=10, delta=0.05), 3)
    9.927
    """
    return bits * np.log(2) - np.log(delta)


@validate_arguments(_CHECKS, n=partial(check_at_least, minimum=0))
def failure_bound(bits: Floats, n: Floats, epsilon: Floats) -> Floats:
    """Bound the probability that a hypothesis with error above ε is consistent with the sample.

    Parameters
    ----------
    bits : float or array_like
        b, the base-2 logarithm of the number of hypotheses; at least 0.
    n : float or array_like
        The sample size, at least 0.
    epsilon : float or array_like
        The tolerated error ε, in (0, 1).

    Returns
    -------
    float or numpy.ndarray
        2^b (1 − ε)ⁿ, capped at 1.

    Notes
    -----
    The event is that some hypothesis both makes no error on n examples and has error above ε. The
    bound is not conditional on finding a consistent hypothesis.

    Examples
    --------
    >>> round(failure_bound(bits=3, n=20, epsilon=0.25), 4)
    0.0254
    """
    log_bound = bits * np.log(2) + n * np.log1p(-epsilon)
    return np.exp(np.minimum(log_bound, 0))


@validate_arguments(_CHECKS)
def sample_size(
    bits: Floats,
    epsilon: Floats,
    delta: Floats,
) -> Integers:
    """Find the least n with 2^b (1 − ε)ⁿ ≤ δ.

    Parameters
    ----------
    bits : float or array_like
        b, the base-2 logarithm of the number of hypotheses; at least 0.
    epsilon : float or array_like
        The tolerated error ε, in (0, 1).
    delta : float or array_like
        The failure probability δ, in (0, 1).

    Returns
    -------
    int or numpy.ndarray
        That n: exact up to 2**53, and rounded up above it. An array is of int64, or of floats if a
        size reaches 2**63.

    Notes
    -----
    With that many examples, with probability at least 1 − δ, no hypothesis with error above ε is
    consistent with the sample.

    Examples
    --------
    >>> sample_size(bits=8000, epsilon=0.01, delta=0.01)
    552199
    """
    n = cost(bits, delta) / -np.log1p(-epsilon)
    return _round_up_exactly(n, bits, epsilon, delta)


@validate_arguments(_CHECKS)
def simple_sample_size(bits: Floats, epsilon: Floats, delta: Floats) -> Integers:
    """Compute the 1/ε form of :func:`sample_size`.

    Parameters
    ----------
    bits : float or array_like
        b, the base-2 logarithm of the number of hypotheses; at least 0.
    epsilon : float or array_like
        The tolerated error ε, in (0, 1).
    delta : float or array_like
        The failure probability δ, in (0, 1).

    Returns
    -------
    int or numpy.ndarray
        (b ln 2 + ln(1/δ))/ε, rounded up. An array is of int64, or of floats if a size reaches
        2**63.

    Notes
    -----
    It is never below :func:`sample_size`, because ln(1/(1 − ε)) ≥ ε, so it gives the same
    guarantee.

    Examples
    --------
    >>> simple_sample_size(bits=8000, epsilon=0.01, delta=0.01)
    554979
    """
    return convert_to_integers(np.ceil(cost(bits, delta) / epsilon))


@validate_arguments(_CHECKS)
def epsilon(bits: Floats, n: Floats, delta: Floats) -> Floats:
    """Solve 2^b (1 − ε)ⁿ = δ for ε.

    Parameters
    ----------
    bits : float or array_like
        b, the base-2 logarithm of the number of hypotheses, or the length of the hypothesis's code
        word; at least 0.
    n : float or array_like
        The sample size, at least 1.
    delta : float or array_like
        The failure probability δ, in (0, 1).

    Returns
    -------
    float or numpy.ndarray
        ε = 1 − exp(−(b ln 2 + ln(1/δ))/n).

    Notes
    -----
    With probability at least 1 − δ, no hypothesis with a larger error is consistent with all n
    examples.

    Examples
    --------
    >>> round(epsilon(bits=20, n=1000, delta=0.05), 4)
    0.0167
    """
    return -np.expm1(-cost(bits, delta) / n)


@validate_arguments(_CHECKS)
def hoeffding_epsilon(bits: Floats, n: Floats, delta: Floats, *, sides: int = 2) -> Floats:
    """Bound the uniform deviation by Hoeffding's inequality and a union bound.

    Parameters
    ----------
    bits : float or array_like
        b, the base-2 logarithm of the number of hypotheses, or the length of the hypothesis's code
        word; at least 0.
    n : float or array_like
        The sample size, at least 1.
    delta : float or array_like
        The failure probability δ, in (0, 1).
    sides : {1, 2}, default 2
        With 2, the bound is on the absolute difference of the two risks. With 1, it is on the
        expected risk minus the empirical risk.

    Returns
    -------
    float or numpy.ndarray
        ε = √((b ln 2 + ln(``sides``/δ))/(2n)).

    Notes
    -----
    For a loss in [0, 1], it holds for all hypotheses at once with probability at least 1 − δ.

    Examples
    --------
    >>> round(hoeffding_epsilon(bits=20, n=1000, delta=0.05), 4)
    0.0937
    """
    return np.sqrt((cost(bits, delta) + np.log(sides)) / (2 * n))


@validate_arguments(_CHECKS)
def hoeffding_sample_size(
    bits: Floats, epsilon: Floats, delta: Floats, *, sides: int = 2
) -> Integers:
    """Find the least n at which :func:`hoeffding_epsilon` is at most ε.

    Parameters
    ----------
    bits : float or array_like
        b, the base-2 logarithm of the number of hypotheses; at least 0.
    epsilon : float or array_like
        The tolerated error ε, in (0, 1).
    delta : float or array_like
        The failure probability δ, in (0, 1).
    sides : {1, 2}, default 2
        With 2, the bound is on the absolute difference of the two risks. With 1, it is on the
        expected risk minus the empirical risk.

    Returns
    -------
    int or numpy.ndarray
        (b ln 2 + ln(``sides``/δ))/(2ε²), rounded up. An array is of int64, or of floats if a size
        reaches 2**63.

    Examples
    --------
    >>> hoeffding_sample_size(bits=0, epsilon=0.05, delta=0.03)
    840
    """
    return convert_to_integers(np.ceil((cost(bits, delta) + np.log(sides)) / (2 * epsilon**2)))


@validate_arguments(_CHECKS)
def mcallester_bound(
    empirical_risk: Floats,
    bits: Floats,
    n: Floats,
    delta: Floats,
    loss_range: Floats = 1.0,
) -> Floats:
    """Bound the expected risk by McAllester's form of the Occam bound.

    Parameters
    ----------
    empirical_risk : float or array_like
        The empirical risk, in [0, ``loss_range``].
    bits : float or array_like
        b, the base-2 logarithm of the number of hypotheses, or the length of the hypothesis's code
        word; at least 0.
    n : float or array_like
        The sample size, at least 1.
    delta : float or array_like
        The failure probability δ, in (0, 1).
    loss_range : float or array_like, default 1.0
        The largest possible loss. The least must be at least 0.

    Returns
    -------
    float or numpy.ndarray
        The minimum over λ > ½ of (``empirical_risk`` + λc)/(1 − 1/(2λ)), where c is ``loss_range``
        times (b ln 2 + ln(1/δ))/n.

    Notes
    -----
    It holds for all coded hypotheses at once with probability at least 1 − δ. This is the form
    credited to McAllester's tutorial (arXiv:1307.2118), with the prior 2**-bits.

    Examples
    --------
    >>> round(mcallester_bound(0.05, bits=20, n=1000, delta=0.05), 4)
    0.1112
    """
    check_empirical_risk(empirical_risk, loss_range)
    c = loss_range * cost(bits, delta) / n
    return empirical_risk + c + np.sqrt(c * (c + 2 * empirical_risk))


def _round_up_exactly(n: FloatArray, *arguments: Floats) -> Integers:
    """Round up the sample size for ``(bits, epsilon, delta)``, settling near-ties in decimals."""
    size = np.array(np.ceil(n * (1 + _ROUNDING_ERROR)))
    is_near_tie = (abs(n - np.rint(n)) < 2 * _ROUNDING_ERROR * n) & (n < MAX_SAMPLE_SIZE)
    if is_near_tie.any():
        columns = [np.broadcast_to(argument, n.shape)[is_near_tie] for argument in arguments]
        size[is_near_tie] = [_compute_exact_size(*row) for row in zip(*columns, strict=True)]
    return convert_to_integers(size)


def _compute_exact_size(bits: float, epsilon: float, delta: float) -> int:
    """Compute :func:`sample_size` in decimal arithmetic."""
    with localcontext(prec=_DECIMAL_PRECISION):
        exact_cost = Decimal(bits) * _compute_log(Decimal(2)) - _compute_log(Decimal(delta))
        n = exact_cost / -_compute_log(1 - Decimal(epsilon))
        return int(round(n, _TIE_DECIMALS).to_integral_value(ROUND_CEILING))


_compute_log = lru_cache(Decimal.ln)
