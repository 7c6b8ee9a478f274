"""Distinguish equal scores that rounding separates from different scores that it merges."""

from collections.abc import Sequence
from decimal import Decimal, localcontext

import numpy as np

from occamlit._capabilities import get_capability, get_resolution
from occamlit._evaluation import sum_weighted
from occamlit._typing import BoolArray, FloatArray, Floats
from occamlit.core import Batch, Family, Sample
from occamlit.families.fitting import WEIGHTS_ADVICE, RiskEstimate, fit_family, least_risk
from occamlit.families.losses import get_loss
from occamlit.risk import squared

#: The relative difference below which scores tie. Real differences can shrink like 1/n, so the
#: tolerance is TOLERANCE_TIMES_SIZE / n, within these limits.
MAX_TOLERANCE = 1e-12
MIN_TOLERANCE = 4e-15
TOLERANCE_TIMES_SIZE = 1e-4
#: Fits whose predictions differ by less than this fraction of y are the same model.
PREDICTION_TOLERANCE = 1e-12
#: The relative error that y carries from its own rounding.
TARGET_ROUNDING = 1e-15
DECIMAL_DIGITS = 60
#: A difference of estimates is reported if it exceeds their error by this factor. It is reported
#: as 0 if it does not, and the error times this factor is below a fraction of a typical loss.
ERROR_SAFETY_FACTOR = 10
MAX_ZERO_GAP = 1e-5


def get_tie_tolerance(n: float) -> float:
    """Return the relative tolerance for scores on a sample of size n."""
    return min(max(TOLERANCE_TIMES_SIZE / n, MIN_TOLERANCE), MAX_TOLERANCE)


def is_close(a: Floats, b: Floats, tolerance: float = MAX_TOLERANCE) -> BoolArray:
    """Return whether scores are equal, or within a relative tolerance."""
    with np.errstate(invalid="ignore"):
        is_near = np.abs(a - b) < tolerance * np.minimum(np.abs(a), np.abs(b))
    return np.asarray(np.equal(a, b) | is_near)


def subtract_estimates(first: RiskEstimate, second: RiskEstimate) -> float:
    """Return the difference of two least risks, or 0 if they agree to within their precision."""
    difference = first.value - second.value
    uncertainty = ERROR_SAFETY_FACTOR * (first.error + second.error)
    if abs(difference) >= uncertainty:
        return 0.0 if is_close(first.value, second.value) else difference
    if uncertainty > MAX_ZERO_GAP * max(first.scale, second.scale):
        raise ValueError(
            f"the gap cannot be determined: its estimate is {difference:.2g} ± "
            f"{first.error + second.error:.1g}, because a family is fitted to plain examples that "
            f"only approximate the population. {WEIGHTS_ADVICE}"
        )
    return 0.0


def find_ties(scores: FloatArray, tolerance: float) -> BoolArray:
    """Return which scores, of shape (families, trials), tie for the lowest in their trial."""
    return is_close(scores, scores.min(axis=0), tolerance)


def find_minima(families: Sequence[Family], data: Sample | Batch, scores: FloatArray) -> BoolArray:
    """Return which scores tie for the lowest. Where they are least risks, the first is exact.

    Under squared loss, a difference of order 1/n can vanish in the rounding of the risks. A fit
    within e of the optimum has a risk within e² of the least, so evaluating the fits in decimal
    arithmetic resolves it. Under 0/1 loss, every real difference is at least 1/n.
    """
    rounded_ties = find_ties(scores, get_tie_tolerance(data.n))
    is_tied = find_ties(scores, MAX_TOLERANCE)
    needs_refinement = (is_tied.sum(axis=0) > 1) & (scores.min(axis=0) > 0)
    candidates = [
        index
        for index in np.flatnonzero(is_tied[:, needs_refinement].any(axis=1)).tolist()
        if get_capability(families[index], "compute_least_risk")
        and get_loss(families[index]) is squared
    ]
    if len(candidates) < 2 or (isinstance(data, Sample) and data.is_weighted):
        return rounded_ties
    for index in candidates:
        is_least_risk = scores[index] == least_risk(families[index], data)
        needs_refinement &= is_least_risk | ~is_tied[index]
    if not needs_refinement.any():
        return rounded_ties

    # Each trial keeps its best candidate so far, and compares the next tied one with it.
    x, y, weights = data.get_points(*(get_resolution(families[index]) for index in candidates))
    target_norms = np.atleast_1d(np.sqrt(sum_weighted(y**2, weights) / data.n))
    best_indices = np.full(scores.shape[1], -1)
    best_predictions = np.zeros((scores.shape[1], x.shape[-1]))
    for index in candidates:
        predictions = np.asarray(fit_family(families[index], data)(x), dtype=float)
        distances = np.sqrt(sum_weighted(squared(predictions, best_predictions), weights) / data.n)
        is_best = needs_refinement & is_tied[index] & (best_indices < 0)
        is_distinct = needs_refinement & is_tied[index] & ~is_best
        is_distinct &= distances > PREDICTION_TOLERANCE * target_norms
        for trial in np.flatnonzero(is_distinct).tolist():
            sample = data if isinstance(data, Sample) else data[trial]
            pair = families[best_indices.item(trial)], families[index]
            rounding_error = TARGET_ROUNDING * distances[trial] * target_norms[trial]
            if _compute_risk_difference(pair, sample) > rounding_error:
                is_best[trial] = True
                is_tied[:index, trial] = False
        best_indices[is_best] = index
        np.copyto(best_predictions, predictions, where=is_best[:, None])
    return np.where(needs_refinement, is_tied, rounded_ties)


def _compute_risk_difference(pair: tuple[Family, Family], sample: Sample) -> float:
    """Return the first family's least risk minus the second's, or 0 if that cannot be refined."""
    predictors = [get_capability(fit_family(f, sample), "predict_decimal") for f in pair]
    if not all(predictors):
        return 0.0
    x, y, weights = sample.get_points(*(get_resolution(f) for f in pair))
    to_decimal = np.vectorize(Decimal, otypes=[object])
    with localcontext(prec=DECIMAL_DIGITS):
        first, second = (predict(x) for predict in predictors)
        differences = (first - second) * (first + second - 2 * to_decimal(y))
        return float((to_decimal(weights) * differences).sum()) / sample.n
