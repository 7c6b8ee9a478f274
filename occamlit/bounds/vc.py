"""The VC bound for two families at once, and the sample sizes that follow from it.

Numbered results are those of Bargagli Stoffi, Cevolani and Gnecco (2022). Throughout, h is
the VC dimension of the loss class (an upper bound on it is safe), the sample is i.i.d. with
n > h, and every loss lies in an interval of width ``loss_range``. δ is already shared between
two families: with K of them, pass 2δ/K.
"""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from occamlit._typing import FloatArray, Floats, Integers
from occamlit._validation import (
    Checks,
    check_at_least,
    check_fraction,
    check_loss_range,
    check_numbers,
    check_option,
    check_positive,
    require_all,
    validate_arguments,
)
from occamlit.bounds import search

__all__ = [
    "condition",
    "delta",
    "epsilon",
    "ghost_epsilon",
    "ghost_ratio",
    "penalty_gap",
    "sample_size",
    "switch_point",
    "tuned_epsilon",
]

_INITIAL_GHOST_RATIO = 20.0
_GHOST_RATIO_ITERATIONS = 5


def _check_dimension(name: str, value: ArrayLike) -> FloatArray:
    """Require finite VC dimensions of at least 1."""
    h = check_numbers(name, value)
    message = name + " is infinite, so no VC bound holds: use a family of finite dimension"
    require_all(h != np.inf, message)
    require_all(h >= 1, name + " must be at least 1 (an upper bound is safe); got {}", h)
    return h


_CHECKS: Checks = {
    "delta": check_fraction,
    "epsilon": partial(check_at_least, minimum=0),
    "gap": check_numbers,
    "h": _check_dimension,
    "h_complex": _check_dimension,
    "h_simple": _check_dimension,
    "loss_range": check_loss_range,
    "n": check_positive,
    "ratio": check_positive,
    "rule": partial(check_option, options=("erm", "srm")),
}


@validate_arguments(_CHECKS)
def epsilon(
    h: Floats,
    n: Floats,
    delta: Floats,
    loss_range: Floats = 1.0,
) -> Floats:
    """Bound the uniform deviation of a family by ε (Theorem 3.1).

    Parameters
    ----------
    h : float or array_like
        The VC dimension of the loss class, or an upper bound on it; at least 1.
    n : float or array_like
        The sample size, above ``h``.
    delta : float or array_like
        The failure probability δ, in (0, 1).
    loss_range : float or array_like, default 1.0
        The width of an interval that contains every loss.

    Returns
    -------
    float or numpy.ndarray
        ε, which is ``loss_range`` times √((h ln(2en/h) + ln(8/δ))/n).

    Notes
    -----
    With probability at least 1 − δ/2, empirical and expected risk differ by at most ε for every
    model of one family. The bounds of two families thus hold together with probability at least 1 −
    δ.

    Examples
    --------
    >>> epsilon([3, 25], n=10_000, delta=0.05).round(3)
    array([0.059, 0.14 ])
    """
    _require_n_above_h(h, n)
    log_growth = h * np.log(2 * np.e * n / h)
    return loss_range * np.sqrt((log_growth + np.log(8) - np.log(delta)) / n)


@validate_arguments(_CHECKS)
def delta(
    h: Floats,
    n: Floats,
    epsilon: Floats,
    loss_range: Floats = 1.0,
) -> Floats:
    """Bound the probability of a uniform deviation above ε (Corollary 3.1).

    Parameters
    ----------
    h : float or array_like
        The larger of two families' VC dimensions, at least 1.
    n : float or array_like
        The sample size, above ``h``.
    epsilon : float or array_like
        The tolerated deviation ε, at least 0.
    loss_range : float or array_like, default 1.0
        The width of an interval that contains every loss.

    Returns
    -------
    float or numpy.ndarray
        A bound on the probability that either family's uniform deviation exceeds ε, capped at 1.

    Notes
    -----
    The value 1 means no guarantee, and must not be halved for one family.

    Examples
    --------
    >>> round(delta(h=25, n=22_000, epsilon=0.1), 4)
    0.0023
    """
    _require_n_above_h(h, n)
    log_growth = h * np.log(2 * np.e * n / h)
    log_delta = np.log(8) + log_growth - n * (epsilon / loss_range) ** 2
    capped_delta: Floats = np.exp(np.minimum(log_delta, 0))
    return capped_delta


