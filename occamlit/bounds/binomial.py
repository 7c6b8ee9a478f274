"""Bounds on an error rate from a count of errors in n i.i.d. trials.

With ``bits=0`` these are test-set bounds, for one hypothesis chosen without the sample. A positive
``bits`` replaces δ by δ 2**-bits, which makes them hold simultaneously for every hypothesis of a
prefix code fixed in advance. See Langford, *Tutorial on practical prediction theory for
classification*.
"""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from occamlit._typing import FloatArray, Floats
from occamlit._validation import (
    Checks,
    check_at_least,
    check_count,
    check_extended_nonnegative,
    check_fraction,
    check_probability,
    require_all,
    validate_arguments,
)
from occamlit.bounds import occam, search
from occamlit.bounds._bisection import MAX_SAMPLE_SIZE
from occamlit.bounds._divergence import compute_kl, estimate_kl_inverse
from occamlit.bounds._tails import find_lower_limit, find_upper_limit

__all__ = ["interval", "kl", "kl_bound", "kl_inverse", "tail_bound", "tail_inverse"]


def _check_trial_count(name: str, value: ArrayLike) -> FloatArray:
    """Require integers from 1 to ``MAX_SAMPLE_SIZE``."""
    n = check_count(name, value, 1)
    require_all(n <= MAX_SAMPLE_SIZE, name + " must be at most 9e15; got {}", n)
    return n


_KL_CHECKS: Checks = {
    "bits": partial(check_at_least, minimum=0),
    "budget": check_extended_nonnegative,
    "delta": check_fraction,
    "empirical_risk": check_probability,
    "n": partial(check_at_least, minimum=1),
    "p": check_probability,
    "q": check_probability,
}
_COUNT_CHECKS: Checks = {
    **_KL_CHECKS,
    "errors": check_count,
    "n": _check_trial_count,
    "successes": check_count,
}


@validate_arguments(_KL_CHECKS)
def kl(q: Floats, p: Floats) -> Floats:
    """Compute the KL divergence between two Bernoulli distributions.

    Parameters
    ----------
    q, p : float or array_like
        The two success probabilities, in [0, 1].

    Returns
    -------
    float or numpy.ndarray
        q ln(q/p) + (1 − q) ln((1 − q)/(1 − p)) in nats, accurate also where q is close to p. It is
        infinite if p is 0 or 1 and q differs from it.

    Examples
    --------
    >>> round(kl(0.1, 0.3), 4)
    0.1163
    """
    return compute_kl(q, p)


@validate_arguments(_KL_CHECKS)
def kl_inverse(q: Floats, budget: Floats) -> Floats:
    """Find the largest p with kl(q, p) ≤ budget.

    Parameters
    ----------
    q : float or array_like
        The observed frequency, in [0, 1].
    budget : float or array_like
        The largest divergence allowed, in nats; at least 0, and possibly infinite.

    Returns
    -------
    float or numpy.ndarray
        That p, rounded up by about 1 part in 10**12.

    Examples
    --------
    >>> round(kl_inverse(0.1, 0.05), 4)
    0.2201
    """

    def exceeds_budget(p: Floats, q: Floats, budget: Floats) -> ArrayLike:
        return (p > q) & (compute_kl(q, p) > budget)

    p = search.least_probability(exceeds_budget, estimate_kl_inverse(q, budget), q, budget)
    return np.where(budget == 0, q, p)


@validate_arguments(_KL_CHECKS)
def kl_bound(
    empirical_risk: Floats,
    bits: Floats,
    n: Floats,
    delta: Floats,
) -> Floats:
    """Bound the expected risk by Chernoff's bound in its KL form.

    Parameters
    ----------
    empirical_risk : float or array_like
        The empirical risk, in [0, 1].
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
        The largest p with kl(``empirical_risk``, p) ≤ (b ln 2 + ln(1/δ))/n, rounded up.

    Notes
    -----
    For a loss in [0, 1], it holds for all hypotheses at once with probability at least 1 − δ.

    Examples
    --------
    >>> round(kl_bound(0.05, bits=20, n=1000, delta=0.05), 4)
    0.1003
    """
    return kl_inverse(empirical_risk, occam.cost(bits, delta) / n)


