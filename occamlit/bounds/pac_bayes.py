"""PAC-Bayes bounds, on the expected risk of a model drawn at random from a posterior.

The prior is fixed before the i.i.d. sample is seen. Each bound then holds for all posteriors
at once, with probability at least 1 − δ. ``empirical_risk`` is the posterior's average
empirical risk, and ``divergence`` is KL(posterior ‖ prior) in nats.
"""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from occamlit._typing import FloatArray, Floats
from occamlit._validation import (
    Checks,
    check_at_least,
    check_empirical_risk,
    check_extended_nonnegative,
    check_fraction,
    check_loss_range,
    check_numbers,
    check_positive,
    check_probability,
    require_all,
    unwrap_scalar,
    validate_arguments,
)
from occamlit.bounds import binomial
from occamlit.bounds._divergence import compute_deviance

__all__ = ["divergence", "gibbs_posterior", "kl_bound", "linear_bound"]

#: How far the sum of a prior or a posterior may differ from 1.
_SUM_TOLERANCE = 1e-6


def _check_distribution(name: str, value: ArrayLike) -> FloatArray:
    """Require probabilities that sum to 1 along the last axis, and normalise them."""
    weights = np.atleast_1d(check_at_least(name, value, 0))
    total: FloatArray = weights.sum(axis=-1, keepdims=True)
    require_all(abs(total - 1) < _SUM_TOLERANCE, name + " sums to {}; divide it by its sum", total)
    return weights / total


_CHECKS: Checks = {
    "delta": check_fraction,
    "divergence": check_extended_nonnegative,
    "empirical_risk": check_numbers,
    "empirical_risks": check_numbers,
    "lam": check_positive,
    "loss_range": check_loss_range,
    "n": partial(check_at_least, minimum=1),
    "prior": _check_distribution,
}


@validate_arguments(_CHECKS, empirical_risk=check_probability)
def kl_bound(
    empirical_risk: Floats,
    divergence: Floats,
    n: Floats,
    delta: Floats,
) -> Floats:
    """Find the largest p with kl(empirical risk, p) ≤ (KL + ln(2√n/δ)) / n.

    Parameters
    ----------
    empirical_risk : float or array_like
        The empirical risk, in [0, 1].
    divergence : float or array_like
        KL(posterior ‖ prior) in nats; at least 0, and possibly infinite.
    n : float or array_like
        The sample size, at least 1.
    delta : float or array_like
        The failure probability δ, in (0, 1).

    Returns
    -------
    float or numpy.ndarray
        That p, rounded up: a bound on the posterior's average expected risk.

    Notes
    -----
    The loss must lie in [0, 1]. This is the bound of Langford and Seeger, with Maurer's constant.

    Examples
    --------
    >>> round(kl_bound(0.1, divergence=4 * np.log(2), n=500, delta=0.05), 3)
    0.169
    """
    budget = (divergence + np.log(2 * np.sqrt(n)) - np.log(delta)) / n
    return binomial.kl_inverse(empirical_risk, budget)


@validate_arguments(_CHECKS)
def linear_bound(
    empirical_risk: Floats,
    divergence: Floats,
    n: Floats,
    delta: Floats,
    lam: Floats,
    loss_range: Floats = 1.0,
) -> Floats:
    """Bound the expected risk by (empirical risk + penalty) / (1 − 1/(2λ)).

    Parameters
    ----------
    empirical_risk : float or array_like
        The empirical risk, in [0, ``loss_range``].
    divergence : float or array_like
        KL(posterior ‖ prior) in nats; at least 0, and possibly infinite.
    n : float or array_like
        The sample size, at least 1.
    delta : float or array_like
        The failure probability δ, in (0, 1).
    lam : float or array_like
        λ, above ½. It must be fixed before the sample is seen: to try K values, pass δ/K.
    loss_range : float or array_like, default 1.0
        The largest possible loss. The least must be at least 0.

    Returns
    -------
    float or numpy.ndarray
        A bound on the posterior's average expected risk. The penalty is ``loss_range`` times λ (KL
        + ln(1/δ))/n.

    Notes
    -----
    This is the linear PAC-Bayes bound, usually credited to Catoni. A posterior on one hypothesis
    has KL = ln(1/prior), which gives the Occam bound at that λ.

    Examples
    --------
    >>> round(linear_bound(0.1, divergence=3, n=500, delta=0.05, lam=2), 3)
    0.165
    """
    check_empirical_risk(empirical_risk, loss_range)
    require_all(lam > 1 / 2, "lam must exceed 1/2; got {}", lam)
    penalty = lam * loss_range * (divergence - np.log(delta)) / n
    return (empirical_risk + penalty) * (lam / (lam - 1 / 2))


