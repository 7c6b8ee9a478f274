"""The expected risks of the models that a run fits."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

import numpy as np
from numpy.typing import ArrayLike

from occamlit._capabilities import get_capability, get_resolution
from occamlit._evaluation import drop_zero_weights, merge_equal_inputs
from occamlit._typing import BoolArray, FloatArray
from occamlit.core import Batch, Family, Points, Resolution, Sample, World
from occamlit.families import fitted_risk
from occamlit.families.losses import get_loss
from occamlit.risk import squared

#: Maps a batch, and which of its trials chose the family, to the expected risk in each trial.
type Evaluator = Callable[[Batch, BoolArray], FloatArray]

#: Evaluators are stored for step families with this many cells in total; others are rebuilt.
MAX_STORED_CELLS = 10_000
#: Sets of quadrature points that are stored for families without ``prepare_risk``.
POINTS_CACHE_SIZE = 8


def get_population(world: World) -> Sample:
    """Return ``world.population``, which expected risks need."""
    population = getattr(world, "population", None)
    if not isinstance(population, Sample):
        raise TypeError(
            "expected risks need world.population: set it to Sample(x, y, probabilities), or to "
            "one large sample for an estimate"
        )
    return population


class ExpectedRisks:
    """Fits the families of a run to its batches, and evaluates the fits on the population."""

    def __init__(self, world: World, families: Sequence[Family]) -> None:
        self._world = world
        self._families = families
        self._evaluators: dict[int, Evaluator] = {}
        self._stored_cells = 0
        self._get_points = lru_cache(maxsize=POINTS_CACHE_SIZE)(partial(_reduce_population, world))

    def compute_risks(self, batch: Batch, choices: ArrayLike | None = None) -> FloatArray:
        """Return shape (trials, families). ``choices`` limits the work to the chosen fits."""
        risks = np.full((len(batch), len(self._families)), np.nan)
        is_chosen = np.full(risks.shape, choices is None)
        if choices is not None:
            is_chosen[np.arange(len(batch)), np.asarray(choices)] = True
        for index in np.flatnonzero(is_chosen.any(axis=0)).tolist():
            with np.errstate(over="ignore"):  # an interpolant's risk can exceed the largest float
                risks[:, index] = self._get_evaluator(index)(batch, is_chosen[:, index])
        return risks

    def _get_evaluator(self, index: int) -> Evaluator:
        if index in self._evaluators:
            return self._evaluators[index]
        family = self._families[index]
        evaluator = self._create_evaluator(family)
        resolution = get_resolution(family)
        cell_count = resolution if isinstance(resolution, int) else 0
        if self._stored_cells + cell_count <= MAX_STORED_CELLS:
            self._stored_cells += cell_count
            self._evaluators[index] = evaluator
        return evaluator

    def _create_evaluator(self, family: Family) -> Evaluator:
        population = get_population(self._world)
        fit_batch = get_capability(family, "fit_batch")
        if fit_batch and (prepare_risk := get_capability(family, "prepare_risk")):
            compute_risks = prepare_risk(population)
            return lambda batch, is_chosen: np.asarray(compute_risks(fit_batch(batch)))
        source = partial(self._get_points, get_loss(family) is squared)
        population = Sample._from_source(source, population.n, population.y_range, is_weighted=True)
        if fit_batch:
            return lambda batch, is_chosen: np.asarray(fitted_risk(family, batch, population))

        def evaluate_trials(batch: Batch, is_chosen: BoolArray) -> FloatArray:
            risks = np.full(len(batch), np.nan)
            for trial in np.flatnonzero(is_chosen).tolist():
                risks[trial] = fitted_risk(family, batch[trial], population)
            return risks

        return evaluate_trials


def _reduce_population(world: World, is_squared_loss: bool, *resolutions: Resolution) -> Points:
    """Return points that give the same risks as the population.

    Squared loss depends only on the mean and variance of y, so two values serve for each x.
    """
    points = drop_zero_weights(get_population(world).get_points(*resolutions))
    (inputs, means, masses), squares = merge_equal_inputs(points)
    if not is_squared_loss or 2 * len(inputs) >= len(points.x):
        return Sample(*points).get_points()
    deviations = np.sqrt(squares / masses)
    targets = np.column_stack([means - deviations, means + deviations])
    return Sample(inputs.repeat(2), targets.ravel(), masses.repeat(2) / 2).get_points()