@validate_arguments(_COUNT_CHECKS)
def tail_bound(
    errors: Floats,
    bits: Floats,
    n: Floats,
    delta: Floats,
) -> Floats:
    """Find the largest p with P(Binomial(n, p) ≤ errors) ≥ δ 2**-bits.

    Parameters
    ----------
    errors : int or array_like
        The number of errors, from 0 to ``n``.
    bits : float or array_like
        b, the base-2 logarithm of the number of hypotheses, or the length of the hypothesis's code
        word; at least 0.
    n : int or array_like
        The number of trials, from 1 to 2**53 (about 9e15).
    delta : float or array_like
        The failure probability δ, in (0, 1).

    Returns
    -------
    float or numpy.ndarray
        That p, rounded up by about 1 part in 10**12.

    Notes
    -----
    It bounds the error rates of all hypotheses at once with probability at least 1 − δ, and is
    never above :func:`kl_bound`. The tail is computed in logarithms, so thousands of bits do not
    underflow.

    Examples
    --------
    >>> round(tail_bound(50, bits=20, n=1000, delta=0.05), 4)
    0.0963
    """
    _require_at_most_n("errors", errors, n)
    return find_upper_limit(errors, n, occam.cost(bits, delta))


@validate_arguments(_COUNT_CHECKS)
def tail_inverse(errors: Floats, n: Floats, delta: Floats) -> Floats:
    """Find the largest p with P(Binomial(n, p) ≤ errors) ≥ δ: the test-set bound.

    Parameters
    ----------
    errors : int or array_like
        The number of errors, from 0 to ``n``.
    n : int or array_like
        The number of trials, from 1 to 2**53 (about 9e15).
    delta : float or array_like
        The failure probability δ, in (0, 1).

    Returns
    -------
    float or numpy.ndarray
        That p, rounded up by about 1 part in 10**12.

    Notes
    -----
    For one hypothesis chosen without the sample, it bounds the error rate with probability at least
    1 − δ.

    Examples
    --------
    >>> round(tail_inverse(5, n=100, delta=0.05), 4)
    0.1023
    """
    _require_at_most_n("errors", errors, n)
    return find_upper_limit(errors, n, -np.log(delta))


@validate_arguments(_COUNT_CHECKS)
def interval(successes: Floats, n: Floats, delta: Floats = 0.05) -> tuple[Floats, Floats]:
    """Compute Clopper and Pearson's confidence interval for a success probability.

    Parameters
    ----------
    successes : int or array_like
        The number of successes, not their frequency; from 0 to ``n``.
    n : int or array_like
        The number of trials, from 1 to 2**53 (about 9e15).
    delta : float or array_like, default 0.05
        The failure probability δ, in (0, 1). Each limit fails with probability at most δ/2.

    Returns
    -------
    low, high : float or numpy.ndarray
        The limits, each rounded outward by about 1 part in 10**12.

    Notes
    -----
    For i.i.d. trials and an n fixed in advance, the interval contains the success probability with
    probability at least 1 − δ.

    Examples
    --------
    >>> low, high = interval(1, 10**9)
    >>> print(f"{low:.3e} {high:.3e}")
    2.532e-11 5.572e-09
    """
    _require_at_most_n("successes", successes, n)
    if np.ndim(n) == np.ndim(delta) == 0 and np.size(successes) > n + 1:
        low, high = interval(np.arange(float(n) + 1), n, delta)  # each possible count once
        index = np.asarray(successes, dtype=np.intp)
        return low[index], high[index]
    cost = np.log(2) - np.log(delta)
    return find_lower_limit(successes, n, cost), find_upper_limit(successes, n, cost)


def _require_at_most_n(name: str, count: Floats, n: Floats) -> None:
    """Raise ``ValueError`` unless ``count`` ≤ ``n``."""
    require_all(count <= n, name + " must be at most n = {}; got {}. Are they swapped?", n, count)
