"""Fit any family to a sample, a batch or a population, and measure the risk of the fit."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, overload

import numpy as np
from numpy.typing import ArrayLike

from occamlit._capabilities import get_capability, get_resolution
from occamlit._typing import FloatArray, Floats
from occamlit._validation import unwrap_scalar
from occamlit.core import Batch, Family, Model, Resolution, Sample
from occamlit.families._sharing import compute_shared
from occamlit.families._unweighted import create_unweighted_samples
from occamlit.families.losses import get_loss
from occamlit.risk import absolute, risk, squared

#: Residuals below this fraction of the size of y are rounding error.
RESIDUAL_TOLERANCE = 1e-13
#: ``least_risk`` rejects an estimate whose error exceeds this fraction of its scale.
MAX_RELATIVE_ERROR = 0.01
#: The least error that an inexact estimate reports, as a fraction of its scale.
MIN_RELATIVE_ERROR = 1e-10
#: The remedy for an estimate that is too uncertain.
WEIGHTS_ADVICE = "Give the family a fit_batch method, which receives the exact weights"


class RiskEstimate(NamedTuple):
    """A least risk, an estimate of its error, and the size of a typical loss."""

    value: float
    error: float
    scale: float


@overload
def least_risk(family: Family, sample: Sample) -> float: ...
@overload
def least_risk(family: Family, sample: Batch) -> FloatArray: ...
def least_risk(family: Family, sample: Sample | Batch) -> Floats:
    """Return the least risk of any model in the family.

    Parameters
    ----------
    family : Family
        Its ``fit`` must minimise the empirical risk.
    sample : Sample or Batch
        A sample gives the least empirical risk, and ``world.population`` the least expected risk.

    Returns
    -------
    float or ndarray of shape (trials,)
        One risk, or one for each trial of a batch.

    Raises
    ------
    ValueError
        If the family takes no weights, and plain examples cannot represent the population.

    Notes
    -----
    A family without ``fit_batch`` is fitted to plain examples in the population's proportions.
    That is exact if the probabilities have a common denominator of at most 2,000,000.

    Examples
    --------
    >>> from occamlit import families, risk, worlds
    >>> least_risk(families.Steps(1), Sample([0.2, 0.8], [1, 3]))
    1.0
    >>> least_risk(families.Steps(2, risk.zero_one), worlds.stripes([0, 1]).population)
    0.25
    """
    return compute_shared(_compute_least_risk, family, sample)


def _compute_least_risk(family: Family, sample: Sample | Batch) -> Floats:
    if not hasattr(sample, "get_points"):
        raise TypeError(f"pass Sample(x, y) or world.population; got a {type(sample).__name__}")
    if compute := get_capability(family, "compute_least_risk"):
        return _round_to_zero(compute(sample), family, sample)
    if not isinstance(sample, Sample) or not sample.is_weighted:
        return fitted_risk(family, sample, sample)
    value, error, scale = estimate_least_risk(family, sample)
    if error > MAX_RELATIVE_ERROR * scale:
        raise ValueError(
            f"the least risk of {family!r} is {value:.3g} ± {error:.1g}: plain examples cannot "
            f"represent this population's rare outcomes. {WEIGHTS_ADVICE}"
        )
    return value


def estimate_least_risk(family: Family, population: Sample) -> RiskEstimate:
    """Return the least risk on a population, with the error of replacing its weights by copies."""
    if get_capability(family, "fit_batch") or not population.is_weighted:
        value = float(fitted_risk(family, population, population))
        return RiskEstimate(value, 0.0, value)
    loss = get_loss(family)
    samples = create_unweighted_samples(population)
    risks: list[float] = []
    for sample in reversed(samples):  # the finest is last, since a fit may overwrite a model
        model = family.fit(sample)
        risks.insert(0, float(_compute_test_risk(family, model, sample, population)))
    if len(samples) == 1:
        return RiskEstimate(risks[0], 0.0, risks[0])
    coarse = samples[1]
    error = abs(risks[0] - risks[1])
    grid = population.get_points("coarse grid")
    is_continuous = len(grid.x) != len(population.x)
    if is_continuous and get_resolution(model) is None:  # quadrature may miss the model's jumps
        error += abs(float(risk(model, Sample(*grid), loss)) - risks[0])
    shuffled_y = np.random.default_rng(0).permutation(coarse.y)
    with np.errstate(all="ignore"):  # a target need not be a valid prediction
        shuffled_losses = np.asarray(loss(shuffled_y, coarse.y), dtype=float)
    scale = max(abs(min(risks)), float(np.nan_to_num(shuffled_losses, posinf=0).mean()))
    return RiskEstimate(min(risks), max(error, MIN_RELATIVE_ERROR * scale), scale)


def fitted_risk(family: Family, train: Sample | Batch, test: Sample | Batch) -> Floats:
    """Fit the family to one sample, and return the risk of the fit on another.

    Parameters
    ----------
    family : Family
        The family to fit.
    train : Sample or Batch
        The training examples.
    test : Sample or Batch
        The test examples. ``world.population`` gives the expected risk. Two batches are paired
        trial by trial.

    Returns
    -------
    float or ndarray of shape (trials,)
        One risk, or one for each trial of a batch.

    Examples
    --------
    >>> from occamlit import families
    >>> fitted_risk(families.Steps(1), Sample([0.5], [1]), Sample([0.5], [3]))
    4.0
    """
    get_loss(family)  # validates the family
    if isinstance(train, Sample) or get_capability(family, "fit_batch"):
        return _compute_test_risk(family, fit_family(family, train), train, test)
    if isinstance(test, Sample):
        get_points = lru_cache(maxsize=1)(test.get_points)
        test = Sample._from_source(get_points, test.n, test.y_range, is_weighted=True)
    return np.array(
        [
            fitted_risk(family, train[trial], test if isinstance(test, Sample) else test[trial])
            for trial in range(len(train))
        ]
    )


def _compute_test_risk(
    family: Family, model: Model, train: Sample | Batch, test: Sample | Batch
) -> Floats:
    """Return the risk on ``test`` of the model that ``family`` fitted to ``train``."""
    compute_risk = get_capability(family, "compute_risk")
    value = compute_risk(model, test) if compute_risk else risk(model, test, get_loss(family))
    if isinstance(train, Sample) and isinstance(test, Sample) and np.ndim(value):
        raise ValueError(
            f"the model that {family!r} fitted must return one prediction for each input; "
            f"it returned an array with leading shape {np.shape(value)}"
        )
    datasets = [test] if train is test else [test, train]
    return _round_to_zero(value, family, *datasets)


@dataclass(frozen=True)
class _FittedModel:
    """A model from ``fit_batch``, with the resolution that its family declares."""

    predict: Model
    input_resolution: Resolution
    model_count: int

    def __call__(self, x: FloatArray) -> ArrayLike:
        return self.predict(x)


def fit_family(family: Family, data: Sample | Batch) -> Model:
    """Call ``fit_batch`` if the family declares it, and otherwise ``fit`` on plain examples."""
    if fit_batch := get_capability(family, "fit_batch"):
        model: Model = fit_batch(data)
        if hasattr(model, "model_count"):
            return model
        resolution = get_resolution(family)
        return _FittedModel(model, resolution, 1 if isinstance(data, Sample) else len(data))
    if not isinstance(data, Sample):
        raise TypeError(f"{family!r} has no fit_batch method; fit it to each batch[i]")
    return family.fit(create_unweighted_samples(data)[0] if data.is_weighted else data)


def _round_to_zero(value: Floats, family: Family, *datasets: Sample | Batch) -> Floats:
    """Replace a risk that is only rounding error by 0, so that perfect fits tie.

    Rounding error is relative to the size of y in the test data or the training data.
    """
    risks = np.asarray(value, dtype=float)
    loss = get_loss(family)
    resolution = get_resolution(family)
    for data in datasets:
        if not isinstance(data, Sample) and not risks.ndim:
            risks = np.full(len(data), risks)
        if loss is not squared and loss is not absolute:
            continue
        exponent = 2 if loss is squared else 1
        upper_bound = (RESIDUAL_TOLERANCE * _get_max_target(data, resolution)) ** exponent
        if ((risks > 0) & (risks <= upper_bound)).any():
            target_size = risk(_FittedModel(np.zeros_like, resolution, 1), data, loss)
            risks = np.where(risks <= RESIDUAL_TOLERANCE**exponent * target_size, 0.0, risks)
    return unwrap_scalar(risks)


def _get_max_target(data: Sample | Batch, resolution: Resolution) -> FloatArray:
    """Return an upper bound on ∣y∣, without reading the examples where that is possible."""
    bounds = data.y_range
    if bounds is None and not isinstance(data, Sample) and data._running_sums:
        bounds = data._running_sums.observed_y_range
    return np.asarray(np.abs(bounds or data.get_points(resolution).y).max())