@validate_arguments(_CHECKS, n=partial(check_at_least, minimum=0))
def gibbs_posterior(
    prior: FloatArray,
    empirical_risks: FloatArray,
    n: Floats,
    lam: Floats,
    loss_range: Floats = 1.0,
) -> FloatArray:
    """Normalise prior × exp(−n risk / (λ loss_range)) over the hypotheses.

    Parameters
    ----------
    prior : array_like, shape (..., m)
        The prior probabilities of m hypotheses, which sum to 1.
    empirical_risks : array_like, shape (..., m)
        Their empirical risks, in [0, ``loss_range``].
    n : float or array_like, shape (..., 1)
        The sample size, at least 0. Pass a column to try several.
    lam : float or array_like, shape (..., 1)
        The temperature λ, above 0. Pass a column to try several.
    loss_range : float or array_like, default 1.0
        The largest possible loss. The least must be at least 0.

    Returns
    -------
    numpy.ndarray, shape (..., m)
        The Gibbs posterior, which minimises :func:`linear_bound` at this λ.

    Examples
    --------
    >>> gibbs_posterior([0.5, 0.5], [0.1, 0.2], n=20, lam=1).round(3)
    array([0.881, 0.119])
    """
    check_empirical_risk(empirical_risks, loss_range)
    excess_risks = _subtract_least_risk(empirical_risks, prior)
    weights = prior * np.exp(-n * excess_risks / (lam * loss_range))
    return _normalise_weights(weights)


def divergence(posterior: ArrayLike, prior: ArrayLike) -> Floats:
    """Compute KL(posterior ‖ prior).

    Parameters
    ----------
    posterior, prior : array_like, shape (..., m)
        Probabilities of the same m hypotheses, which sum to 1 along the last axis.

    Returns
    -------
    float or numpy.ndarray
        The divergence in nats, with the last axis removed. It is infinite if the posterior is
        positive where the prior is 0.

    Examples
    --------
    >>> round(divergence([1, 0, 0, 0], [0.25, 0.25, 0.25, 0.25]), 4)
    1.3863
    """
    posterior = _check_distribution("posterior", posterior)
    prior = _check_distribution("prior", prior)
    _require_same_length("posterior", posterior, prior)
    with np.errstate(all="ignore"):  # the terms are non-negative, so their sum cannot cancel
        terms = compute_deviance(posterior, prior, prior - posterior)
    return unwrap_scalar(np.sum(terms, axis=-1))


def _normalise_weights(weights: FloatArray) -> FloatArray:
    """Divide ``weights`` by their sum along the last axis."""
    total: FloatArray = weights.sum(axis=-1, keepdims=True)
    return weights / total


def _subtract_least_risk(risks: FloatArray, prior: FloatArray) -> FloatArray:
    """Shift ``risks`` to start at 0 on the prior's support, so that not all weights underflow."""
    _require_same_length("empirical_risks", np.atleast_1d(risks), prior)
    least_risk = np.where(prior > 0, risks, np.inf).min(axis=-1, keepdims=True)
    return np.maximum(risks - least_risk, 0)


def _require_same_length(name: str, values: FloatArray, prior: FloatArray) -> None:
    """Raise ``ValueError`` unless ``values`` and ``prior`` have the same last dimension."""
    if values.shape[-1] != prior.shape[-1]:
        raise ValueError(
            f"prior has {prior.shape[-1]} entries but {name} has {values.shape[-1]}; "
            "each must have one per hypothesis"
        )