@validate_arguments(_CHECKS)
def condition(
    rule: str,
    h_simple: Floats,
    h_complex: Floats,
    n: Floats,
    gap: Floats,
    delta: Floats,
    loss_range: Floats = 1.0,
) -> Floats:
    """Compute the left-hand side of condition (14), (15) or (16).

    Parameters
    ----------
    rule : {"erm", "srm"}
        The selection rule.
    h_simple, h_complex : float or array_like
        The VC dimensions of the two loss classes, with 1 ≤ ``h_simple`` < ``h_complex``.
    n : float or array_like
        The sample size, above ``h_complex``.
    gap : float or array_like
        Δ, the complex family's least expected risk minus the simple family's. It must be nonzero,
        and at most ``loss_range`` in absolute value.
    delta : float or array_like
        The failure probability δ, in (0, 1).
    loss_range : float or array_like, default 1.0
        The width of an interval that contains every loss.

    Returns
    -------
    float or numpy.ndarray
        The sum of the two families' ε for ERM, and twice the better family's ε for SRM.

    Notes
    -----
    Once the result is below the absolute value of Δ, the rule chooses the better family with
    probability at least 1 − δ (Theorems 3.2 and 3.3).

    Examples
    --------
    >>> round(condition("erm", 3, 25, n=10_000, gap=0.24, delta=0.05), 3)
    0.199
    """
    _require_increasing(h_simple, h_complex)
    _require_valid_gap(gap, loss_range)
    epsilon_complex = epsilon(h_complex, n, delta, loss_range)
    epsilon_simple = epsilon(h_simple, n, delta, loss_range)
    epsilon_better = np.where(gap > 0, epsilon_simple, epsilon_complex)
    epsilon_worse = np.where(gap > 0, epsilon_complex, epsilon_simple)
    if rule == "erm":
        return epsilon_better + epsilon_worse  # (14)
    return 2 * epsilon_better  # (15) in a simple world, (16) in a complex one


@validate_arguments(_CHECKS)
def sample_size(
    rule: str,
    h_simple: Floats,
    h_complex: Floats,
    gap: Floats,
    delta: Floats,
    loss_range: Floats = 1.0,
) -> Integers:
    """Find the least n above ``h_complex`` that meets the rule's :func:`condition`.

    Parameters
    ----------
    rule : {"erm", "srm"}
        The selection rule.
    h_simple, h_complex : float or array_like
        The VC dimensions of the two loss classes, with 1 ≤ ``h_simple`` < ``h_complex``.
    gap : float or array_like
        Δ, the complex family's least expected risk minus the simple family's. It must be nonzero,
        and at most ``loss_range`` in absolute value.
    delta : float or array_like
        The failure probability δ, in (0, 1).
    loss_range : float or array_like, default 1.0
        The width of an interval that contains every loss.

    Returns
    -------
    int or numpy.ndarray
        A sufficient sample size: with that many examples or more, the rule chooses the better
        family with probability at least 1 − δ.

    Raises
    ------
    ValueError
        If that size exceeds 2**53, about 9e15.

    Examples
    --------
    >>> sample_size("srm", 3, 25, gap=[0.24, -0.24], delta=0.05).tolist()
    [2067, 14317]
    """
    _require_valid_gap(gap, loss_range)
    return search.least_size(
        lambda n: condition(rule, h_simple, h_complex, n, gap, delta, loss_range),
        target=np.abs(gap),
        start=np.floor(h_complex) + 1,
    )


@validate_arguments(_CHECKS)
def penalty_gap(
    h_simple: Floats,
    h_complex: Floats,
    n: Floats,
    delta: Floats,
    loss_range: Floats = 1.0,
) -> Floats:
    """Compute the penalty difference g(n) = ε_C − ε_S.

    Parameters
    ----------
    h_simple, h_complex : float or array_like
        The VC dimensions of the two loss classes, with 1 ≤ ``h_simple`` < ``h_complex``.
    n : float or array_like
        The sample size, above ``h_complex``.
    delta : float or array_like
        The failure probability δ, in (0, 1).
    loss_range : float or array_like, default 1.0
        The width of an interval that contains every loss.

    Returns
    -------
    float or numpy.ndarray
        g(n). SRM chooses the complex family when the empirical risk difference D exceeds it.

    Notes
    -----
    It is the difference of the two floats that SRM adds, so its rounding error is about 1e-16 times
    ε_C, however small g(n) is.

    Examples
    --------
    >>> round(penalty_gap(3, 25, n=10_000, delta=0.05), 3)
    0.082
    """
    _require_increasing(h_simple, h_complex)
    epsilon_complex = epsilon(h_complex, n, delta, loss_range)
    epsilon_simple = epsilon(h_simple, n, delta, loss_range)
    return epsilon_complex - epsilon_simple


@validate_arguments(_CHECKS)
def switch_point(
    h_simple: Floats, h_complex: Floats, gap: Floats, delta: Floats, loss_range: Floats = 1.0
) -> Integers:
    """Find the least n above ``h_complex`` from which g(n) stays below the absolute value of Δ.

    Parameters
    ----------
    h_simple, h_complex : float or array_like
        The VC dimensions of the two loss classes, with 1 ≤ ``h_simple`` < ``h_complex``.
    gap : float or array_like
        Δ, the complex family's least expected risk minus the simple family's. It must be nonzero,
        and at most ``loss_range`` in absolute value.
    delta : float or array_like
        The failure probability δ, in (0, 1).
    loss_range : float or array_like, default 1.0
        The width of an interval that contains every loss.

    Returns
    -------
    int or numpy.ndarray
        That n. In a complex world SRM changes from the wrong family to the right one near it.

    Raises
    ------
    ValueError
        If that size exceeds 2**53, about 9e15.

    Notes
    -----
    This is a prediction, not a bound.

    Examples
    --------
    >>> switch_point(3, 25, gap=-1 / 75, delta=0.05)
    618202
    """
    _require_valid_gap(gap, loss_range)
    return search.last_crossing(
        lambda n: penalty_gap(h_simple, h_complex, n, delta, loss_range),
        target=np.abs(gap),
        start=np.floor(h_complex) + 1,
    )


