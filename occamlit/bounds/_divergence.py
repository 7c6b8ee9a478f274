"""KL divergences without cancellation. Arguments are not checked here."""

import numpy as np

from occamlit._typing import FloatArray, Floats

#: The deviance is summed as a series where ((b − a) / (b + a))² is below this.
_SERIES_THRESHOLD = 1e-3
_MAX_NEWTON_STEPS = 8
#: Newton's method stops once its step in p is below the sum of these fractions of p − q and of p.
_STEP_TOLERANCE = 1e-7
_ROUNDING_TOLERANCE = 1e-14


def select_values(condition: object, if_true: Floats, if_false: Floats) -> Floats:
    """Return ``np.where(condition, if_true, if_false)``, without its overhead on scalars."""
    if isinstance(condition, np.ndarray):
        return np.where(condition, if_true, if_false)
    return if_true if condition else if_false


@np.errstate(all="ignore")
def compute_kl(q: Floats, p: Floats) -> Floats:
    """Return kl(q, p) as a sum of two non-negative terms."""
    return compute_deviance(q, p, p - q) + compute_deviance(1 - q, 1 - p, q - p)


def compute_deviance(a: Floats, b: Floats, difference: Floats) -> Floats:
    """Return a ln(a/b) + b − a, given an accurate ``difference`` b − a."""
    v = difference / (a + b)
    w = v * v
    series = v * (difference - 2 * a * w * (1 / 3 + w * (1 / 5 + w * (1 / 7 + w / 9))))
    return select_values(w < _SERIES_THRESHOLD, series, _compute_rel_entropy(a, b) + difference)


def _compute_rel_entropy(a: Floats, b: Floats) -> Floats:
    """Return a ln(a/b), or 0 where a is 0, also where a/b overflows."""
    log_ratio: Floats = np.log(a / b)
    has_overflow = np.equal(log_ratio, np.inf)
    if has_overflow.any():
        log_ratio = select_values(has_overflow, np.log(a) - np.log(b), log_ratio)
    return select_values(a > 0, a * log_ratio, a)


@np.errstate(all="ignore")
def estimate_kl_inverse(q: Floats, budget: Floats) -> FloatArray:
    """Estimate the p ≥ q with kl(q, p) = ``budget``. The caller must verify it.

    Newton's method runs in u = −ln(1 − p), where kl is convex, from the lesser of two upper bounds.
    """
    quadratic_bound = q + budget + np.sqrt(budget * (budget + 2 * q * (1 - q)))
    entropy = -_compute_rel_entropy(q, 1.0) - _compute_rel_entropy(1 - q, 1.0)
    u = np.fmin(-np.log1p(-quadratic_bound), (budget + entropy) / (1 - q))
    for _ in range(_MAX_NEWTON_STEPS):
        p = -np.expm1(-u)
        step: Floats = (compute_kl(q, p) - budget) * p / (p - q)
        step = select_values(np.isfinite(step), step, 0.0)
        u = u - step
        tolerance = _STEP_TOLERANCE * (p - q) + _ROUNDING_TOLERANCE * p
        if not (np.abs(step) * (1 - p) > tolerance).any():
            break
    return np.asarray(np.fmax(-np.expm1(-u), q))