@validate_arguments(_CHECKS)
def ghost_epsilon(
    h: Floats,
    n: Floats,
    delta: Floats,
    ratio: Floats,
    loss_range: Floats = 1.0,
) -> Floats:
    """Bound the uniform deviation with a ghost sample of ratio × n points.

    Parameters
    ----------
    h : float or array_like
        The VC dimension of the loss class, or an upper bound on it; at least 1.
    n : float or array_like
        The sample size, above ``h``.
    delta : float or array_like
        The failure probability δ, in (0, 1).
    ratio : float or array_like
        The ghost sample's size divided by n, above 0. The size is rounded up to an integer.
    loss_range : float or array_like, default 1.0
        The width of an interval that contains every loss.

    Returns
    -------
    float or numpy.ndarray
        An ε with the same guarantee as :func:`epsilon`.

    Examples
    --------
    >>> round(ghost_epsilon(25, n=10_000, delta=0.05, ratio=7), 3)
    0.123
    """
    _require_n_above_h(h, n)
    m = np.ceil(ratio * n)
    log_growth = h * np.log(np.e * (n + m) / h)
    deviation = np.sqrt((log_growth + np.log(8) - np.log(delta)) / (2 * n))
    return loss_range * (1 / m + (1 + n / m) * deviation)


@validate_arguments(_CHECKS)
def ghost_ratio(h: Floats, n: Floats, delta: Floats) -> Floats:
    """Find the ratio that minimises :func:`ghost_epsilon`.

    Parameters
    ----------
    h : float or array_like
        The VC dimension of the loss class, or an upper bound on it; at least 1.
    n : float or array_like
        The sample size, above ``h``.
    delta : float or array_like
        The failure probability δ, in (0, 1).

    Returns
    -------
    float or numpy.ndarray
        The ghost sample's best size, divided by n.

    Notes
    -----
    The ratio does not depend on the data, so tuning it leaves the guarantee valid.

    Examples
    --------
    >>> round(ghost_ratio(25, n=10_000, delta=0.05), 1)
    20.5
    """
    _require_n_above_h(h, n)
    ratio: Floats = _INITIAL_GHOST_RATIO
    for _ in range(_GHOST_RATIO_ITERATIONS):  # fixed-point iteration for the derivative's zero
        cost = h * np.log(np.e * n * (1 + ratio) / h) + np.log(8) - np.log(delta)
        ratio = (2 * cost + np.sqrt(8 * cost / n)) / h
    return ratio


@validate_arguments(_CHECKS)
def tuned_epsilon(h: Floats, n: Floats, delta: Floats, loss_range: Floats = 1.0) -> Floats:
    """Bound the uniform deviation with the ghost sample of the best size.

    Parameters
    ----------
    h : float or array_like
        The VC dimension of the loss class, or an upper bound on it; at least 1.
    n : float or array_like
        The sample size, above ``h``.
    delta : float or array_like
        The failure probability δ, in (0, 1).
    loss_range : float or array_like, default 1.0
        The width of an interval that contains every loss.

    Returns
    -------
    float or numpy.ndarray
        :func:`ghost_epsilon` at :func:`ghost_ratio`: an ε with the same guarantee as
        :func:`epsilon`.

    Examples
    --------
    >>> round(tuned_epsilon(25, n=10_000, delta=0.05), 3)
    0.119
    """
    return ghost_epsilon(h, n, delta, ghost_ratio(h, n, delta), loss_range)


def _require_n_above_h(h: Floats, n: Floats) -> None:
    """Raise ``ValueError`` unless ``n`` > ``h``."""
    require_all(n > h, "n must exceed h = {}; got {}. Use more examples or a smaller family", h, n)


def _require_increasing(h_simple: Floats, h_complex: Floats) -> None:
    """Raise ``ValueError`` unless ``h_simple`` < ``h_complex``."""
    message = "h_simple must be below h_complex; got {} and {}. Put the simpler family first"
    require_all(h_simple < h_complex, message, h_simple, h_complex)


def _require_valid_gap(gap: Floats, loss_range: Floats) -> None:
    """Raise ``ValueError`` unless ``gap`` is nonzero and within ``loss_range`` of 0."""
    require_all(
        gap != 0,
        "gap is 0: the families are equally good, so no sample size distinguishes them. "
        "Pass the smallest gap that you need to detect",
    )
    message = "gap = {} is beyond loss_range = {}; pass the range of the loss that gave this gap"
    require_all(np.abs(gap) <= loss_range, message, gap, loss_range)
